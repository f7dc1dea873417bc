"""Moves that the writer asks for. The cursor travels with what moves."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from merihari.document import manual_moves
from merihari.document.blocks import Document
from merihari.document.prose import Span
from merihari.errors import RefusedError
from merihari.lsp.editing import Outcome, Target, apply_edits
from merihari.lsp.session import Session
from merihari.messages import _, translatable

Side = Literal["before", "after", "inside"]

_NOT_A_PASSAGE = translatable("Select 3 to 8 paragraphs that follow one another under the same heading.")
_NONE_BETTER = translatable("No better order was found.")
_NOT_ADJACENT = translatable("Paragraphs that are apart can be moved by dragging them.")


async def step_at_cursor(ls: Session, target: Target, direction: int) -> Outcome:
    if not (moved := manual_moves.movable_at(target.document, target.span[0])):
        raise RefusedError(_(manual_moves.NOTHING_TO_MOVE))
    return await _step(ls, target, moved, direction)


async def step_parts(ls: Session, target: Target, spans: Sequence[Span], direction: int) -> Outcome:
    moved, *apart = manual_moves.runs_of(_blocks(target.document, span) for span in spans)
    if apart:
        raise RefusedError(_(_NOT_ADJACENT))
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
        raise RefusedError(_(_NONE_BETTER) if best else _(_NOT_A_PASSAGE))
    await apply_edits(ls, target, best.edits)
    order = " → ".join(str(place + 1) for place in best.order)
    return Outcome(_("The order is now {order}. Undo restores it.").format(order=order))


async def break_paragraph(ls: Session, target: Target) -> Outcome:
    (edit,) = edits = await asyncio.to_thread(target.analysis.break_paragraph, target.span[0])
    return await apply_edits(ls, target, edits, (edit.start + len(edit.text),) * 2)


async def _step(ls: Session, target: Target, moved: range, direction: int) -> Outcome:
    edits = await asyncio.to_thread(manual_moves.step, target.document, moved, direction)
    start, end = target.document.span_of(moved)
    shift = manual_moves.moved_to(target.document.source, edits, (start, end)) - start
    low, high = (min(max(offset, start), end) + shift for offset in target.span)
    return await apply_edits(ls, target, edits, (low, high))


def _blocks(document: Document, span: Span) -> range:
    return range(document.block_at(span[0]), document.block_at(max(span[0], span[1] - 1)) + 1)
