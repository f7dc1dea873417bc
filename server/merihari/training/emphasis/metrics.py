"""How well scores find the authors' bold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from merihari.training.emphasis.examples import Example


def matched_f(examples: Sequence[Example], scores: Sequence[NDArray[np.floating[Any]]]) -> float:
    """The F-measure over characters, when each document gets as much emphasis as its author gave it."""
    matched = wanted = 0
    for example, score in zip(examples, scores, strict=True):
        bold = np.repeat(example.bold, example.table.lengths)
        ranked = np.argsort(-np.repeat(score, example.table.lengths), kind="stable")
        matched += int(bold[ranked[: bold.sum()]].sum())
        wanted += int(bold.sum())
    return matched / max(wanted, 1)
