"""A word's traits as small whole numbers, each with its own rows in one table of embeddings."""

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import Mark
from merihari.emphasis.context import Code
from merihari.emphasis.table import WordTable

_LEVELS = 8
_OPENING = np.array([ord(bracket) for bracket in "（(「『【“"])
_CLOSING = np.array([ord(bracket) for bracket in "）)」』】”"])
_SCRIPT_STARTS = np.array([0x30, 0x3A, 0x41, 0x5B, 0x61, 0x7B, 0x3041, 0x30A1, 0x3100, 0x4E00, 0xA000])
_SCRIPTS = np.array([0, 1, 0, 2, 0, 3, 0, 4, 5, 0, 6, 0])  # other, digit, upper, lower, hiragana, katakana, kanji
_SENTENCE_SIZES = np.array([6, 11, 17, 25, 35, 50, 80])

SIGNALS = len(Code) + 7
SIGNAL_ROWS = SIGNALS * _LEVELS


def signals(table: WordTable) -> NDArray[np.uint8]:
    """`SIGNALS` rows for each word. Bold is never among them: it is the label."""
    bounds, sentence = table.sentences(), table.sentence_of_word()
    sizes, firsts = np.diff(bounds)[sentence], bounds[sentence]
    columns = np.column_stack([
        table.codes,
        table.positions,
        ((table.marks & Mark.LINK) > 0) + 2 * ((table.marks & Mark.STYLED) > 0),
        np.minimum(table.lengths, _LEVELS) - 1,
        _SCRIPTS[_SCRIPT_STARTS.searchsorted(table.initials, "right")],
        _SENTENCE_SIZES.searchsorted(sizes),
        (np.arange(len(table)) - firsts) * _LEVELS // sizes,
        _inside(table, firsts, slice(2)) + 2 * _inside(table, firsts, slice(2, None)),
    ])  # fmt: skip
    return np.asarray(columns + np.arange(SIGNALS) * _LEVELS, np.uint8)


def _inside(table: WordTable, firsts: NDArray[np.intp], brackets: slice) -> NDArray[np.bool_]:
    steps = np.isin(table.initials, _OPENING[brackets]).astype(np.intp) - np.isin(table.initials, _CLOSING[brackets])
    depth = steps.cumsum()
    inside: NDArray[np.bool_] = depth > (depth - steps)[firsts]
    return inside
