"""How much each author bolds, so that a model need learn only where."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from merihari.training.emphasis.examples import Example, Label

_USUAL_RATES = np.array([0.008, 0.032])  # of words in a bold term, and in a bold clause
_PRIOR_BOLD_WORDS = 100
_PRIOR_WORDS = 300


def habits(examples: Sequence[Example]) -> NDArray[np.float32]:
    """For each document, what to add to the logit of each Label: its amount of bold, in its source's mix."""
    counts = np.array([np.bincount(example.labels, minlength=len(Label)) for example in examples])
    totals: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(Label)))
    for example, count in zip(examples, counts, strict=True):
        totals[example.source] += count
    source = np.array([totals[example.source] for example in examples])
    mix = source[:, 1:] + _PRIOR_BOLD_WORDS * _USUAL_RATES / _USUAL_RATES.sum()
    source_rate = 1 - source[:, 0] / source.sum(1)
    rate = (counts[:, 1:].sum(1) + _PRIOR_WORDS * source_rate) / (counts.sum(1) + _PRIOR_WORDS)
    offsets = np.log(rate[:, None] * mix / mix.sum(1, keepdims=True) / _USUAL_RATES)
    return np.pad(offsets, ((0, 0), (1, 0))).astype(np.float32)
