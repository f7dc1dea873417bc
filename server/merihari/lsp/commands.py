"""What code actions do. Each command takes a document's URI, its revision's stamp and a span.

An action never holds its edit, since VS Code applies one however old it is.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from lsprotocol import types

from merihari import dismissals
from merihari.analysis import Analyzer
from merihari.emphasis.highlight import Highlight
from merihari.emphasis.markup import emphasize
from merihari.errors import MerihariError
from merihari.lsp import configuration
from merihari.lsp.buffer import Buffer, Snapshot
from merihari.lsp.session import Session
from merihari.lsp.transport import UNKNOWN_BYTE
from merihari.messages import Message
from merihari.text.document import Document
from merihari.text.edits import Edit, swap
from merihari.text.moves import swap_with_neighbour
from merihari.text.prose import Span

SWAP = "merihari.swap"
KEEP_ORDER = "merihari.keepOrder"
SWAP_WITH_PREVIOUS = "merihari.swapWithPrevious"
SWAP_WITH_NEXT = "merihari.swapWithNext"
REORDER = "merihari.reorder"
EMPHASIZE = "merihari.emphasize"
MUTE_PHRASE = "merihari.mutePhrase"

_STALE = Message(
    "文書が変更されたため、適用しませんでした。もう一度選んでください。",
    "The document has changed, so nothing was applied. Choose the action again.",
)
_UNSAFE = Message(
    "文書の構造が変わってしまうため、適用しませんでした。",
    "Nothing was applied, since it would change the document's structure.",
)
_UNMARKABLE = Message(
    "ルビや記号と重なって正しく表示されないため、強調を付けませんでした。",
    "No emphasis was added, since it would not show correctly beside the ruby or symbols there.",
)
_NOT_TEXT = Message(
    "文字として読めないバイトを含むため、適用しませんでした。",
    "Nothing was applied, since the passage holds bytes that are not text.",
)
_NONE_BETTER = Message("今よりよい順序は見つかりませんでした。", "No better order was found.")
_REORDERED = Message("{} の順に並べ替えました。「元に戻す」で戻せます。", "The order is now {}. Undo restores it.")


class _Target(NamedTuple):
    buffer: Buffer
    snapshot: Snapshot
    document: Document
    analyzer: Analyzer
    span: Span

    def block(self) -> int:
        """The first of the pair that starts at the span."""
        return [block.start for block in self.document.blocks].index(self.span[0])

    def highlights(self) -> list[Highlight]:
        return [each for each in self.snapshot.highlights if self.span[0] <= each.start and each.end <= self.span[1]]


def register(ls: Session) -> None:
    for name, action in {
        SWAP: _swap,
        KEEP_ORDER: _keep_order,
        SWAP_WITH_PREVIOUS: _swap_with_previous,
        SWAP_WITH_NEXT: _swap_with_next,
        REORDER: _reorder,
        EMPHASIZE: _emphasize,
        MUTE_PHRASE: _mute_phrase,
    }.items():
        ls.command(name)(_on_present_text(action))


def _on_present_text(action: Callable[[Session, _Target], Awaitable[None]]) -> Callable[..., Awaitable[None]]:
    async def command(ls: Session, uri: str, stamp: str, start: int, end: int) -> None:
        buffer = ls.buffers.get(uri)
        snapshot = await buffer.highlighted() if buffer and buffer.snapshot.revision.stamp == stamp else None
        if not (buffer and buffer.analyzer and snapshot and snapshot.document):
            ls.tell(_STALE)
            return
        try:
            await action(ls, _Target(buffer, snapshot, snapshot.document, buffer.analyzer, (start, end)))
        except MerihariError as error:
            ls.tell(str(error), types.MessageType.Error)

    return command


async def _swap(ls: Session, target: _Target) -> None:
    await _apply(ls, target, swap(target.document, target.block()))


async def _swap_with_previous(ls: Session, target: _Target) -> None:
    await _apply(ls, target, await asyncio.to_thread(swap_with_neighbour, target.document, target.span[0], -1))


async def _swap_with_next(ls: Session, target: _Target) -> None:
    await _apply(ls, target, await asyncio.to_thread(swap_with_neighbour, target.document, target.span[0], 1))


async def _reorder(ls: Session, target: _Target) -> None:
    best = await asyncio.to_thread(target.analyzer.reorder, target.document, target.span)
    if best is None or not best.edits:
        ls.tell(_NONE_BETTER)
    elif await _apply(ls, target, best.edits):
        ls.tell(_REORDERED.text(ls.language).format(" → ".join(str(place + 1) for place in best.order)))


async def _emphasize(ls: Session, target: _Target) -> None:
    spans = [(each.start, each.end) for each in target.highlights()]
    notation = target.analyzer.settings.emphasis.notation
    if edits := await asyncio.to_thread(emphasize, target.document, spans, notation):
        await _apply(ls, target, edits)
    else:
        ls.tell(_UNMARKABLE)


async def _keep_order(ls: Session, target: _Target) -> None:
    path, folder = target.buffer.path, ls.folder_of(target.buffer)
    await asyncio.to_thread(dismissals.keep_order, path, folder, target.document, target.block())
    await configuration.refresh(ls, ls.buffers.values())


async def _mute_phrase(ls: Session, target: _Target) -> None:
    path, folder = target.buffer.path, ls.folder_of(target.buffer)
    for highlight in target.highlights():
        await asyncio.to_thread(dismissals.mute_phrase, path, folder, highlight.phrase)
    await configuration.refresh(ls, ls.buffers.values())


async def _apply(ls: Session, target: _Target, edits: Sequence[Edit] | None) -> bool:
    buffer, revision = target.buffer, target.snapshot.revision
    if not edits:
        ls.tell(_UNSAFE)
    elif any(UNKNOWN_BYTE in edit.text for edit in edits):
        ls.tell(_NOT_TEXT)
    elif ls.buffers.get(buffer.uri) is not buffer or buffer.snapshot.revision is not revision:
        ls.tell(_STALE)
    else:
        # With the version, the editor refuses the edit if a keystroke is on its way here.
        identifier = types.OptionalVersionedTextDocumentIdentifier(buffer.uri, revision.version)
        changes = [types.TextEdit(revision.lines.range((edit.start, edit.end)), edit.text) for edit in sorted(edits)]
        edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, changes)])
        if (await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Merihari"))).applied:
            return True
        ls.tell(_STALE)
    return False
