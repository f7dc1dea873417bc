"""What the writer can do to a document: fix, dismiss, emphasise and move. Every edit goes through `apply_edits`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from lsprotocol import types

from merihari.analysis import Version
from merihari.document import manual_moves
from merihari.document.blocks import Document
from merihari.document.edits import Edit, apply
from merihari.document.garbling import GARBLED
from merihari.document.prose import Span
from merihari.emphasis.model import Highlight
from merihari.errors import MerihariError, RefusedError
from merihari.lsp import configuration
from merihari.lsp.buffer import Buffer, Revision, Snapshot
from merihari.lsp.positions import Lines
from merihari.lsp.session import Session
from merihari.lsp.transport import UNKNOWN_BYTE
from merihari.messages import _, translatable
from merihari.rules import paragraph_place
from merihari.rules.finding import Finding
from merihari.rules.overlaps import FixSet
from merihari.workspace import dismissals
from merihari.workspace.files import read_file

STALE = translatable("The document has changed, so nothing was applied. Choose the action again.")
_NOT_READ = translatable("This document is excluded, or could not be analysed.")

_UNMARKABLE = translatable(
    "No emphasis was added, since it would not show correctly beside the ruby, markup or emphasis there."
)

Side = Literal["before", "after", "inside"]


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
    if not (buffer and is_present and (snapshot := await buffer.with_highlights())):
        raise RefusedError(_(STALE) if stamp or buffer else _(_NOT_READ))
    if not snapshot.document or snapshot.document.is_garbled:
        raise RefusedError(_(GARBLED) if snapshot.document else _(_NOT_READ))
    span = place if isinstance(place, tuple) else snapshot.revision.lines.span(place)
    return Target(buffer, snapshot, snapshot.document, span)


async def apply_edits(ls: Session, target: Target, edits: Sequence[Edit], selection: Span | None = None) -> Outcome:
    """As one undo step. `selection` is in the text that results."""
    buffer, revision = target.buffer, target.snapshot.revision
    if any(UNKNOWN_BYTE in edit.text for edit in edits):
        raise RefusedError(_("Nothing was applied, since the passage holds bytes that are not text."))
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


async def fix(ls: Session, target: Target, code: str, index: int) -> Outcome:
    """That fix of each of the rule's findings in the span."""
    findings = await _findings_in(target, code)
    fixes = FixSet(each for finding in findings for each in finding.fixes[index : index + 1])
    if not fixes:
        raise RefusedError(_(STALE))
    # A paragraph that goes far would otherwise vanish from the screen.
    goes_far = code == paragraph_place.CODE and len(findings) == 1
    return await apply_edits(ls, target, fixes.edits, _pasted_at(fixes.edits) if goes_far else None)


async def dismiss(ls: Session, target: Target, code: str) -> Outcome:
    fingerprints = [finding.fingerprints[0] for finding in await _findings_in(target, code)]
    await asyncio.to_thread(dismissals.dismiss, target.buffer.path, ls.folder_of(target.buffer.path), fingerprints)
    await configuration.refresh(ls, ls.buffers.values())
    return Outcome()


def _pasted_at(edits: Sequence[Edit]) -> Span | None:
    """Where the text of a cut and paste begins afterwards."""
    growth = 0
    for start, end, text in sorted(edits):
        if text.strip():
            return (start + growth + len(text) - len(text.lstrip()),) * 2
        growth += len(text) - (end - start)
    return None


async def _findings_in(target: Target, code: str) -> list[Finding]:
    every = await asyncio.to_thread(target.analysis.findings)
    if found := [finding for finding in every if finding.code == code and target.holds(finding.span)]:
        return found
    raise RefusedError(_(STALE))


async def emphasize_highlights(ls: Session, target: Target) -> Outcome:
    if not (spans := [(each.start, each.end) for each in _highlights_in(target)]):
        raise RefusedError(_("No phrase is highlighted."))
    return await _mark(ls, target, spans)


async def emphasize_all(ls: Session, target: Target) -> Outcome:
    return await emphasize_highlights(ls, target._replace(span=(0, len(target.document.source))))


async def emphasize_selection(ls: Session, target: Target) -> Outcome:
    """With nothing selected, the highlight at the cursor."""
    document, (start, end) = target.document, target.span
    selected = document.source[start:end]
    if not selected.strip():
        if not (here := target.snapshot.highlights_in(target.span)):
            raise RefusedError(_("No phrase is highlighted here. Select one to emphasise it."))
        return await _mark(ls, target, [(here[-1].start, here[-1].end)])
    span = end - len(selected.lstrip()), start + len(selected.rstrip())
    if not is_in_one_block(target.document, span):
        raise RefusedError(_("Only prose within one paragraph can be emphasised."))
    return await _mark(ls, target, [span])


def is_in_one_block(document: Document, span: Span) -> bool:
    index = document.block_at(span[0])
    return index >= 0 and bool(document.blocks[index].prose) and span[0] < span[1] <= document.blocks[index].end


async def mute(ls: Session, target: Target) -> Outcome:
    path = target.buffer.path
    for highlight in _highlights_in(target):
        await asyncio.to_thread(dismissals.mute_phrase, path, ls.folder_of(path), highlight.key)
    await configuration.refresh(ls, ls.buffers.values())
    return Outcome()


def _highlights_in(target: Target) -> list[Highlight]:
    return [each for each in target.snapshot.highlights if target.holds((each.start, each.end))]


def _is_unicode(target: Target) -> bool:
    """An editor does not say how it will save the text, so the file as it was last saved must."""
    with suppress(MerihariError):
        if target.document.syntax.legacy_marks and (path := target.buffer.path):
            return read_file(path).is_unicode
    return False


async def _mark(ls: Session, target: Target, spans: list[Span]) -> Outcome:
    if not (marked := await asyncio.to_thread(lambda: target.analysis.emphasize(spans, _is_unicode(target)))):
        raise RefusedError(_(_UNMARKABLE))
    await apply_edits(ls, target, [edit for markers in marked for edit in markers])
    if not (left := len(spans) - len(marked)):
        return Outcome()
    return Outcome(
        _("Emphasised {count} and left {left}, which would not show correctly beside ruby or markup.").format(
            count=len(marked), left=left
        )
    )


async def step_at_cursor(ls: Session, target: Target, direction: int) -> Outcome:
    if not (moved := manual_moves.movable_at(target.document, target.span[0])):
        raise RefusedError(_(manual_moves.NOTHING_TO_MOVE))
    return await _step(ls, target, moved, direction)


async def step_parts(ls: Session, target: Target, spans: Sequence[Span], direction: int) -> Outcome:
    moved, *apart = manual_moves.runs_of(_blocks(target.document, span) for span in spans)
    if apart:
        raise RefusedError(_("Paragraphs that are apart can be moved by dragging them."))
    start = target.document.blocks[moved.start].start
    return await _step(ls, target._replace(span=(start, start)), moved, direction)


async def move_parts(ls: Session, target: Target, spans: Sequence[Span], beside: Span | None, side: Side) -> Outcome:
    """With nothing to stand beside, they go to the end."""
    document = target.document
    if beside is None:
        before = document.end_of_text()
    else:
        blocks = _blocks(document, beside)
        inside = manual_moves.with_attached(document, blocks.start + 1)
        before = {"before": blocks.start, "after": blocks.stop, "inside": inside}[side]
    edits, start = await asyncio.to_thread(
        manual_moves.gather, document, [_blocks(document, span) for span in spans], before
    )
    return await apply_edits(ls, target, edits, (start, start))


async def reorder(ls: Session, target: Target) -> Outcome:
    best = await asyncio.to_thread(target.analysis.reorder, target.span)
    if best is None or not best.edits:
        raise RefusedError(
            _("No better order was found.")
            if best
            else _("Select 3 to 8 paragraphs that follow one another under the same heading.")
        )
    await apply_edits(ls, target, best.edits)
    order = " → ".join(str(place + 1) for place in best.order)
    return Outcome(_("The order is now {order}. Undo restores it.").format(order=order))


async def break_paragraph(ls: Session, target: Target) -> Outcome:
    (edit,) = edits = await asyncio.to_thread(target.analysis.break_paragraph, target.span[0])
    return await apply_edits(ls, target, edits, (edit.start + len(edit.text),) * 2)


async def _step(ls: Session, target: Target, moved: range, direction: int) -> Outcome:
    """The cursor travels with what moves."""
    edits = await asyncio.to_thread(manual_moves.step, target.document, moved, direction)
    start, end = target.document.span_of(moved)
    shift = manual_moves.moved_to(target.document.source, edits, (start, end)) - start
    low, high = (min(max(offset, start), end) + shift for offset in target.span)
    return await apply_edits(ls, target, edits, (low, high))


def _blocks(document: Document, span: Span) -> range:
    return range(document.block_at(span[0]), document.block_at(max(span[0], span[1] - 1)) + 1)
