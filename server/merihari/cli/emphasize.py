"""`merihari emphasize`."""

import sys
from pathlib import Path
from typing import get_args

import click

from merihari import dismissals
from merihari.analysis import Analyzer
from merihari.cli import options
from merihari.cli.sources import Source
from merihari.cli.terminal import counted, emit, language, say, visible, visible_lines
from merihari.configuration import find_settings
from merihari.emphasis.markup import emphasize
from merihari.files import save_edits
from merihari.messages import Message
from merihari.settings import Level, Notation
from merihari.text.document import Syntax
from merihari.text.edits import apply


@click.command("emphasize")
@click.argument("file")
@click.option("--write", is_flag=True, help="Save the result in FILE instead of printing it.")
@options.amount
@click.option("--notation", type=click.Choice(get_args(Notation)), help="Marks for plain text.  [default: kakuyomu]")
@options.syntax
@options.models
def command(
    file: str, write: bool, amount: Level | None, notation: Notation | None, syntax: Syntax | None, models: Path | None
) -> None:
    """Print a document with the suggested emphasis applied: bold in Markdown, emphasis dots in plain text.

    No other byte changes, and the output is in the file's own encoding. A FILE of - is standard input.
    """
    source = Source(file, syntax)
    if write and source.is_stream():
        raise click.UsageError("--write needs a file to save.")
    overrides = {"emphasis.enabled": True, "emphasis.amount": amount, "emphasis.notation": notation, "models": models}
    settings = find_settings(source.path, overrides)
    saved, document = source.read()
    highlights = Analyzer(settings, dismissals.load_for(source.path)).highlights(document)
    edits = emphasize(document, [(each.start, each.end) for each in highlights], settings.emphasis.notation)
    if write:
        if edits:
            save_edits(source.path, saved, edits)
        # Aozora's note follows its phrase; the other marks enclose theirs.
        enclosing = document.syntax == "markdown" or settings.emphasis.notation != "aozora"
        say(_report(visible(file), len(edits) // 2 if enclosing else len(edits)).text(language()), err=True)
    elif sys.stdout.isatty():
        say("\n".join(visible_lines(apply(saved.text, edits))).removesuffix("\n"))
    else:
        emit(saved.edited(edits))


def _report(name: str, phrases: int) -> Message:
    if not phrases:
        return Message(f"強調する箇所はありません: {name}", f"Nothing to emphasise in {name}")
    return Message(
        f"{phrases} か所を強調して保存しました: {name}", f"Emphasised {counted(phrases, 'phrase')} in {name}"
    )
