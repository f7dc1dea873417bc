"""A progress bar, in editors that have one."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from merihari.lsp.buffer import Buffer
from merihari.lsp.session import Session
from merihari.messages import _

_ANSWER_SECONDS = 1


@asynccontextmanager
async def progress(ls: Session, buffer: Buffer, is_wanted: bool) -> AsyncIterator[Callable[[float], None]]:
    """Gives a function that takes the share that is done."""
    if not (is_wanted and (token := await _token(ls))):
        yield lambda share: None
        return

    def send(value: object) -> None:
        ls.progress(types.ProgressParams(token, value))

    title = _("Reading {name}").format(name=buffer.name)
    send(types.WorkDoneProgressBegin("Merihari", message=title, percentage=0))
    try:
        yield lambda share: send(types.WorkDoneProgressReport(percentage=round(100 * share)))
    finally:
        send(types.WorkDoneProgressEnd())


async def _token(ls: Session) -> str | None:
    if ls.supports("window.work_done_progress"):
        with suppress(JsonRpcException, TimeoutError):
            request = types.WorkDoneProgressCreateParams(token := uuid4().hex)
            await asyncio.wait_for(asyncio.shield(ls.window_work_done_progress_create_async(request)), _ANSWER_SECONDS)
            return token
    return None
