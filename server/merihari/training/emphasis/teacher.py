"""The teacher: too slow to serve, so it labels text for the small network to learn from.

It is a panel of networks. Some read the encoder's meanings and some only the words, and the two kinds err differently.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from merihari.document.words import Tag
from merihari.emphasis.table import WordTable, find
from merihari.training.emphasis.examples import Example, using_bold
from merihari.training.emphasis.fitting import EPOCHS_ON_BOLD, Sentences, authors_targets, fit, predict
from merihari.training.emphasis.lesson import Lesson, fingerprint
from merihari.training.emphasis.student import Student

_READS_MEANINGS = (True, False, True, False)  # for each of the panel
_VOCABULARY, _VECTOR_SIZE = 28_000, 96
_ROWS_AT_ONCE = 50_000


def teach(texts: Sequence[Example], meanings: NDArray[np.int8], seed: int) -> Lesson:
    """`texts` are from `set_texts`, so those that use bold come first. `meanings` has a row for each of their words."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    table = WordTable.join([text.table for text in texts])
    vocabulary, vectors = _word_vectors(table, meanings)
    targets = authors_targets(using_bold(texts))
    opinions = []
    for reads_meanings in _READS_MEANINGS:
        if reads_meanings:
            network, sentences = Student(vectors[:0], meanings.shape[1]), Sentences(table, vocabulary[:0], meanings)
        else:
            network, sentences = Student(vectors), Sentences(table, vocabulary)
        fit(network, sentences, targets, EPOCHS_ON_BOLD, random)
        opinions.append(predict(network, sentences))
    runs = [run for text in texts for run in text.runs]
    return Lesson(
        np.array([fingerprint(run) for run in runs], np.uint64),
        np.array([len(run.words) for run in runs], np.int32),
        np.mean(opinions, axis=0).astype(np.float16),
        vocabulary,
        vectors,
    )


def _word_vectors(table: WordTable, meanings: NDArray[np.int8]) -> tuple[NDArray[np.uint32], NDArray[np.float16]]:
    """The commonest words in order of key, and each one's meaning over all its uses, reduced."""
    keys, counts = np.unique(table.keys[table.tags != Tag.ATOM], return_counts=True)
    vocabulary = np.sort(keys[np.argsort(-counts, kind="stable")[:_VOCABULARY]])
    words, sums = torch.from_numpy(find(vocabulary, table.keys)), torch.zeros(len(vocabulary) + 1, meanings.shape[1])
    for start in range(0, len(words), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        sums.index_add_(0, words[rows], torch.from_numpy(meanings[rows]).float())
    directions = torch.nn.functional.normalize(sums[1:]).numpy()
    vectors = PCA(min(_VECTOR_SIZE, *directions.shape), svd_solver="covariance_eigh").fit_transform(directions)
    return vocabulary, (vectors / vectors.std()).astype(np.float16)
