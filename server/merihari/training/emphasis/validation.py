"""Chooses how far to adapt to a writer, by learning from some of their posts and trying the result on the others."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from merihari.arrays import Arrays
from merihari.emphasis.scorer import Scorer
from merihari.training.emphasis.adapt import learn_habits, with_habits
from merihari.training.emphasis.examples import Example
from merihari.training.emphasis.metrics import matched_f

STRENGTHS = (0.0, 0.5, 1.0)  # of the habits. At 0 only the amount of bold is learnt

_FOLDS, _FEWEST_PARTS = 4, 8
_LEAST_GAIN = 0.01
_SURENESS = 1.5  # standard errors by which the gain must pass zero


class Trial(NamedTuple):
    strength: float
    before: float  # F on posts that were not learnt from
    after: float


def cross_validate(base: Arrays, examples: Sequence[Example]) -> Trial:
    parts = [part for example in examples for part in _parts(example, -(-_FEWEST_PARTS // len(examples)))]
    agreement = np.zeros((len(STRENGTHS), len(parts)))
    for fold in range(min(_FOLDS, len(parts)) if len(parts) > 1 else 0):
        habits = learn_habits(base, [part for index, part in enumerate(parts) if index % _FOLDS != fold])
        for row, strength in enumerate(STRENGTHS):
            scorer = Scorer(with_habits(base, habits, strength))
            agreement[row, fold::_FOLDS] = [
                matched_f([part], [scorer.chances(part.table).sum(1)]) for part in parts[fold::_FOLDS]
            ]
    bold = np.array([part.table.lengths[part.bold].sum() for part in parts], float)
    weights = bold / bold.sum()
    f = agreement @ weights
    best = int(f.argmax())
    gain = f[best] - f[0]
    error = np.linalg.norm((agreement[best] - agreement[0] - gain) * weights)
    best = best if gain > max(_LEAST_GAIN, _SURENESS * float(error)) else 0
    return Trial(STRENGTHS[best], float(f[0]), float(f[best]))


def _parts(example: Example, count: int) -> list[Example]:
    """So that one long manuscript can be tried too. Parts without bold say nothing."""
    edges = np.unique(np.linspace(0, len(example.runs), count + 1).astype(int)).tolist()
    parts = (example.part(first, stop) for first, stop in pairwise(edges))
    return [part for part in parts if part.bold.any()]
