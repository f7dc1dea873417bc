"""Batches of sequences of about one length, so that little work goes on padding."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def batches(lengths: ArrayLike, budget: int, random: np.random.Generator) -> list[NDArray[np.intp]]:
    """Indexes into `lengths`, about `budget` items a batch, in random order."""
    sizes = np.asarray(lengths)
    order = np.argsort(sizes + random.random(len(sizes)), kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(sizes[order].cumsum() // budget)) + 1)
    return [groups[index] for index in random.permutation(len(groups))]
