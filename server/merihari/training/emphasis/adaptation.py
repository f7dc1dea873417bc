"""Adapts the model's last layer to one writer, as far as that helps on posts left out. It needs no torch."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from merihari.arrays import Arrays
from merihari.emphasis.scorer import Scorer, chances_of
from merihari.emphasis.word_table import WordTable, find
from merihari.training.emphasis.amounts import calibrate
from merihari.training.emphasis.examples import Example, Label
from merihari.training.emphasis.metrics import matched_f

# How firmly each kind of weight is held to the shipped model's.
_LAYER_PENALTY = 1000.0
_WORD_PENALTY = 2.0
_BIAS_PENALTY = 0.3
# Beside a term's. The words of a clause are one decision, not a dozen.
_CLAUSE_SCALE = 0.4
_FEWEST_USES = 2
_PRIOR_WORDS = 1000
# Of the writer's share. They may bold a phrase twice, which we never do, so matching it all would take padding.
_SHOWN = 0.9
_SHARE_RANGE = (0.005, 0.15)

STRENGTHS = (0.0, 0.5, 1.0)  # of the adjustment. At 0 only the amount of bold is learnt

_FOLDS, _FEWEST_PARTS = 4, 8
_ENOUGH_DOCUMENTS = 10


class _Bar(NamedTuple):
    """What a gain in F must pass."""

    gains: tuple[float, ...]  # for each strength
    standard_errors: float


_BAR = _Bar((0, 0.015, 0.015), 1.5)
# A few posts share their subjects, which pass for habits. So only an unmistakable habit gets full strength.
_BAR_OF_FEW = _Bar((0, 0.015, 0.5), 3.0)


class Adjustment(NamedTuple):
    """What to add to a model so that it bolds what one writer does."""

    layer: NDArray[np.float64]
    words: NDArray[np.uint32]
    word_weights: NDArray[np.float64]


def adapt(base: Arrays, examples: Sequence[Example], strength: float) -> Arrays:
    """A whole model: `base`, with how much the author of `examples` bolds, and `strength` of what."""
    arrays = base
    if strength:
        arrays = _adjusted(base, _fit_adjustment(base, examples), strength)
    share = float(np.clip(_SHOWN * bold_share(examples), *_SHARE_RANGE))
    return {**arrays, "amounts": calibrate(Scorer(arrays), examples, share)}


def _adjusted(base: Arrays, adjustment: Adjustment, strength: float) -> dict[str, NDArray[Any]]:
    return {
        **base,
        "output": (base["output"] + strength * adjustment.layer).astype(np.float32),
        "favourite_words": adjustment.words,
        "favourite_weights": (strength * adjustment.word_weights).astype(np.float32),
    }


def _fit_adjustment(base: Arrays, examples: Sequence[Example]) -> Adjustment:
    table = WordTable.join([example.table for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    inputs = Scorer(base).inputs(table)
    keys, counts = np.unique(table.keys, return_counts=True)
    vocabulary = keys[counts >= _FEWEST_USES]
    logits = inputs @ base["output"] + _document_offsets(examples)[:, None]
    change, weights = _fit(inputs, find(vocabulary, table.keys), len(vocabulary) + 1, logits, labels)
    return Adjustment(change, vocabulary, weights[1:])


def bold_share(examples: Sequence[Example]) -> float:
    bold = sum(int(example.table.lengths[example.bold].sum()) for example in examples)
    return bold / sum(int(example.table.lengths.sum()) for example in examples)


def _document_offsets(examples: Sequence[Example]) -> NDArray[np.float64]:
    """A post with little bold should not count against its own subject's words."""
    bold = np.array([example.bold.sum() for example in examples])
    sizes = np.array([len(example.table) for example in examples])
    usual = bold.sum() / sizes.sum()
    return np.repeat(np.log((bold / usual + _PRIOR_WORDS) / (sizes + _PRIOR_WORDS)), sizes)


def _fit(
    inputs: NDArray[np.float32],
    words: NDArray[np.intp],
    vocabulary: int,
    logits: NDArray[np.float64],
    labels: NDArray[np.uint8],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Penalised logistic regression: what to add to the layer, and to each word's logits."""
    centre = np.append(inputs[:, :-1].mean(0), np.float32(0))
    inputs = inputs - centre
    layer = inputs.shape[1]
    penalties = np.repeat([_LAYER_PENALTY, _BIAS_PENALTY, np.inf, _WORD_PENALTY], [layer - 1, 1, 1, vocabulary - 1])
    scales = penalties[:, None] ** -0.5
    wanted = np.column_stack([labels == Label.TERM, labels == Label.CLAUSE])
    weights = np.array([1.0, _CLAUSE_SCALE])

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        change = flat.reshape(-1, 2) * scales * weights
        moved = logits + inputs @ change[:layer].astype(np.float32) + change[layer:][words]
        chances = chances_of(moved)
        errors = chances - wanted
        by_word = np.column_stack([np.bincount(words, column, vocabulary) for column in errors.T])
        gradient = np.vstack([inputs.T @ errors.astype(np.float32), by_word]) * scales * weights
        misfit = -np.log1p(-chances.sum(1).clip(max=1 - 1e-12)).sum() - moved[wanted].sum()
        return misfit + flat @ flat / 2, gradient.ravel() + flat

    found = minimize(loss, np.zeros(2 * len(penalties)), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    change = found.x.reshape(-1, 2) * scales * weights
    change[layer - 1] -= centre @ change[:layer]
    return change[:layer], change[layer:]


class Trial(NamedTuple):
    strength: float
    before: float  # F on posts that were not learnt from
    after: float


def cross_validate(base: Arrays, examples: Sequence[Example]) -> Trial:
    parts_in_each = math.ceil(_FEWEST_PARTS / len(examples))
    parts = [part for example in examples for part in _parts(example, parts_in_each)]
    agreement = np.zeros((len(STRENGTHS), len(parts)))
    for fold in range(min(_FOLDS, len(parts)) if len(parts) > 1 else 0):
        adjustment = _fit_adjustment(base, [part for index, part in enumerate(parts) if index % _FOLDS != fold])
        for row, strength in enumerate(STRENGTHS):
            scorer = Scorer(_adjusted(base, adjustment, strength))
            agreement[row, fold::_FOLDS] = [
                matched_f([part], [scorer.chances(part.table).sum(1)]) for part in parts[fold::_FOLDS]
            ]
    bold = np.array([part.table.lengths[part.bold].sum() for part in parts], float)
    weights = bold / bold.sum()
    f = agreement @ weights
    gains = f - f[0]
    errors = np.linalg.norm((agreement - agreement[0] - gains[:, None]) * weights, axis=1)
    bar = _BAR if len(examples) >= _ENOUGH_DOCUMENTS else _BAR_OF_FEW
    is_sure = gains > np.maximum(bar.gains, bar.standard_errors * errors)
    best = int(np.where(is_sure, gains, 0).argmax())
    return Trial(STRENGTHS[best], float(f[0]), float(f[best]))


def _parts(example: Example, count: int) -> list[Example]:
    """So that one long manuscript can be tried too. Parts without bold say nothing."""
    edges = np.unique(np.linspace(0, len(example.runs), count + 1).astype(int)).tolist()
    parts = (example.part(first, stop) for first, stop in pairwise(edges))
    return [part for part in parts if part.bold.any()]
