"""A progress bar, in editors that have one."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from merihari.lsp.session import Session

_ANSWER_SECONDS = 1


@asynccontextmanager
async def progress_bar(
    ls: Session, title: str | None, cancel: Callable[[], None] | None = None
) -> AsyncIterator[Callable[..., None]]:
    """Gives a function that takes the share that is done, and perhaps a message. Without a title there is no bar."""
    if not (title and (token := await _token(ls))):
        yield lambda share, message=None: None
        return
    bars = ls.work_done_progress
    bars.begin(token, types.WorkDoneProgressBegin("Merihari", cancellable=bool(cancel), message=title, percentage=0))
    if cancel:
        bars.tokens[token].add_done_callback(lambda _cancelled: cancel())
    try:
        yield lambda share, message=None: bars.report(
            token, types.WorkDoneProgressReport(message=message, percentage=round(100 * share))
        )
    finally:
        bars.end(token, types.WorkDoneProgressEnd())


async def _token(ls: Session) -> str | None:
    if ls.supports("window.work_done_progress"):
        with suppress(JsonRpcException, TimeoutError):
            request = types.WorkDoneProgressCreateParams(token := uuid4().hex)
            await asyncio.wait_for(asyncio.shield(ls.window_work_done_progress_create_async(request)), _ANSWER_SECONDS)
            return token
    return None
