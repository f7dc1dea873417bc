"""Orders to tell apart: what the author published, against what they did not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from merihari.order.sheet import PADDING, Ints, Sheet
from merihari.text.document import Kind

LONGEST_PASSAGE = 8
_STAY_BETWEEN = (Kind.CODE, Kind.LIST, Kind.IMAGE, Kind.QUOTE, Kind.MATH, Kind.TABLE, Kind.MARKUP)


class Windows(NamedTuple):
    """`first` was published before `second`. `before` and `after` are the blocks around them."""

    before: Ints
    first: Ints
    second: Ints
    after: Ints


def adjacent(sheet: Sheet) -> Windows:
    paragraph = sheet.kinds == Kind.PARAGRAPH
    first = np.flatnonzero(paragraph[:-1] & paragraph[1:])
    return Windows(first - 1, first, first + 1, first + 2)


def distant(sheet: Sheet, count: int, random: np.random.Generator) -> Windows:
    """Any two paragraphs of a passage of three or more, seen between the blocks around that passage."""
    movable = np.isin(sheet.kinds, (Kind.PARAGRAPH, *_STAY_BETWEEN))
    paragraphs = np.flatnonzero(sheet.kinds == Kind.PARAGRAPH)
    sections = np.cumsum(~movable)[paragraphs]
    if not len(paragraphs):
        return Windows(*[paragraphs] * 4)
    centre, size = random.integers(len(paragraphs), size=count), random.integers(3, LONGEST_PASSAGE + 1, count)
    lowest, highest = (sections.searchsorted(sections[centre], side) for side in ("left", "right"))
    start = np.maximum(centre - random.integers(size), lowest)
    end = np.minimum(start + size, highest)
    one, other = np.sort(random.integers(start, end, (2, count)), axis=0)
    kept = (end - start >= 3) & (one < other)
    after = np.flatnonzero(~np.isin(sheet.kinds, _STAY_BETWEEN))
    after = after[after.searchsorted(paragraphs[end - 1], "right")]
    return Windows(*(column[kept] for column in (paragraphs[start] - 1, paragraphs[one], paragraphs[other], after)))


def split_paragraphs(sheet: Sheet, chance: float, random: np.random.Generator) -> Sheet:
    """Start a new paragraph at some sentences, as a writer of shorter paragraphs would have. It gives more pairs."""
    inner = sheet.opens & (sheet.kinds[sheet.blocks] == Kind.PARAGRAPH)
    inner[sheet.offsets[:-1][np.diff(sheet.offsets) > 0]] = False
    cuts = np.flatnonzero(inner)
    cuts = cuts[random.random(len(cuts)) < chance]
    at = sheet.blocks[cuts] + 1
    return replace(sheet, offsets=np.insert(sheet.offsets, at, cuts), kinds=np.insert(sheet.kinds, at, Kind.PARAGRAPH))


def excerpt(sheet: Sheet, start: int, end: int) -> Sheet:
    """Blocks `start:end` with their document's title, closed off at both ends."""
    return sheet.select(np.r_[:PADDING, start:end, len(sheet.kinds) - PADDING : len(sheet.kinds)])
