"""The paper's CRF, trained on some documents and asked about others."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn_crfsuite import CRF

from merihari.emphasis.crf import GROUPS, Crf, IdfTable
from merihari.emphasis.word_table import WordTable
from merihari.training.emphasis.crf import BOLD, PLAIN, crf_arrays, items
from merihari.training.emphasis.examples import Example
from merihari.training.experiments import nbest
from merihari.training.experiments.baselines import Scores
from merihari.training.experiments.study import Study
from merihari.training.experiments.truth import Mask, Truth
from merihari.training.progress import parallel

FOLDS = 5

Split = tuple[Sequence[Example], Sequence[Example]]  # to train on, and to test


class Output(NamedTuple):
    nbest: Mask
    marginals: Scores


def folds(examples: Sequence[Example]) -> list[Split]:
    """Their tested parts, end to end, are `examples`."""
    bounds = (len(examples) * fold // FOLDS for fold in range(FOLDS + 1))
    return [([*examples[:start], *examples[end:]], examples[start:end]) for start, end in pairwise(bounds)]


def outputs(study: Study, splits: Sequence[Split], idf: IdfTable, label: str, groups: Sequence[str] = GROUPS) -> Output:
    """For the words of each split's tested documents, end to end."""
    jobs = [
        (_joined(train), Truth.of(train).bold, idf, tuple(groups), _joined(test), Truth.of(test).amount)
        for train, test in splits
    ]
    return Output(*map(np.concatenate, zip(*parallel(study.cached(_output), jobs, label), strict=True)))


def decode(crf: Crf, table: WordTable, amount: int) -> Mask:
    states = [(0.0, weight) for weight in crf.states(table).tolist()]
    sentences = [states[start:end] for start, end in pairwise(table.sentences())]
    return nbest.emphasis(sentences, crf.transitions.tolist(), table.lengths, amount)


def _output(train: WordTable, bold: Mask, idf: IdfTable, groups: Sequence[str], test: WordTable, amount: int) -> Output:
    labels = (sentence.tolist() for sentence in np.split(np.where(bold, BOLD, PLAIN), train.sentences()[1:-1]))
    # The paper names no penalty, so this is CRF++'s default, C = 1. The shipped CRF's is far stronger.
    trained = CRF(c1=0, c2=0.5, max_iterations=50, all_possible_transitions=True)
    trained.fit(items(train, idf, groups), labels)
    crf = Crf(crf_arrays(trained, idf))
    return Output(decode(crf, test, amount), crf.log_odds(test))


def _joined(examples: Sequence[Example]) -> WordTable:
    return WordTable.join([example.table for example in examples])
