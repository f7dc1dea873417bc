"""How well a model finds the authors' bold."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.model import EmphasisModel
from merihari.emphasis.selection import select
from merihari.training.emphasis.examples import Example


class Figures(NamedTuple):
    f: float
    shown_share: float  # of the characters, at the normal amount
    shown_precision: float


def judge(model: EmphasisModel, examples: Sequence[Example]) -> Figures:
    scores = []
    shown = right = 0
    for example in examples:
        scored_runs = model.score_runs(example.runs)
        scores.append(np.concatenate([scored.scores for scored in scored_runs]))
        lengths, bold = example.table.lengths, example.bold
        for run, phrase in select([scored.candidates for scored in scored_runs], model.amounts["normal"]):
            rows = slice(example.run_starts[run] + phrase.first, example.run_starts[run] + phrase.last + 1)
            shown += int(lengths[rows].sum())
            right += int(lengths[rows] @ bold[rows])
    size = sum(int(example.table.lengths.sum()) for example in examples)
    return Figures(matched_f(examples, scores), shown / size, right / max(shown, 1))


def matched_f(examples: Sequence[Example], scores: Sequence[NDArray[np.floating[Any]]]) -> float:
    """The F-measure over characters, when each document gets as much emphasis as its author gave it."""
    matched = wanted = 0
    for example, score in zip(examples, scores, strict=True):
        bold = np.repeat(example.bold, example.table.lengths)
        ranked = np.argsort(-np.repeat(score, example.table.lengths), kind="stable")
        matched += int(bold[ranked[: bold.sum()]].sum())
        wanted += int(bold.sum())
    return matched / max(wanted, 1)
