"""`merihari emphasize`."""

import sys
from pathlib import Path
from typing import get_args

import click

from merihari.analysis import Setup
from merihari.cli import options
from merihari.cli.sources import Source
from merihari.cli.terminal import emit, say, visible, visible_lines
from merihari.document.edits import apply
from merihari.errors import MerihariError
from merihari.messages import _, ngettext
from merihari.settings import Level, Notation
from merihari.workspace import dismissals
from merihari.workspace.configuration import find_settings
from merihari.workspace.files import save_edits


@click.command("emphasize")
@click.argument("file")
@click.option("--write", is_flag=True, help="Save the result in FILE instead of printing it.")
@options.amount
@click.option("--notation", type=click.Choice(get_args(Notation)), help="Marks for plain text.  [default: auto]")
@options.syntax
@options.models
def command(
    file: str, write: bool, amount: Level | None, notation: Notation | None, syntax: str | None, models: Path | None
) -> None:
    """Print a document with the suggested emphasis applied: the format's own bold, or dots in plain text.

    No other byte changes, and the output is in the file's own encoding. A FILE of - is standard input.
    """
    source = Source(file, syntax)
    if write and source.is_stream():
        raise click.UsageError(_("--write needs a file to save."))
    overrides = {"emphasis.enabled": True, "emphasis.amount": amount, "emphasis.notation": notation, "models": models}
    settings = find_settings(source.path, overrides)
    if refusal := source.why_not_editable():
        raise MerihariError(refusal)
    saved, version = source.open(Setup(settings, dismissals.load_for(source.path)))
    source.warn_of_unread_text(version.document())
    marked = version.emphasize([(each.start, each.end) for each in version.highlights()], saved.is_unicode)
    edits = [edit for markers in marked for edit in markers]
    if write:
        if edits:
            save_edits(source.path, saved, edits)
        say(_report(visible(file), len(marked)), err=True)
    elif sys.stdout.isatty():
        say("\n".join(visible_lines(apply(saved.text, edits))).removesuffix("\n"))
    else:
        emit(saved.edited(edits))


def _report(name: str, phrases: int) -> str:
    if not phrases:
        return _("Nothing to emphasise in {name}").format(name=name)
    report = ngettext("Emphasised {count:,} phrase in {name}", "Emphasised {count:,} phrases in {name}", phrases)
    return report.format(count=phrases, name=name)
