"""Publishing findings as diagnostics, and saying when little or nothing was checked."""

import re
import unicodedata
from collections.abc import Sequence

from lsprotocol import types

from merihari.document.blocks import Document
from merihari.document.edits import Edit, narrowed
from merihari.document.prose import Span
from merihari.lsp.buffer import Buffer, Snapshot
from merihari.lsp.positions import Lines
from merihari.lsp.session import Session
from merihari.messages import _
from merihari.rules.finding import Finding, Related

_NOT_CHECKED = "not-checked"
# The point of 3.5 ends nothing.
_FINISHED = re.compile(
    r"(?:[。！？!?…‥:：]|(?<![0-9A-Za-z０-９])\.)[」』）)]*\Z|\A[「『].*[」』]\Z|\A(?:拝啓|前略|敬具|草々|記|以上)\Z"
)


def publish(ls: Session, buffer: Buffer, snapshot: Snapshot) -> None:
    uri, revision = buffer.uri, snapshot.revision
    found = [diagnostic(ls, uri, revision.lines, finding) for finding in snapshot.findings]
    found += _unread_diagnostics(ls, buffer, snapshot)
    found += [_not_checked(revision.lines, each.span, each.reason) for each in snapshot.skipped]
    report_unchecked(ls, uri, _why_unchecked(buffer, snapshot))
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, revision.version))


def diagnostic(ls: Session, uri: str, lines: Lines, finding: Finding) -> types.Diagnostic:
    related = [types.DiagnosticRelatedInformation(_location(uri, lines, each), each.note) for each in finding.related]
    return types.Diagnostic(
        range=lines.range(finding.span),
        message=finding.message,
        severity=types.DiagnosticSeverity.Information,
        code=finding.code,
        source="merihari",
        related_information=related if ls.supports("text_document.publish_diagnostics.related_information") else None,
    )


def _location(uri: str, lines: Lines, related: Related) -> types.Location:
    if chapter := related.chapter:
        uri, lines = chapter.path.as_uri(), Lines(chapter.document.source, lines.encoding, chapter.document.line_starts)
    return types.Location(uri, lines.range(related.span))


def report_unchecked(ls: Session, uri: str, reason: str | None) -> None:
    """To our own client, for its status bar and flow view. Having no findings would pass for approval."""
    if ls.has_own_client:
        ls.protocol.notify("merihari/checked", {"uri": uri, "whyNot": reason})


def _why_unchecked(buffer: Buffer, snapshot: Snapshot) -> str | None:
    if buffer.preferences and buffer.preferences.excluded:
        return _("This file is excluded, so nothing was checked.")
    if buffer.setup is None:
        return buffer.faults[-1]  # in the models
    return buffer.failure or (snapshot.unread.reason if snapshot.unread else None)


def _unread_diagnostics(ls: Session, buffer: Buffer, snapshot: Snapshot) -> list[types.Diagnostic]:
    """For other editors. Unlike a notice, a diagnostic shows the place, and goes once that is mended."""
    unread, document, lines = snapshot.unread, snapshot.document, snapshot.revision.lines
    if ls.has_own_client or not document or not unread or unread.offset is None:
        buffer.shows_unread = False
        return []
    # A fence that is being typed hides the rest until it is closed, which is no news to the writer.
    is_typed_in = buffer.cursor is not None and document.block_at(buffer.cursor) == document.block_at(unread.offset)
    buffer.shows_unread |= not is_typed_in
    if not buffer.shows_unread:
        return []
    first_line = next(lines.by_line((unread.offset, len(lines.text))), (unread.offset, unread.offset))
    return [_not_checked(lines, first_line, unread.reason)]


def _not_checked(lines: Lines, span: Span, reason: str) -> types.Diagnostic:
    severity = types.DiagnosticSeverity.Information
    return types.Diagnostic(lines.range(span), reason, severity, code=_NOT_CHECKED, source="merihari")


def without_unwritten(document: Document, found: Sequence[Finding], last_edit: int | None) -> tuple[Finding, ...]:
    """A section or a table is missing until the writer has typed it, as they know for as long as they stay there."""
    at = None if last_edit is None else document.block_at(last_edit)
    return tuple(each for each in found if not (each.waits_for_writer and at in each.blocks))


def findings_to_show(
    document: Document, fresh: Sequence[Finding], shown: Sequence[Finding], cursor: int | None
) -> list[Finding]:
    """While a sentence is being typed, the findings on its paragraph neither come nor go.

    `shown` were on screen, and have been shifted by the edits since. `cursor` is where the last one ended. The
    scheduler ends this at a pause, a save or an Undo, since a sentence may never get its 。.
    """
    if cursor is None or (typed := _unfinished_block(document, cursor)) is None:
        return list(fresh)
    stay = {
        (finding.code, finding.span): finding
        for finding in shown
        if typed in finding.blocks and document.block_at(finding.span[0]) in finding.blocks
    }
    kept = [each for each in fresh if stay.pop((each.code, each.span), None) or typed not in each.blocks]
    return sorted([*kept, *stay.values()], key=lambda finding: finding.span)


def shifted_by_edit(shown: Sequence[Finding], source: str, edit: Edit) -> list[Finding]:
    """Those whose telling words the edit leaves alone, at their new offsets. Their fixes are out of date."""
    start, end, text = narrowed(source, edit)
    growth = len(text) - (end - start)

    def shifted(span: Span) -> Span:
        return (span[0] + growth, span[1] + growth) if end <= span[0] else span

    return [
        finding._replace(
            span=shifted(finding.span),
            related=tuple(each if each.chapter else each._replace(span=shifted(each.span)) for each in finding.related),
            fixes=(),
            swap=None,
        )
        for finding in shown
        if all(
            end <= low or high <= start for low, high in (finding.span, *(each.span for each in finding.related_here))
        )
    ]


def _unfinished_block(document: Document, cursor: int) -> int | None:
    index = document.block_at(cursor)
    if index < 0 or not (block := document.blocks[index]).prose or not (text := block.prose[-1].text):
        return None
    after = document.source[block.end : cursor]
    has_left = after.strip() or after.count("\n") > (not document.syntax.line_break_ends_paragraph)
    is_finished = _FINISHED.search(text) or unicodedata.category(text[-1]) == "So"  # ♪ or an emoji ends one too
    return None if has_left or is_finished else index
