"""`merihari train`."""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from merihari.cli.terminal import say, visible
from merihari.errors import MerihariError
from merihari.messages import _

_FOLDER = click.Path(path_type=Path, file_okay=False)
_HOLD_OUT_EVERY = 6


@click.command("train")
@click.argument("folders", nargs=-1, required=True, metavar="DIR...", type=_FOLDER)
@click.option("--out", required=True, metavar="MODELS", type=_FOLDER, help="The folder to write the models to.")
@click.option("--dev", metavar="DIR", type=_FOLDER, help="Documents to set thresholds on.  [default: a sixth of DIR]")
@click.option("--only", type=click.Choice(["order", "emphasis"]), help="Build one model and leave the other.")
@click.option(
    "--labels",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False, exists=True),
    help="An editor's labels for the emphasis model to learn from, such as data/editor-emphasis.jsonl.",
)
@click.option(
    "--teacher",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The emphasis teacher's labels. If FILE does not exist, the teacher is trained first and writes it.",
)
@click.option(
    "--drafts",
    metavar="DIR",
    type=click.Path(path_type=Path, file_okay=False, exists=True),
    help="Short texts for the order model to learn from, such as data/order-drafts.",
)
@click.option("--start", metavar="MODELS", type=_FOLDER, help="Train this order model further, rather than start anew.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--cache", metavar="DIR", type=_FOLDER, help="Keep tokenised text and checkpoints here, to resume from.")
def command(
    folders: tuple[Path, ...],
    out: Path,
    dev: Path | None,
    only: str | None,
    labels: Path | None,
    teacher: Path | None,
    drafts: Path | None,
    start: Path | None,
    seed: int,
    cache: Path | None,
) -> None:
    """Build the models from folders of documents. Each subfolder is one source, such as an author.

    To adapt the shipped emphasis model to your own writing, use `merihari learn`.
    """
    require_training(crf=only != "order")
    from merihari.training.corpus import load
    from merihari.training.emphasis.train import EmphasisOptions, train_emphasis
    from merihari.training.order import TrainingOptions, require_pairs, train_order
    from merihari.workspace import model_files

    out.mkdir(parents=True, exist_ok=True)  # fail now rather than after an hour
    samples = load(folders, cache)
    held_out = load([dev], cache) if dev else samples[::_HOLD_OUT_EVERY]
    if not dev:
        del samples[::_HOLD_OUT_EVERY]
    say(
        _("Training on {count:,} documents, with {held_out:,} held out.").format(
            count=len(samples), held_out=len(held_out)
        )
    )
    if only != "emphasis":
        require_pairs(samples, held_out)
    if only != "order":
        emphasis_options = EmphasisOptions(seed, labels, teacher, cache)
        model_files.save("emphasis", out, train_emphasis(samples, held_out, emphasis_options, say))
        say(_("Wrote the emphasis model to {folder}.").format(folder=visible(str(out))))
    if only != "emphasis":
        model_files.save("order", out, train_order(samples, held_out, TrainingOptions(seed, drafts, start, cache), say))
        say(_("Wrote the order model to {folder}.").format(folder=visible(str(out))))


def require_training(*, crf: bool) -> None:
    """Say what to install before any work is done. Only the emphasis model has a CRF."""
    if getattr(sys, "frozen", False):
        raise MerihariError(
            _("the standalone program has no `train` and no experiments: run `pip install .` in Merihari's source")
        )
    if crf and not find_spec("sklearn_crfsuite"):
        raise MerihariError(
            _(
                "training the emphasis model needs CRFsuite: run `pip install sklearn-crfsuite`, "
                "which on Python 3.15 and later needs a C++ compiler"
            )
        )
