"""What the network reads: each block's opening and closing words as rows of ids."""

from typing import Any, NamedTuple

import numpy as np

from merihari.order.model.exchanges import BLOCK, FAR_LEFT, LEFT, RIGHT
from merihari.order.model.flat_blocks import KINDS, FlatBlocks, Floats, Ints, ranges
from merihari.order.model.mentions import Mentions, SharedTerms, WordStatistics

HEAD, TAIL = 48, 32  # words read from each end of a long block
GAP = 2  # empty rows between blocks, as many as a convolution reaches

_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 60, 100])
# Where each group of ids starts in the one embedding table. Words come last.
_MARKER, _PART, _LETTER, _FROM_START, _FROM_END, _ROLE, WORD = np.cumsum([1, 2 * KINDS, 1600, 2048, 16, 16, 128])


class BlockInput(NamedTuple):
    """Arrays when serving, tensors when training."""

    ids: Any  # (rows, groups); 0 is nothing
    filled: Any  # (rows, 1): 0 in the gaps
    bounds: Any  # each block's first row, then the number of rows
    last_rows: Any
    shares: Any  # (3, rows): weights that average a block, its first sentence and its last
    mention_rows: Any  # for each block, a row of its gap and then the rows that first name its terms
    mention_bounds: Any


class PlaceInput(NamedTuple):
    """Blocks and mentions are numbered as in the `BlockInput` of `blocks`."""

    blocks: Any  # those of the flat blocks that some place reads
    terms: Any  # a mention for each term of each place
    antecedents: Any  # the mention of the same term in the block before, or a gap
    term_codes: Any
    term_bounds: Any
    term_shares: Any  # (1, terms)
    neighbours: Any  # (3, places): the block, its left and its right
    far_kinds: Any
    measures: Any


def block_input(mentions: Mentions, lexicon: WordStatistics, blocks: Ints) -> BlockInput:
    """A block's rows depend on nothing outside it."""
    flat = mentions.flat
    words, owners = _words_read(flat, blocks)
    # A block is a marker of its kind, its words, a closing marker, and the gap.
    sizes = np.bincount(owners, minlength=len(blocks))
    bounds = np.cumsum(np.append(0, sizes + 2 + GAP))
    rows, _ = ranges(bounds[:-1] + 1, sizes)
    last_rows = bounds[:-1] + 1 + sizes
    ids = np.zeros((bounds[-1], 6), np.int64)
    ids[rows] = _word_ids(mentions, lexicon, words)
    ids[bounds[:-1], 0] = _MARKER + flat.kinds[blocks]
    ids[last_rows, 0] = _MARKER + KINDS + flat.kinds[blocks]

    is_mention = mentions.is_first[words]
    firsts = owners[is_mention].searchsorted(np.arange(len(blocks) + 1))
    return BlockInput(
        ids,
        (ids[:, :1] > 0).astype(np.float32),
        bounds,
        last_rows,
        _shares(flat, words, owners, rows, len(ids)),
        np.insert(rows[is_mention], firsts[:-1], last_rows + 1),
        firsts + np.arange(len(firsts)),
    )


def place_input(placed: SharedTerms, measures: Floats) -> PlaceInput:
    flat = placed.mentions.flat
    blocks, neighbours = np.unique(placed.places[:, [BLOCK, LEFT, RIGHT]].T, return_inverse=True)
    words, owners = _words_read(flat, blocks)
    is_mention = placed.mentions.is_first[words]
    mention_of = np.zeros(len(flat.keys) + 1, np.int64)  # mention 0 is a gap
    mention_of[words[is_mention]] = np.arange(is_mention.sum()) + owners[is_mention] + 1
    shown = np.flatnonzero(mention_of[placed.words])
    counts = np.bincount(placed.place[shown], minlength=len(placed.places))
    return PlaceInput(
        blocks,
        mention_of[placed.words[shown]],
        mention_of[placed.antecedents[shown]],
        placed.codes[shown],
        np.cumsum(np.append(0, counts)),
        ((counts + 2) ** -0.7).astype(np.float32).repeat(counts)[None],
        neighbours.reshape(3, -1),
        flat.kinds[placed.places[:, FAR_LEFT]],
        measures,
    )


def _words_read(flat: FlatBlocks, blocks: Ints) -> tuple[Ints, Ints]:
    """The words near either end of these blocks, and which of them holds each."""
    starts, ends = flat.offsets[blocks], flat.offsets[blocks + 1]
    words, owners = ranges(starts, ends - starts)
    is_read = ((words < starts[owners] + HEAD) | (words >= ends[owners] - TAIL)) & (flat.keys[words] > 0)
    return words[is_read], owners[is_read]


def _word_ids(mentions: Mentions, lexicon: WordStatistics, words: Ints) -> Ints:
    flat = mentions.flat
    from_start = words - flat.offsets[flat.blocks[words]]
    from_end = flat.offsets[flat.blocks[words] + 1] - 1 - words
    rows = np.where(flat.atoms[words], 0, lexicon.rows(flat.keys[words]))
    repeated = (flat.terms > 0) & ~mentions.is_first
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
        share[rows] = part * ((np.bincount(owners, part) + 2) ** -0.8)[owners]
    return shares
