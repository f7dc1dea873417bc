"""The server's process: it returns memory that it no longer uses, and exits when the editor has gone."""

import asyncio
import ctypes
import gc
import os
import sys
import threading
import time

_SECONDS_TO_STOP = 1  # for work on a closed document that was under way
_M_ARENA_MAX = -8

_POLL_SECONDS = 1


def share_one_heap() -> None:
    """Or each worker thread grows its own, and none can use what another has freed."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def trim_memory() -> None:
    _ask_glibc("malloc_trim", 0)


async def release_memory() -> None:
    await asyncio.sleep(_SECONDS_TO_STOP)
    gc.collect()
    trim_memory()


def _ask_glibc(name: str, *arguments: int) -> None:
    """Unlike other allocators, glibc's keeps what is freed until it is asked."""
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def exit_with_editor(process_id: int) -> None:
    """Even if something else still holds the server's input open."""

    def watch() -> None:
        while _is_running(process_id):
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    # From inside a container, the editor's process cannot be seen at all.
    if process_id > 0 and _is_running(process_id):
        threading.Thread(target=watch, daemon=True).start()


def _is_running(process_id: int) -> bool:
    try:
        if sys.platform == "win32":  # where `os.kill` would interrupt it
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process_id)
            state = _winapi.WaitForSingleObject(handle, 0)
            _winapi.CloseHandle(handle)
            return state == _winapi.WAIT_TIMEOUT
        os.kill(process_id, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True
