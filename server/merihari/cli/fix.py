"""`check --fix`: the writer answers for each finding, and only then is the file saved."""

import sys
import unicodedata
from collections.abc import Sequence

import click

from merihari.cli.checked import Checked
from merihari.cli.formats.text import show_finding
from merihari.cli.run import Run
from merihari.cli.sources import Source
from merihari.cli.terminal import say, visible
from merihari.errors import MerihariError
from merihari.messages import _, ngettext, translatable
from merihari.rules import RULES
from merihari.rules.finding import Finding, Fix
from merihari.rules.overlaps import FixSet
from merihari.workspace import dismissals
from merihari.workspace.files import save_edits
from merihari.workspace.git import repository_of

_COLUMNS_SHOWN = 1200
_LATER = translatable("Its fix overlaps one that you chose. Run again once that is saved.")


def require_terminal(paths: Sequence[str]) -> None:
    if any(Source(path).is_stream() for path in paths):
        raise MerihariError(_("--fix needs a file to save; use --diff with standard input"))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MerihariError(_("--fix asks about each fix, so it needs a terminal; --diff prints the fixes as a patch"))


def fix_interactively(run: Run) -> int:
    """How many findings were settled, by a saved fix or by a dismissal."""
    settled = 0
    for checked in run:
        answers = _review(checked)
        for settle, answer in ((_dismiss, "k"), (_fix, "y")):
            findings = [finding for finding, given in answers if given == answer]
            try:
                if findings:
                    say(settle(checked, findings))
                    settled += len(findings)
            except MerihariError as error:
                run.fail(str(error))
        if answers and answers[-1][1] == "q":
            break
    return settled


def _review(checked: Checked) -> list[tuple[Finding, str]]:
    answers, accepted = [], FixSet()
    for finding in checked.findings:
        show_finding(checked, finding, _COLUMNS_SHOWN)
        fix = _offered(finding)
        if fix and not accepted.has_room_for(fix):
            say(_(_LATER))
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


def _fix(checked: Checked, findings: Sequence[Finding]) -> str:
    fixes = filter(None, map(_offered, findings))
    save_edits(checked.source.path, checked.saved, [edit for fix in fixes for edit in fix.edits])
    name, count = visible(checked.source.name), len(findings)
    report = ngettext("Fixed {count:,} finding in {name}", "Fixed {count:,} findings in {name}", count)
    return report.format(count=count, name=name)


def _dismiss(checked: Checked, findings: Sequence[Finding]) -> str:
    path, count = checked.source.path, len(findings)
    stored = dismissals.dismiss(path, repository_of(path), [finding.fingerprints[0] for finding in findings])
    store = visible(str(Source(str(stored)).from_here()))
    report = ngettext(
        "Noted {count:,} finding to keep in {store}", "Noted {count:,} findings to keep in {store}", count
    )
    return report.format(count=count, store=store)
