"""`merihari check`."""

from pathlib import Path
from typing import get_args

import click

from merihari.cli import options
from merihari.cli.fix import fix_interactively, require_terminal
from merihari.cli.formats import FORMATS
from merihari.cli.formats.diff import write_diff
from merihari.cli.run import Run
from merihari.cli.terminal import say
from merihari.settings import Level
from merihari.text.document import Syntax


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--strict", is_flag=True, help="Exit 1 if there are findings.")
@click.option("--sensitivity", type=click.Choice(get_args(Level)), help="How readily to report.  [default: normal]")
@click.option("--emphasis/--no-emphasis", default=None, help="Show the phrases worth emphasising too.")
@options.amount
@click.option("--format", "style", type=click.Choice(list(FORMATS)), default="text", show_default=True)
@click.option("--diff", is_flag=True, help="Print the swaps as a patch.")
@click.option("--fix", is_flag=True, help="Ask about each swap, then save the file.")
@options.syntax
@options.models
def command(
    paths: tuple[str, ...],
    strict: bool,
    sensitivity: Level | None,
    emphasis: bool | None,
    amount: Level | None,
    style: str,
    diff: bool,
    fix: bool,
    syntax: Syntax | None,
    models: Path | None,
) -> None:
    """Report neighbouring paragraphs that read better the other way round.

    A PATH is a file, a folder, or - for standard input. Exits 0; 1 with --strict if there are findings; 2 on an error.
    """
    if diff + fix + (style != "text") > 1:
        raise click.UsageError("Choose one of --format, --diff and --fix.")
    if emphasis is None and amount:
        emphasis = True
    if emphasis and (diff or fix):
        raise click.UsageError("--diff and --fix only swap paragraphs; `merihari emphasize` applies emphasis.")
    if fix:
        require_terminal(paths)
    overrides = {
        "order.sensitivity": sensitivity,
        "emphasis.enabled": emphasis,
        "emphasis.amount": amount,
        "models": models,
    }
    run = Run(paths, syntax, overrides, highlight=bool(emphasis) or style == "html")
    settled = 0
    if fix:
        settled = fix_interactively(run)
    else:
        (write_diff if diff else FORMATS[style])(run)
    say(run.summary(), err=diff or style not in ("text", "github"))
    raise click.exceptions.Exit(2 if run.errors else int(strict and run.findings > settled))
