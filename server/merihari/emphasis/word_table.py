"""The words of many runs as one set of columns: what every emphasis model reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.context import Code, ProseRun

# Models read a sentence at a time. A longer one is read in pieces, so that its cost stays in step with its length.
LONGEST_SENTENCE = 200


class SentencePosition(IntEnum):
    """Of a sentence in its paragraph."""

    MIDDLE = 0
    FIRST = 1
    LAST = 2
    ONLY = 3


# By whether it opens its paragraph, and whether it closes it.
_POSITIONS = {
    (False, False): SentencePosition.MIDDLE,
    (True, False): SentencePosition.FIRST,
    (False, True): SentencePosition.LAST,
    (True, True): SentencePosition.ONLY,
}


@dataclass(frozen=True, eq=False)
class WordTable:
    keys: NDArray[np.uint32]
    parts: NDArray[np.uint16]
    tags: NDArray[np.uint8]
    codes: NDArray[np.uint8]  # a column for each Code
    marks: NDArray[np.uint8]
    lengths: NDArray[np.int32]
    initials: NDArray[np.uint32]  # each word's first character
    finals: NDArray[np.uint32]
    positions: NDArray[np.uint8]
    opens: NDArray[np.bool_]  # whether the word is the first of its sentence

    @classmethod
    def of(cls, runs: Sequence[ProseRun]) -> Self:
        """`runs` must not be empty."""
        words = [run.words for run in runs]
        counts = [len(cut.keys) for cut in words]
        bases = np.repeat(np.cumsum([0, *(len(cut.text) for cut in words[:-1])], dtype=np.int32), counts)
        starts = np.concatenate([cut.starts for cut in words]) + bases
        ends = np.concatenate([cut.ends for cut in words]) + bases
        characters = np.frombuffer("".join(cut.text for cut in words).encode("utf-32-le", "replace"), np.uint32)
        sentences = [
            (end - start, _POSITIONS[start == 0, end == count])
            for cut, count in zip(words, counts, strict=True)
            for start, end in pairwise(cut.sentences.tolist())
        ]
        sizes, positions = np.array(sentences).T
        place_in_sentence = np.arange(len(starts)) - np.repeat(sizes.cumsum() - sizes, sizes)
        codes = np.frombuffer(b"".join(run.codes for run in runs), np.uint8).reshape(-1, len(Code))
        return cls(
            keys=np.concatenate([cut.keys for cut in words]),
            parts=np.concatenate([cut.parts for cut in words]),
            tags=np.concatenate([cut.tags for cut in words]),
            codes=codes,
            marks=np.concatenate([run.prose.marks for run in runs])[starts],
            lengths=ends - starts,
            initials=characters[starts],
            finals=characters[ends - 1],
            positions=np.repeat(positions.astype(np.uint8), sizes),
            opens=place_in_sentence % LONGEST_SENTENCE == 0,
        )

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(table, field.name) for table in tables]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Self:
        """`rows` must cover whole sentences."""
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def sentences(self) -> NDArray[np.intp]:
        """The first row of each sentence, then the number of rows."""
        return np.append(np.flatnonzero(self.opens), len(self))

    def pieces(self, size: int) -> Iterator[Self]:
        """Whole sentences, about `size` words at a time."""
        firsts = np.flatnonzero(self.opens)
        cuts = firsts[np.diff(firsts // size, prepend=-1) > 0].tolist()
        return (self[start:end] for start, end in pairwise([*cuts, len(self)]))

    def sentence_of_word(self) -> NDArray[np.intp]:
        return np.asarray(self.opens.cumsum() - 1, np.intp)


def find(known: NDArray[np.uint32], keys: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Where each key is in the sorted `known`, counting from one; zero if it is not there."""
    if not len(known):
        return np.zeros(len(keys), np.intp)
    places = known.searchsorted(keys)
    return np.where(known.take(places, mode="clip") == keys, places + 1, 0)
