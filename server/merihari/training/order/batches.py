"""Seeded batches of excerpts for the network, drawn so that no source dominates."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from merihari.document.blocks import Kind
from merihari.order.model.flat_blocks import PADDING, FlatBlocks, Floats, Ints, Mask, joined
from merihari.training.order.examples import Windows, adjacent, distant, excerpt, exchanges, split_paragraphs, strays

WORDS_IN_BATCH = 6000
_WORDS_IN_PIECE = 1000
_MOVES_IN_BATCH, _STRAYS_IN_BATCH = 120, 25
_CONTEXT = 12  # blocks kept before a piece, so that its terms have a past
_FULL_SOURCE = 150_000  # words; past this, a source's share grows with only the 0.55th power of its size


class Piece(NamedTuple):
    source: str
    flat: FlatBlocks
    start: int
    end: int
    words: int


class Batch(NamedTuple):
    flat: FlatBlocks
    windows: Windows
    neighbours: int  # the windows before this one are adjacent pairs; the rest are any two paragraphs
    exchanges: Ints  # swaps of units, longer moves and strays, none of which the author made
    from_start: Mask  # for each block: its excerpt begins where its document does


def pieces_of(sources: Sequence[str], flattened: Sequence[FlatBlocks]) -> list[Piece]:
    pieces = []
    for source, flat in zip(sources, flattened, strict=True):
        start, last = PADDING, len(flat.kinds) - PADDING
        prose = np.where(flat.kinds == Kind.PARAGRAPH, np.diff(flat.offsets), 0)
        while start < last:
            end = max(start + 6, int(flat.offsets.searchsorted(flat.offsets[start] + _WORDS_IN_PIECE)))
            if end + 4 >= last:
                end = last
            if np.count_nonzero(prose[start:end]) > 1 or prose[start:end].sum() > 60:
                pieces.append(Piece(source, flat, start, end, int(prose[start:end].sum())))
            start = end
    return pieces


def running_shares(pieces: Sequence[Piece]) -> Floats:
    """The running total of each piece's chance of being drawn."""
    sizes = Counter[str]()
    for piece in pieces:
        sizes[piece.source] += piece.words
    return np.cumsum([max(sizes[piece.source], _FULL_SOURCE) ** -0.45 for piece in pieces])


def draw_batch(pieces: Sequence[Piece], shares: Floats, splitting: float, random: np.random.Generator) -> Batch:
    """`splitting` is the share of excerpts whose paragraphs are split into shorter ones."""
    flattened, in_piece, from_start, words = [], [], [], 0
    while words < WORDS_IN_BATCH:
        piece = pieces[shares.searchsorted(random.random() * shares[-1])]
        words += piece.words
        start = max(piece.start - _CONTEXT, PADDING)
        flat = excerpt(piece.flat, start, min(piece.end + 3, len(piece.flat.kinds) - PADDING))
        first_word, end_word = flat.offsets[np.array([piece.start, piece.end]) - start + PADDING]
        if random.random() < splitting:
            flat = split_paragraphs(flat, random.choice([0.3, 0.6, 1.0]), random)
        flattened.append(flat)
        from_start.append(np.full(len(flat.kinds), start == PADDING))
        in_piece.append((first_word <= flat.offsets[:-1]) & (flat.offsets[:-1] < end_word))
    flat = joined(flattened)
    wanted = np.concatenate(in_piece)

    near = adjacent(flat)
    far = distant(flat, len(near.first) // 2, random)
    near_kept = wanted[near.first]
    far_kept = wanted[far.first] & wanted[far.second]
    columns = [np.concatenate([one[near_kept], other[far_kept]]) for one, other in zip(near, far, strict=True)]

    def shuffled(rows: Ints) -> Ints:
        return random.permutation(rows[wanted[rows[:, 0]] & wanted[rows[:, 2] - 1]])

    swaps, moves = exchanges(flat)
    astray = strays(flat, random)
    wrong = np.vstack([shuffled(swaps), shuffled(moves)[:_MOVES_IN_BATCH], shuffled(astray)[:_STRAYS_IN_BATCH]])
    return Batch(flat, Windows(*columns), int(near_kept.sum()), wrong, np.concatenate(from_start))
