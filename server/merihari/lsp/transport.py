"""Messages from standard input, and answers to standard output.

pygls reads each header and body on a pool thread. Beside a running analysis, every one of those hand-overs waits
its turn for the interpreter, so here a single thread feeds the event loop instead.
"""

import asyncio
import json
import logging
import os
import re
import sys
import threading
from contextlib import suppress
from enum import Enum
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.io_ import StdoutWriter
from pygls.protocol import JsonRPCProtocol
from pygls.server import JsonRPCServer

# Stands for a byte that is not UTF-8, which Neovim passes on. Losing the whole message would lose an edit.
UNKNOWN_BYTE = "\x1a"

_CONTENT_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")

log = logging.getLogger("merihari")


async def handle_messages(server: JsonRPCServer) -> None:
    """Until the input closes."""
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()

    def feed() -> None:
        try:
            while data := os.read(sys.stdin.fileno(), 1 << 16):
                loop.call_soon_threadsafe(reader.feed_data, data)
        finally:
            loop.call_soon_threadsafe(reader.feed_eof)

    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    threading.Thread(target=feed, daemon=True).start()
    dispatcher = _Dispatcher(server.protocol)
    with suppress(asyncio.IncompleteReadError):
        while True:
            if length := _CONTENT_LENGTH.search(await reader.readuntil(b"\r\n\r\n")):
                body = (await reader.readexactly(int(length[1]))).decode("utf-8", "surrogateescape")
                dispatcher.receive(_ESCAPED_BYTE.sub(lambda _: f"\\u{ord(UNKNOWN_BYTE):04x}", body))


class _Dispatcher:
    """Every request gets an answer: pygls gives none to one that it cannot parse, and knows no order of messages."""

    def __init__(self, protocol: JsonRPCProtocol) -> None:
        self._protocol = protocol
        self._is_initialized = self._is_shut_down = False
        # The protocol says that a value which we do not know must not fail.
        for kind in filter(_is_enum, vars(types).values()):
            protocol._converter.register_structure_hook(kind, _member_or_value)

    def receive(self, body: str) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(None, JsonRpcException("not JSON", types.ErrorCodes.ParseError.value))
            return
        if not isinstance(message, dict):
            self._refuse(None, JsonRpcException("not a message", types.ErrorCodes.InvalidRequest.value))
            return
        method = message.get("method")
        try:
            if method is not None:
                self._require_valid_now(method)
            self._protocol.handle_message(self._structured(message))
        except Exception as error:
            log.warning("%s", error)
            if method is not None and "id" in message:
                self._refuse(message["id"], error if isinstance(error, JsonRpcException) else JsonRpcInternalError())
        else:
            self._is_initialized |= method == types.INITIALIZE
            self._is_shut_down |= method == types.SHUTDOWN

    def _refuse(self, number: object, error: JsonRpcException) -> None:
        self._protocol._send_data(
            {"jsonrpc": "2.0", "id": number, "error": {"code": error.code, "message": error.message}}
        )

    def _require_valid_now(self, method: object) -> None:
        if method == types.EXIT:
            return
        if self._is_shut_down or (self._is_initialized and method == types.INITIALIZE) or not isinstance(method, str):
            raise JsonRpcException(f"{method} is not valid now", types.ErrorCodes.InvalidRequest.value)
        if not self._is_initialized and method != types.INITIALIZE:
            raise JsonRpcException(f"{method} came before initialize", types.ErrorCodes.ServerNotInitialized.value)

    def _structured(self, message: dict[str, Any]) -> Any:
        try:
            if message.get("method") == types.TEXT_DOCUMENT_CODE_ACTION:
                # They are other tools' too, and may be malformed. Ours are known without them.
                message["params"]["context"]["diagnostics"] = []
            return self._protocol.structure_message({"jsonrpc": "2.0", **message})
        except Exception as error:
            raise JsonRpcException(
                f"cannot read {message.get('method')}", types.ErrorCodes.InvalidParams.value
            ) from error


def _is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Enum)


def _member_or_value(value: object, kind: type[Enum]) -> object:
    return next((member for member in kind if member.value == value), value)
