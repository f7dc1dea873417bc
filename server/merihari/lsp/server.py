"""Start-up and exit."""

import asyncio
import gc
import logging
import os
import sys
import threading
from functools import partial
from importlib import import_module
from pathlib import Path

from merihari.llm.model import LanguageModel
from merihari.lsp import process

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def serve(models: Path | None, language_model: LanguageModel | None) -> None:
    """Speak the protocol on standard input and output until the editor leaves."""
    # Nothing that start-up allocates is garbage, and looking through it again would stall a keystroke.
    gc.disable()
    # How long an analysis may keep the protocol thread from running.
    sys.setswitchinterval(0.0005)
    process.share_one_heap()
    from merihari.lsp.preferences import warm_up

    flags: dict[str, object] = {"models": _absolute(models)} if models else {}
    # Unpacking the models lets go of the interpreter, so it can overlap the slow imports below.
    threading.Thread(target=warm_up, args=(flags,), daemon=True).start()
    _import_protocol_types()
    from merihari.lsp.lifecycle import create
    from merihari.lsp.transport import handle_messages

    ls = create(flags, language_model)
    gc.freeze()
    # A book is a million objects, and a pass over them all is a pause that a writer feels.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)

    status = 0
    try:
        asyncio.new_event_loop().run_until_complete(handle_messages(ls))
    except SystemExit as request:
        status = int(request.code or 0)
    except (BrokenPipeError, KeyboardInterrupt):
        pass
    # An ordinary exit would wait for the threads, and one may be deep in a long document.
    os._exit(status)


def _absolute(path: Path) -> Path:
    """An editor starts the server without a shell, so nothing has expanded `~`."""
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's raises on ~nobody)


def _import_protocol_types() -> None:
    """Without `==` and `repr`. Compiling those for 550 classes is half of the import, and the server uses neither."""
    import attrs

    define = attrs.define
    attrs.define = partial(define, eq=False, repr=False)
    import_module("lsprotocol.types")
    attrs.define = define
