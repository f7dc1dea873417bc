"""The six feature groups of Murata and Abe (2017), section 3.3."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.context import CONTENT, Code
from merihari.emphasis.table import WordTable, find

GROUPS = ("word", "pos", "tfidf", "sentence_tfidf", "paragraph", "title")
WINDOW = (-2, -1, 0, 1, 2)

# The count that each level of Code.COUNT stands for. Exact counts would rescore every paragraph at each keystroke.
_TERM_FREQUENCIES = np.array([0, 1, 2, 3, 6, 12])
_IDF_STEP = 0.1
_WORD_RANGES = np.array([0.05, 2, 4, 6, 9, 13, 20, 30, 50])
_SENTENCE_RANGES = np.array([1, 2, 3, 4, 5, 6.5, 8, 10, 13])
_FEWEST_DOCUMENTS = 3


@dataclass(frozen=True, eq=False)
class IdfTable:
    keys: NDArray[np.uint32]  # sorted
    steps: NDArray[np.uint8]  # the IDF of an unknown word, then of each key, in tenths

    @classmethod
    def count(cls, documents: Iterable[WordTable]) -> Self:
        seen = [np.unique(table.keys[CONTENT[table.tags]]) for table in documents]
        keys, counts = np.unique(np.concatenate(seen), return_counts=True)
        common = counts >= min(_FEWEST_DOCUMENTS, 1 + len(seen) // 100)
        idf = np.log(len(seen) / np.append(1, counts[common]))
        return cls(keys[common], np.rint(idf / _IDF_STEP).astype(np.uint8))

    def tfidf(self, table: WordTable) -> NDArray[np.float64]:
        """Zero for a word without content, such as a particle."""
        frequencies = _TERM_FREQUENCIES[table.codes[:, Code.COUNT]]
        tfidf: NDArray[np.float64] = frequencies * self.steps[find(self.keys, table.keys)] * _IDF_STEP
        return tfidf


def sentence_means(table: WordTable, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each word, the mean of `values` over its sentence."""
    bounds = table.sentences()
    return np.repeat(np.add.reduceat(values, bounds[:-1]) / np.diff(bounds), np.diff(bounds))


def features(table: WordTable, idf: IdfTable) -> dict[str, NDArray[np.uint32]]:
    """For each of GROUPS, every word's value."""
    tfidf = idf.tfidf(table)
    columns = (
        table.keys,
        table.parts,
        _WORD_RANGES.searchsorted(tfidf),
        _SENTENCE_RANGES.searchsorted(sentence_means(table, tfidf)),
        table.positions,
        table.codes[:, Code.TITLE] > 0,
    )
    return {group: np.asarray(column, np.uint32) for group, column in zip(GROUPS, columns, strict=True)}
