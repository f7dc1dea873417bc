"""Returning to the system what is no longer used. Unlike other allocators, glibc's has to be asked."""

import asyncio
import ctypes
import gc
import sys

_SECONDS_TO_STOP = 1  # for work on a closed document that was under way
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Or each worker thread grows its own, and none can use what another has freed."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def trim() -> None:
    _ask_glibc("malloc_trim", 0)


async def give_back() -> None:
    await asyncio.sleep(_SECONDS_TO_STOP)
    gc.collect()
    trim()


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
