"""Moves of paragraphs that leave the rest of the document reading as it did."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from merihari.text.document import Block, Document, Kind
from merihari.text.edits import Edit, apply, rearrange
from merihari.text.lines import OPENS_MIDWAY, read_prose
from merihari.text.prose import Span
from merihari.text.reader import read

PASSAGE_LENGTHS = range(3, 9)

_LED_IN = frozenset({Kind.CODE, Kind.LIST, Kind.IMAGE, Kind.TABLE, Kind.MATH, Kind.QUOTE, Kind.LINK})
_DEFINITIONS = re.compile(r"(?:\s*+\[[^\]\n]++\]:[^\n]*+)*+\s*+")
_AFTER_BLANK = re.compile(r"\n[^\S\n]*\n\Z")
_AFTER_SENTENCE = re.compile(r"[\n。][^\S\n]*\n\Z|\n「[^\n]*」\r?\n\Z")
_BEFORE_BLANK = re.compile(r"[^\S\n]*+(?:\Z|\n[^\S\n]*+(?:\n|\Z))")
_BEFORE_OWN_LINE = re.compile(r"\r?\n(?:　|「[^\n]*」\r?\n)")
_LOOK_BACK = 200


class Unit(NamedTuple):
    """A paragraph, with the code, list or picture that it leads in."""

    first_block: int
    last_block: int
    span: Span


def units(document: Document) -> list[Unit]:
    return list(_units(document, range(len(document.blocks))))


def passage(document: Document, selection: Span) -> list[Unit] | None:
    """The units that the selection touches, if they are 3 to 8 and no heading or container's edge parts them."""
    first, last = (max(document.block_at(offset), 0) for offset in selection)
    while first > 0 and document.blocks[first].kind in _LED_IN:
        first -= 1
    nearby = _units(document, range(first, min(last + 1, len(document.blocks))))
    touched = (unit for unit in nearby if unit.span[0] < selection[1] and selection[0] < unit.span[1])
    chosen = list(islice(touched, PASSAGE_LENGTHS.stop))
    return chosen if len(chosen) in PASSAGE_LENGTHS and _are_neighbours(document, chosen) else None


def neighbours(document: Document, offset: int, direction: int) -> list[Unit] | None:
    """The unit of the paragraph at `offset` and the one before (-1) or after (1), in document order."""
    index = document.block_at(offset)
    if index < 0 or (block := document.blocks[index]).kind is not Kind.PARAGRAPH:
        return None
    if document.source[block.end : offset].strip(" \t"):
        return None
    pair = sorted(islice(_units(document, range(index, len(document.blocks) if direction > 0 else -1, direction)), 2))
    return pair if len(pair) == 2 and _are_neighbours(document, pair) else None


def swap_with_neighbour(document: Document, offset: int, direction: int) -> tuple[Edit, ...] | None:
    pair = neighbours(document, offset, direction)
    return move(document, pair, (1, 0)) if pair else None


def swap_is_safe(document: Document, index: int) -> bool:
    """Whether blocks `index` and `index + 1` can change places, and every block and the title still read the same."""
    pair = [Unit(at, at, document.blocks[at].span) for at in (index, index + 1)]
    return move(document, pair, (1, 0)) is not None


def move(document: Document, units: Sequence[Unit], order: Sequence[int]) -> tuple[Edit, ...] | None:
    """Put `units[order[i]]` where `units[i]` stands. None if any block, or the title, would then be read otherwise."""
    if not _are_neighbours(document, units):
        return None
    edits = rearrange(document.source, [unit.span for unit in units], order)
    if set.intersection(*(_shapes(document, unit) for unit in units)):
        return edits
    expected = list(document.blocks)
    for place, taken in reversed(list(zip(units, order, strict=True))):
        arriving = document.blocks[units[taken].first_block : units[taken].last_block + 1]
        expected[place.first_block : place.last_block + 1] = arriving
    moved = read(apply(document.source, edits), document.syntax)
    return edits if moved.title == document.title and _outline(moved.blocks) == _outline(expected) else None


def _units(document: Document, indices: range) -> Iterator[Unit]:
    blocks = document.blocks
    for first in (index for index in indices if blocks[index].kind is Kind.PARAGRAPH):
        last = first
        while last + 1 < len(blocks) and blocks[last + 1].kind in _LED_IN and document.touches_next(last):
            last += 1
        yield Unit(first, last, (blocks[first].start, blocks[last].end))


def _outline(blocks: Iterable[Block]) -> list[tuple[Kind, int]]:
    return [(block.kind, block.end - block.start) for block in blocks]


def _are_neighbours(document: Document, units: Sequence[Unit]) -> bool:
    """Only definitions of footnotes and links may lie between them. Those show nothing, and stay where they are."""
    for first, second in pairwise(units):
        if first.last_block + 1 == second.first_block and document.touches_next(first.last_block):
            continue
        between = document.blocks[first.last_block + 1 : second.first_block]
        notes = [edge for block in between if block.kind is Kind.NOTE for edge in block.span]
        edges = [first.span[1], *notes, second.span[0]]
        gaps = (document.source[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if not all(map(_DEFINITIONS.fullmatch, gaps)):
            return False
    return True


def _shapes(document: Document, unit: Unit) -> set[str]:
    """The usual ways in which a paragraph stands. Any that share one can change places without a second reading."""
    (start, end), source = unit.span, document.source
    text, before = source[start:end], source[max(start - _LOOK_BACK, 0) : start]
    is_dialogue = text[0] + text[-1] == "「」"
    if unit.first_block != unit.last_block or not (text[-1] == "。" or is_dialogue):
        return set()
    if OPENS_MIDWAY.match(read_prose(text[:_LOOK_BACK]).text):
        return set()
    ends_group = _BEFORE_BLANK.match(source, end)
    shapes = {"between blank lines"} if ends_group and not is_dialogue and _AFTER_BLANK.search(before) else set()
    if "\n" not in text and _AFTER_SENTENCE.search(before):
        if document.syntax == "markdown":
            shapes.update(["indented line"] if text[0] == "　" else [])
        elif text[0] == "　" or is_dialogue:
            shapes.update(["line of a novel"] if ends_group or _BEFORE_OWN_LINE.match(source, end) else [])
        else:
            shapes.add("line")
    return shapes
