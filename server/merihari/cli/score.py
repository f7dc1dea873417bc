"""`merihari score`."""

import json
from functools import partial
from pathlib import Path

import click

from merihari.analysis import Setup
from merihari.cli import options
from merihari.cli.batch import Batch
from merihari.cli.sources import Source
from merihari.cli.terminal import emit
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.settings import Settings


@click.command("score")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.models
def command(files: tuple[str, ...], models: Path | None) -> None:
    """Print raw scores, one JSON object a line for each file.

    They are at default settings: merihari.toml and dismissals do not apply. Offsets are code points into the decoded
    file, end exclusive. A FILE of - reads Markdown from standard input.
    """
    batch = Batch(partial(_line, Setup(Settings(models=models))), [Source(name) for name in files])
    for line in batch:
        emit(line)
    if batch.errors:
        raise click.exceptions.Exit(2)


def _line(setup: Setup, source: Source) -> bytes:
    if not source.syntax.is_text:
        refusal = _("{path}: a Word document has no offsets to give; use `merihari check --format json`")
        raise MerihariError(refusal.format(path=source.name))
    version = source.open(setup)[1]
    source.warn_of_unread_text(version.document())
    analysis = version.score()
    # `dataclasses.asdict` would copy every word.
    scores = {"path": source.name, **vars(analysis), "pairs": [vars(pair) for pair in analysis.pairs]}
    return json.dumps(scores, check_circular=False).encode() + b"\n"
