"""The emphasis paper's CRF with fewer features (its Tables 2 and 3), and with fewer authors (its Table 5)."""

from collections import Counter
from collections.abc import Sequence

from merihari.emphasis.paper_features import GROUPS, IdfTable
from merihari.messages import _
from merihari.training.emphasis.examples import Example
from merihari.training.experiments.folds import FOLDS, Output, folds, outputs
from merihari.training.experiments.marking import Truth, size
from merihari.training.experiments.report import Cell, Rows, Table
from merihari.training.experiments.study import Study

_AUTHORS = 2


def feature_tables(study: Study, examples: Sequence[Example], idf: IdfTable, output: Output) -> list[Table]:
    """`output` is from every group together."""

    def trial(groups: Sequence[str]) -> dict[str, Cell]:
        return _f(study, examples, outputs(study, folds(examples), idf, ", ".join(groups), groups))

    every = _f(study, examples, output)
    alone = {group: trial([group]) for group in GROUPS}
    without = {group: trial([other for other in GROUPS if other != group]) for group in GROUPS}
    return [
        Table("alone", "F with one feature group alone (Table 2)", {"all": every, **alone}),
        Table("without", "F with one feature group left out (Table 3)", {"none": every, **without}),
    ]


def author_rows(study: Study, examples: Sequence[Example], most_documents: int, idf: IdfTable) -> Rows:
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
