"""Orders to tell apart: what the author published, against what they did not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from merihari.document.blocks import Kind
from merihari.document.units import ATTACHED
from merihari.order.model.exchanges import FARTHEST, moves_from_first
from merihari.order.model.flat_blocks import PADDING, START, FlatBlocks, Ints, Mask

LONGEST_PASSAGE = 8
_STRAYING = 12  # units
_STAY_BETWEEN = (Kind.CODE, Kind.LIST, Kind.IMAGE, Kind.QUOTE, Kind.MATH, Kind.TABLE, Kind.MARKUP)


class Windows(NamedTuple):
    """`first` was published before `second`. `before` and `after` are the blocks around them."""

    before: Ints
    first: Ints
    second: Ints
    after: Ints


def adjacent(flat: FlatBlocks) -> Windows:
    paragraph = flat.kinds == Kind.PARAGRAPH
    first = np.flatnonzero(paragraph[:-1] & paragraph[1:])
    return Windows(first - 1, first, first + 1, first + 2)


def distant(flat: FlatBlocks, count: int, random: np.random.Generator) -> Windows:
    """Any two paragraphs of a passage of three or more, seen between the blocks around that passage."""
    movable = np.isin(flat.kinds, (Kind.PARAGRAPH, *_STAY_BETWEEN))
    paragraphs = np.flatnonzero(flat.kinds == Kind.PARAGRAPH)
    sections = np.cumsum(~movable)[paragraphs]
    if not len(paragraphs):
        return Windows(*[paragraphs] * 4)
    centre = random.integers(len(paragraphs), size=count)
    size = random.integers(3, LONGEST_PASSAGE + 1, count)
    lowest = sections.searchsorted(sections[centre], "left")
    highest = sections.searchsorted(sections[centre], "right")
    start = np.maximum(centre - random.integers(size), lowest)
    end = np.minimum(start + size, highest)
    one, other = np.sort(random.integers(start, end, (2, count)), axis=0)
    kept = (end - start >= 3) & (one < other)
    after = np.flatnonzero(~np.isin(flat.kinds, _STAY_BETWEEN))
    after = after[after.searchsorted(paragraphs[end - 1], "right")]
    return Windows(*(column[kept] for column in (paragraphs[start] - 1, paragraphs[one], paragraphs[other], after)))


def exchanges(flat: FlatBlocks) -> tuple[Ints, Ints]:
    """Rows of `start, middle, stop`: each swap of units that is not of two bare paragraphs, and each longer move."""
    edges, is_unit = _edges(flat)
    firsts, others = np.flatnonzero(is_unit), np.flatnonzero(~is_unit)
    cuts = moves_from_first(FARTHEST + 1)
    reach = others[others.searchsorted(firsts)] - firsts
    unit, cut = np.nonzero(cuts[:, 1] <= reach[:, None])
    rows = edges[firsts[unit, None] + np.pad(cuts, ((0, 0), (1, 0)))[cut]]
    return rows[(cut == 0) & (rows[:, 2] - rows[:, 0] > 2)], rows[cut > 0]


def strays(flat: FlatBlocks, random: np.random.Generator) -> Ints:
    """The same rows, for units taken to a random place in a nearby section."""
    edges, is_unit = _edges(flat)
    units = np.flatnonzero(is_unit)
    distances = random.integers(-_STRAYING, _STRAYING + 1, len(units))
    hosts = units.take(np.arange(len(units)) + distances, mode="clip")
    targets = hosts + random.integers(2, size=len(units))  # before the host, or after it
    rows = np.sort(edges[np.column_stack([units, units + 1, targets])])
    first, last = rows[:, 0], rows[:, 2] - 1
    return rows[(flat.latest(Kind.HEADING)[last] >= first) & (flat.latest(START)[last] < first)]


def _edges(flat: FlatBlocks) -> tuple[Ints, Mask]:
    """The blocks that are attached to nothing, and which of them begin a unit."""
    edges = np.flatnonzero(~np.isin(flat.kinds, list(ATTACHED)))
    return edges, flat.kinds[edges] == Kind.PARAGRAPH


def split_paragraphs(flat: FlatBlocks, chance: float, random: np.random.Generator) -> FlatBlocks:
    """Start a new paragraph at some sentences, as a writer of shorter paragraphs would have. It gives more pairs."""
    inner = flat.opens & (flat.kinds[flat.blocks] == Kind.PARAGRAPH)
    inner[flat.offsets[:-1][np.diff(flat.offsets) > 0]] = False
    cuts = np.flatnonzero(inner)
    cuts = cuts[random.random(len(cuts)) < chance]
    at = flat.blocks[cuts] + 1
    return replace(flat, offsets=np.insert(flat.offsets, at, cuts), kinds=np.insert(flat.kinds, at, Kind.PARAGRAPH))


def excerpt(flat: FlatBlocks, start: int, end: int) -> FlatBlocks:
    """Blocks `start:end` with their document's title, closed off at both ends."""
    return flat.select(np.r_[:PADDING, start:end, len(flat.kinds) - PADDING : len(flat.kinds)])
