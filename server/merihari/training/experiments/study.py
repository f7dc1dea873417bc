"""What both experiments are run on."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast

import joblib

from merihari.training import corpus
from merihari.training.corpus import Sample

Work = TypeVar("Work", bound=Callable[..., object])

SEEN_NOTE = "The shipped row holds only if the shipped model was not trained on these documents; see --test."


@dataclass(frozen=True)
class Study:
    folder: Path
    test: Path | None = None
    quick: bool = False
    seed: int = 0
    cache: Path | None = None

    def read(self, folder: Path, quick_limit: int) -> list[Sample]:
        """The documents in a seeded order, so that any first few are a fair sample."""
        samples = corpus.load([folder], self.cache, limit=quick_limit if self.quick else None, seed=self.seed)
        random.Random(self.seed).shuffle(samples)
        return samples

    def cached(self, work: Work) -> Work:
        """`work`, with its results kept in the cache, so that a new shipped model needs no new fits."""
        return cast(Work, joblib.Memory(self.cache, verbose=0).cache(work))
