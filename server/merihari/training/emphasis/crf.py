"""The paper's CRF, trained by CRFsuite."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn_crfsuite import CRF

from merihari.emphasis.crf import GROUPS, WINDOW, IdfTable, features
from merihari.emphasis.word_table import WordTable
from merihari.training.emphasis.examples import Example, source_weights

PLAIN, BOLD = "O", "B"


def train_crf(examples: Sequence[Example], idf: IdfTable, seed: int) -> dict[str, NDArray[Any]]:
    """CRFsuite has no sample weights, so a large source is weighted down by leaving out some of its sentences."""
    random = np.random.default_rng(seed)
    weights = source_weights(examples)
    table = WordTable.join([example.table for example in examples])
    chances = np.concatenate([np.full(e.table.opens.sum(), weights[e.source]) for e in examples])
    kept = (random.random(len(chances)) < chances)[table.sentence_of_word()]
    bold = np.concatenate([example.bold for example in examples])
    return crf_arrays(fit_crf(table[kept], bold[kept], idf), idf)


def fit_crf(table: WordTable, bold: NDArray[np.bool_], idf: IdfTable, groups: Iterable[str] = GROUPS) -> CRF:
    labels = np.where(bold, BOLD, PLAIN)
    crf = CRF(c1=0.5, c2=30, min_freq=3, max_iterations=80, all_possible_transitions=True)
    crf.fit(items(table, idf, groups), (labels[start:end].tolist() for start, end in pairwise(table.sentences())))
    return crf


def items(table: WordTable, idf: IdfTable, groups: Iterable[str] = GROUPS) -> Iterator[list[list[str]]]:
    """For each sentence, for each word, its features as CRFsuite takes them: `group offset value`."""
    every = features(table, idf)
    columns = {group: every[group] for group in groups}
    for start, end in pairwise(table.sentences()):
        values = [(group, column[start:end].tolist()) for group, column in columns.items()]
        yield [
            [
                f"{group} {offset} {column[word + offset]}"
                for offset in WINDOW
                if 0 <= word + offset < end - start
                for group, column in values
            ]
            for word in range(end - start)
        ]


def crf_arrays(crf: CRF, idf: IdfTable) -> dict[str, NDArray[Any]]:
    """What `Crf` is built from."""
    rows: dict[str, dict[int, list[float]]] = {group: {} for group in GROUPS}
    for (feature, label), weight in crf.state_features_.items():
        group, offset, value = feature.split()
        row = rows[group].setdefault(int(value), [0.0] * len(WINDOW))
        row[WINDOW.index(int(offset))] += weight if label == BOLD else -weight
    steps: Mapping[tuple[str, str], float] = crf.transition_features_
    arrays: dict[str, NDArray[Any]] = {
        "idf_keys": idf.keys,
        "idf_steps": idf.steps,
        "crf_transitions": np.array([[steps.get((a, b), 0.0) for b in (PLAIN, BOLD)] for a in (PLAIN, BOLD)]),
    }
    for group, weights in rows.items():
        arrays[f"crf_{group}_values"] = np.array(sorted(weights), np.uint32)
        table = np.array([weights[value] for value in sorted(weights)], np.float32)
        arrays[f"crf_{group}_weights"] = table.reshape(-1, len(WINDOW))
    return arrays
