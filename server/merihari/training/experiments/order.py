"""The order paper's experiments: its Table II, and its sections V-D and V-E."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from merihari.analysis import Version
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.order.model import OrderModel
from merihari.order.model.paper_features import Case, describe, row_of, word_of
from merihari.training.corpus import Sample
from merihari.training.experiments import svm
from merihari.training.experiments.pairs import Level, Pair, draw
from merihari.training.experiments.report import Cell, Curve, Report, Rows, Table
from merihari.training.experiments.statistics import Estimate, ratio
from merihari.training.experiments.study import SEEN_NOTE, Study
from merihari.training.progress import progress
from merihari.workspace import model_files

PAPER_PAIRS: dict[Case, int] = {1: 1_550, 2: 29_434, 3: 80_248}
FEWEST_DOCUMENTS = 10

_TEST_PAIRS = 8_000
_HELD_OUT = 5  # one document in so many
_QUICK_DOCUMENTS, _QUICK_PAIRS = 1_000, 3_000
_FEATURES_SHOWN = 10

Scores = NDArray[np.float64]  # for each pair; above zero for the published order


def run(study: Study, most_pairs: int) -> Report:
    train, test = _split(study)
    most_pairs = min(most_pairs, _QUICK_PAIRS) if study.quick else most_pairs
    levels: tuple[Level, ...] = ("paragraphs",) if study.quick else ("paragraphs", "sentences")
    report = Report(notes=[] if study.test else [SEEN_NOTE])
    accuracies: dict[Level, dict[str, dict[str, Cell]]] = {level: {} for level in levels}
    sizes: dict[str, dict[str, Cell]] = {}
    rankings: list[Table] = []
    margins = cache(_margins)
    for level, case in progress([(level, case) for level in levels for case in PAPER_PAIRS], _("Fitting")):
        trained_on = draw(train, level, case, min(most_pairs, PAPER_PAIRS[case]), study.seed)
        tested_on = draw(test, level, case, _QUICK_PAIRS if study.quick else _TEST_PAIRS, study.seed)
        if not (trained_on and tested_on):
            report.notes.append(f"Case {case} of {level} is left out: it needs pairs both to train on and to test.")
            continue
        fit = study.cached(svm.fit)([pair.example for pair in trained_on], [pair.example for pair in tested_on])
        scores = {"svm": fit.decisions}
        if case != 1:
            scores["baseline1"] = np.array([pair.baseline1 for pair in tested_on], np.float64)
            scores["baseline2"] = np.array([pair.baseline2 for pair in tested_on], np.float64)
        if level == "paragraphs":
            scores["shipped"] = _shipped(tested_on, case, margins)
            if not study.quick:
                rankings += _rankings(fit, trained_on, case)
            if case == 2:
                report.curves = {method: caught_by_false_alarms(values) for method, values in scores.items()}
        for method, values in scores.items():
            accuracies[level].setdefault(method, {})[f"case{case}"] = accuracy(tested_on, values, study.seed)
        sizes[f"{level} case{case}"] = {
            "train_pairs": len(trained_on),
            "train_documents": len({pair.sample for pair in trained_on}),
            "support": fit.support,
            "test_pairs": len(tested_on),
            "test_documents": len({pair.sample for pair in tested_on}),
        }

    report.tables = [Table("methods", "Accuracy on paragraphs (Table II)", _in_order(accuracies["paragraphs"]))]
    if accuracies.get("sentences"):
        report.tables.append(Table("sentences", "Accuracy on sentences (section V-E)", accuracies["sentences"]))
    report.tables += [*rankings, Table("sizes", "Sizes: each pair is two examples, one in each order", sizes)]
    return report


def accuracy(pairs: Sequence[Pair], scores: Scores, seed: int) -> Estimate:
    """Over both orders of each pair, so a tie is right once and wrong once."""
    documents = np.unique([pair.sample.name for pair in pairs], return_inverse=True)[1]
    return ratio(np.bincount(documents, (np.sign(scores) + 1) / 2), np.bincount(documents), seed)


def caught_by_false_alarms(scores: Scores) -> Curve:
    """At each threshold that flags a published pair. A swap negates its pair's score."""
    thresholds = np.unique(-scores[scores < 0])[::-1]
    alarms, caught = (len(scores) - np.sort(margins).searchsorted(thresholds) for margins in (-scores, scores))
    return alarms / len(scores), caught / len(scores)


def _split(study: Study) -> tuple[list[Sample], list[Sample]]:
    samples = _usable(study, study.folder)
    if study.test:
        return samples, _usable(study, study.test)
    return samples[len(samples) // _HELD_OUT :], samples[: len(samples) // _HELD_OUT]


def _usable(study: Study, folder: Path) -> list[Sample]:
    samples = [sample for sample in study.read(folder, _QUICK_DOCUMENTS) if list(sample.document.pairs())]
    if len(samples) < FEWEST_DOCUMENTS:
        lack = _("{path}: needs at least {fewest} documents with two adjacent Japanese paragraphs; found {count}")
        raise MerihariError(lack.format(path=folder, fewest=FEWEST_DOCUMENTS, count=len(samples)))
    return samples


def _shipped(pairs: Sequence[Pair], case: Case, margins: Callable[[Sample], dict[int, float]]) -> Scores:
    if case == 3:
        model = model_files.load(model_files.locate("order", None), OrderModel)
        return np.array([model.precedence(pair.sample.document, pair.first, pair.second) for pair in pairs])
    return np.array([-margins(pair.sample).get(pair.first, 0.0) for pair in pairs])


def _margins(sample: Sample) -> dict[int, float]:
    return {verdict.block: verdict.margin for verdict in Version.of(sample.document).order().verdicts}


def _rankings(fit: svm.Fit, trained_on: Sequence[Pair], case: Case) -> list[Table]:
    """Section V-D. Each feature has a mirror image as far on the other side, so only one side is listed."""
    ranked = np.argsort(-fit.distances, kind="stable")[: np.count_nonzero(fit.distances > 1e-12)]
    features = fit.features[ranked].tolist()
    best_of_row = {row_of(feature): rank for rank, feature in reversed(list(enumerate(features)))}
    ranks = sorted({*range(min(_FEATURES_SHOWN, len(features))), *best_of_row.values()})
    spellings = _spellings(trained_on, [word_of(features[rank]) for rank in ranks if row_of(features[rank]) <= 2])
    rows: Rows = {
        describe(features[rank], spellings): {
            "rank": rank + 1,
            "distance": round(fit.distances[ranked[rank]].item(), 5),
        }
        for rank in ranks
    }
    title = f'Case {case}: the features most in favour of "A, then B", and the best of each row (section V-D)'
    return [Table(f"features_case{case}", title, rows)] if rows else []


def _spellings(pairs: Sequence[Pair], keys: Sequence[int]) -> dict[int, str]:
    """How each word is written where it first occurs."""
    spellings: dict[int, str] = {}
    for pair in pairs:
        for block in (pair.first, pair.second):
            words = pair.sample.words[block][0]
            for key in set(keys).difference(spellings).intersection(words.keys.tolist()):
                place = words.keys.tolist().index(key)
                spellings[key] = (
                    pair.sample.document.blocks[block].prose[0].shown(words.starts[place], words.ends[place])
                )
    return spellings


def _in_order(rows: Rows) -> Rows:
    return {method: rows[method] for method in ("svm", "baseline1", "baseline2", "shipped") if method in rows}
