"""`merihari evaluate`."""

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from merihari.cli import evaluate_llm
from merihari.cli.terminal import visible
from merihari.cli.train import require_training
from merihari.errors import MerihariError
from merihari.messages import _

if TYPE_CHECKING:
    from merihari.training.experiments.report import Report
    from merihari.training.experiments.study import Study

_FOLDER = click.Path(path_type=Path, file_okay=False)
_SHARED = (
    click.argument("folder", type=_FOLDER, metavar="DIR"),
    click.option("--test", type=_FOLDER, metavar="DIR", help="Documents that the shipped model was not trained on."),
    click.option("--quick", is_flag=True, help="Only the main table, on a sample."),
    click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True),
    click.option("--plot", type=_FOLDER, metavar="DIR", help="Draw the curves in this folder. Needs merihari[plot]."),
    click.option("--seed", type=click.IntRange(0), default=0, show_default=True),
    click.option("--cache", type=_FOLDER, metavar="DIR", help="Keep the tokenised text and the fits here."),
)


def _shared(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SHARED):
        function = option(function)
    return function


@click.group("evaluate")
def command() -> None:
    """Try a language model, or run the papers' experiments, on a folder of documents."""


command.add_command(evaluate_llm.command)


@command.command()
@_shared
@click.option(
    "--pairs",
    type=click.IntRange(1),
    default=30_000,
    show_default=True,
    help="Train on at most this many pairs, and never more than the paper. N pairs take 8 × N² bytes of memory.",
)
def order(pairs: int, **options: Any) -> None:
    """The paragraph-order paper: its SVM and baselines, its feature analysis, and sentences beside paragraphs.

    It tests on a fifth of the documents in DIR, or on those of --test.
    """
    require_training(crf=False)
    from merihari.training.experiments.order import run

    _evaluate("order", lambda study: run(study, pairs), **options)


@command.command()
@_shared
@click.option(
    "--documents",
    type=click.IntRange(5),
    default=331,
    show_default=True,
    help="Cross-validate on at most this many documents with bold.",
)
@click.option("--no-ablation", is_flag=True, help="Leave out the feature groups' tables, which take 60 more fits.")
def emphasis(documents: int, no_ablation: bool, **options: Any) -> None:
    """The emphasis paper: its CRF and baselines, each feature group's part, and one author against many.

    Each subfolder of DIR is an author.
    """
    require_training(crf=True)
    from merihari.training.experiments.emphasis import run

    _evaluate("emphasis", lambda study: run(study, documents, ablation=not no_ablation), **options)


def _evaluate(name: str, run: "Callable[[Study], Report]", form: str, plot: Path | None, **options: Any) -> None:
    from merihari.training.experiments.study import Study

    if plot:  # Better refused now than after an hour's work.
        if not find_spec("matplotlib"):
            raise MerihariError(_("--plot needs matplotlib: install merihari[plot]"))
        plot.mkdir(parents=True, exist_ok=True)
    report = run(Study(**options))
    if form == "json":
        click.echo(json.dumps(report.as_json()))
    else:
        report.show(visible)
    if plot:
        from merihari.training.experiments import plots

        plots.save(name, report.curves, plot)
