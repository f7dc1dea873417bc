"""Trains the small network on the teacher's labels or, with no teacher, on the authors' bold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from merihari.emphasis.table import WordTable
from merihari.training.emphasis.examples import Example
from merihari.training.emphasis.fitting import EPOCHS_ON_BOLD, Sentences, Targets, authors_targets, fit
from merihari.training.emphasis.lesson import Teaching
from merihari.training.emphasis.student import Student

_EPOCHS = 6
_FEWEST_USES = 5
# Added to the teacher's logits and the network's alike, so that differences among unlikely words count too.
_LIFT = 1.0


def train_network(
    examples: Sequence[Example], teaching: Teaching | None, seed: int
) -> tuple[dict[str, NDArray[Any]], NDArray[np.float32]]:
    """The network's arrays, and its output layer with the bias as the last row."""
    torch.manual_seed(seed)
    if teaching:
        table, targets, epochs = teaching.table, _teachers_targets(teaching), _EPOCHS
        vocabulary, vectors = teaching.vocabulary, teaching.vectors
    else:
        table, targets = WordTable.join([example.table for example in examples]), authors_targets(examples)
        (vocabulary, vectors), epochs = _plain_vocabulary(table), EPOCHS_ON_BOLD
    student = Student(vectors)
    fit(student, Sentences(table, vocabulary), targets, epochs, np.random.default_rng(seed))
    return {**student.arrays(), "network_vocabulary": vocabulary}, student.head()


def _teachers_targets(teaching: Teaching) -> Targets:
    lift = np.array([0, _LIFT, _LIFT], np.float32)
    probabilities = torch.tensor(np.pad(teaching.logits, ((0, 0), (1, 0))) + lift).softmax(1).numpy()
    return Targets(probabilities, np.broadcast_to(lift, probabilities.shape), np.ones(teaching.table.opens.sum()))


def _plain_vocabulary(table: WordTable) -> tuple[NDArray[np.uint32], NDArray[np.float16]]:
    keys, counts = np.unique(table.keys, return_counts=True)
    common = keys[counts >= _FEWEST_USES]
    return common, np.zeros((len(common), 1), np.float16)
