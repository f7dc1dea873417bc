"""A close reading from an editor. It runs beside the typing, and only when the writer asks.

The address and the key come from the server's command line and environment, or with our own client's request. They
are never taken from settings, which a project can set.
"""

import asyncio
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from merihari.document.prose import Span
from merihari.errors import MerihariError, RefusedError
from merihari.llm import chat
from merihari.llm.model import LARGEST_PART, LanguageModel, UnusableModelError, one_line
from merihari.llm.reader import Progress, Reader
from merihari.llm.reading import Reading
from merihari.lsp import configuration, scheduler
from merihari.lsp.actions import Outcome, Target, find_target
from merihari.lsp.buffer import Buffer
from merihari.lsp.progress import progress_bar
from merihari.lsp.session import Session
from merihari.messages import _, ngettext

_TOKENS_FOR_EACH_CHARACTER = 3  # of a part: its own, its outline's and the instructions'


def register(ls: Session) -> None:
    ls.feature("merihari/closeReading")(_read_for_client)


async def start(ls: Session, target: Target) -> Outcome:
    """It answers at once, since some editors freeze until a command ends."""
    if not (model := ls.language_model):
        raise RefusedError(_("No language model is set. Start the server with --llm and --llm-url."))
    ls.spawn(_read_and_tell(ls, target, model))
    return Outcome(_("Sending the text to {model} at {place}.").format(model=model.name, place=model.place))


async def cancel(ls: Session, target: Target) -> Outcome:
    target.buffer.stop_close_reading()
    return Outcome()


async def clear(ls: Session, target: Target) -> Outcome:
    _show(ls, target.buffer, Reading())
    return Outcome()


async def _read_and_tell(ls: Session, target: Target, model: LanguageModel) -> None:
    title = _("Close reading by {model}").format(model=model.name)
    async with progress_bar(ls, title, cancel=target.buffer.stop_close_reading) as report:
        try:
            if summary := await _read(ls, target, model, lambda message, share: report(share, message)):
                ls.tell(summary)
        except MerihariError as error:
            ls.tell(str(error), types.MessageType.Error)


async def _read_for_client(ls: Session, params: Any) -> dict[str, str | None]:
    def report(message: str, share: float) -> None:
        progress = {"uri": params.uri, "message": message, "percentage": round(100 * share)}
        ls.protocol.notify("merihari/readingProgress", progress)

    place: Span | types.Range = (0, 0)
    if chosen := params.range:
        place = types.Range(*(types.Position(each.line, each.character) for each in (chosen.start, chosen.end)))
    try:
        model = chat.connect(params.model, params.url, params.key) if params.url else _editors_model(ls, params)
        return {
            "failure": None,
            "message": await _read(ls, await find_target(ls, params.uri, None, place), model, report),
        }
    except (MerihariError, RefusedError) as error:
        return {"failure": str(error), "message": None}


def _editors_model(ls: Session, params: Any) -> LanguageModel:
    room = min(LARGEST_PART, params.maxInputTokens // _TOKENS_FOR_EACH_CHARACTER) if params.maxInputTokens else None
    return LanguageModel(one_line(params.model), "", partial(_ask_editor, ls, params.uri), room or LARGEST_PART)


async def _ask_editor(ls: Session, uri: str, question: str) -> str:
    try:
        # Shielded, since pygls would fail on a late reply to a request that was cancelled.
        reply = await asyncio.shield(ls.protocol.send_request_async("merihari/ask", {"uri": uri, "question": question}))
    except JsonRpcException as error:
        raise UnusableModelError(one_line(error.message or "")) from None
    if reply.failure:
        raise UnusableModelError(reply.failure)
    return str(reply.answer)


async def _read(ls: Session, target: Target, model: LanguageModel, progress: Progress) -> str | None:
    """What to tell the writer, or None if it was stopped."""
    buffer, selection = target.buffer, target.span if target.span[0] < target.span[1] else None
    await configuration.refresh(ls, [buffer])
    if buffer.faults:  # settings that could not be read may exclude this file
        raise MerihariError(_("Nothing was sent. Mend this first: {fault}").format(fault=buffer.faults[0]))
    if buffer.setup is None:
        return _("Nothing was sent, since this file is excluded.")
    buffer.stop_close_reading()
    work = buffer.close_reading = asyncio.create_task(target.analysis.read_closely(Reader(model), selection, progress))
    try:
        await asyncio.wait([work])
    finally:
        work.cancel()
    if work.cancelled():
        return None
    try:
        reading = work.result()
    except RefusedError as refusal:
        return refusal.reason
    _show(ls, buffer, buffer.text.current.reading.updated_by(reading))
    findings = await asyncio.to_thread(buffer.text.current.findings)
    count = sum(finding.model is not None for finding in findings)
    notice = reading.notice(model.name)
    if not count:
        return notice or _("{model} has no findings.").format(model=model.name)
    summary = ngettext("{model} has {count:,} finding.", "{model} has {count:,} findings.", count)
    return " ".join(filter(None, (summary.format(model=model.name, count=count), notice)))


def _show(ls: Session, buffer: Buffer, reading: Reading) -> None:
    if ls.buffers.get(buffer.uri) is buffer:
        buffer.text.take_reading(reading)
        buffer.cursor = None  # or a finding on the paragraph last typed in would be held back
        scheduler.analyse(ls, buffer, buffer.snapshot.revision)
        ls.refresh_highlights()
