"""How a block fits between its neighbours: which of its terms they share, and which are new."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from merihari.document.blocks import Kind
from merihari.document.words import key
from merihari.order.model.flat_blocks import MEMORY, START, FlatBlocks, Floats, Ints, Mask, ranges
from merihari.order.model.lexicon import Lexicon

# The columns of a place: a block, the blocks around it, and the end of the untouched text before those.
BLOCK, LEFT, FAR_LEFT, RIGHT, HISTORY = range(5)
# Three more give an exchange (see exchanges.py) that has reordered that text, or are 0.
EXCHANGE = slice(5, 8)
CODES = 3 * 3 * 4 * 2
_BLOCK_BITS = 24
_TOPIC_MARKER = key("は")


def places_around(before: Ints, first: Ints, second: Ints, after: Ints) -> Ints:
    """The four places of `before, first, second, after`, as an array of shape (pairs, 4, 8)."""
    slots = [
        (before, before - 1, before - 2, first, before - 2),
        (first, before, before - 1, second, before - 1),
        (second, first, before, after, before),
        (after, second, first, after + 1, before + 1),
    ]
    return np.pad(np.array(slots, np.int64).transpose(2, 0, 1), ((0, 0), (0, 0), (0, 3)))


def places_as_written(blocks: Ints) -> Ints:
    return np.stack([blocks, blocks - 1, blocks - 2, blocks + 1, blocks - 2, *[0 * blocks] * 3], axis=-1)


def both_orders(before: Ints, first: Ints, second: Ints, after: Ints) -> tuple[Ints, Ints]:
    """The distinct places, and an index into them of shape (pairs, 2, 4): as given, then swapped."""
    every = np.stack([places_around(before, first, second, after), places_around(before, second, first, after)], 1)
    return distinct(every)


def distinct(places: Ints) -> tuple[Ints, Ints]:
    """Each place once, and an index into those that gives `places` back."""
    rows = np.ascontiguousarray(places.reshape(-1, places.shape[-1]))
    _, firsts, index = np.unique(rows.view(f"V{8 * rows.shape[1]}")[:, 0], return_index=True, return_inverse=True)
    return rows[firsts], index.reshape(places.shape[:-1])


def block_at(positions: Ints, start: Ints, middle: Ints, stop: Ints) -> Ints:
    """Which block stands at each position once `start:middle` and `middle:stop` have changed places."""
    inside = (start <= positions) & (positions < stop)
    return np.where(inside, start + (positions + middle - 2 * start) % np.maximum(stop - start, 1), positions)


class Mentions:
    """The first mention of each term in each block."""

    def __init__(self, flat: FlatBlocks, lexicon: Lexicon) -> None:
        self.flat, self._lexicon = flat, lexicon
        every = np.flatnonzero(flat.terms)
        entries = flat.terms[every].astype(np.int64) << _BLOCK_BITS | flat.blocks[every]
        table, firsts, which = np.unique(entries, return_index=True, return_inverse=True)
        self._table = np.concatenate([[-1], table, [np.iinfo(np.int64).max]])
        self._closes = np.zeros(len(self._table), np.bool_)
        self._closes[which[flat.in_last_sentence[every]] + 1] = True
        self._opens = np.concatenate([[False], flat.in_first_sentence[every[firsts]], [False]])
        in_order = firsts.argsort()
        self._words = np.concatenate([[-1], every[firsts], [-1]])
        self.words = every[firsts[in_order]]
        self.is_first = np.zeros(len(flat.terms), np.bool_)
        self.is_first[self.words] = True
        self.opens, self.closes = self._opens[in_order + 1], self._closes[in_order + 1]
        self.offsets = self.words.searchsorted(flat.offsets)
        self.rows = lexicon.rows(flat.terms[self.words])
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
        flat = self.flat
        markers = np.append(np.flatnonzero((flat.keys == _TOPIC_MARKER) & flat.in_first_sentence), len(flat.keys))
        starts = flat.offsets[flat.blocks[self.words]]
        marker = markers[markers.searchsorted(starts)]
        return (self.words < marker) & (marker < flat.offsets[flat.blocks[self.words] + 1])

    @cached_property
    def topics(self) -> Floats:
        """Unit vectors for each block, its first sentence and its last: shape (3, blocks, size)."""
        vectors = self._lexicon.topics.take(self.rows, axis=0) * self.weights[:, None]
        parts = (vectors, vectors * self.opens[:, None], vectors * self.closes[:, None])
        filled = np.flatnonzero(np.diff(self.offsets))
        sums = np.zeros((3, len(self.flat.kinds), vectors.shape[1]), np.float32)
        # The trees have split on the rounding errors of these sums, so another way of adding changes their opinion.
        for own, part in zip(sums, parts, strict=True):
            own[filled] = np.add.reduceat(part, self.offsets[filled])
        return np.asarray(sums / (np.linalg.norm(sums, axis=2, keepdims=True) + 1e-6), np.float32)


class Placements:
    """For each term of each place's block, where else it occurs."""

    def __init__(self, mentions: Mentions, places: Ints) -> None:
        self.mentions, self.places, flat = mentions, places, mentions.flat
        block = places[:, BLOCK]
        self.mention, self.place = ranges(mentions.offsets[block], np.diff(mentions.offsets)[block])
        self.words = mentions.words[self.mention]
        terms = flat.terms[self.words].astype(np.int64) << _BLOCK_BITS
        left, far_left, right, history = (places[self.place, side] for side in (LEFT, FAR_LEFT, RIGHT, HISTORY))
        self.left, self.right = mentions.near(terms, left, LEFT), mentions.near(terms, right, RIGHT)
        self.antecedents = np.full(len(terms), -1)  # the same term in the block before
        self.antecedents[self.left > 0] = mentions.first_use(terms[self.left > 0], left[self.left > 0])

        self.titles = _titles(flat)
        title = self.titles[block]
        forgotten = np.maximum(places[:, HISTORY] - MEMORY, title)
        exchanges = places[:, EXCHANGE].T
        seen = _last(lambda which, end: mentions.last_seen(terms[which], end), history, exchanges[:, self.place])
        self.earlier = np.select(
            [mentions.near(terms, far_left, LEFT) > 0, seen <= forgotten[self.place], seen >= history - 3], [3, 0, 2], 1
        )
        headings = flat.latest(Kind.HEADING)
        heading = _last(lambda _, end: headings[end - 1], places[:, HISTORY] + 2, exchanges)
        heading = np.where(heading > forgotten, block_at(heading, *exchanges), title)
        self.in_heading = mentions.near(terms, heading[self.place], LEFT) > 0
        self.in_title = mentions.near(terms, title[self.place], LEFT) > 0

    @property
    def codes(self) -> Ints:
        codes: Ints = ((self.left * 3 + self.right) * 4 + self.earlier) * 2 + (self.in_heading | self.in_title)
        return codes


def _last(find: Callable[[Ints | slice, Ints], Ints], ends: Ints, exchanges: Ints) -> Ints:
    """The last position before each of `ends` that `find` would give, were the blocks in their new order."""
    found = find(slice(None), np.where(exchanges[0] > 0, np.minimum(ends, exchanges[0]), ends))
    which = np.flatnonzero((exchanges[0] > 0) & (ends > exchanges[0]))
    start, middle, stop = exchanges[:, which]
    for low, high, shift in ((middle, stop, start - middle), (start, middle, stop - middle)):
        block = find(which, np.clip(ends[which] - shift, low, high))
        found[which] = np.where(block >= low, block + shift, found[which])
    return found


def _titles(flat: FlatBlocks) -> Ints:
    """For each block, the block that holds its document's title."""
    starts = flat.kinds == START
    third = starts & np.roll(starts, 2) & np.roll(starts, 1) & ~np.roll(starts, 3)
    return np.maximum.accumulate(np.where(third, np.arange(len(starts)), 0))
