"""The server's copy of each open document."""

from lsprotocol import types

from merihari.analysis import OpenDocument
from merihari.document.edits import Edit, narrowed
from merihari.lsp import configuration, process, scheduler, scope
from merihari.lsp.buffer import Buffer, Revision, Snapshot
from merihari.lsp.diagnostics import report_unchecked, shifted_by_edit
from merihari.lsp.positions import Lines
from merihari.lsp.session import Session
from merihari.messages import _


def register(ls: Session) -> None:
    # These replace pygls's own, whose copy goes wrong after U+2028 and which keeps an entry for every edit.
    builtin = ls.protocol.fm.builtin_features
    del builtin[types.TEXT_DOCUMENT_DID_OPEN], builtin[types.TEXT_DOCUMENT_DID_CHANGE]
    del builtin[types.TEXT_DOCUMENT_DID_CLOSE]
    ls.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    ls.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    ls.feature(types.TEXT_DOCUMENT_DID_SAVE)(_did_save)
    ls.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)


def _did_open(ls: Session, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    _close(ls, item.uri)
    language_id = str(getattr(item.language_id, "value", item.language_id))
    if syntax := scope.syntax_for(item.uri, language_id):
        encoding = types.PositionEncodingKind(ls.workspace.position_encoding).value
        text = OpenDocument(item.text, syntax)
        snapshot = Snapshot(Revision(Lines.of(item.text, encoding), item.version), text.current)
        buffer = ls.buffers[item.uri] = Buffer(item.uri, language_id, scope.path_of(item.uri), text, snapshot)
        ls.spawn(configuration.refresh(ls, [buffer], ask_editor=True))
    else:
        report_unchecked(ls, item.uri, _("Merihari does not read this kind of file, so nothing was checked."))


def _did_change(ls: Session, params: types.DidChangeTextDocumentParams) -> None:
    if (buffer := ls.buffers.get(params.text_document.uri)) is None:
        return
    lines = buffer.snapshot.revision.lines
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            edit, buffer.cursor = lines.edit_for(change.range, change.text)
        else:
            edit = Edit(0, len(lines.text), change.text)
            buffer.cursor = narrowed(lines.text, edit).end + len(change.text) - len(lines.text)
        buffer.last_edit = buffer.cursor
        buffer.shown = shifted_by_edit(buffer.shown, lines.text, edit)
        buffer.text.edit([edit])
        lines = lines.after(edit, buffer.text.current.source)
    scheduler.analyse(ls, buffer, Revision(lines, params.text_document.version), scheduler.TYPING_PAUSE)


def _did_save(ls: Session, params: types.DidSaveTextDocumentParams) -> None:
    if buffer := ls.buffers.get(params.text_document.uri):
        buffer.cursor = None
        if buffer.snapshot.findings_ready.is_set():
            scheduler.show_all(ls, buffer)


def _did_close(ls: Session, params: types.DidCloseTextDocumentParams) -> None:
    _close(ls, params.text_document.uri)


def _close(ls: Session, uri: str) -> None:
    if buffer := ls.buffers.pop(uri, None):
        buffer.snapshot.supersede()
        buffer.stop_close_reading()
        buffer.configured.set()
        if len(buffer.snapshot.revision.lines.text) > scheduler.LONG:
            ls.spawn(process.release_memory())
        ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        ls.report_status()
