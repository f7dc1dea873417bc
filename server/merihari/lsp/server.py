"""Start-up and exit."""

import gc
import logging
import os
import sys
from pathlib import Path


def serve(models: Path | None) -> None:
    """Speak the protocol on standard input and output until the editor leaves."""
    # Nothing that start-up allocates is garbage, and looking through it again would stall a keystroke.
    gc.disable()
    import asyncio

    from merihari.lsp.lifecycle import create
    from merihari.lsp.transport import converse

    ls = create(models)
    gc.freeze()
    gc.enable()
    # How long an analysis may keep the protocol thread from running.
    sys.setswitchinterval(0.0005)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)

    status = 0
    try:
        asyncio.new_event_loop().run_until_complete(converse(ls.protocol))
    except SystemExit as request:
        status = int(request.code or 0)
    except (BrokenPipeError, KeyboardInterrupt):
        pass
    # An ordinary exit would wait for the threads, and one may be deep in a long document.
    os._exit(status)
