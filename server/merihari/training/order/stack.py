"""The SVM, and the boosted trees that read its out-of-fold score."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import joblib
import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.svm import LinearSVC

from merihari.arrays import Arrays, prefixed
from merihari.messages import _
from merihari.order.model.evidence import DEPTH, Evidence, Trees, paper_units
from merihari.order.model.flat_blocks import FlatBlocks, Floats, Ints, joined
from merihari.order.model.mentions import WordStatistics
from merihari.order.model.svm_features import SLOTS
from merihari.training.corpus import Sample
from merihari.training.order.examples import adjacent
from merihari.training.progress import progress

_FOLDS, _TREES, _DOCUMENTS_AT_ONCE = 4, 400, 25


def train_stack(
    samples: Sequence[Sample], flattened: Sequence[FlatBlocks], lexicon: WordStatistics, seed: int
) -> Arrays:
    gains, rows, documents = _measure(samples, flattened, lexicon)
    sizes = Counter(samples[document].source for document in documents)
    weights = np.array([max(sizes[samples[document].source], 1500) ** -0.4 for document in documents])
    weights /= weights.mean()
    # Half of the pairs are shown reversed. With no intercept, swapping a pair negates its score.
    signs = np.resize([-1, 1], len(documents))
    gains.data *= np.repeat(signs, np.diff(gains.indptr))

    def fit(kept: Any) -> Floats:
        svm = LinearSVC(C=0.0015, fit_intercept=False, dual=True, tol=0.1, random_state=seed)
        return np.asarray(svm.fit(gains[kept], signs[kept], sample_weight=weights[kept]).coef_[0], np.float32)

    folds = np.unique(documents, return_inverse=True)[1] % _FOLDS
    # One at a time: liblinear's threads share one random generator, which would undo the seed.
    *by_fold, svm = (fit(folds != fold) for fold in progress(range(_FOLDS + 1), _("Order: SVM")))
    for fold, fold_svm in enumerate(by_fold):
        held = folds == fold
        rows[held, :, 0] = (gains[held] @ fold_svm * signs[held])[:, None] * (1, -1)

    booster = HistGradientBoostingClassifier(
        max_iter=_TREES,
        learning_rate=0.05,
        max_depth=DEPTH,
        max_leaf_nodes=40,
        min_samples_leaf=100,
        l2_regularization=10,
        max_features=0.4,
        max_bins=63,
        early_stopping=False,
        random_state=seed,
    )
    booster.fit(rows.reshape(-1, rows.shape[2]), np.tile([1, 0], len(rows)), sample_weight=np.repeat(weights, 2))
    scale = max(np.abs(svm).max(), 1e-9) / 127
    quantised: dict[str, Any] = {"svm": (svm / scale).round().astype(np.int8), "svm_scale": np.array(scale, np.float32)}
    return quantised | prefixed("trees", as_arrays(booster)._asdict())


def as_arrays(booster: HistGradientBoostingClassifier) -> Trees:
    """Without the constant term, which cancels between the two orders."""
    inner = 2**DEPTH - 1
    # scikit-learn has no public way to read these trees. A test compares the copy with the original.
    trees = [predictor.nodes for (predictor,) in booster._predictors]
    columns = np.zeros((len(trees), inner), np.int16)
    thresholds = np.zeros((len(trees), inner), np.float32)
    leaves = np.zeros((len(trees), inner + 1), np.float32)
    for tree, nodes in enumerate(trees):
        copied = [nodes[0]]
        for position in range(inner):
            node = copied[position]
            columns[tree, position] = node["feature_idx"]
            thresholds[tree, position] = node["num_threshold"]
            copied += [node, node] if node["is_leaf"] else [nodes[node["left"]], nodes[node["right"]]]
        leaves[tree] = [node["value"] for node in copied[inner:]]
    return Trees(columns, thresholds, leaves)


def _measure(
    samples: Sequence[Sample], flattened: Sequence[FlatBlocks], lexicon: WordStatistics
) -> tuple[Any, Floats, Ints]:
    """For each pair: the SVM's features as written less those swapped, the trees' rows, and its document."""
    pairs = [len(adjacent(flat).first) for flat in flattened]
    paired = np.flatnonzero(pairs)

    def measure(batch: Ints) -> tuple[Any, Floats]:
        flat = joined([flattened[index] for index in batch])
        units = [unit for index in batch for unit in paper_units(samples[index].document.blocks, samples[index].words)]
        evidence = Evidence(flat, units, adjacent(flat).first, lexicon)
        features, count = evidence.features, len(evidence.index)
        values = np.where(features.rows % 2, -features.values, features.values)
        gains = sparse.csr_matrix((values, (features.rows // 2, features.slots)), (count, SLOTS))
        gains.eliminate_zeros()
        return gains, evidence.tree_rows(np.zeros(count, np.float32))

    batches = np.array_split(paired, len(paired) // _DOCUMENTS_AT_ONCE + 1)
    measured = joblib.Parallel(-1, prefer="threads", return_as="generator")(map(joblib.delayed(measure), batches))
    gains, rows = zip(*progress(measured, _("Order: features"), len(batches)), strict=True)
    return sparse.vstack(gains), np.concatenate(rows), np.repeat(np.arange(len(flattened)), pairs)
