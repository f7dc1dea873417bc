"""Adapts the model's last layer to one writer. It needs neither torch nor the corpus."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from merihari.arrays import Arrays
from merihari.emphasis.scorer import Scorer, chances_of, cue_weights_of
from merihari.emphasis.table import WordTable, find
from merihari.training.emphasis.amounts import calibrate
from merihari.training.emphasis.examples import Example, Label

# How firmly each kind of weight is held to the shipped model's.
_HOLD_LAYER = 1000.0
_HOLD_WORDS = 2.0
_HOLD_BIAS = 0.3
# Beside a term's. The words of a clause are one decision, not a dozen.
_CLAUSE_FREEDOM = 0.4
_FEWEST_USES = 2
_PRIOR_WORDS = 1000
# Of the writer's share. They may bold a wording twice, which we never do, so matching it all would take padding.
_SHOWN = 0.9
_SHARE_RANGE = (0.005, 0.15)


class Habits(NamedTuple):
    """What to add to a model so that it bolds what one writer does."""

    layer: NDArray[np.float64]
    words: NDArray[np.uint32]
    word_weights: NDArray[np.float64]


def adapt(base: Arrays, examples: Sequence[Example], strength: float) -> Arrays:
    """A whole model: `base`, with how much the author of `examples` bolds, and `strength` of what."""
    arrays = with_habits(base, learn_habits(base, examples), strength) if strength else base
    share = float(np.clip(_SHOWN * bold_share(examples), *_SHARE_RANGE))
    return {**arrays, "amounts": calibrate(Scorer(arrays), examples, share)}


def with_habits(base: Arrays, habits: Habits, strength: float) -> dict[str, NDArray[Any]]:
    return {
        **base,
        "output": (base["output"] + strength * habits.layer).astype(np.float32),
        "favourite_words": habits.words,
        "favourite_weights": (strength * habits.word_weights).astype(np.float32),
        # What an editor would turn down, such as a figure, may be just what this writer bolds.
        "cue_weights": cue_weights_of(base).clip(0),
    }


def learn_habits(base: Arrays, examples: Sequence[Example]) -> Habits:
    table = WordTable.join([example.table for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    inputs = Scorer(base).inputs(table)
    keys, counts = np.unique(table.keys, return_counts=True)
    favourites = keys[counts >= _FEWEST_USES]
    logits = inputs @ base["output"] + _document_offsets(examples)[:, None]
    change, weights = _fit(inputs, find(favourites, table.keys), len(favourites) + 1, logits, labels)
    return Habits(change, favourites, weights[1:])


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
    inputs, layer = inputs - centre, inputs.shape[1]
    holds = np.repeat([_HOLD_LAYER, _HOLD_BIAS, np.inf, _HOLD_WORDS], [layer - 1, 1, 1, vocabulary - 1])
    scales = holds[:, None] ** -0.5
    wanted = np.column_stack([labels == Label.TERM, labels == Label.CLAUSE])
    weights = np.array([1.0, _CLAUSE_FREEDOM])

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        change = flat.reshape(-1, 2) * scales * weights
        moved = logits + inputs @ change[:layer].astype(np.float32) + change[layer:][words]
        chances = chances_of(moved)
        errors = chances - wanted
        by_word = np.column_stack([np.bincount(words, column, vocabulary) for column in errors.T])
        gradient = np.vstack([inputs.T @ errors.astype(np.float32), by_word]) * scales * weights
        misfit = -np.log1p(-chances.sum(1).clip(max=1 - 1e-12)).sum() - moved[wanted].sum()
        return misfit + flat @ flat / 2, gradient.ravel() + flat

    found = minimize(loss, np.zeros(2 * len(holds)), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    change = found.x.reshape(-1, 2) * scales * weights
    change[layer - 1] -= centre @ change[:layer]
    return change[:layer], change[layer:]
