"""`merihari evaluate llm`."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from merihari.analysis import Setup, Version
from merihari.cli import options
from merihari.cli.close_reading import announce
from merihari.cli.folders import expand
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, describe, progress_line, say, visible
from merihari.errors import MerihariError
from merihari.llm.model import LARGEST_PART, LanguageModel
from merihari.llm.reader import Reader
from merihari.messages import _
from merihari.training.close_reading import cases_from, read_all, tally
from merihari.workspace.configuration import find_settings, is_excluded

_LONGEST_POST = 2 * LARGEST_PART  # characters, so that no book runs up a bill


@click.command("llm")
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False, exists=True), metavar="DIR")
@options.language_model
@click.option("--documents", type=click.IntRange(1), default=20, show_default=True, help="How many posts to send.")
@click.option("--jobs", type=click.IntRange(1), default=1, show_default=True, help="How many to ask about at once.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def command(folder: Path, model: LanguageModel | None, documents: int, jobs: int, form: str, seed: int) -> None:
    """Try a language model on your own posts, beside the built-in models.

    It misplaces a paragraph in a copy of three posts in four, and counts the cures. No file is changed.
    """
    if not model:
        raise click.UsageError(_("Name the model with --llm."))
    cases = list(islice(cases_from(_posts(folder, seed), seed), documents))
    if not cases:
        message = _("{path}: no post of up to {limit:,} characters has Japanese paragraphs that could be moved")
        raise MerihariError(message.format(path=folder, limit=_LONGEST_POST))
    announce(model)
    with progress_line() as show:
        done = iter(range(len(cases) + 1))

        def advance() -> None:
            count = next(done)
            show(f"{count:,}/{len(cases):,}", count / len(cases))

        advance()
        read = asyncio.run(read_all([case.given for case in cases], Reader(model), jobs, advance))
    built_in = sum((tally(case, case.given) for case in cases), Counter[str]())
    with_model = sum((tally(case, own or case.given) for case, own in zip(cases, read, strict=True)), Counter[str]())
    counts = {"documents": len(cases), "slips": sum(case.has_slip for case in cases), "broken": read.count(None)}
    rows = {"built_in": built_in, "llm": with_model}
    figures = {name: {key: row[key] for key in ("cured", "other_moves", "remarks")} for name, row in rows.items()}
    if form == "json":
        say(json.dumps({"model": model.name, **counts, **figures}))
    else:
        say(_("Posts: {documents:,}. With a planted slip: {slips:,}.").format(**counts))
        line = _("{name}: cured {cured:,} of {slips:,}; other moves {other_moves:,}; remarks {remarks:,}")
        say(line.format(name=_("Built-in models"), **counts, **figures["built_in"]))
        say(line.format(name=visible(model.name), **counts, **figures["llm"]))
    if counts["broken"]:
        message = _("{model} gave a broken answer for {broken:,} of them, where only the built-in findings count")
        raise MerihariError(message.format(model=model.name, **counts))


def _posts(folder: Path, seed: int) -> Iterator[Version]:
    """In a random order. Dismissals are ignored, since they might hide a cure."""
    names, _unread = expand([str(folder)], lambda error: complain(describe(error)))
    for source in map(Source, random.Random(seed).sample(names, len(names))):
        settings = find_settings(source.path)
        if is_excluded(source.path, settings) or source.why_not_editable():
            continue
        try:
            _saved, version = source.open(Setup(settings))
        except MerihariError as error:
            complain(str(error))
            continue
        if len(version.source) <= _LONGEST_POST:
            yield version
