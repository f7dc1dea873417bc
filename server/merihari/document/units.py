"""A unit is a paragraph with the code, lists, tables, math, quotes and pictures that directly follow it. Units move."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.prose import Span

PASSAGE_LENGTHS = range(3, 9)
ATTACHED = frozenset({Kind.CODE, Kind.LIST, Kind.IMAGE, Kind.TABLE, Kind.MATH, Kind.QUOTE, Kind.LINK})


class Unit(NamedTuple):
    first_block: int
    last_block: int
    span: Span

    @property
    def blocks(self) -> range:
        return range(self.first_block, self.last_block + 1)


@per_document
def units(document: Document) -> list[Unit]:
    return list(_units(document, range(len(document.blocks))))


@per_document
def runs_of_units(document: Document) -> list[list[Unit]]:
    """Units that no heading, divider or container's edge parts."""
    runs: list[list[Unit]] = []
    for unit in units(document):
        if runs and is_next_to(document, runs[-1][-1], unit):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    return runs


def unit_from(document: Document, first: int) -> Unit:
    """The unit whose paragraph is block `first`."""
    blocks, last = document.blocks, first
    for index in range(first + 1, len(blocks)):
        is_attached = blocks[index].kind in ATTACHED
        if not ((is_attached or is_aside(document, index)) and document.touches_next(index - 1)):
            break
        last = index if is_attached else last
    return Unit(first, last, (blocks[first].start, blocks[last].end))


def unit_at(document: Document, offset: int) -> Unit | None:
    """The unit that holds `offset`, in its paragraph or in what is attached to it."""
    first = _paragraph_before(document, document.block_at(offset))
    if first < 0 or document.blocks[first].kind is not Kind.PARAGRAPH:
        return None
    unit = unit_from(document, first)
    return None if document.source[unit.span[1] : offset].strip(" \t") else unit


def passage(document: Document, selection: Span) -> list[Unit] | None:
    """The units that the selection touches, if they are 3 to 8 and no heading or container's edge parts them."""
    first, last = (max(document.block_at(offset), 0) for offset in selection)
    nearby = _units(document, range(_paragraph_before(document, first), min(last + 1, len(document.blocks))))
    touched = (unit for unit in nearby if unit.span[0] < selection[1] and selection[0] < unit.span[1])
    chosen = list(islice(touched, PASSAGE_LENGTHS.stop))
    return chosen if len(chosen) in PASSAGE_LENGTHS and are_neighbours(document, chosen) else None


def neighbours(document: Document, offset: int, direction: int) -> list[Unit] | None:
    """The unit at `offset` and the one before (-1) or after (1), in document order."""
    if not (unit := unit_at(document, offset)):
        return None
    onwards = range(unit.first_block, len(document.blocks) if direction > 0 else -1, direction)
    pair = sorted(islice(_units(document, onwards), 2))
    return pair if len(pair) == 2 and are_neighbours(document, pair) else None


def are_neighbours(document: Document, units: Sequence[Unit]) -> bool:
    return all(is_next_to(document, first, second) for first, second in pairwise(units))


def is_next_to(document: Document, first: Unit, second: Unit) -> bool:
    """Only definitions of footnotes and links may lie between them. Those show nothing, and stay where they are."""
    between = document.blocks[first.last_block + 1 : second.first_block]
    if not between and document.touches_next(first.last_block):
        return True
    if between and between[0].kind is Kind.HEADING:
        return False
    notes = [edge for block in between if block.kind is Kind.NOTE for edge in block.span]
    edges = [first.span[1], *notes, second.span[0]]
    gaps = (document.source[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return all(map(document.syntax.stays_between_units.fullmatch, gaps))


def _paragraph_before(document: Document, index: int) -> int:
    while index > 0 and (document.blocks[index].kind in ATTACHED or is_aside(document, index)):
        index -= 1
    return index


def is_aside(document: Document, index: int) -> bool:
    """A footnote's text or a comment, which does not part a paragraph from the listing that it introduces."""
    kind, start, _, _ = document.blocks[index]
    return kind is Kind.NOTE or (kind is Kind.MARKUP and document.opens_comment(start))


def _units(document: Document, indices: range) -> Iterator[Unit]:
    return (unit_from(document, index) for index in indices if document.blocks[index].kind is Kind.PARAGRAPH)
