"""The linear-chain CRF of Murata and Abe (2017), applied from its weights, and its six feature groups (section 3.3)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.context import CONTENT, Code
from merihari.emphasis.word_table import WordTable, find

GROUPS = ("word", "pos", "tfidf", "sentence_tfidf", "paragraph", "title")
WINDOW = (-2, -1, 0, 1, 2)

# The count that each level of Code.COUNT stands for. Exact counts would rescore every paragraph at each keystroke.
_TERM_FREQUENCIES = np.array([0, 1, 2, 3, 6, 12])
_IDF_STEP = 0.1
_WORD_RANGES = np.array([0.05, 2, 4, 6, 9, 13, 20, 30, 50])
_SENTENCE_RANGES = np.array([1, 2, 3, 4, 5, 6.5, 8, 10, 13])
_FEWEST_DOCUMENTS = 3

_LARGEST_LOG_ODDS = 30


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


class Crf:
    """It has two labels, plain and bold, so one weight for each feature is enough: bold's less plain's."""

    def __init__(self, arrays: Arrays) -> None:
        self.idf = IdfTable(arrays["idf_keys"], arrays["idf_steps"].reshape(len(arrays["idf_keys"]) + 1))
        self.transitions = arrays["crf_transitions"].astype(np.float64).reshape(2, 2)  # from, to
        self._values = {group: arrays[f"crf_{group}_values"] for group in GROUPS}
        self._weights = {
            group: np.pad(arrays[f"crf_{group}_weights"].reshape(len(values), len(WINDOW)), ((1, 0), (0, 0)))
            for group, values in self._values.items()
        }

    def states(self, table: WordTable) -> NDArray[np.float64]:
        """The summed weights of each word's features."""
        given = np.zeros((len(table), len(WINDOW)))
        for group, values in features(table, self.idf).items():
            given += self._weights[group].take(find(self._values[group], values), axis=0)
        sentence = table.sentence_of_word()
        states = given[:, WINDOW.index(0)].copy()
        for distance in range(1, max(WINDOW) + 1):
            together = sentence[distance:] == sentence[:-distance]
            states[distance:] += np.where(together, given[:-distance, WINDOW.index(-distance)], 0)
            states[:-distance] += np.where(together, given[distance:, WINDOW.index(distance)], 0)
        return states

    def log_odds(self, table: WordTable) -> NDArray[np.float64]:
        """Each word's marginal probability of being bold, as log odds."""
        states = self.states(table).clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS)
        odds = np.exp(states).tolist()
        opens = table.opens.tolist()
        steps = np.exp(self.transitions)
        forward = _messages(odds, opens, steps)
        backward = _messages(reversed(odds), reversed([*opens[1:], True]), steps.T)
        log_odds: NDArray[np.float64] = states + np.log(forward * backward[::-1])
        return log_odds


def _messages(odds: Iterable[float], opens: Iterable[bool], steps: NDArray[np.float64]) -> NDArray[np.float64]:
    """The forward pass as odds, which cannot overflow: what the words before say for each word being bold."""
    (stay_plain, turn_bold), (turn_plain, stay_bold) = steps.tolist()
    messages, belief = [], 1.0
    for own, first in zip(odds, opens, strict=True):
        message = 1.0 if first else (turn_bold + stay_bold * belief) / (stay_plain + turn_plain * belief)
        messages.append(message)
        belief = message * own
    return np.array(messages)
