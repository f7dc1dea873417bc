"""`merihari learn`."""

import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import get_args
from zlib import crc32

import click

from merihari.cli.folders import expand
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, describe, say, visible
from merihari.document.prose import Mark
from merihari.document.words import words_of
from merihari.errors import MerihariError
from merihari.messages import Language, _, in_language, ngettext
from merihari.training.corpus import Sample
from merihari.training.emphasis.adaptation import Trial, adapt, bold_share, cross_validate
from merihari.training.emphasis.examples import USUAL_SHARE, Example, examples_of
from merihari.training.progress import progress
from merihari.workspace import model_files
from merihari.workspace.configuration import find_settings, is_excluded

FEWEST_SPANS = 30
# More would add little, and take longer than a writer should wait.
_MOST_WORDS = 300_000


@click.command("learn")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--out", required=True, metavar="MODELS", type=click.Path(path_type=Path), help="The folder to write the model to."
)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to report it.")
def command(folder: Path, out: Path, style: str) -> None:
    """Learn what one writer makes bold, and how much, from the documents in DIR.

    It needs 30 bold spans; about 30 posts work well. Use the result with `--models MODELS` or the `models` setting.
    """
    if not folder.is_dir():
        raise MerihariError(_("{path}: no such folder").format(path=folder))
    if os.path.realpath(out) == os.path.realpath(model_files.SHIPPED):
        raise MerihariError(_("{path}: holds the shipped models; choose another folder").format(path=out))
    examples = list(_examples(folder))
    spans = sum(len(example.spans()) for example in examples)
    if spans < FEWEST_SPANS:
        too_few = _("{path}: found {count} bold spans; learning needs at least {fewest}")
        raise MerihariError(too_few.format(path=folder, count=spans, fewest=FEWEST_SPANS))
    shipped = model_files.load(model_files.locate("emphasis", None), dict)
    trial = cross_validate(shipped, examples)
    model_files.save("emphasis", out, adapt(shipped, examples, trial.strength))
    verdict = partial(_verdict, trial, bold_share(examples))
    details = partial(_details, trial, spans, len(examples))
    if style == "json":
        texts = {"message": _in_each_language(verdict), "details": _in_each_language(details)}
        say(json.dumps(texts | trial._asdict()))
        return
    say(details())
    say(verdict())
    say(_("Wrote {folder}. Select it with --models or the `models` setting.").format(folder=visible(str(out))))


def _examples(folder: Path) -> Iterator[Example]:
    """The documents that have bold. They come in a fixed but scattered order, so that a part stands for the whole."""
    names, _skipped = expand([os.path.join(os.curdir, folder)], lambda error: complain(describe(error)))  # noqa: PTH118 (DIR may be -)
    words = 0
    names = sorted(names, key=lambda name: crc32(os.fsencode(Path(name).relative_to(folder))))
    for name in progress(names, _("Reading")):
        if is_excluded(Path(name), find_settings(Path(name))):
            continue
        try:
            document = Source(name).open()[1].document()
        except MerihariError as error:
            complain(_("{error} (skipped)").format(error=error))
            continue
        if not any((prose.marks & Mark.BOLD.value).any() for block in document.blocks for prose in block.prose):
            continue
        cut = tuple(tuple(map(words_of, block.prose)) for block in document.blocks)
        for example in examples_of([Sample(folder.name, name, document, cut)]):
            if 0 < example.share <= USUAL_SHARE[1]:
                words += len(example.table)
                yield example
        if words >= _MOST_WORDS:
            return


def _in_each_language(message: Callable[[], str]) -> dict[str, str]:
    texts = {}
    for each in get_args(Language):
        with in_language(each):
            texts[each] = message()
    return texts


def _verdict(trial: Trial, share: float) -> str:
    if not trial.strength:
        return _(
            "No habit in what you make bold held up on posts that were not learnt from. Only the amount now "
            "follows yours, which is {share:.1%} of your prose."
        ).format(share=share)
    return _(
        "Learnt what you make bold, and how much ({share:.1%} of your prose). On posts left out of learning, "
        "agreement with your bold rose from {before:.0%} to {after:.0%}."
    ).format(share=share, before=trial.before, after=trial.after)


def _details(trial: Trial, spans: int, documents: int) -> str:
    figures = f"{trial.before:6.3f}{trial.after:8.3f}"
    found = ngettext(
        "Found {spans:,} bold spans in {documents:,} document.",
        "Found {spans:,} bold spans in {documents:,} documents.",
        documents,
    )
    table = _("                                before   after\n  agreement with your bold (F)  {figures}")
    return f"{found.format(spans=spans, documents=documents)}\n{table.format(figures=figures)}"
