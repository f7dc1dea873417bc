"""The emphasis paper's baselines and metrics, on cases small enough to work out on paper."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from merihari.document.words import key
from merihari.emphasis.context import runs_of
from merihari.emphasis.crf import IdfTable
from merihari.emphasis.word_table import WordTable
from merihari.syntaxes import read
from merihari.training.experiments import baselines
from merihari.training.experiments.truth import Truth

pytestmark = pytest.mark.slow

# An IDF of 1 for 犬, and of 3 for any other word.
IDF = IdfTable(np.array([key("犬")], np.uint32), np.array([30, 10], np.uint8))


def table(text):
    return WordTable.of(runs_of(read(text, "markdown")))


def test_random_takes_whole_sentences():
    scores = baselines.random(table("犬だ。猫と鳥だ。"), np.random.default_rng(0)).tolist()
    assert scores == [scores[0]] * 3 + [scores[3]] * 5
    assert scores[0] != scores[3]


def test_tfidf_is_the_mean_over_a_sentences_words():
    # 犬 is used twice, for 2 × 1; 猫 once, for 1 × 3.
    assert baselines.tfidf(table("犬だ。犬と猫だ。"), IDF) == pytest.approx([2 / 3] * 3 + [5 / 5] * 5)


def test_centrality_is_the_stationary_distribution():
    # The middle sentence is like both others: m = 0.05 + 0.85 × (m / 3 + e), and 2e + m = 1.
    middle = 0.475 / (1 - 0.85 / 3 + 0.425)
    end = (1 - middle) / 2
    assert baselines.centrality(csr_array([[1.0, 0], [1, 1], [0, 1]])) == pytest.approx([end, middle, end])


def test_sentences_that_are_barely_alike_or_empty_are_not_joined():
    assert baselines.centrality(csr_array([[1.0, 0], [0.09, 1], [0, 0]])) == pytest.approx([1 / 3] * 3)


def test_lexrank_takes_sentences_by_rank_in_proportion_to_length():
    words = table("猫だ。猫と鳥だ。鳥だ。")
    assert baselines.lexrank(words, IDF)[words.opens] == pytest.approx([-2 / 11, -1 / 11, -3 / 11])


# Two documents of three words; six of their ten characters are bold.
TRUTH = Truth(np.array([1, 1, 0, 0, 0, 1], bool), np.array([1, 2, 1, 2, 1, 3]), np.array([0, 0, 0, 1, 1, 1]))
SCORES = np.array([9, 1, 8, 7, 0, 6.0])


def test_the_output_is_matched_in_characters_over_all_documents():
    assert TRUTH.matched(SCORES).tolist() == [1, 0, 1, 1, 0, 1]  # 1 + 1 + 2, then 3 reaches six
    assert TRUTH.matched(TRUTH.bold * 1.0).tolist() == TRUTH.bold.tolist()


def test_recall_precision_and_f_count_words():
    shown = TRUTH.matched(SCORES)
    values = {name: estimate.value for name, estimate in TRUTH.measures(shown, seed=0).items()}
    assert values == pytest.approx({"recall": 2 / 3, "precision": 2 / 4, "f": 4 / 7})
    assert TRUTH.f_by_document(shown) == pytest.approx([1 / 2, 2 / 3])


def test_precision_against_the_share_highlighted():
    shares, precisions = TRUTH.precision_by_share(SCORES)
    assert shares == pytest.approx([0.1, 0.2, 0.4])
    assert precisions == pytest.approx([1, 1 / 2, 1 / 3])
