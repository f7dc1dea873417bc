"""The teacher: too slow to serve, so it labels text for the small network to learn from. Needs torch.

It is the mean of several networks that read a pretrained encoder's states. One alone follows the noise in its labels.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from merihari.arrays import Arrays
from merihari.document.words import Tag
from merihari.emphasis.word_table import WordTable, find
from merihari.messages import _
from merihari.training.checkpoints import Checkpoints
from merihari.training.emphasis.examples import Example
from merihari.training.emphasis.network import (
    EPOCHS_ON_BOLD,
    Sentences,
    Targets,
    TorchNetwork,
    fit,
    judges_targets,
    predict,
)
from merihari.training.emphasis.teacher_labels import TeacherLabels, fingerprint
from merihari.training.progress import parallel

_NETWORKS = 4
_VOCABULARY, _VECTOR_SIZE = 28_000, 96
_ROWS_AT_ONCE = 50_000


def teach(texts: Sequence[Example], encodings: NDArray[np.int8], seed: int, checkpoints: Checkpoints) -> TeacherLabels:
    """`encodings` has a row for each word of `texts`."""
    table = WordTable.join([text.table for text in texts])
    vocabulary, vectors = _word_vectors(table, encodings)
    targets = judges_targets(texts)
    checkpoints = checkpoints.given(table.keys, targets.probabilities)
    jobs = [(table, encodings, targets, seed + number, checkpoints) for number in range(_NETWORKS)]
    logits = parallel(_logits, jobs, _("Teacher, learning"))
    runs = [run for text in texts for run in text.runs]
    return TeacherLabels(
        np.array([fingerprint(run) for run in runs], np.uint64),
        np.array([len(run.words) for run in runs], np.int32),
        np.mean(logits, axis=0).astype(np.float16),
        vocabulary,
        vectors,
    )


def _logits(
    table: WordTable, encodings: NDArray[np.int8], targets: Targets, seed: int, checkpoints: Checkpoints
) -> NDArray[np.float32]:
    def work() -> Arrays:
        torch.manual_seed(seed)
        network = TorchNetwork(np.zeros((0, 1)), encodings.shape[1])
        sentences = Sentences(table, table.keys[:0], encodings)
        fit(network, sentences, targets, EPOCHS_ON_BOLD, np.random.default_rng(seed))
        return {"logits": predict(network, sentences)}

    return checkpoints.stage(f"teacher{seed}", work)["logits"]


def _word_vectors(table: WordTable, encodings: NDArray[np.int8]) -> tuple[NDArray[np.uint32], NDArray[np.float16]]:
    """The commonest words in order of key, and each one's encoding over all its uses, reduced."""
    keys, counts = np.unique(table.keys[table.tags != Tag.ATOM], return_counts=True)
    vocabulary = np.sort(keys[np.argsort(-counts, kind="stable")[:_VOCABULARY]])
    words = torch.from_numpy(find(vocabulary, table.keys))
    sums = torch.zeros(len(vocabulary) + 1, encodings.shape[1])
    for start in range(0, len(words), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        sums.index_add_(0, words[rows], torch.from_numpy(encodings[rows]).float())
    directions = torch.nn.functional.normalize(sums[1:]).numpy()
    vectors = PCA(min(_VECTOR_SIZE, *directions.shape), svd_solver="covariance_eigh").fit_transform(directions)
    return vocabulary, (vectors / vectors.std()).astype(np.float16)
