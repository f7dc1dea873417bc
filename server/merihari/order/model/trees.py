"""Boosted trees, kept as arrays and walked in numpy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.order.model.flat_blocks import Floats

DEPTH = 6


class Trees(NamedTuple):
    """Each tree is complete: node `n` has children `2n + 1` and `2n + 2`."""

    columns: NDArray[np.int16]  # (trees, inner nodes)
    thresholds: Floats
    leaves: Floats  # (trees, leaves)

    def predict(self, rows: Floats) -> Floats:
        count, inner = self.columns.shape
        roots = np.arange(count, dtype=np.int32) * inner
        row_starts = np.arange(len(rows), dtype=np.int32)[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), count), np.int32)
        for _ in range(DEPTH):
            at = nodes + roots
            nodes += nodes + 1 + (rows.take(row_starts + self.columns.take(at)) > self.thresholds.take(at))
        total: Floats = self.leaves[np.arange(count), nodes - inner].sum(axis=1)
        return total
