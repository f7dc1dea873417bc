"""Moves of paragraphs that leave the rest of the document reading as it did."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from merihari.text.document import Block, Document, Kind
from merihari.text.edits import Edit, apply, rearrange
from merihari.text.prose import Span
from merihari.text.reader import read

PASSAGE_LENGTHS = range(3, 9)

_LED_IN = frozenset({Kind.CODE, Kind.LIST, Kind.IMAGE, Kind.TABLE, Kind.MATH, Kind.QUOTE, Kind.LINK})
_DEFINITIONS = re.compile(r"(?:\s*\[[^\]\n]+\]:[^\n]*)*\s*")
_BLANK_BEFORE = re.compile(r"\n[^\S\n]*\n\Z")
_BLANK_AFTER = re.compile(r"[^\S\n]*(?:\n[^\S\n]*)?\Z|[^\S\n]*\n[^\S\n]*\n")


class Unit(NamedTuple):
    """A paragraph, with the code, list or picture that it leads in."""

    first_block: int
    last_block: int
    span: Span


def units(document: Document) -> list[Unit]:
    found: list[Unit] = []
    for index, block in enumerate(document.blocks):
        if block.kind is Kind.PARAGRAPH:
            found.append(Unit(index, index, block.span))
        elif block.kind in _LED_IN and found and found[-1].last_block == index - 1:
            first, _, (start, end) = found[-1]
            if not document.source[end : block.start].strip():
                found[-1] = Unit(first, index, (start, block.end))
    return found


def passage(document: Document, selection: Span) -> list[Unit] | None:
    """The units that the selection touches, if they are 3 to 8 and no heading or container's edge parts them."""
    chosen = [unit for unit in units(document) if unit.span[0] < selection[1] and selection[0] < unit.span[1]]
    return chosen if len(chosen) in PASSAGE_LENGTHS and _are_neighbours(document, chosen) else None


def swap_with_neighbour(document: Document, offset: int, direction: int) -> tuple[Edit, ...] | None:
    """Exchange the paragraph at `offset` with the one before (-1) or after (1), each with what it leads in."""
    found = units(document)
    index = bisect_right(found, offset, key=lambda unit: unit.span[0]) - 1
    if index < 0 or not 0 <= index + direction < len(found):
        return None
    end = document.blocks[found[index].first_block].end
    if offset > end and document.source[end:offset].strip(" \t"):
        return None
    first = min(index, index + direction)
    return move(document, found[first : first + 2], (1, 0))


def swap_is_safe(document: Document, index: int) -> bool:
    """Whether blocks `index` and `index + 1` can change places, and every block and the title still read the same."""
    pair = [Unit(at, at, document.blocks[at].span) for at in (index, index + 1)]
    return move(document, pair, (1, 0)) is not None


def move(document: Document, units: Sequence[Unit], order: Sequence[int]) -> tuple[Edit, ...] | None:
    """Put `units[order[i]]` where `units[i]` stands. None if any block, or the title, would then be read otherwise."""
    if not _are_neighbours(document, units):
        return None
    edits = rearrange(document.source, [unit.span for unit in units], order)
    if all(_fits_anywhere(document, unit) for unit in units):
        return edits
    expected = list(document.blocks)
    for place, taken in reversed(list(zip(units, order, strict=True))):
        arriving = document.blocks[units[taken].first_block : units[taken].last_block + 1]
        expected[place.first_block : place.last_block + 1] = arriving
    moved = read(apply(document.source, edits), document.syntax)
    return edits if moved.title == document.title and _outline(moved.blocks) == _outline(expected) else None


def _outline(blocks: Iterable[Block]) -> list[tuple[Kind, int]]:
    return [(block.kind, block.end - block.start) for block in blocks]


def _are_neighbours(document: Document, units: Sequence[Unit]) -> bool:
    """Only definitions of footnotes and links may lie between them. Those show nothing, and stay where they are."""
    for first, second in pairwise(units):
        between = document.blocks[first.last_block + 1 : second.first_block]
        notes = [edge for block in between if block.kind is Kind.NOTE for edge in block.span]
        edges = [first.span[1], *notes, second.span[0]]
        gaps = (document.source[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if not all(map(_DEFINITIONS.fullmatch, gaps)):
            return False
    return True


def _fits_anywhere(document: Document, unit: Unit) -> bool:
    """The usual case, which spares reading the document again: finished sentences between blank lines."""
    (start, end), source = unit.span, document.source
    return (
        unit.first_block == unit.last_block
        and source[end - 1] == "。"
        and bool(_BLANK_BEFORE.search(source, max(start - 20, 0), start) and _BLANK_AFTER.match(source, end))
    )
