"""Intervals from resampling documents, and the sign test."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binomtest

RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float  # the 95% interval
    high: float


def ratio(parts: ArrayLike, wholes: ArrayLike, seed: int) -> Estimate:
    """Σ parts / Σ wholes, given one of each for every document. Documents are resampled: their items are alike."""
    tallies = np.column_stack((parts, wholes)).astype(np.float64)
    generator = np.random.default_rng(seed)
    resampled = (tallies[generator.integers(len(tallies), size=len(tallies))].sum(0) for _ in range(RESAMPLES))
    part, whole = np.array([tallies.sum(0), *resampled]).T
    ratios = np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)
    return Estimate(float(ratios[0]), *np.quantile(ratios[1:], (0.025, 0.975)).tolist())


class SignTest(NamedTuple):
    wins: int
    losses: int
    p: float  # of so many wins or more, were neither method the better


def sign_test(ours: ArrayLike, theirs: ArrayLike) -> SignTest:
    """One-sided, on a score for every document. Ties are left out."""
    wins, losses = int(np.greater(ours, theirs).sum()), int(np.less(ours, theirs).sum())
    return SignTest(wins, losses, float(binomtest(wins, wins + losses, alternative="greater").pvalue) if wins else 1.0)
