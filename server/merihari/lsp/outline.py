"""The flow of a draft: as a tree with its marks for our own client, and as document symbols for other editors."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import Any

from lsprotocol import types

from merihari.document.blocks import Document
from merihari.document.outline import Entry, outline, walk
from merihari.document.silence import silenced_blocks
from merihari.document.units import neighbours
from merihari.emphasis.points import Points
from merihari.lsp.buffer import Snapshot
from merihari.lsp.session import Session, excerpt
from merihari.order.body import body_of
from merihari.rules import paragraph_order

_LONGEST_LABEL = 200
_JOINS_FOR_EACH_WEAK_ONE = 8


def register(ls: Session) -> None:
    ls.feature("merihari/outline")(_outline)


def register_symbols(ls: Session) -> None:
    ls.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_symbols)


async def _outline(ls: Session, params: Any) -> dict[str, object] | None:
    buffer = ls.buffers.get(params.uri)
    if not buffer or not (snapshot := await buffer.with_findings()) or not snapshot.document:
        return None
    items = await asyncio.to_thread(_items, snapshot, snapshot.document)
    return {"stamp": snapshot.revision.stamp, "findingCount": len(snapshot.findings), "items": items}


def _items(snapshot: Snapshot, document: Document) -> list[dict[str, object]]:
    # A finding marks every paragraph that it concerns, and is counted where it is underlined.
    counts = Counter(document.block_at(finding.span[0]) for finding in snapshot.findings)
    messages: dict[int, list[str]] = defaultdict(list)
    for finding in snapshot.findings:
        for block in finding.blocks:
            messages[block].append(finding.message)
    phrases: dict[int, list[str]] = defaultdict(list)
    for highlight in snapshot.highlights:
        phrases[document.block_at(highlight.start)].append(highlight.phrase)
    # A letter's greeting and signature stand where custom puts them, however they read.
    body = {block.span for block in body_of(document).blocks}
    verdicts = [verdict for verdict in snapshot.analysis.order().verdicts if {verdict.first, verdict.second} <= body]
    weakest = nlargest(len(verdicts) // _JOINS_FOR_EACH_WEAK_ONE + 1, verdicts, lambda verdict: verdict.margin)
    weak = {verdict.block + 1 for verdict in weakest if verdict.margin > 0}
    settings, silenced = snapshot.analysis.setup.settings, silenced_blocks(document, paragraph_order.CODE)
    checks_order = settings.order.enabled and paragraph_order.CODE not in settings.rules_off

    points = snapshot.analysis.points()

    def item(entry: Entry) -> dict[str, object]:
        span, first = document.span_of(entry.blocks), entry.blocks.start
        # A section answers for its heading, and for any list that comes before its first paragraph.
        own = range(first, entry.children[0].blocks.start) if entry.children else entry.blocks
        is_compared = any(neighbours(document, span[0], direction) for direction in (-1, 1))
        edges = [{"line": line, "character": column} for line, column in snapshot.revision.lines.positions(span)]
        return {
            "kind": "heading" if entry.is_section else "unit",
            "label": _label(document, points, entry),
            "range": dict(zip(("start", "end"), edges, strict=True)),
            "span": span,
            "children": list(map(item, entry.children)),
            "finding": "\n".join(dict.fromkeys(text for block in own for text in messages.get(block, ()))) or None,
            "findingCount": sum(counts[block] for block in own),
            "isWeakJoin": first in weak and first not in silenced,
            "isUnchecked": not entry.is_section and not (checks_order and is_compared and first not in silenced),
            "phrases": [phrase for block in own for phrase in phrases.get(block, ())],
        }

    return list(map(item, outline(document)))


async def _symbols(
    ls: Session, params: types.DocumentSymbolParams
) -> Sequence[types.DocumentSymbol] | Sequence[types.SymbolInformation]:
    buffer = ls.buffers.get(params.text_document.uri)
    if not buffer or not (snapshot := await buffer.with_highlights()) or not (document := snapshot.document):
        return []
    lines, points = snapshot.revision.lines, await asyncio.to_thread(snapshot.analysis.points)

    def symbol(entry: Entry) -> types.DocumentSymbol:
        kind = types.SymbolKind.Namespace if entry.is_section else types.SymbolKind.String
        whole, first = (
            lines.range(document.span_of(entry.blocks)),
            lines.range(document.blocks[entry.blocks.start].span),
        )
        return types.DocumentSymbol(
            _label(document, points, entry), kind, whole, first, children=list(map(symbol, entry.children))
        )

    if ls.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return await asyncio.to_thread(lambda: list(map(symbol, outline(document))))
    childless = (Entry(entry.blocks, entry.is_section) for entry in walk(outline(document)))
    flat = await asyncio.to_thread(lambda: list(map(symbol, childless)))
    return [types.SymbolInformation(types.Location(buffer.uri, each.range), each.name, each.kind) for each in flat]


def _label(document: Document, points: Points, entry: Entry) -> str:
    key = points.key_sentence(entry.blocks.start)
    return excerpt(key.extract.text if key else document.written(entry.blocks.start), _LONGEST_LABEL) or "…"
