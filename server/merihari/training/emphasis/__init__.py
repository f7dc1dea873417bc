"""Training of the emphasis model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from merihari.arrays import Arrays
    from merihari.training.corpus import Sample


def train_emphasis(
    samples: Sequence["Sample"],
    dev_samples: Sequence["Sample"],
    seed: int,
    teacher: Path | None = None,
    say: Callable[[str], None] = print,
) -> "Arrays":
    """The arrays of a model. `teacher` is the file of the teacher's labels; it is made if it does not exist."""
    # Imported here so that `merihari learn` waits for neither scikit-learn nor CRFsuite.
    from merihari.training.emphasis.recipe import train

    return train(samples, dev_samples, seed, teacher, say)
