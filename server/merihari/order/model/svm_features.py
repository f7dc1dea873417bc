"""The SVM's binary features: the paper's, and each paragraph's opening and closing words beside its neighbours'."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from merihari.document.blocks import Kind
from merihari.order.model.flat_blocks import MEMORY, FlatBlocks, Floats, Ints, ranges
from merihari.order.model.mentions import SharedTerms
from merihari.order.model.paper_features import SIDE_B, Case, PaperUnit, Preceding, count_features, counts

SLOTS = 1 << 20
_PRECEDING = 8  # blocks that count as "the paragraphs before A and B"
_STIR = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]


class Features(NamedTuple):
    """Row `2 * i` is pair `i` as written, and row `2 * i + 1` the pair swapped."""

    rows: Ints
    slots: Ints
    values: Floats
    paper_counts: Floats  # (rows, counts)
    opening: NDArray[np.bool_]  # for each pair: it is the paper's Case 1


def svm_features(placed: SharedTerms, index: Ints, units: Sequence[PaperUnit | None], firsts: Ints) -> Features:
    """`index` is from `both_orders`, and `units` holds the paper's view of each paragraph."""
    flat = placed.mentions.flat
    opening = firsts - flat.latest(Kind.PARAGRAPH)[firsts - 1] > np.minimum(MEMORY, firsts - 1 - placed.titles[firsts])
    windows = placed.places[index.reshape(-1, 4), 0]
    rows, ids, numbers = _paper(units, firsts, opening, placed.titles)
    groups: list[tuple[Ints, Hashes, ArrayLike]] = [
        (rows, _hash(0, ids), np.where(ids >> 40 > 2, 0.2, 0.3)),
        *_edges(flat, windows, np.repeat(opening, 2)),
        *_mentions(placed, index.reshape(-1, 4)),
    ]
    return Features(
        np.concatenate([rows for rows, _, _ in groups]),
        (np.concatenate([hashes for _, hashes, _ in groups]) >> np.uint64(44)).astype(np.int64),
        np.concatenate([np.broadcast_to(value, len(rows)) for rows, _, value in groups], dtype=np.float32),
        numbers,
        opening,
    )


def _paper(
    units: Sequence[PaperUnit | None], firsts: Ints, opening: NDArray[np.bool_], titles: Ints
) -> tuple[Ints, Ints, Floats]:
    ids: list[Ints] = []
    numbers, sizes = [], []
    for first in firsts.tolist():
        preceding = Preceding()
        for unit in filter(None, units[max(first - _PRECEDING, titles[first]) : first]):
            preceding.add(unit)
        one, other = filter(None, units[first : first + 2])
        for a, b in ((one, other), (other, one)):
            numbers.append(counts(a, b, preceding))
            ids += a.word_ids, b.word_ids | SIDE_B
            sizes.append(len(a.word_ids) + len(b.word_ids))
    table = np.array(numbers)
    rows = [np.repeat(np.arange(len(sizes)), sizes)]
    opens = opening.repeat(2)
    # An unused bit keeps the counts' weights for Case 1 apart from those for Case 2.
    cases: list[tuple[Case, Ints, int]] = [(1, np.flatnonzero(opens), 1 << 38), (2, np.flatnonzero(~opens), 0)]
    for case, chosen, bit in cases:
        owners, counted = count_features(table[chosen], case)
        rows.append(chosen[owners])
        ids.append(counted | bit)
    return np.concatenate(rows), np.concatenate(ids), table.astype(np.float32)


def _edges(flat: FlatBlocks, windows: Ints, opening: NDArray[np.bool_]) -> Iterator[tuple[Ints, Hashes, float]]:
    starts, ends = flat.offsets[:-1], flat.offsets[1:]
    stops = np.append(np.flatnonzero(flat.opens), len(flat.opens))
    first_stops = np.minimum(stops[np.minimum(stops.searchsorted(starts, "right"), len(stops) - 1)], ends)
    keys, parts = np.append(flat.keys, 0), np.append(flat.parts, 0)

    def run(column: Ints, at: Ints, length: int) -> Hashes:
        """Words `at:at + length` of each block, with its kind."""
        inside = (np.where((starts <= at + i) & (at + i < ends), at + i, -1) for i in range(length))
        return _hash(flat.kinds, *(column[words] for words in inside))

    kind, size = _hash(flat.kinds), _hash(flat.kinds, np.log1p(ends - starts).astype(np.int64))
    openings = [run(keys, starts, 1), run(keys, starts, 2), run(parts, starts, 2), run(keys, first_stops - 3, 3), size]
    closings = [run(keys, ends - 1, 1), run(keys, ends - 3, 3), run(keys, ends - 4, 4), run(parts, ends - 3, 3)]
    longer = [run(keys, starts, 3), run(keys, starts + 1, 2), run(parts, starts, 4), run(keys, ends - 6, 6)]
    every = [*openings, *closings, *longer]
    before, first, second, after = windows.T

    # Each row of these arrays is one template, and each column one window.
    own = np.stack(every)[:, [first, second]]
    crossed = (opening, kind[[before, after]])
    columns = [own, *(_hash(own, other) for other in crossed), _hash(own[:, ::-1], crossed[1])]
    singles = np.concatenate(columns).reshape(-1, len(windows))
    rows = np.arange(len(windows))
    yield np.tile(rows, len(singles)), _hash(1, np.arange(len(singles))[:, None], singles).ravel(), 1.0

    # A join reads the same wherever it is, so the three share their weights.
    lefts = np.stack([*closings[:2], *openings[:2], openings[3]]).repeat(4, axis=0)
    rights = np.tile(openings[:4], (5, 1))
    templates = np.arange(len(lefts))[:, None]
    for left, right in pairwise(windows.T):
        yield np.tile(rows, len(lefts)), _hash(2, templates, lefts[:, left], rights[:, right]).ravel(), 0.7
    for template, (slot, side, facing) in enumerate(
        ((first, before, flat.in_first_sentence), (second, after, flat.in_last_sentence))
    ):
        words, owners = ranges(starts[slot], (ends - starts)[slot])
        words, owners = words[facing[words]], owners[facing[words]]
        yield owners, _hash(3, template, keys[words], kind[side][owners]), 0.4


def _mentions(placed: SharedTerms, index: Ints) -> Iterator[tuple[Ints, Hashes, ArrayLike]]:
    """The words around a term, crossed with whether it is known yet: 「この関数」 against 「という関数」."""
    flat = placed.mentions.flat
    bounds = placed.place.searchsorted(np.arange(len(placed.places) + 1))
    places = index[:, 1:3].ravel()
    terms, owners = ranges(bounds[places], np.diff(bounds)[places])
    state = np.where(placed.left > 0, 2, placed.earlier > 0)[terms] * 2 + (placed.right > 0)[terms]
    words = placed.words[terms]
    values = np.sqrt(placed.mentions.weights[placed.mention[terms]]) / 8
    block = flat.blocks[words]
    for step in (-1, 1):
        beside = np.clip(words + step, flat.offsets[block], flat.offsets[block + 1] - 1)
        context = np.where(flat.terms[beside] > 0, flat.parts[beside], flat.keys[beside])
        yield owners // 2, _hash(4, step + 1, context, state, flat.in_first_sentence[words]), values


def _hash(*columns: "int | NDArray[np.generic]") -> Hashes:
    mixed = np.ones(1, np.uint64)
    for column in columns:
        mixed = (mixed + np.asarray(column).astype(np.uint64)) * _STIR
        mixed ^= mixed >> np.uint64(29)
    return mixed * _STIR
