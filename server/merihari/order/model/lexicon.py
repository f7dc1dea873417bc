"""What training learnt about words: how rare each is, and what it is about."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.order.model.flat_blocks import Floats, Ints


class Lexicon(NamedTuple):
    """Row 0 stands for every unknown word."""

    keys: NDArray[np.uint32]  # sorted
    idf: Floats
    topics: NDArray[np.int8]  # words that share paragraphs have similar rows
    common: NDArray[np.int32]  # the word's row in the network, or 0 if it is too rare to have one

    def rows(self, keys: NDArray[np.uint32]) -> Ints:
        rows = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, rows, 0)
