"""The outline of key sentences, for our own client. A book has many rows, so only those that changed are sent."""

import asyncio
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any
from uuid import uuid4

from merihari.document.blocks import Document
from merihari.emphasis.points import Point, prose_length
from merihari.lsp.buffer import Snapshot
from merihari.lsp.session import Session
from merihari.rules.finding import Finding
from merihari.sequences import shared_ends


def register(ls: Session) -> None:
    ls.feature("merihari/points")(_points)


async def _points(ls: Session, params: Any) -> dict[str, object] | None:
    """It does not wait for the findings, which take far longer in a book. The client asks again when they come."""
    buffer = ls.buffers.get(params.uri)
    if not buffer or not (snapshot := await buffer.with_highlights()) or not (document := snapshot.document):
        return None
    rows, figures = await asyncio.to_thread(_rows, snapshot, document, tuple(buffer.shown), params.skim)
    old_id, old = buffer.sent_points
    head, tail = shared_ends(old if old_id == params.since else [], rows)
    buffer.sent_points = uuid4().hex, rows
    names = "isHeading", "depth", "pieces", "findings"
    changed = [dict(zip(names, row, strict=True)) for row in rows[head : len(rows) - tail]]
    return {"id": buffer.sent_points[0], "head": head, "tail": tail, "rows": changed, **figures}


def _rows(
    snapshot: Snapshot, document: Document, findings: Sequence[Finding], skim: bool
) -> tuple[list[tuple[object, ...]], dict[str, object]]:
    """Then the figures that any keystroke may change, which are sent for every row."""
    found = snapshot.analysis.points()
    points = found.skim() if skim else found.outline()
    messages = {} if skim else _messages(document, points, findings)
    rows: list[tuple[object, ...]] = [
        (bool(point.level), point.depth, point.extract.pieces, messages.get(at, [])) for at, point in enumerate(points)
    ]

    def positions(offsets: Iterable[int]) -> list[int]:
        return list(chain.from_iterable(snapshot.revision.lines.positions(offsets)))

    keys = positions(point.key(document)[0] for point in points)
    starts = keys if skim else positions(document.blocks[point.blocks.start].start for point in points)
    lengths = [point.characters for point in points if point.level]
    return rows, {"starts": starts, "keys": keys, "lengths": lengths, "characters": prose_length(document)}


def _messages(document: Document, points: Sequence[Point], findings: Sequence[Finding]) -> dict[int, list[str]]:
    """By row: the one that a finding is underlined in, or else the one before it."""
    firsts = [point.blocks.start for point in points]
    messages = defaultdict(list)
    for finding in findings:
        messages[max(bisect_right(firsts, document.block_at(finding.span[0])) - 1, 0)].append(finding.message)
    return messages
