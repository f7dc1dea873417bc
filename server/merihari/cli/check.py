"""`merihari check`."""

from pathlib import Path

import click

from merihari.cli import options
from merihari.cli.checked import Request
from merihari.cli.fix import fix_interactively, require_terminal
from merihari.cli.formats import FORMATS
from merihari.cli.formats.diff import write_diff
from merihari.cli.run import Run
from merihari.cli.terminal import say
from merihari.messages import _
from merihari.settings import Level


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--strict", is_flag=True, help="Exit 1 if there are findings.")
@options.rules(help="Report only these rules, or `all`.")
@options.sensitivity
@click.option("--emphasis/--no-emphasis", default=None, help="Show the phrases worth emphasising too.")
@options.amount
@click.option("--format", "style", type=click.Choice(list(FORMATS)), default="text", show_default=True)
@click.option("--diff", is_flag=True, help="Print the fixes as a patch.")
@click.option("--fix", is_flag=True, help="Ask about each fix, then save the file.")
@options.syntax
@options.models
def command(
    paths: tuple[str, ...],
    strict: bool,
    rules: list[str] | None,
    sensitivity: Level | None,
    emphasis: bool | None,
    amount: Level | None,
    style: str,
    diff: bool,
    fix: bool,
    syntax: str | None,
    models: Path | None,
) -> None:
    """Report slips in the structure and emphasis of a draft.

    A PATH is a file, a folder, or - for standard input. Exits 0; 1 with --strict if there are findings; 2 on an error.
    """
    if diff + fix + (style != "text") > 1:
        raise click.UsageError(_("Choose one of --format, --diff and --fix."))
    if emphasis is None and amount:
        emphasis = True
    if emphasis and (diff or fix):
        raise click.UsageError(_("--diff and --fix only fix findings; `merihari emphasize` applies emphasis."))
    if fix:
        require_terminal(paths)
    overrides = options.overrides(rules, sensitivity, emphasis, amount, models)
    request = Request(overrides, highlights=bool(emphasis) or style == "html", edits=diff or fix)
    run = Run(paths, syntax, request)
    settled = 0
    if fix:
        settled = fix_interactively(run)
    else:
        (write_diff if diff else FORMATS[style])(run)
    say(run.summary(), err=diff or style not in ("text", "github"))
    raise click.exceptions.Exit(2 if run.errors else int(strict and run.findings > settled))
