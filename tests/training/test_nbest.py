from itertools import pairwise, product

import numpy as np
import pytest
from sklearn_crfsuite import CRF

from merihari.emphasis.context import runs_of
from merihari.emphasis.crf import Crf, IdfTable
from merihari.emphasis.word_table import WordTable
from merihari.syntaxes import read
from merihari.training.emphasis.crf import BOLD, PLAIN, crf_arrays, items
from merihari.training.experiments import nbest

pytestmark = pytest.mark.slow

FREE = [[0, 0], [0, 0]]


def test_two_words_worked_out_on_paper():
    found = list(nbest.best_first([[1, 0], [0, 2]], [[0, -1.5], [0, 1]]))
    assert found == [(3, (1, 1)), (1.5, (0, 1)), (1, (0, 0)), (0, (1, 0))]


@pytest.mark.parametrize(("words", "labels"), [(1, 2), (7, 2), (5, 3)])
def test_it_lists_every_labelling_in_the_order_of_brute_force(words, labels):
    chance = np.random.default_rng(words)
    states, transitions = chance.normal(size=(words, labels)), chance.normal(size=(labels, labels))
    scores = {
        path: states[range(words), path].sum() + sum(transitions[step] for step in pairwise(path))
        for path in product(range(labels), repeat=words)
    }
    found = list(nbest.best_first(states.tolist(), transitions.tolist()))
    assert [path for _, path in found] == sorted(scores, key=scores.get, reverse=True)
    assert [score for score, _ in found] == pytest.approx(sorted(scores.values(), reverse=True))


@pytest.mark.parametrize(("amount", "words"), [(2, [0]), (3, [0, 3]), (6, [0, 3, 1]), (99, [0, 3, 1, 2])])
def test_second_best_outputs_are_added_before_any_third_best_until_the_amount_is_reached(amount, words):
    # Best: word 0. Second best: word 3 at a cost of 1, word 1 at 3. Word 2 costs 2, but is only third best.
    sequences = [[[0, 9], [3, 0]], [[2, 0], [1, 0]]]
    added = nbest.emphasis(sequences, FREE, np.array([2, 2, 2, 2]), amount)
    assert np.flatnonzero(added).tolist() == sorted(words)


def test_from_a_trained_crfs_weights_the_paths_have_crfsuites_own_probabilities():
    table = WordTable.of(runs_of(read("赤い花が咲く。白い鳥が飛ぶ。花と鳥を見る。", "markdown")))
    idf = IdfTable.count([table])
    sentences = list(items(table, idf))
    labels = [[BOLD if mark == "*" else PLAIN for mark in marks] for marks in ("**---", "**---", "--*---")]
    trained = CRF(c2=1, all_possible_transitions=True).fit(sentences, labels)
    crf = Crf(crf_arrays(trained, idf))

    found = list(nbest.best_first([(0, weight) for weight in crf.states(table)[:5]], crf.transitions))
    paths = [[(PLAIN, BOLD)[label] for label in path] for _, path in found]
    odds = np.exp([score for score, _ in found])
    assert paths[0] == trained.tagger_.tag(sentences[0])
    assert odds / odds.sum() == pytest.approx([trained.tagger_.probability(path) for path in paths], abs=1e-4)
