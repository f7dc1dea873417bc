"""The order paper's SVM, solved exactly: binary features, kernel (x·y + 1)², C = 1.

Each pair is a positive example as published and a negative one reversed. By that symmetry the bias is zero and the two
share a multiplier, so the dual needs one row a pair, with kernel K(x, y) − K(x, reversed y): a quarter of the memory.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.svm import SVC

from merihari.order.model.paper_features import Ids

C = 1.0

Example = tuple[Ids, Ids]  # a pair's features as published, and reversed

_DENSE_COLUMNS = 512
_ROWS_AT_ONCE = 500


class Fit(NamedTuple):
    decisions: NDArray[np.float64]  # for each test pair; above zero for the published order
    features: Ids
    distances: NDArray[np.float64]  # signed, from the hyperplane, of an example that holds only that feature
    support: int  # the pairs that are support vectors


def fit(train: Sequence[Example], test: Sequence[Example]) -> Fit:
    features, uses = np.unique(np.concatenate([ids for example in train for ids in example]), return_counts=True)
    features = features[np.argsort(-uses, kind="stable")]
    published, reversed_ = (_matrix([example[side] for example in train], features) for side in (0, 1))

    gram = np.zeros((len(train) + 1, len(train) + 1))
    for rows, values in _kernel(published, published, reversed_):
        gram[rows, :-1] = 2 * values
    # libsvm insists on a bias. One negative example at the origin, with no bound to speak of, takes it up.
    labels, bounds = np.append(np.ones(len(train)), -1), np.append(np.ones(len(train)), 2 * len(train))
    svm = SVC(C=C, kernel="precomputed").fit(gram, labels, sample_weight=bounds)
    multipliers = np.zeros(len(gram))
    multipliers[svm.support_] = np.abs(svm.dual_coef_[0])
    norm = np.sqrt(multipliers @ gram @ multipliers) or 1.0
    alphas = multipliers[:-1]

    asked = _matrix([example[0] for example in test], features)
    decisions = np.concatenate([values @ alphas for _, values in _kernel(asked, published, reversed_)])
    # Against one feature alone the kernel is 4 for an example that has it, and 1 for the others.
    return Fit(decisions, features, 3 * (alphas @ (published - reversed_)) / norm, int(np.count_nonzero(alphas)))


def _matrix(rows: Sequence[Ids], features: Ids) -> csr_array:
    """A column for each of `features`. Any other id is dropped, since it matches nothing in training."""
    ids, by_id = np.concatenate(rows), np.argsort(features)
    columns = by_id[np.searchsorted(features, ids, sorter=by_id) % len(features)]
    known = features[columns] == ids
    places = np.repeat(np.arange(len(rows)), [len(row) for row in rows])[known], columns[known]
    return csr_array((np.ones(known.sum(), np.float32), places), shape=(len(rows), len(features)))


def _kernel(
    asked: csr_array, published: csr_array, reversed_: csr_array
) -> Iterator[tuple[slice, NDArray[np.float64]]]:
    """K(x, y) − K(x, reversed y), a few rows at a time. The commonest features come first and multiply as dense."""
    common, rare = slice(_DENSE_COLUMNS), slice(_DENSE_COLUMNS, None)
    sides = [(side[:, common].toarray().T, side[:, rare].T.tocsr()) for side in (published, reversed_)]
    for start in range(0, asked.shape[0], _ROWS_AT_ONCE):
        rows = asked[start : start + _ROWS_AT_ONCE]
        same, crossed = (
            rows[:, common].toarray() @ dense + (rows[:, rare] @ sparse).toarray() for dense, sparse in sides
        )
        yield slice(start, start + len(same)), np.multiply(same - crossed, same + crossed + 2, dtype=np.float64)
