"""What the network reads: each block's opening and closing words as rows of ids."""

from typing import Any, NamedTuple

import numpy as np

from merihari.order.model.flat_blocks import KINDS, FlatBlocks, Floats, Ints, ranges
from merihari.order.model.lexicon import Lexicon
from merihari.order.model.placement import BLOCK, FAR_LEFT, LEFT, RIGHT, Placements

HEAD, TAIL = 48, 32  # words read from each end of a long block
GAP = 2  # empty rows between blocks, as many as a convolution reaches

_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 60, 100])
# Where each group of ids starts in the one embedding table. Words come last.
_MARKER, _PART, _LETTER, _FROM_START, _FROM_END, _ROLE, WORD = np.cumsum([1, 2 * KINDS, 1600, 2048, 16, 16, 128])


class NetworkInput(NamedTuple):
    """Arrays when serving, tensors when training."""

    ids: Any  # (rows, groups); 0 is nothing
    filled: Any  # (rows, 1): 0 in the gaps
    bounds: Any  # each block's first row, then the number of rows
    last_rows: Any
    shares: Any  # (3, rows): weights that average a block, its first sentence and its last
    term_rows: Any  # a row for each term of each place
    antecedent_rows: Any  # the row of the same term in the block before, or a gap
    term_codes: Any
    term_bounds: Any
    term_scales: Any
    neighbours: Any  # (3, places): the block, its left and its right
    far_kinds: Any
    measures: Any


def network_input(placed: Placements, lexicon: Lexicon, measures: Floats) -> NetworkInput:
    flat = placed.mentions.flat
    used, neighbours = np.unique(placed.places[:, [BLOCK, LEFT, RIGHT]].T, return_inverse=True)
    words, owners = ranges(flat.offsets[used], np.diff(flat.offsets)[used])
    from_start, from_end = words - flat.offsets[used][owners], flat.offsets[used + 1][owners] - 1 - words
    read = ((from_start < HEAD) | (from_end < TAIL)) & (flat.keys[words] > 0)
    words, owners, from_start, from_end = words[read], owners[read], from_start[read], from_end[read]

    # A block is a marker of its kind, its words, a closing marker, and the gap.
    bounds = np.cumsum([0, *(np.bincount(owners, minlength=len(used)) + 2 + GAP)])
    rows, last_rows = np.arange(len(words)) + owners * (2 + GAP) + 1, bounds[1:] - 1 - GAP
    ids = np.zeros((bounds[-1], 6), np.int64)
    ids[rows] = _word_ids(placed, lexicon, words, from_start, from_end)
    ids[bounds[:-1], 0], ids[last_rows, 0] = _MARKER + flat.kinds[used], _MARKER + KINDS + flat.kinds[used]

    gap = len(ids) - 1
    row_of = np.full(len(flat.keys) + 1, gap)
    row_of[words] = rows
    shown = np.flatnonzero(row_of[placed.words] != gap)
    terms = np.bincount(placed.place[shown], minlength=len(placed.places))
    return NetworkInput(
        ids,
        (ids[:, :1] > 0).astype(np.float32),
        bounds,
        last_rows,
        _shares(flat, words, owners, rows, len(ids)),
        row_of[placed.words[shown]],
        row_of[placed.antecedents[shown]],
        placed.codes[shown],
        np.cumsum([0, *terms]),
        ((terms[:, None] + 2) ** -0.7).astype(np.float32),
        neighbours.reshape(3, -1),
        flat.kinds[placed.places[:, FAR_LEFT]],
        measures,
    )


def _word_ids(placed: Placements, lexicon: Lexicon, words: Ints, from_start: Ints, from_end: Ints) -> Ints:
    flat = placed.mentions.flat
    rows = np.where(flat.atoms[words], 0, lexicon.rows(flat.keys[words]))
    repeated = flat.terms > 0
    repeated[placed.mentions.words] = False
    rarity = (lexicon.idf[rows] * 0.8).astype(np.int64)
    flags = (flat.in_first_sentence, flat.in_last_sentence, flat.opens, repeated)
    role = rarity * 16 + sum(flag[words] * (1 << bit) for bit, flag in enumerate(flags))
    groups = [
        WORD + lexicon.common[rows],
        _PART + flat.parts[words],
        _LETTER + flat.letters[words] % 2039,
        _FROM_START + _DISTANCES.searchsorted(from_start, "right"),
        _FROM_END + _DISTANCES.searchsorted(from_end, "right"),
        _ROLE + role,
    ]
    return np.stack(groups, axis=1)


def _shares(flat: FlatBlocks, words: Ints, owners: Ints, rows: Ints, height: int) -> Floats:
    shares = np.zeros((3, height), np.float32)
    parts = (np.ones(len(words), np.bool_), flat.in_first_sentence[words], flat.in_last_sentence[words])
    for share, part in zip(shares, parts, strict=True):
        share[rows] = part * (np.bincount(owners, part)[owners] + 2) ** -0.8
    return shares
