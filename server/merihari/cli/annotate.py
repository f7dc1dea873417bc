"""`merihari annotate`."""

import os
from pathlib import Path

import click

from merihari.analysis import Setup
from merihari.cli import options
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, say, visible
from merihari.document.blocks import Document, Remark
from merihari.document.coverage import unread
from merihari.errors import MerihariError
from merihari.llm.model import LanguageModel
from merihari.messages import _, ngettext
from merihari.rules.finding import Finding
from merihari.settings import Level
from merihari.workspace import dismissals
from merihari.workspace.configuration import find_settings
from merihari.workspace.files import write_atomically

_PATH = click.Path(path_type=Path, readable=False)


@click.command("annotate")
@click.argument("draft", metavar="DRAFT.docx", type=_PATH)
@click.option("--out", required=True, metavar="COPY.docx", type=_PATH, help="Where to write the copy.")
@click.option("--force", is_flag=True, help="Replace the copy if it exists.")
@click.option("--track-changes", is_flag=True, help="Also make the suggested fixes, as tracked changes.")
@options.rules(help="Report only these rules, or `all`.")
@options.sensitivity
@click.option("--emphasis/--no-emphasis", default=None, help="Show the phrases worth emphasising too.")
@options.amount
@options.models
@options.assignments
@options.language_model
def command(
    draft: Path,
    out: Path,
    force: bool,
    track_changes: bool,
    rules: list[str] | None,
    sensitivity: Level | None,
    emphasis: bool | None,
    amount: Level | None,
    models: Path | None,
    assignments: dict[str, object],
    model: LanguageModel | None,
) -> None:
    """Write a copy of a Word document, with a comment for each finding and a highlight on each suggested phrase.

    The draft itself is never changed.
    """
    source = Source(str(draft))
    transcribed = source.syntax.transcribe(draft)
    if transcribed is None:
        raise MerihariError(_("{path}: not a Word document; `merihari check` reads text files").format(path=draft))
    _require_room(draft, out, force)
    settings = find_settings(draft, options.overrides(rules, sensitivity, emphasis, amount, models, assignments))
    version = source.version_of(transcribed.text, Setup(settings, dismissals.load_for(draft)))
    failure = None
    if model:
        from merihari.cli.close_reading import CloseReadings  # a plain review is quicker without it

        version, failure = CloseReadings(model).read(source, version)
    remarks = [_remark(version.document(), each, track_changes) for each in version.findings()]
    if passed_over := unread(version.document()):
        # At the top, so that whoever is sent the copy does not take few comments for approval.
        remarks.insert(0, Remark((0, 0), passed_over.reason))
    phrases = [(each.start, each.end) for each in version.highlights()]
    highlights = [span for span in phrases if transcribed.can_highlight(span)]
    tracked = len(transcribed.trackable(remarks)) if track_changes else None
    copy = transcribed.reviewed(remarks, highlights)
    _require_room(draft, out, force)  # a long document takes a while
    write_atomically(out, copy, like=draft)
    if passed_over:
        complain(f"{draft}: {passed_over.reason}")
    say(_report(visible(str(out)), len(remarks), len(highlights), tracked, len(version.order().verdicts)))
    if failure:
        raise MerihariError(failure)


def _require_room(draft: Path, out: Path, force: bool) -> None:
    if out.exists() and out.samefile(draft):
        raise MerihariError(_("{path}: that is the draft itself; give the copy another name").format(path=out))
    if out.suffix.lower() != ".docx":
        raise MerihariError(_("{path}: the copy's name must end in .docx").format(path=out))
    if os.path.lexists(out) and not force:
        raise MerihariError(_("{path}: already exists; --force replaces it").format(path=out))


def _remark(document: Document, finding: Finding, track_changes: bool) -> Remark:
    """A comment has no links or buttons, so it spells out the other places and the fix."""
    lines = [f"{finding.message} [{finding.code}]"]
    for span, note, _chapter in finding.related:
        lines.append(f"{note}: {document.syntax.place(document, span[0])}")
    # The first fix is the one to track. It is named last, where the comment goes on to say so.
    fixes = (*finding.fixes[1:], *finding.fixes[:1]) if track_changes else finding.fixes
    lines += [_("Suggestion: {fix}").format(fix=fix.title) for fix in fixes]
    return Remark(finding.span, "\n".join(dict.fromkeys(lines)), fixes[-1].edits if track_changes and fixes else ())


def _report(name: str, comments: int, highlights: int, tracked: int | None, pairs: int) -> str:
    if tracked is None:
        report = _("Checked {pairs} of paragraphs, and wrote {comments} and {highlights} to {name}")
    else:
        report = _("Checked {pairs} of paragraphs, and wrote {comments}, {changes} and {highlights} to {name}")
    return report.format(
        pairs=ngettext("{count:,} pair", "{count:,} pairs", pairs).format(count=pairs),
        comments=ngettext("{count:,} comment", "{count:,} comments", comments).format(count=comments),
        changes=ngettext("{count:,} tracked change", "{count:,} tracked changes", tracked or 0).format(
            count=tracked or 0
        ),
        highlights=ngettext("{count:,} highlight", "{count:,} highlights", highlights).format(count=highlights),
        name=name,
    )
