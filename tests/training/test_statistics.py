import pytest

from merihari.training.experiments.statistics import ratio, sign_test

pytestmark = pytest.mark.slow


def test_a_ratio_pools_its_documents():
    assert ratio([1, 9], [2, 10], seed=0) == pytest.approx((10 / 12, 1 / 2, 9 / 10))


def test_the_interval_follows_documents_rather_than_their_items():
    # 400 documents, each all right or all wrong: 0.5 ± 1.96 × √(0.25 / 400), however many items each holds.
    assert ratio([50, 0] * 200, [50] * 400, seed=0) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)


def test_nothing_counted_is_zero():
    assert ratio([0, 0], [0, 0], seed=0) == (0, 0, 0)


def test_the_sign_test_is_one_sided_and_drops_ties():
    # Four heads or more in five tosses: 6 ways in 32.
    assert sign_test([2, 2, 2, 2, 0, 1], [1] * 6) == (4, 1, pytest.approx(6 / 32))
    assert sign_test([1] * 6, [2, 2, 2, 2, 0, 1]) == (1, 4, pytest.approx(31 / 32))
    assert sign_test([1], [1]) == (0, 0, 1)
