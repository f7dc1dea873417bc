"""`merihari learn`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

import click

from merihari import storage
from merihari.cli.folders import expand
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, counted, describe, say, visible
from merihari.configuration import find_settings, is_excluded
from merihari.emphasis.model import EmphasisModel
from merihari.errors import MerihariError
from merihari.text.prose import Mark
from merihari.text.words import words_of
from merihari.training.corpus import Sample
from merihari.training.emphasis.adapt import adapt, bold_share
from merihari.training.emphasis.examples import USUAL_SHARE, Example, examples_of
from merihari.training.emphasis.metrics import judge
from merihari.training.progress import progress

FEWEST_SPANS = 30
# More would add little, and take longer than a writer should wait.
_MOST_WORDS = 300_000
_HOLD_OUT_EVERY = 4


@click.command("learn")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--out", required=True, metavar="MODELS", type=click.Path(path_type=Path), help="The folder to write the model to."
)
def command(folder: Path, out: Path) -> None:
    """Learn what one writer makes bold, and how much, from the documents in DIR.

    It needs 30 bold spans; about 30 posts work well. Use the result with `--models MODELS` or the `models` setting.
    """
    if not folder.is_dir():
        raise MerihariError(f"{folder}: no such folder")
    if os.path.realpath(out) == os.path.realpath(storage.SHIPPED):
        raise MerihariError(f"{out}: holds the shipped models; choose another folder")
    examples = list(_examples(folder))
    spans = sum(len(example.spans()) for example in examples)
    if spans < FEWEST_SPANS:
        raise MerihariError(f"{folder}: found {counted(spans, 'bold span')}; learning needs at least {FEWEST_SPANS}")
    say(f"Found {counted(spans, 'bold span')} in {counted(len(examples), 'document')}.")
    shipped = storage.load(storage.locate("emphasis", None), dict)
    _compare(shipped, examples)
    storage.save("emphasis", out, adapt(shipped, examples))
    say(f"Learnt from all of them and wrote {visible(str(out))}. Select it with --models or the `models` setting.")


def _examples(folder: Path) -> Iterator[Example]:
    """The documents that have bold. They come in a fixed but scattered order, so that a part stands for the whole."""
    names = expand([os.path.join(os.curdir, folder)], lambda error: complain(describe(error)))  # noqa: PTH118 (DIR may be -)
    words = 0
    for name in progress(sorted(names, key=lambda name: crc32(os.fsencode(Path(name).relative_to(folder)))), "Reading"):
        if is_excluded(Path(name), find_settings(Path(name))):
            continue
        try:
            document = Source(name).read()[1]
        except MerihariError as error:
            complain(f"{error} (skipped)")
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


def _compare(shipped: storage.Arrays, examples: Sequence[Example]) -> None:
    held_out = examples[1::_HOLD_OUT_EVERY]
    if not held_out:
        say("With only one document, none can be held out to compare before and after.")
        return
    trial = adapt(shipped, [example for example in examples if example not in held_out])
    before, after = (judge(EmphasisModel(arrays), held_out) for arrays in (shipped, trial))
    say(f"On {counted(len(held_out), 'held-out document')}, where {bold_share(held_out):.1%} of the prose is bold:")
    say(f"  {'':30}before   after")
    say(f"  {'agreement with your bold (F)':30}{before.f:6.3f}{after.f:8.3f}")
    say(f"  {'prose highlighted':30}{before.shown_share:6.1%}{after.shown_share:8.1%}")
    say(f"  {'highlights that you bolded':30}{before.shown_precision:6.1%}{after.shown_precision:8.1%}")
    if after.f <= before.f:
        say("Agreement did not rise. More documents with bold may help.")
