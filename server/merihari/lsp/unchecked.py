"""Saying that a document was hardly checked, since having no findings would pass for approval."""

from lsprotocol import types

from merihari.lsp.buffer import Buffer, Snapshot
from merihari.lsp.session import Session
from merihari.messages import _, translatable

CODE = "not-checked"

NOT_A_DRAFT = translatable("Merihari does not read this kind of file, so nothing was checked.")
_EXCLUDED = translatable("This file is excluded, so nothing was checked.")


def announce(ls: Session, uri: str, reason: str | None) -> None:
    """To our own client, for its status bar and flow view."""
    if ls.has_own_client:
        ls.protocol.notify("merihari/checked", {"uri": uri, "whyNot": reason})


def reason(ls: Session, buffer: Buffer, snapshot: Snapshot) -> str | None:
    if buffer.preferences and buffer.preferences.excluded:
        return _(_EXCLUDED)
    if buffer.setup is None:
        return buffer.faults[-1]  # in the models
    return buffer.failure or (snapshot.unread.reason if snapshot.unread else None)


def diagnostics(ls: Session, buffer: Buffer, snapshot: Snapshot) -> list[types.Diagnostic]:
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
    message, severity = unread.reason, types.DiagnosticSeverity.Information
    return [types.Diagnostic(lines.range(first_line), message, severity, code=CODE, source="merihari")]
