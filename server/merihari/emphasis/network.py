"""A small convolutional network over the words of a sentence, run in numpy.

Its activations are whole numbers and its weights multiples of 1/512, so float32 sums are exact. A sentence therefore
gets the very same result whatever it is batched with, and whichever BLAS does the sums.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from merihari.arrays import Arrays
from merihari.document.prose import Mark
from merihari.emphasis.context import Code
from merihari.emphasis.word_table import WordTable, find

_LEVELS = 8
_PARENTHESES = "（(", "）)"
_QUOTES = "「『【“", "」』】”"
_SCRIPT_STARTS = np.array([0x30, 0x3A, 0x41, 0x5B, 0x61, 0x7B, 0x3041, 0x30A1, 0x3100, 0x4E00, 0xA000])
_SCRIPTS = np.array([0, 1, 0, 2, 0, 3, 0, 4, 5, 0, 6, 0])  # other, digit, upper, lower, hiragana, katakana, kanji
_SENTENCE_SIZES = np.array([6, 11, 17, 25, 35, 50, 80])

_COARSE_TRAITS = len(Code) + 7  # each is a number under _LEVELS
_COARSE_ROWS = _COARSE_TRAITS * _LEVELS

ACTIVATION_STEPS = 32  # in a unit
WEIGHT_STEPS = 512
DILATIONS = (1, 2, 4, 8, 1)
POOLED_LAYERS = (2, 4)  # these also read the mean and the maximum over the sentence

_PART_ROWS = 2048
_CHARACTER_ROWS = 4093
TRAIT_ROWS = _COARSE_ROWS + _PART_ROWS + 2 * _CHARACTER_ROWS


class _Layer(NamedTuple):
    dilation: int
    kernel: NDArray[np.float32]  # rows for the word before, the word itself and the word after
    pool: NDArray[np.float32] | None
    bias: NDArray[np.float32]


def traits(table: WordTable) -> NDArray[np.int16]:
    """Each word's rows in the table of trait embeddings. Its characters stand in for a word that is unknown."""
    characters = _COARSE_ROWS + _PART_ROWS
    columns = [
        _coarse_traits(table) + np.arange(_COARSE_TRAITS) * _LEVELS,
        _COARSE_ROWS + table.parts % _PART_ROWS,
        characters + table.initials % _CHARACTER_ROWS,
        characters + _CHARACTER_ROWS + table.finals % _CHARACTER_ROWS,
    ]
    return np.column_stack(columns).astype(np.int16)


def _coarse_traits(table: WordTable) -> NDArray[np.intp]:
    """Bold is never among them: it is the label."""
    bounds, sentence = table.sentences(), table.sentence_of_word()
    sizes = np.diff(bounds)[sentence]
    firsts = bounds[sentence]
    columns: list[NDArray[Any]] = [
        table.codes,
        table.positions,
        _two_bits(table.marks & Mark.LINK.value, table.marks & Mark.STYLED.value),
        np.minimum(table.lengths, _LEVELS) - 1,
        _SCRIPTS[_SCRIPT_STARTS.searchsorted(table.initials, "right")],
        _SENTENCE_SIZES.searchsorted(sizes),
        (np.arange(len(table)) - firsts) * _LEVELS // sizes,
        _two_bits(_inside(table, firsts, *_PARENTHESES), _inside(table, firsts, *_QUOTES)),
    ]
    return np.column_stack(columns)


def _two_bits(low: ArrayLike, high: ArrayLike) -> NDArray[np.intp]:
    return np.where(low, 1, 0) + np.where(high, 2, 0)


def _inside(table: WordTable, firsts: NDArray[np.intp], opening: str, closing: str) -> NDArray[np.bool_]:
    steps = np.zeros(len(table), np.intp)
    steps[_is_among(table.initials, opening)] = 1
    steps[_is_among(table.initials, closing)] = -1
    depth = steps.cumsum()
    inside: NDArray[np.bool_] = depth > (depth - steps)[firsts]
    return inside


def _is_among(code_points: NDArray[np.uint32], characters: str) -> NDArray[np.bool_]:
    flags = np.zeros(len(code_points), np.bool_)
    for character in characters:  # for so few, this is several times as quick as `np.isin`
        flags |= code_points == ord(character)
    return flags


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
                weights(f"kernel{index}", 3 * width, width),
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
        # The extra row stays zero, and stands for any neighbour outside the sentence.
        padded = np.zeros((len(table) + 1, self.width), np.float32)
        states = padded[:-1]
        states[:] = embedded
        bounds, sentence = table.sentences(), table.sentence_of_word()
        sizes = np.diff(bounds).astype(np.float32)[:, None]
        firsts, ends = bounds[sentence], bounds[sentence + 1]
        for dilation, kernel, pool, bias in self._layers:
            windows = padded.take(_window_rows(firsts, ends, dilation), axis=0)
            change = windows.reshape(len(table), -1) @ kernel
            if pool is None:
                change += bias
            else:
                means = np.rint(np.add.reduceat(states, bounds[:-1]) / sizes)
                maxima = np.maximum.reduceat(states, bounds[:-1])
                change += (np.hstack([means, maxima]) @ pool + bias).take(sentence, axis=0)
            np.maximum(change, 0, out=change)
            states += np.rint(change, out=change)
        return states


def _window_rows(firsts: NDArray[np.intp], ends: NDArray[np.intp], dilation: int) -> NDArray[np.intp]:
    """For each word: the row before, its own and the row after. -1 is outside its sentence, which is `firsts:ends`."""
    own = np.arange(len(firsts))
    before, after = own - dilation, own + dilation
    before[before < firsts] = -1
    after[after >= ends] = -1
    return np.column_stack([before, own, after])
