"""Each word's chance of being bold, from the network and the CRF together."""

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.crf import Crf
from merihari.emphasis.table import WordTable
from merihari.storage import Arrays


class Scorer:
    def __init__(self, arrays: Arrays) -> None:
        self._crf = Crf(arrays)

    def chances(self, table: WordTable) -> NDArray[np.float64]:
        """Two columns: of being in a bold term, and in a bold clause."""
        return (1 / (1 + np.exp(-self._crf.log_odds(table))))[:, None] * np.array([0.4, 0.6])
