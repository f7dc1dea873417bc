"""The terms of each block: how rare they are, which of them its neighbours share, and which are new."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Kind
from merihari.document.words import key
from merihari.order.model.exchanges import BLOCK, EXCHANGE, FAR_LEFT, HISTORY, LEFT, RIGHT, block_at
from merihari.order.model.flat_blocks import MEMORY, START, FlatBlocks, Floats, Ints, Mask, ranges

CODES = 3 * 3 * 4 * 2
_BLOCK_BITS = 24
_TOPIC_MARKER = key("は")


class WordStatistics(NamedTuple):
    """What training learnt about words. Row 0 stands for every unknown word."""

    keys: NDArray[np.uint32]  # sorted
    idf: Floats
    topics: NDArray[np.int8]  # words that share paragraphs have similar rows
    common: NDArray[np.int32]  # the word's row in the network, or 0 if it is too rare to have one

    def rows(self, keys: NDArray[np.uint32]) -> Ints:
        rows = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, rows, 0)


class Mentions:
    """The first mention of each term in each block."""

    def __init__(self, flat: FlatBlocks, lexicon: WordStatistics) -> None:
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


class SharedTerms:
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


def likeness(mentions: Mentions, chosen: range) -> Floats:
    """The root of each block's cosine with the `chosen` ones. A term counts by its rarity, at large and here."""
    flat, count = mentions.flat, len(mentions.flat.kinds)
    blocks = flat.blocks[mentions.words]
    _, terms, spread = np.unique(flat.terms[mentions.words], return_inverse=True, return_counts=True)
    squares = mentions.weights * np.log1p(count / spread[terms]) ** 2
    own = (chosen.start <= blocks) & (blocks < chosen.stop)
    shared = np.bincount(blocks, squares * np.isin(terms, terms[own]), count)
    sizes = np.bincount(blocks, squares, count) * squares[own].sum()
    return np.asarray(np.sqrt(shared / np.sqrt(sizes + 1)), np.float32)
