"""Finished stages of a training run, kept so that a run that was stopped carries on where it was."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np

from merihari.arrays import Arrays


class Checkpoints(NamedTuple):
    folder: Path | None = None  # with none, nothing is kept

    def given(self, *inputs: object) -> "Checkpoints":
        """Those of stages that depend on `inputs` too, so that a run with other inputs never takes them up."""
        return Checkpoints(self.folder / str(joblib.hash(inputs))[:12] if self.folder else None)

    def stage(self, name: str, work: Callable[[], Arrays]) -> Arrays:
        return self.load(name) or self.save(name, work())

    def load(self, name: str) -> Arrays:
        """Empty if there is no such checkpoint."""
        if not self.folder or not (path := self.folder / f"{name}.npz").exists():
            return {}
        with np.load(path, allow_pickle=False) as file:
            return dict(file)

    def save(self, name: str, arrays: Arrays) -> Arrays:
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
            draft = self.folder / f".{name}.npz"  # a stop halfway through must not leave half a file
            np.savez(draft, allow_pickle=False, **arrays)
            draft.replace(self.folder / f"{name}.npz")
        return arrays
