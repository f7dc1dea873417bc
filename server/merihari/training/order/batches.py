"""An endless seeded stream of excerpts for the network, drawn so that no source dominates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from merihari.order.sheet import PADDING, Mask, Sheet, joined
from merihari.text.document import Kind
from merihari.training.order.examples import Windows, adjacent, distant, excerpt, split_paragraphs

WORDS_IN_BATCH = 6000
_WORDS_IN_PIECE = 1000
_CONTEXT = 12  # blocks kept before a piece, so that its terms have a past
_FULL_SOURCE = 150_000  # words; past this, a source's share grows with only the 0.55th power of its size


class Piece(NamedTuple):
    source: str
    sheet: Sheet
    start: int
    end: int
    words: int


class Batch(NamedTuple):
    sheet: Sheet
    windows: Windows
    neighbours: int  # the windows before this one are adjacent pairs; the rest are any two paragraphs
    from_start: Mask  # for each block: its excerpt begins where its document does


def pieces_of(sources: Sequence[str], sheets: Sequence[Sheet]) -> list[Piece]:
    pieces = []
    for source, sheet in zip(sources, sheets, strict=True):
        start, last = PADDING, len(sheet.kinds) - PADDING
        prose = np.diff(sheet.offsets) * (sheet.kinds == Kind.PARAGRAPH)
        while start < last:
            end = max(start + 6, int(sheet.offsets.searchsorted(sheet.offsets[start] + _WORDS_IN_PIECE)))
            end = end if end + 4 < last else last
            if np.count_nonzero(prose[start:end]) > 1 or prose[start:end].sum() > 60:
                pieces.append(Piece(source, sheet, start, end, int(prose[start:end].sum())))
            start = end
    return pieces


def batches(pieces: Sequence[Piece], steps: int, random: np.random.Generator) -> Iterator[Batch]:
    """Early batches split most paragraphs into shorter ones. The last keep more of the authors' own."""
    sizes = Counter[str]()
    for piece in pieces:
        sizes[piece.source] += piece.words
    chances = np.array([max(sizes[piece.source], _FULL_SOURCE) ** -0.45 for piece in pieces])
    drawn = (pieces[index] for _ in count() for index in random.choice(len(pieces), 5000, p=chances / chances.sum()))
    for step in range(steps):
        yield _batch(drawn, 0.7 if step < 0.8 * steps else 0.3, random)


def _batch(drawn: Iterator[Piece], splitting: float, random: np.random.Generator) -> Batch:
    sheets, in_piece, from_start, words = [], [], [], 0
    while words < WORDS_IN_BATCH:
        piece = next(drawn)
        words += piece.words
        start = max(piece.start - _CONTEXT, PADDING)
        sheet = excerpt(piece.sheet, start, min(piece.end + 3, len(piece.sheet.kinds) - PADDING))
        first_word, end_word = sheet.offsets[np.array([piece.start, piece.end]) - start + PADDING]
        if random.random() < splitting:
            sheet = split_paragraphs(sheet, random.choice([0.3, 0.6, 1.0]), random)
        sheets.append(sheet)
        from_start.append(np.full(len(sheet.kinds), start == PADDING))
        in_piece.append((first_word <= sheet.offsets[:-1]) & (sheet.offsets[:-1] < end_word))
    sheet, wanted = joined(sheets), np.concatenate(in_piece)
    near = adjacent(sheet)
    far = distant(sheet, len(near.first) // 2, random)
    near_kept, far_kept = wanted[near.first], wanted[far.first] & wanted[far.second]
    columns = (np.concatenate([one[near_kept], other[far_kept]]) for one, other in zip(near, far, strict=True))
    return Batch(sheet, Windows(*columns), int(near_kept.sum()), np.concatenate(from_start))
