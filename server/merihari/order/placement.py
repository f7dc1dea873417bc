"""How a block fits between its neighbours: which of its terms they share, and which are new."""

from functools import cached_property

import numpy as np

from merihari.order.lexicon import Lexicon
from merihari.order.sheet import MEMORY, START, Floats, Ints, Mask, Sheet, ranges
from merihari.text.document import Kind
from merihari.text.words import key

# The columns of a place: a block, the blocks around it, and the end of the untouched text before those.
BLOCK, LEFT, FAR_LEFT, RIGHT, HISTORY = range(5)
CODES = 3 * 3 * 4 * 2
_BLOCK_BITS = 24
_TOPIC_MARKER = key("は")


def places_around(before: Ints, first: Ints, second: Ints, after: Ints) -> Ints:
    """The four places of `before, first, second, after`, as an array of shape (pairs, 4, 5)."""
    slots = [
        (before, before - 1, before - 2, first, before - 2),
        (first, before, before - 1, second, before - 1),
        (second, first, before, after, before),
        (after, second, first, after + 1, before + 1),
    ]
    return np.array(slots, np.int64).transpose(2, 0, 1)


def places_as_written(blocks: Ints) -> Ints:
    return np.stack([blocks, blocks - 1, blocks - 2, blocks + 1, blocks - 2], axis=-1)


def both_orders(before: Ints, first: Ints, second: Ints, after: Ints) -> tuple[Ints, Ints]:
    """The distinct places, and an index into them of shape (pairs, 2, 4): as given, then swapped."""
    every = np.stack([places_around(before, first, second, after), places_around(before, second, first, after)], 1)
    rows = np.ascontiguousarray(every.reshape(-1, 5))
    _, distinct, index = np.unique(rows.view("V40")[:, 0], return_index=True, return_inverse=True)
    return rows[distinct], index.reshape(-1, 2, 4)


class Mentions:
    """The first mention of each term in each block of a sheet."""

    def __init__(self, sheet: Sheet, lexicon: Lexicon) -> None:
        self.sheet, self._lexicon = sheet, lexicon
        every = np.flatnonzero(sheet.terms)
        entries = sheet.terms[every].astype(np.int64) << _BLOCK_BITS | sheet.blocks[every]
        table, firsts, which = np.unique(entries, return_index=True, return_inverse=True)
        self._table = np.concatenate([[-1], table, [np.iinfo(np.int64).max]])
        self._closes = np.zeros(len(self._table), np.bool_)
        self._closes[which[sheet.in_last_sentence[every]] + 1] = True
        self._opens = np.concatenate([[False], sheet.in_first_sentence[every[firsts]], [False]])
        in_order = firsts.argsort()
        self._words = np.concatenate([[-1], every[firsts], [-1]])
        self.words = every[firsts[in_order]]
        self.opens, self.closes = self._opens[in_order + 1], self._closes[in_order + 1]
        self.offsets = self.words.searchsorted(sheet.offsets)
        self.rows = lexicon.rows(sheet.terms[self.words])
        self.weights = lexicon.idf[self.rows]

    def near(self, terms: Ints, blocks: Ints, side: int) -> Ints:
        """0 where the block lacks the term, 2 where the sentence that faces us has it, else 1."""
        wanted = terms | blocks
        found = self._table.searchsorted(wanted)
        facing = (self._closes if side == LEFT else self._opens)[found]
        return np.where(self._table[found] == wanted, 1 + facing, 0)

    def first_use(self, terms: Ints, blocks: Ints) -> Ints:
        """The word with which each block first names the term. Each must have it."""
        return np.asarray(self._words[self._table.searchsorted(terms | blocks)], np.int64)

    def last_seen(self, terms: Ints, before: Ints) -> Ints:
        """The last block before `before` that has the term, or a negative number."""
        return np.asarray(self._table[self._table.searchsorted(terms | before) - 1] - terms, np.int64)

    @cached_property
    def in_topic(self) -> Mask:
        """Before the first は of the block's first sentence, where Japanese puts what is already known."""
        sheet = self.sheet
        markers = np.append(np.flatnonzero((sheet.keys == _TOPIC_MARKER) & sheet.in_first_sentence), len(sheet.keys))
        starts = sheet.offsets[sheet.blocks[self.words]]
        marker = markers[markers.searchsorted(starts)]
        return (self.words < marker) & (marker < sheet.offsets[sheet.blocks[self.words] + 1])

    @cached_property
    def topics(self) -> Floats:
        """Unit vectors for each block, its first sentence and its last: shape (3, blocks, size)."""
        vectors = self._lexicon.topics[self.rows] * self.weights[:, None]
        parts = (vectors, vectors * self.opens[:, None], vectors * self.closes[:, None])
        sums = np.stack([segment_sums(part, self.offsets) for part in parts])
        return np.asarray(sums / (np.linalg.norm(sums, axis=2, keepdims=True) + 1e-6), np.float32)


class Placements:
    """For each term of each place's block, where else it occurs."""

    def __init__(self, mentions: Mentions, places: Ints) -> None:
        self.mentions, self.places, sheet = mentions, places, mentions.sheet
        block = places[:, BLOCK]
        self.mention, self.place = ranges(mentions.offsets[block], np.diff(mentions.offsets)[block])
        self.words = mentions.words[self.mention]
        terms = sheet.terms[self.words].astype(np.int64) << _BLOCK_BITS
        left, far_left, right, history = (places[self.place, side] for side in (LEFT, FAR_LEFT, RIGHT, HISTORY))
        self.left, self.right = mentions.near(terms, left, LEFT), mentions.near(terms, right, RIGHT)
        self.antecedents = np.full(len(terms), -1)  # the same term in the block before
        self.antecedents[self.left > 0] = mentions.first_use(terms[self.left > 0], left[self.left > 0])

        self.titles = _titles(sheet)
        title = self.titles[block]
        forgotten = np.maximum(places[:, HISTORY] - MEMORY, title)
        seen = mentions.last_seen(terms, history)
        self.earlier = np.select(
            [mentions.near(terms, far_left, LEFT) > 0, seen <= forgotten[self.place], seen >= history - 3], [3, 0, 2], 1
        )
        headings = sheet.latest(Kind.HEADING)
        heading = np.maximum(headings[places[:, LEFT]], title)
        heading = np.where(heading > forgotten, heading, title)
        self.in_heading = mentions.near(terms, heading[self.place], LEFT) > 0
        self.in_title = mentions.near(terms, title[self.place], LEFT) > 0

    @property
    def codes(self) -> Ints:
        codes: Ints = ((self.left * 3 + self.right) * 4 + self.earlier) * 2 + (self.in_heading | self.in_title)
        return codes


def _titles(sheet: Sheet) -> Ints:
    """For each block, the block that holds its document's title."""
    starts = sheet.kinds == START
    third = starts & np.roll(starts, 2) & np.roll(starts, 1) & ~np.roll(starts, 3)
    return np.maximum.accumulate(np.where(third, np.arange(len(starts)), 0))


def segment_sums(rows: Floats, offsets: Ints) -> Floats:
    """The sum of `rows[offsets[i]:offsets[i + 1]]` for each `i`."""
    sums = np.zeros((len(offsets) - 1, rows.shape[1]), np.float32)
    filled = np.diff(offsets) > 0
    if filled.any():
        sums[filled] = np.add.reduceat(rows, offsets[:-1][filled])
    return sums
