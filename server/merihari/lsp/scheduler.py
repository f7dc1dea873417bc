"""Analysis off the protocol thread: highlights at once, then order when the typing pauses."""

import asyncio
from contextlib import suppress

from merihari.errors import CancelledError, MerihariError
from merihari.lsp import diagnostics
from merihari.lsp.buffer import Buffer, Revision, Snapshot
from merihari.lsp.holdback import is_held_back
from merihari.lsp.session import Session
from merihari.messages import Message
from merihari.text.document import Document
from merihari.text.reader import read

TYPING_PAUSE = 0.3  # seconds


def analyse(ls: Session, buffer: Buffer, revision: Revision, delay: float = 0) -> None:
    """Make `revision` the buffer's present text, and cancel all work on the one before."""
    buffer.snapshot.supersede()
    buffer.snapshot = Snapshot(revision)
    ls.spawn(_run(ls, buffer, buffer.snapshot, delay))


async def _run(ls: Session, buffer: Buffer, snapshot: Snapshot, delay: float) -> None:
    if buffer.preferences is None:
        return  # it is analysed when they arrive
    failure = None
    try:
        await _fill(buffer, snapshot, delay)
    except CancelledError:
        return
    except MerihariError as error:
        failure = str(error)
    except Exception as error:
        failure = f"internal error: {error!r}"
    if snapshot.superseded.is_set():
        return
    snapshot.highlighted.set()
    buffer.failure = None
    if failure:
        name = buffer.path.name if buffer.path else buffer.uri
        message = Message(f"{name} を解析できません: {failure}", f"{name} cannot be analysed: {failure}")
        buffer.failure = message.text(ls.language)
        # By document, since the count in a limit's message changes with every keystroke.
        ls.warn_once(message, key=buffer.uri)
    diagnostics.publish(ls, buffer.uri, snapshot)
    ls.report_status()


async def _fill(buffer: Buffer, snapshot: Snapshot, delay: float) -> None:
    if (analyzer := buffer.analyzer) is None:
        return
    revision = snapshot.revision

    def highlight() -> Document:
        snapshot.document = read(revision.lines.text, buffer.syntax)
        snapshot.highlights = analyzer.highlights(snapshot.document, snapshot.checkpoint)
        return snapshot.document

    # One at a time, so that typing into a book that is still being read does not fill every thread.
    async with buffer.reading:
        snapshot.checkpoint()
        document = await asyncio.to_thread(highlight)
    snapshot.highlighted.set()
    with suppress(TimeoutError):
        await asyncio.wait_for(snapshot.superseded.wait(), delay)
    snapshot.checkpoint()
    report = await asyncio.to_thread(analyzer.order, document, snapshot.checkpoint)
    snapshot.findings = tuple(each for each in report.findings if not is_held_back(document, each, revision.cursor))
