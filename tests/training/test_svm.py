import numpy as np
import pytest
from sklearn.svm import SVC

from merihari.training.experiments import svm

pytestmark = pytest.mark.slow

WORDS = 400  # on each side, so that the kernel has dense columns and sparse ones


def pairs(count, seed):
    """Random sets of words for A and B, in which low numbers tend to come first. Side B's ids follow side A's."""
    chance = np.random.default_rng(seed)
    sides = [[np.unique(chance.integers(low, low + 300, 12)) for low in (0, 100)] for _ in range(count)]
    return [(np.append(a, b + WORDS), np.append(b, a + WORDS)) for a, b in sides]


def dense(rows):
    return np.array([np.isin(np.arange(2 * WORDS), row) for row in rows], float)


@pytest.fixture(scope="module")
def fitted():
    """Our fit, and libsvm's own on both orders of every pair with the paper's kernel."""
    train, test = pairs(120, 0), pairs(30, 1)
    train.append(train[0][::-1])  # a contradiction, so that C binds
    examples = dense([ids for pair in train for ids in pair])
    plain = SVC(C=1, kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-6).fit(examples, [1, -1] * len(train))
    return svm.fit(train, test), plain, test


def test_the_decisions_are_those_of_the_plain_svm(fitted):
    fit, plain, test = fitted
    assert fit.decisions == pytest.approx(plain.decision_function(dense([pair[0] for pair in test])), abs=5e-3)
    assert -fit.decisions == pytest.approx(plain.decision_function(dense([pair[1] for pair in test])), abs=5e-3)


def test_a_features_distance_is_that_of_an_example_with_that_feature_alone(fitted):
    fit, plain, _ = fitted
    vectors, weights = plain.support_vectors_, plain.dual_coef_[0]
    norm = np.sqrt(weights @ (vectors @ vectors.T + 1) ** 2 @ weights)
    assert fit.distances == pytest.approx(plain.decision_function(dense(fit.features)) / norm, abs=1e-4)


def test_one_pair_worked_out_on_paper():
    # K(x, x) = 4 and K(x, reversed x) = 1, so the multiplier is 1/3 and |w|² = 2/3.
    a, b, unseen = np.array([1]), np.array([2]), np.array([9])
    fit = svm.fit([(a, b)], [(a, b), (b, a), (unseen, unseen)])
    assert fit.decisions == pytest.approx([1, -1, 0])
    assert fit.distances == pytest.approx([1.5**0.5, -(1.5**0.5)])
