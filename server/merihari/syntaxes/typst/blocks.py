"""One piece of Typst into blocks."""

from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Block, Kind
from merihari.document.prose import trimmed
from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.inline import RunBuilder, heading, paragraph, prose_in
from merihari.syntaxes.scanner.syntax import DEEPEST, end_of, names
from merihari.syntaxes.typst.inline import INLINE, LABEL, call
from merihari.syntaxes.typst.nesting import FLAT, LINE_COMMENT, reach

_HOLD_PROSE = names(
    "quote block align pad rect columns par theorem lemma corollary proposition definition proof remark example"
)
_KINDS = {
    **dict.fromkeys(_HOLD_PROSE, Kind.QUOTE),
    **dict.fromkeys(names("figure image grid stack place"), Kind.IMAGE),
    **dict.fromkeys(names("list enum terms"), Kind.LIST),
    **dict.fromkeys(names("pagebreak colbreak outline bibliography include v"), Kind.EDGE),
    # What follows depends on these, so nothing may move past them.
    **dict.fromkeys(names("let set show import"), Kind.MATTER),
    "table": Kind.TABLE,
    "raw": Kind.CODE,
    "math.equation": Kind.MATH,
    "line": Kind.BREAK,
    "heading": Kind.HEADING,
}
KNOWN_BLOCKS = frozenset(_KINDS)

_FLAT = lazy_regex(rf"(?>{FLAT})*+")
_SPACES = lazy_regex(r"[ \t]*+")
_OPENING = lazy_regex(r"(?P<heading>=++\s)|(?P<list>(?:[-+/]|\d++\.)\s)|(?P<markup>//)|(?P<alone>#|```|\$\s|/\*)")
_NOTHING_MORE = lazy_regex(rf"[ \t]*+(?:{LABEL}[ \t]*+)?(?:{LINE_COMMENT})?")
_LABEL = lazy_regex(LABEL)


class _Line(NamedTuple):
    """With all that opens on it, which may run over many lines of the file."""

    kind: Kind
    indent: int
    start: int
    end: int
    touches: bool  # no blank line is above it


def parse(piece: str, start: int, limit: int, depth: int = 0) -> Iterator[Block]:
    lines, at = list(_lines(piece, start, limit)), 0
    while at < len(lines):
        kind, _, start, first_end, _ = lines[at]
        at = _stop(piece, lines, at)
        end = lines[at - 1].end
        if kind is Kind.PARAGRAPH:
            block = paragraph(INLINE.read(RunBuilder(piece, start), start, end), start, end)
            is_a_box = block.kind is Kind.MARKUP and piece[start] == "#" and "[" in piece[start:first_end]
            yield block._replace(kind=Kind.QUOTE) if is_a_box and reach(piece, start, end) else block
        elif kind is Kind.HEADING and (inside := _inside(piece, start, end)):
            yield heading(INLINE.read(RunBuilder(piece, start), *inside), start, end)
        elif kind in (Kind.LIST, Kind.QUOTE) and depth < DEEPEST and (inside := _inside(piece, start, end)):
            yield Block(kind, start, end, prose_in(parse(piece, *inside, depth + 1), start))
        else:
            yield Block(kind, start, end)


def _inside(piece: str, start: int, end: int) -> tuple[int, int] | None:
    return call(piece, start, end)[1] if piece[start] == "#" else (min(end_of(_OPENING, piece, start), end), end)


def _stop(piece: str, lines: list[_Line], at: int) -> int:
    """The line after the block that opens at this one."""
    first, stop = lines[at], at + 1
    for index in range(at + 1, len(lines)):
        line = lines[index]
        is_label = _LABEL.match(piece, line.start) and line.kind is Kind.MARKUP
        if first.kind is Kind.PARAGRAPH and line.touches and line.kind is Kind.MARKUP and not is_label:
            continue  # a comment is part of a paragraph only if text follows it
        is_text = first.kind is line.kind is Kind.PARAGRAPH and line.touches
        is_nested = first.kind is Kind.LIST and line.indent > first.indent and piece[first.start] != "#"
        if not (is_text or is_nested or is_label):
            break
        stop = index + 1
    return stop


def _lines(piece: str, position: int, limit: int) -> Iterator[_Line]:
    touches = False
    while position < limit:
        start = end_of(_SPACES, piece, position, limit)
        end = _line_end(piece, start, limit)
        if end is None:
            # The paragraph that it is in is half typed, so it is read with it.
            yield _Line(Kind.PARAGRAPH, start - position, *trimmed(piece, start, limit), touches)
            return
        if start < end:
            yield _Line(_kind(piece, start, end), start - position, *trimmed(piece, start, end), touches)
        position, touches = end + 1, start < end


def _line_end(piece: str, start: int, limit: int) -> int | None:
    position: int | None = start
    while position is not None:
        position = end_of(_FLAT, piece, position, limit)
        if position == limit or piece[position] == "\n":
            return position
        position = reach(piece, position, limit)
    return None


def _kind(piece: str, start: int, end: int) -> Kind:
    if not (opening := _OPENING.match(piece, start)):
        # A label alone on its line names what stands above it, even past a blank line.
        return Kind.MARKUP if _NOTHING_MORE.fullmatch(piece, start, end) else Kind.PARAGRAPH
    if opening.lastgroup != "alone":
        return Kind[(opening.lastgroup or "").upper()]
    if not _NOTHING_MORE.fullmatch(piece, reach(piece, start, end) or start, end):
        return Kind.PARAGRAPH
    if opening[0] != "#":
        return {"`": Kind.CODE, "$": Kind.MATH, "/": Kind.MARKUP}[piece[start]]
    name = call(piece, start, end)[0]
    return Kind.TABLE if name == "figure" and "table(" in piece[start:end] else _KINDS.get(name, Kind.PARAGRAPH)
