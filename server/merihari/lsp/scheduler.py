"""Analysis off the protocol thread: the screen first, then all highlights, then findings when the typing pauses."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from merihari.document.blocks import Document
from merihari.document.garbling import GARBLED
from merihari.errors import CancelledError, Checkpoint, MerihariError
from merihari.lsp import books, diagnostics, process
from merihari.lsp.buffer import Buffer, Revision, Snapshot
from merihari.lsp.progress import progress_bar
from merihari.lsp.session import Session
from merihari.messages import _
from merihari.rules.finding import Finding

TYPING_PAUSE = 0.3  # seconds
IDLE = 3  # seconds without an edit, after which the writer is taken to have left an unfinished sentence
LONG = 150_000  # characters. The first findings of a longer document come in steps of this size, with progress shown

_HEAD_START = 0.05  # seconds, for the editor to ask for what is on screen


def analyse(ls: Session, buffer: Buffer, revision: Revision, delay: float = 0) -> None:
    """Make `revision` the buffer's present text, and cancel all work on the one before."""
    buffer.snapshot.supersede()
    buffer.snapshot = Snapshot(revision, buffer.text.current)
    ls.spawn(_analyse_and_publish(ls, buffer, buffer.snapshot, delay))


async def follow_books(ls: Session) -> None:
    """Analyse again each chapter whose findings another file has changed, in the editor or on disk."""
    settled = {each: each.snapshot for each in ls.buffers.values() if each.snapshot.findings_ready.is_set()}
    for (buffer, snapshot), (version, skipped) in zip(
        settled.items(), await books.in_their_books(ls, list(settled)), strict=True
    ):
        if buffer.failure or (version is snapshot.analysis and skipped == snapshot.skipped):
            continue
        with suppress(CancelledError, MerihariError):
            found = await asyncio.to_thread(version.findings, snapshot.checkpoint)
            snapshot.checkpoint()
            snapshot.analysis = version
            found = diagnostics.without_unwritten(version.document(), found, buffer.last_edit)
            if (found, skipped) != (snapshot.found, snapshot.skipped):
                analyse(ls, buffer, snapshot.revision)
    if len(settled) == len(ls.buffers):
        ls.shelf.drop_unused()


def show_all(ls: Session, buffer: Buffer) -> None:
    """Show every finding of the present text, which has been analysed."""
    snapshot = buffer.snapshot
    if snapshot.findings != snapshot.found or snapshot.unread:
        buffer.shown = snapshot.findings = snapshot.found
        buffer.texts_shown.append(hash(snapshot.analysis.source))
        diagnostics.publish(ls, buffer, snapshot)


async def _analyse_and_publish(ls: Session, buffer: Buffer, snapshot: Snapshot, delay: float) -> None:
    if buffer.preferences is None:
        return  # it is analysed when they arrive
    failure = None
    try:
        await _analyse_snapshot(ls, buffer, snapshot, delay)
    except CancelledError:
        return
    except MerihariError as error:
        failure = str(error)
    except Exception as error:
        failure = _("internal error: {error}").format(error=repr(error))
    if snapshot.superseded.is_set():
        return
    snapshot.highlights_ready.set()
    snapshot.findings_ready.set()
    buffer.failure, buffer.shown = None, snapshot.findings
    if snapshot.document and snapshot.document.is_garbled:
        failure = _(GARBLED)
    if failure:
        buffer.failure = _("{name} cannot be analysed: {failure}").format(name=buffer.name, failure=failure)
        # By document, since the count in a limit's message changes with every keystroke.
        ls.warn_once(buffer.failure, key=buffer.uri)
    diagnostics.publish(ls, buffer, snapshot)
    ls.report_status()
    if len(snapshot.revision.lines.text) > LONG:
        await asyncio.to_thread(process.trim_memory)
    if snapshot.findings == snapshot.found:
        buffer.texts_shown.append(hash(snapshot.analysis.source))
        return
    await _wait(snapshot.superseded, IDLE)
    if not snapshot.superseded.is_set():
        show_all(ls, buffer)


async def _analyse_snapshot(ls: Session, buffer: Buffer, snapshot: Snapshot, delay: float) -> None:
    if buffer.setup is None:
        return
    pause_ends, length = time.monotonic() + delay, len(snapshot.revision.lines.text)
    await _wait(snapshot.is_awaited, _HEAD_START if delay or length > LONG else 0)
    snapshot.checkpoint()
    is_loading = buffer.checked_to is not None and length > LONG
    async with progress_bar(ls, _("Reading {name}").format(name=buffer.name) if is_loading else None) as report:
        document = await _highlight(ls, buffer, snapshot)
        await _wait(snapshot.superseded, pause_ends - time.monotonic())
        snapshot.checkpoint()
        ((version, snapshot.skipped),) = await books.in_their_books(ls, [buffer])
        snapshot.checkpoint()
        snapshot.analysis = version
        snapshot.unread = await asyncio.to_thread(version.unread)

        async def collect(findings: Callable[[Checkpoint], Sequence[Finding]]) -> None:
            snapshot.checkpoint()
            found = await asyncio.to_thread(findings, snapshot.checkpoint)
            snapshot.checkpoint()
            snapshot.found = found = diagnostics.without_unwritten(document, found, buffer.last_edit)
            is_undone = hash(snapshot.analysis.source) in buffer.texts_shown
            snapshot.findings = tuple(
                diagnostics.findings_to_show(document, found, buffer.shown, None if is_undone else buffer.cursor)
            )

        for offset in range(buffer.checked_to or 0, length, LONG) if is_loading else ():
            await collect(partial(snapshot.analysis.findings_so_far, offset))
            buffer.checked_to = offset
            diagnostics.publish(ls, buffer, snapshot)
            report(offset / length)
        await collect(snapshot.analysis.findings)
        buffer.checked_to = None


async def _highlight(ls: Session, buffer: Buffer, snapshot: Snapshot) -> Document:
    def highlight() -> Document:
        snapshot.document = snapshot.analysis.document()
        snapshot.highlights = snapshot.analysis.highlights(snapshot.checkpoint)
        return snapshot.document

    async with buffer.answering_screen:
        pass  # what the editor has asked for goes first
    # One at a time, so that typing into a book that is still being read does not fill every thread.
    async with buffer.reading:
        snapshot.checkpoint()
        document = await asyncio.to_thread(highlight)
    snapshot.highlights_ready.set()
    if buffer.needs_refresh:
        buffer.needs_refresh = False
        ls.refresh_highlights()
    return document


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
