"""Standard input and output.

pygls reads each header and body on a pool thread. Beside a running analysis, every one of those hand-overs waits
its turn for the interpreter, so here a single thread feeds the event loop instead.
"""

import asyncio
import os
import re
import sys
import threading

from pygls.io_ import StdoutWriter, run_async
from pygls.server import JsonRPCServer

# Stands for a byte that is not UTF-8, which Neovim passes on. Losing the whole message would lose an edit.
UNKNOWN_BYTE = "\x1a"

_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


class _Input(asyncio.StreamReader):
    async def readexactly(self, n: int) -> bytes:
        body = (await super().readexactly(n)).decode("utf-8", "surrogateescape")
        return _ESCAPED_BYTE.sub(lambda _: f"\\u{ord(UNKNOWN_BYTE):04x}", body).encode()


async def converse(server: JsonRPCServer) -> None:
    """Handle messages until the input closes."""
    loop, reader = asyncio.get_running_loop(), _Input()

    def feed() -> None:
        try:
            while data := os.read(sys.stdin.fileno(), 1 << 16):
                loop.call_soon_threadsafe(reader.feed_data, data)
        finally:
            loop.call_soon_threadsafe(reader.feed_eof)

    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    threading.Thread(target=feed, daemon=True).start()
    await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)
