"""Acting on the present text of a document. Every edit that the server makes goes through here."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from lsprotocol import types

from merihari.analysis import Version
from merihari.document.blocks import Document
from merihari.document.edits import Edit, apply
from merihari.document.garbling import GARBLED
from merihari.document.prose import Span
from merihari.errors import RefusedError
from merihari.lsp.buffer import Buffer, Revision, Snapshot
from merihari.lsp.positions import Lines
from merihari.lsp.session import Session
from merihari.lsp.transport import UNKNOWN_BYTE
from merihari.messages import _, translatable

STALE = translatable("The document has changed, so nothing was applied. Choose the action again.")
_NOT_READ = translatable("This document is excluded, or could not be analysed.")
_NOT_TEXT = translatable("Nothing was applied, since the passage holds bytes that are not text.")


class Target(NamedTuple):
    buffer: Buffer
    snapshot: Snapshot
    document: Document
    span: Span

    @property
    def analysis(self) -> Version:
        return self.snapshot.analysis

    def holds(self, span: Span) -> bool:
        return self.span[0] <= span[0] and span[1] <= self.span[1]


class Outcome(NamedTuple):
    message: str | None = None
    selection: types.Range | None = None  # where the cursor belongs now


Action = Callable[..., Awaitable[Outcome]]  # of the session and a target; it may raise RefusedError


async def find_target(ls: Session, uri: str, stamp: str | None, place: Span | types.Range) -> Target:
    """With a stamp, only if the text is still the one that it names."""
    buffer = ls.buffers.get(uri)
    is_present = buffer and stamp in (None, buffer.snapshot.revision.stamp)
    if not (buffer and is_present and (snapshot := await buffer.highlighted())):
        raise RefusedError(_(STALE) if stamp or buffer else _(_NOT_READ))
    if not snapshot.document or snapshot.document.is_garbled:
        raise RefusedError(_(GARBLED) if snapshot.document else _(_NOT_READ))
    span = place if isinstance(place, tuple) else snapshot.revision.lines.span(place)
    return Target(buffer, snapshot, snapshot.document, span)


async def apply_edits(ls: Session, target: Target, edits: Sequence[Edit], selection: Span | None = None) -> Outcome:
    """As one undo step. `selection` is in the text that results."""
    buffer, revision = target.buffer, target.snapshot.revision
    if any(UNKNOWN_BYTE in edit.text for edit in edits):
        raise RefusedError(_(_NOT_TEXT))
    if ls.buffers.get(buffer.uri) is not buffer or buffer.snapshot.revision is not revision:
        raise RefusedError(_(STALE))
    request = types.ApplyWorkspaceEditParams(workspace_edit(ls, buffer.uri, revision, edits), "Merihari")
    if not (await ls.workspace_apply_edit_async(request)).applied:
        raise RefusedError(_(STALE))
    if selection is None:
        return Outcome()
    return Outcome(selection=Lines.of(apply(revision.lines.text, edits), revision.lines.encoding).range(selection))


def workspace_edit(ls: Session, uri: str, revision: Revision, edits: Sequence[Edit]) -> types.WorkspaceEdit:
    changes = [types.TextEdit(revision.lines.range((edit.start, edit.end)), edit.text) for edit in sorted(edits)]
    # Either capability implies `documentChanges`, and Neovim declares only the second.
    if not any(ls.supports(f"workspace.workspace_edit.{name}") for name in ("document_changes", "resource_operations")):
        return types.WorkspaceEdit(changes={uri: changes})
    # With the version, the editor refuses the edit if a keystroke is on its way here.
    identifier = types.OptionalVersionedTextDocumentIdentifier(uri, revision.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, changes)])
