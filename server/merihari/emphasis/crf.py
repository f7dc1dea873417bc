"""The paper's linear-chain CRF, applied from its weights."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.paper_features import GROUPS, WINDOW, IdfTable, features
from merihari.emphasis.table import WordTable, find

_LARGEST_LOG_ODDS = 30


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
            states[distance:] += together * given[:-distance, WINDOW.index(-distance)]
            states[:-distance] += together * given[distance:, WINDOW.index(distance)]
        return states

    def log_odds(self, table: WordTable) -> NDArray[np.float64]:
        """Each word's marginal probability of being bold, as log odds."""
        states = self.states(table).clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS)
        odds, opens, steps = np.exp(states).tolist(), table.opens.tolist(), np.exp(self.transitions)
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
