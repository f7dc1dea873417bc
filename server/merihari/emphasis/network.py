"""A small convolutional network over the words of a sentence, run in numpy.

Its activations are whole numbers and its weights multiples of 1/512, so float32 sums are exact. A sentence therefore
gets the very same result whatever it is batched with, and whichever BLAS does the sums.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.signals import SIGNAL_ROWS, signals
from merihari.emphasis.table import WordTable, find

ACTIVATION_STEPS = 32  # in a unit
WEIGHT_STEPS = 512
DILATIONS = (1, 2, 4, 8, 1)
POOLED_LAYERS = (2, 4)  # these also read the mean and the maximum over the sentence

_PART_ROWS = 2048
_CHARACTER_ROWS = 4093
TRAIT_ROWS = SIGNAL_ROWS + _PART_ROWS + 2 * _CHARACTER_ROWS


class _Layer(NamedTuple):
    dilation: int
    kernel: NDArray[np.float32]  # for the word before, the word itself and the word after
    pool: NDArray[np.float32] | None
    bias: NDArray[np.float32]


def traits(table: WordTable) -> NDArray[np.int16]:
    """Each word's rows in the table of trait embeddings. Its characters stand in for a word that is unknown."""
    characters = SIGNAL_ROWS + _PART_ROWS
    columns: list[NDArray[np.integer]] = [
        signals(table),
        SIGNAL_ROWS + table.parts % _PART_ROWS,
        characters + table.initials % _CHARACTER_ROWS,
        characters + _CHARACTER_ROWS + table.finals % _CHARACTER_ROWS,
    ]
    return np.column_stack(columns).astype(np.int16)


class Network:
    def __init__(self, arrays: Arrays) -> None:
        self.width = width = arrays["network_traits"].shape[-1]
        self._vocabulary = arrays["network_vocabulary"]
        self._words = arrays["network_words"].reshape(len(self._vocabulary) + 1, width)
        self._traits = arrays["network_traits"].reshape(TRAIT_ROWS, width).astype(np.int16)

        def weights(name: str, *shape: int) -> NDArray[np.float32]:
            return (arrays[f"network_{name}"].reshape(shape) / WEIGHT_STEPS).astype(np.float32)

        self._layers = [
            _Layer(
                dilation,
                weights(f"kernel{index}", 3, width, width),
                weights(f"pool{index}", 2 * width, width) if index in POOLED_LAYERS else None,
                weights(f"bias{index}", width) * ACTIVATION_STEPS,
            )
            for index, dilation in enumerate(DILATIONS)
        ]

    def states(self, table: WordTable) -> NDArray[np.float32]:
        """A row of `width` numbers for each word, in steps of 1/ACTIVATION_STEPS."""
        embedded = self._words.take(find(self._vocabulary, table.keys), axis=0).astype(np.int16)
        for rows in traits(table).T:
            embedded += self._traits.take(rows, axis=0)
        states: NDArray[np.float32] = embedded.astype(np.float32)
        bounds, sentence = table.sentences(), table.sentence_of_word()
        sizes = np.diff(bounds).astype(np.float32)[:, None]
        for distance, (before, own, after), pool, bias in self._layers:
            apart = np.flatnonzero(sentence[distance:] != sentence[:-distance])
            change = states @ own
            for source, target, kernel in (
                (np.s_[:-distance], np.s_[distance:], before),
                (np.s_[distance:], np.s_[:-distance], after),
            ):
                neighbours = states[source] @ kernel
                neighbours[apart] = 0
                change[target] += neighbours
            if pool is None:
                change += bias
            else:
                means = np.rint(np.add.reduceat(states, bounds[:-1]) / sizes)
                change += (np.hstack([means, np.maximum.reduceat(states, bounds[:-1])]) @ pool + bias).take(sentence, 0)
            states += np.rint(np.maximum(change, 0, out=change), out=change)
        return states
