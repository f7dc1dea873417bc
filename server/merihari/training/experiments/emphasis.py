"""The emphasis paper's experiments: its Tables 1, 2, 3 and 5."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from merihari.analysis import Setup, Version
from merihari.document.blocks import Document
from merihari.document.prose import Mark, Prose
from merihari.emphasis.crf import GROUPS, IdfTable
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.settings import OrderSettings, Settings
from merihari.training.emphasis.examples import USUAL_SHARE, Example, examples_of, using_bold
from merihari.training.experiments import baselines
from merihari.training.experiments.baselines import Scores
from merihari.training.experiments.cross_validation import FOLDS, Output, folds, outputs
from merihari.training.experiments.report import Cell, Report, Rows, Table
from merihari.training.experiments.statistics import sign_test
from merihari.training.experiments.study import SEEN_NOTE, Study
from merihari.training.experiments.truth import Mask, Truth, size
from merihari.training.progress import progress

_BASELINES = ("random", "tfidf", "lexrank")
_QUICK_READ, _QUICK_DOCUMENTS = 1_500, 60

_AUTHORS = 2


def run(study: Study, most_documents: int, ablation: bool) -> Report:
    usable, documents = _usable(study, study.folder)
    test = _usable(study, study.test) if study.test else None
    examples = usable[: min(most_documents, _QUICK_DOCUMENTS) if study.quick else most_documents]
    idf = IdfTable.count(example.table for example in usable)
    truth = Truth.of(examples)

    validated = outputs(study, folds(examples), idf, _("Cross-validating"))
    scores = _scores(examples, validated, idf, study.seed)
    if not test:
        scores["shipped"] = _shipped(examples, documents)
    shown = _shown(truth, validated, scores)
    methods = {method: truth.measures(mask, study.seed) for method, mask in shown.items()}
    by_document = {method: truth.f_by_document(mask) for method, mask in shown.items()}
    signs = {method: sign_test(by_document["crf"], by_document[method])._asdict() for method in _BASELINES}
    sizes = {"cross_validation": size(examples)}
    report = Report(notes=[SEEN_NOTE])
    report.tables = [
        Table("methods", "Five-fold cross-validation, by words, at the true amount of bold (Table 1)", methods),
        Table("sign_test", "One-sided sign test of crf against each baseline, on each document's F", signs),
    ]

    if test:
        tested = test[0]
        output = outputs(study, [(examples, tested)], idf, _("Testing"))
        truth = Truth.of(tested)
        scores = _scores(tested, output, idf, study.seed) | {"shipped": _shipped(*test)}
        rows = {method: truth.measures(mask, study.seed) for method, mask in _shown(truth, output, scores).items()}
        methods["shipped"] = rows["shipped"]
        sizes["test"] = size(tested)
        report.tables.append(Table("test", "Every method on the test documents", rows))
        report.notes = ["The shipped row of Table 1 is from the test documents: compare it in their own table."]
    report.curves = {method: truth.precision_by_share(values) for method, values in scores.items()}

    if not study.quick:
        if ablation:
            report.tables += _feature_tables(study, examples, idf, validated)
        if authors := _author_rows(study, usable, most_documents, idf):
            report.tables.append(Table("authors", "F for one author and for many (Table 5)", authors))
        else:
            report.notes.append(f"Table 5 needs two subfolders with {FOLDS} documents with bold in each.")
    report.tables.append(Table("sizes", "Sizes", sizes))
    return report


def _usable(study: Study, folder: Path) -> tuple[list[Example], dict[str, Document]]:
    """Those with a usual share of bold, and their documents by name."""
    samples = [
        sample
        for sample in study.read(folder, _QUICK_READ)
        if any((prose.marks & Mark.BOLD.value).any() for block in sample.document.blocks for prose in block.prose)
    ]
    examples = using_bold(examples_of(samples))
    if len(examples) < FOLDS:
        lack = _(
            "{path}: needs at least {fewest} documents with {least:.0%} to {most:.0%} "
            "of their Japanese prose in bold; found {count}"
        )
        least, most = USUAL_SHARE
        raise MerihariError(lack.format(path=folder, fewest=FOLDS, least=least, most=most, count=len(examples)))
    return examples, {sample.name: sample.document for sample in samples}


def _scores(examples: Sequence[Example], output: Output, idf: IdfTable, seed: int) -> dict[str, Scores]:
    generator = np.random.default_rng(seed)
    return {
        "crf_marginals": output.marginals,
        "random": np.concatenate([baselines.random(example.table, generator) for example in examples]),
        "tfidf": np.concatenate([baselines.tfidf(example.table, idf) for example in examples]),
        "lexrank": np.concatenate([baselines.lexrank(example.table, idf) for example in examples]),
    }


def _shown(truth: Truth, output: Output, scores: dict[str, Scores]) -> dict[str, Mask]:
    return {"crf": output.nbest, **{method: truth.matched(values) for method, values in scores.items()}}


def _shipped(examples: Sequence[Example], documents: dict[str, Document]) -> Scores:
    setup = Setup(Settings(order=OrderSettings(enabled=False)))
    scores = []
    for example in progress(examples, _("Scoring with the shipped model")):
        document = without_bold(documents[example.name])
        by_start = {start: score for start, _, score in Version.of(document, setup).score().words}
        for piece in example.runs:
            starts = piece.prose.starts[piece.words.starts] + document.blocks[piece.block].start
            scores += [by_start.get(start, -np.inf) for start in starts.tolist()]
    return np.array(scores)


def without_bold(document: Document) -> Document:
    """The shipped model may read the bold that a document has, and here that is the answer."""

    def plain(prose: Prose) -> Prose:
        return replace(prose, marks=prose.marks & ~np.uint8(Mark.BOLD))

    return replace(document, blocks=tuple(b._replace(prose=tuple(map(plain, b.prose))) for b in document.blocks))


def _feature_tables(study: Study, examples: Sequence[Example], idf: IdfTable, output: Output) -> list[Table]:
    """Tables 2 and 3. `output` is from every group together."""

    def trial(groups: Sequence[str]) -> dict[str, Cell]:
        return _f(study, examples, outputs(study, folds(examples), idf, ", ".join(groups), groups))

    every = _f(study, examples, output)
    alone = {group: trial([group]) for group in GROUPS}
    without = {group: trial([other for other in GROUPS if other != group]) for group in GROUPS}
    return [
        Table("alone", "F with one feature group alone (Table 2)", {"all": every, **alone}),
        Table("without", "F with one feature group left out (Table 3)", {"none": every, **without}),
    ]


def _author_rows(study: Study, examples: Sequence[Example], most_documents: int, idf: IdfTable) -> Rows:
    """The two authors with most documents against many authors, with as many documents each. Empty if too few.

    F rises with an author's share of bold, so each is also tested on a CRF trained on as many documents by others.
    """
    counts = Counter(example.source for example in examples).most_common(_AUTHORS)
    count = min(counts[-1][1], most_documents)
    if len(counts) < _AUTHORS or count < FOLDS:
        return {}
    trials = {}
    for author, _count in counts:
        own = [example for example in examples if example.source == author][:count]
        others = [example for example in examples if example.source != author][: count - count // FOLDS]
        trials[f"{author}/"] = own, folds(own)
        trials[f"{author}/ from others"] = own, [(others, own)]
    trials["many"] = list(examples[:count]), folds(examples[:count])
    return {
        name: _f(study, tested, outputs(study, splits, idf, _("Comparing authors")))
        | {"documents": count, "bold_share": size(tested)["bold_share"]}
        for name, (tested, splits) in trials.items()
    }


def _f(study: Study, examples: Sequence[Example], output: Output) -> dict[str, Cell]:
    truth = Truth.of(examples)
    return {
        "f": truth.measures(output.nbest, study.seed)["f"],
        "f_marginals": truth.measures(truth.matched(output.marginals), study.seed)["f"],
    }
