"""The sentence that carries a paragraph's point, and the stressed phrases that a hurried reader sees."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import Mark, Prose, Span
from merihari.document.redaction import without_invisible
from merihari.document.words import Tag
from merihari.emphasis.document_scores import ScoredRun

Stress = Literal["", "bold", "highlight"]

_STRESSES: tuple[Stress, ...] = ("", "bold", "highlight")
_PLAIN, _BOLD, _HIGHLIGHT = range(3)
_STRUCK = Mark.STRUCK.value
_PHRASE = 30  # characters. A sentence is worth what its best so many are, so that length alone wins nothing
_LONGEST_ATOM = 80  # characters of one formula, URL or piece of code. More would bury the sentence around it


class Piece(NamedTuple):
    text: str
    stress: Stress


class Extract(NamedTuple):
    """Some words of a run of prose, as the author wrote them."""

    span: Span  # in its block's source
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


class KeySentence(NamedTuple):
    extract: Extract
    worth: float  # the mean score of its best words


def key_sentence(scored: ScoredRun, highlights: Sequence[Span]) -> KeySentence:
    """`highlights` are spans of the block's source. What is stressed counts as certain to be worth it."""
    prose, words = scored.prose, scored.words
    stresses = _stresses(prose, highlights)
    counts = (words.tags != Tag.SYMBOL) & (prose.marks[words.starts] & _STRUCK == 0)
    scores = np.where(stresses[words.starts] == _PLAIN, scored.scores, 1.0)
    lengths = (words.ends - words.starts) * counts
    bounds = words.sentences.tolist()
    worths = [_worth(scores[first:end], lengths[first:end]) for first, end in pairwise(bounds)]
    best = worths.index(max(worths))
    start, end = int(words.starts[bounds[best]]), int(words.ends[bounds[best + 1] - 1])
    return KeySentence(_extract(prose, stresses, start, end), worths[best])


def stressed_phrases(prose: Prose, highlights: Sequence[Span]) -> Iterator[Extract]:
    stresses = _stresses(prose, highlights)
    edges = np.flatnonzero(np.diff(stresses, prepend=_PLAIN, append=_PLAIN)).tolist()
    for start, end in pairwise(edges):
        if stresses[start] != _PLAIN and (found := _extract(prose, stresses, start, end)).pieces:
            yield found


def _extract(prose: Prose, stresses: NDArray[np.int8], start: int, end: int) -> Extract:
    """Without struck-out words, which would read as part of the sentence here."""
    written = (letter if len(letter) <= _LONGEST_ATOM else "[…]" for letter in prose.written_letters(start, end))
    letters = zip(written, stresses[start:end].tolist(), strict=True)
    kept = (each for each, mark in zip(letters, prose.marks[start:end].tolist(), strict=True) if not mark & _STRUCK)
    groups = groupby(kept, lambda each: each[1])
    pieces = (Piece(without_invisible("".join(each[0] for each in group)), _STRESSES[at]) for at, group in groups)
    return Extract(prose.source_span(start, end, 0), tuple(piece for piece in pieces if piece.text))


def _worth(scores: NDArray[np.floating], lengths: NDArray[np.integer]) -> float:
    return float(np.sort(np.repeat(scores, lengths))[-_PHRASE:].sum()) / _PHRASE


def _stresses(prose: Prose, highlights: Sequence[Span]) -> NDArray[np.int8]:
    """For each character, its index in `_STRESSES`."""
    stresses = np.where(prose.marks & Mark.BOLD.value, _BOLD, _PLAIN).astype(np.int8)
    for span in highlights:
        stresses[slice(*prose.starts.searchsorted(span))] = _HIGHLIGHT
    return stresses
