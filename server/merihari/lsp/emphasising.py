"""Marking highlights or the writer's own selection, and muting a phrase."""

import asyncio
from contextlib import suppress

from merihari.document.blocks import Document
from merihari.document.prose import Span
from merihari.emphasis.highlight import Highlight
from merihari.errors import MerihariError, RefusedError
from merihari.lsp import configuration
from merihari.lsp.editing import Outcome, Target, apply_edits
from merihari.lsp.session import Session
from merihari.messages import _, translatable
from merihari.workspace import dismissals
from merihari.workspace.files import read_file

_UNMARKABLE = translatable(
    "No emphasis was added, since it would not show correctly beside the ruby, markup or emphasis there."
)
_NOT_PROSE = translatable("Only prose within one paragraph can be emphasised.")
_NOTHING_HERE = translatable("No phrase is highlighted here. Select one to emphasise it.")
_NOTHING_AT_ALL = translatable("No phrase is highlighted.")


async def emphasize_highlights(ls: Session, target: Target) -> Outcome:
    if not (spans := [(each.start, each.end) for each in _highlights(target)]):
        raise RefusedError(_(_NOTHING_AT_ALL))
    return await _mark(ls, target, spans)


async def emphasize_all(ls: Session, target: Target) -> Outcome:
    return await emphasize_highlights(ls, target._replace(span=(0, len(target.document.source))))


async def emphasize_selection(ls: Session, target: Target) -> Outcome:
    """With nothing selected, the highlight at the cursor."""
    document, (start, end) = target.document, target.span
    selected = document.source[start:end]
    if not selected.strip():
        if not (here := target.snapshot.highlights_in(target.span)):
            raise RefusedError(_(_NOTHING_HERE))
        return await _mark(ls, target, [(here[-1].start, here[-1].end)])
    span = end - len(selected.lstrip()), start + len(selected.rstrip())
    if not is_in_one_block(target.document, span):
        raise RefusedError(_(_NOT_PROSE))
    return await _mark(ls, target, [span])


def is_in_one_block(document: Document, span: Span) -> bool:
    index = document.block_at(span[0])
    return index >= 0 and bool(document.blocks[index].prose) and span[0] < span[1] <= document.blocks[index].end


async def mute(ls: Session, target: Target) -> Outcome:
    path = target.buffer.path
    for highlight in _highlights(target):
        await asyncio.to_thread(dismissals.mute_phrase, path, ls.folder_of(path), highlight.phrase)
    await configuration.refresh(ls, ls.buffers.values())
    return Outcome()


def _highlights(target: Target) -> list[Highlight]:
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
