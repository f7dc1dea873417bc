"""Markdown into blocks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import pyromark

from merihari.errors import LimitError
from merihari.text.document import Block, Kind
from merihari.text.inline import TEMPLATE_TAG, InlineReader
from merihari.text.prose import ATOM, Mark, Prose
from merihari.text.regions import regions

MAX_NESTING = 100

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
_KINDS = {
    "Paragraph": Kind.PARAGRAPH, "Heading": Kind.HEADING, "List": Kind.LIST, "Item": Kind.LIST,
    "BlockQuote": Kind.QUOTE, "Table": Kind.TABLE, "CodeBlock": Kind.CODE, "HtmlBlock": Kind.MARKUP,
    "FootnoteDefinition": Kind.NOTE,
}  # fmt: skip
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:[^\n]*\n){0,500}?)(?:\1|\.\.\.)[ \t]*(?=\n)")
_TITLE = re.compile(r"""^title[ \t]*[:=][ \t]*(["']?)(.*?)\1[ \t]*$""", re.MULTILINE)
_INDENTED_LINE = re.compile(r"\n(?=　)")
_NOT_A_TAG = re.compile(r"<(?=/?[^\x00-\x7f])")
_SENTENCE_END = re.compile("[。！？!?]")


def read_markdown(text: str) -> tuple[list[Block], str]:
    """The blocks and the title."""
    blocks, title, body = [], "", 0
    if matter := _FRONT_MATTER.match(text):
        body = matter.end() + 1
        blocks.append(Block(Kind.MATTER, matter.start(1), matter.end()))
        title = line[2] if (line := _TITLE.search(matter[2])) else ""
    for kind, start, end in regions(text, body):
        if kind is not None:
            blocks.append(Block(kind, *_trimmed(text, start, end)))
        else:
            blocks += [Block(b.kind, b.start + start, b.end + start, b.prose) for b in _parse(text[start:end])]
    headings = (block.prose[0].shown() for block in blocks if block.kind is Kind.HEADING and block.prose)
    return blocks, title or next(headings, "")


@lru_cache(maxsize=1 << 15)
def _parse(piece: str) -> tuple[Block, ...]:
    if piece.startswith("　") and _INDENTED_LINE.search(piece):
        cuts = [0, *(match.end() for match in _INDENTED_LINE.finditer(piece)), len(piece)]
        return tuple(
            block._replace(start=block.start + start, end=block.end + start)
            for start, end in pairwise(cuts)
            for block in _parse(piece[start:end])
        )
    if blocks := tuple(_blocks(piece)):
        return blocks
    return (Block(Kind.MARKUP, *_trimmed(piece, 0, len(piece))),) if piece.strip() else ()


def _blocks(piece: str) -> Iterator[Block]:
    nesting: list[Kind] = []
    runs: list[Prose] = []
    reader: InlineReader | None = None
    span, has_image = (0, 0), False
    for event, detail, start, end in _events(piece):
        kind = _KINDS.get(detail) if event in ("Start", "End") else None
        if kind is None:
            if not nesting:
                yield Block(Kind.BREAK, *_trimmed(piece, start, end))
            elif _shows_prose(nesting):
                reader = reader or InlineReader(piece, span[0])
                reader.feed(event, detail, start, end)
            continue
        if reader:
            runs.append(reader.finish())
            has_image, reader = reader.has_image, None
        if event == "Start":
            if not nesting:
                span, runs, has_image = _trimmed(piece, start, end), [], False
            nesting.append(kind)
            if len(nesting) > 2 * MAX_NESTING or nesting.count(Kind.QUOTE) > MAX_NESTING:
                raise LimitError(f"lists or quotes are nested more than {MAX_NESTING} deep")
            continue
        nesting.pop()
        if not nesting:
            yield _block(kind, span, runs, has_image)


def _shows_prose(nesting: list[Kind]) -> bool:
    inner = nesting[-1]
    return inner in (Kind.PARAGRAPH, Kind.LIST) or (inner is Kind.HEADING and len(nesting) == 1)


def _block(kind: Kind, span: tuple[int, int], runs: list[Prose], has_image: bool) -> Block:
    if kind is Kind.PARAGRAPH:
        kind = _paragraph_kind(runs[0], has_image) if runs else Kind.MARKUP
    if kind is Kind.HEADING:
        return Block(kind, *span, tuple(run for run in runs if run.text))
    shows_prose = kind in (Kind.PARAGRAPH, Kind.LIST, Kind.QUOTE)
    return Block(kind, *span, tuple(run for run in runs if shows_prose and run.is_japanese()))


def _paragraph_kind(prose: Prose, has_image: bool) -> Kind:
    if not _SENTENCE_END.search(prose.text):
        if has_image:
            return Kind.IMAGE
        if not prose.text.strip(ATOM + " ") or (prose.marks & Mark.LINK).all():
            return Kind.LINK
        if (prose.marks & Mark.BOLD).all():
            return Kind.HEADING
    return Kind.PARAGRAPH if prose.is_japanese() else Kind.FOREIGN


def _events(piece: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events as (name, tag or content, start, end).

    It reads an ASCII shadow of the text. Its byte offsets are then code points, and Japanese punctuation
    passes for a letter, so `**「重要」**です` is bold, as its author meant.
    """
    shadow = _NOT_A_TAG.sub("x", TEMPLATE_TAG.sub(lambda tag: "x" * len(tag[0]), piece))
    shadow = shadow.replace("?", ",").encode("ascii", "replace").decode().replace("?", "x")
    for event, place in pyromark.events_with_range(shadow, options=_OPTIONS):
        name, detail = (event, None) if isinstance(event, str) else next(iter(event.items()))
        yield name, next(iter(detail)) if isinstance(detail, dict) else detail, place["start"], place["end"]


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end].rstrip(" \t\n")
    return start + len(piece) - len(piece.lstrip(" \t\n")), start + len(piece)
