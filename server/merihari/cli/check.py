"""`merihari check`, and the questions that its `--fix` asks."""

import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import click

from merihari.cli import options
from merihari.cli.formats import FORMATS
from merihari.cli.formats.diff import write_diff
from merihari.cli.formats.text import show_finding
from merihari.cli.results import CheckOptions, CheckRun, FileResult
from merihari.cli.sources import Source
from merihari.cli.terminal import say, visible
from merihari.errors import MerihariError
from merihari.llm.model import LanguageModel
from merihari.messages import _, ngettext
from merihari.rules import RULES
from merihari.rules.finding import Finding, Fix
from merihari.rules.overlaps import FixSet
from merihari.settings import Level
from merihari.workspace import dismissals
from merihari.workspace.files import save_edits
from merihari.workspace.git import repository_of

_COLUMNS_SHOWN = 1200


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--strict", is_flag=True, help="Exit 1 if there are findings.")
@options.rules(help="Report only these rules, or `all`.")
@options.sensitivity
@click.option("--emphasis/--no-emphasis", default=None, help="Show the phrases worth emphasising too.")
@options.amount
@click.option(
    "--format",
    "style",
    type=click.Choice(list(FORMATS)),
    default="text",
    show_default=True,
    help="How to print the results.",
)
@click.option("--diff", is_flag=True, help="Print the fixes as a patch.")
@click.option("--fix", is_flag=True, help="Ask about each fix, then save the file.")
@options.syntax
@options.models
@options.language_model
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
    model: LanguageModel | None,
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
        _require_terminal(paths)
    overrides = options.overrides(rules, sensitivity, emphasis, amount, models)
    is_html = style == "html"
    check_options = CheckOptions(overrides, highlights=bool(emphasis) or is_html, outline=is_html, edits=diff or fix)
    run = CheckRun(paths, syntax, check_options, model)
    settled = 0
    if fix:
        settled = _fix_interactively(run)
    else:
        (write_diff if diff else FORMATS[style])(run)
    say(run.summary(), err=diff or style not in ("text", "github"))
    raise click.exceptions.Exit(2 if run.errors else int(strict and run.findings > settled))


def _require_terminal(paths: Sequence[str]) -> None:
    if any(Source(path).is_stream() for path in paths):
        raise MerihariError(_("--fix needs a file to save; use --diff with standard input"))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MerihariError(_("--fix asks about each fix, so it needs a terminal; --diff prints the fixes as a patch"))


def _fix_interactively(run: CheckRun) -> int:
    """Saves a file only once the writer has answered for it. Gives how many findings were fixed or dismissed."""
    settled = 0
    for result in run:
        answers = _ask_about_each(result)
        for settle, answer in ((_dismiss, "k"), (_fix, "y")):
            findings = [finding for finding, given in answers if given == answer]
            try:
                if findings:
                    say(settle(result, findings))
                    settled += len(findings)
            except MerihariError as error:
                run.fail(str(error))
        if answers and answers[-1][1] == "q":
            break
    return settled


def _ask_about_each(result: FileResult) -> list[tuple[Finding, str]]:
    answers, accepted = [], FixSet()
    for finding in result.findings:
        show_finding(result, finding, _COLUMNS_SHOWN)
        fix = _offered(finding)
        if fix and not accepted.has_room_for(fix):
            say(_("Its fix overlaps one that you chose. Run again once that is saved."))
            fix = None
        answers.append((finding, answer := _ask(finding, fix)))
        say()
        if fix and answer == "y":
            accepted.add(fix)
        elif answer == "q":
            break
    return answers


def _offered(finding: Finding) -> Fix | None:
    """A yes is a request, so a fix that waits for one is offered too."""
    return finding.preferred_fix or next(iter(finding.fixes), None)


def _ask(finding: Finding, fix: Fix | None) -> str:
    dismiss = _(RULES[finding.code].dismiss)
    choices = {
        **({"yes": fix.title} if fix else {}),
        "no": _("Not now"),
        "keep": _("{dismiss} and stop asking").format(dismiss=dismiss),
        "quit": _("Quit"),
    }

    def understood(typed: str) -> str:
        # With a Japanese input method on, the letter comes full-width.
        word = unicodedata.normalize("NFKC", typed).strip().lower()
        if not any(word in (choice, choice[0]) for choice in choices):
            raise click.UsageError(" / ".join(choice[0] for choice in choices))
        return word[0]

    question = " / ".join(f"{choice[0]} {visible(title)}" for choice, title in choices.items())
    return str(click.prompt(f"{question} [n]", "n", show_default=False, value_proc=understood))


def _fix(result: FileResult, findings: Sequence[Finding]) -> str:
    fixes = filter(None, map(_offered, findings))
    save_edits(result.source.path, result.saved, [edit for fix in fixes for edit in fix.edits])
    name, count = visible(result.source.name), len(findings)
    report = ngettext("Fixed {count:,} finding in {name}", "Fixed {count:,} findings in {name}", count)
    return report.format(count=count, name=name)


def _dismiss(result: FileResult, findings: Sequence[Finding]) -> str:
    path, count = result.source.path, len(findings)
    stored = dismissals.dismiss(path, repository_of(path), [finding.fingerprints[0] for finding in findings])
    store = visible(str(Source(str(stored)).from_here()))
    report = ngettext(
        "Noted {count:,} finding to keep in {store}", "Noted {count:,} findings to keep in {store}", count
    )
    return report.format(count=count, store=store)
