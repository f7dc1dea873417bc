"""A method's emphasis, matched to the true amount and marked word by word against the authors' bold."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from merihari.training.emphasis.examples import Example
from merihari.training.experiments.baselines import Scores
from merihari.training.experiments.report import Cell, Curve
from merihari.training.experiments.statistics import Estimate, ratio

Mask = NDArray[np.bool_]

_SHARES = np.geomspace(0.002, 0.3, 40)


class Truth(NamedTuple):
    """The words of many documents, end to end."""

    bold: Mask
    lengths: NDArray[np.int32]  # in characters
    documents: NDArray[np.intp]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        return cls(
            np.concatenate([example.bold for example in examples]),
            np.concatenate([example.table.lengths for example in examples]),
            np.repeat(np.arange(len(examples)), [len(example.table) for example in examples]),
        )

    @property
    def amount(self) -> int:
        return int(self.lengths[self.bold].sum())

    def matched(self, scores: Scores) -> Mask:
        """The best words, until they hold as many characters as the authors' bold, over all documents together."""
        ranked = np.argsort(-scores, kind="stable")
        shown = np.zeros(len(scores), np.bool_)
        shown[ranked[: self.lengths[ranked].cumsum().searchsorted(self.amount) + 1]] = True
        return shown

    def measures(self, shown: Mask, seed: int) -> dict[str, Estimate]:
        right, given, wanted = self._tallies(shown)
        return {
            "recall": ratio(right, wanted, seed),
            "precision": ratio(right, given, seed),
            "f": ratio(2 * right, given + wanted, seed),
        }

    def f_by_document(self, shown: Mask) -> Scores:
        right, given, wanted = self._tallies(shown)
        return 2 * right / (given + wanted)

    def precision_by_share(self, scores: Scores) -> Curve:
        ranked = np.argsort(-scores, kind="stable")
        shares = self.lengths[ranked].cumsum() / self.lengths.sum()
        lasts = np.unique(shares.searchsorted(_SHARES))
        return shares[lasts], self.bold[ranked].cumsum()[lasts] / (lasts + 1)

    def _tallies(self, shown: Mask) -> list[Scores]:
        return [
            np.bincount(self.documents, words).astype(np.float64) for words in (shown & self.bold, shown, self.bold)
        ]


def size(examples: Sequence[Example]) -> dict[str, Cell]:
    truth = Truth.of(examples)
    return {
        "documents": len(examples),
        "authors": len({example.source for example in examples}),
        "words": len(truth.bold),
        "characters": int(truth.lengths.sum()),
        "bold_share": round(truth.amount / int(truth.lengths.sum()), 4),
    }
