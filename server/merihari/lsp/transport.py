"""Standard input and output.

pygls reads each header and body on a pool thread. Beside a running analysis, every one of those hand-overs waits
its turn for the interpreter, so here a single thread feeds the event loop instead.
"""

import asyncio
import os
import re
import sys
import threading
from contextlib import suppress

from pygls.io_ import StdoutWriter
from pygls.server import JsonRPCServer

from merihari.lsp.gate import Gate

# Stands for a byte that is not UTF-8, which Neovim passes on. Losing the whole message would lose an edit.
UNKNOWN_BYTE = "\x1a"

_CONTENT_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


async def converse(server: JsonRPCServer) -> None:
    """Handle messages until the input closes."""
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()

    def feed() -> None:
        try:
            while data := os.read(sys.stdin.fileno(), 1 << 16):
                loop.call_soon_threadsafe(reader.feed_data, data)
        finally:
            loop.call_soon_threadsafe(reader.feed_eof)

    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    threading.Thread(target=feed, daemon=True).start()
    gate = Gate(server.protocol)
    with suppress(asyncio.IncompleteReadError):
        while True:
            if length := _CONTENT_LENGTH.search(await reader.readuntil(b"\r\n\r\n")):
                body = (await reader.readexactly(int(length[1]))).decode("utf-8", "surrogateescape")
                gate.receive(_ESCAPED_BYTE.sub(lambda _: f"\\u{ord(UNKNOWN_BYTE):04x}", body))
