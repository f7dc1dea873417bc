"""Caches of work done on a paragraph, bounded by the amount of text in them.

Each has room for the largest document read so far and a little more. So a book stays cached whole,
while the discarded versions of a paragraph that is being typed never pile up.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_SPARE_CHARACTERS = 200_000
_ENTRY_OVERHEAD = 40  # an entry's objects, in characters' worth of memory
_SHORTEST_USUAL_LINE = 8

_room = _SPARE_CHARACTERS


def make_room_for(source: str) -> None:
    global _room
    lines = min(source.count("\n"), len(source) // _SHORTEST_USUAL_LINE)
    _room = max(_room, _SPARE_CHARACTERS + len(source) + _ENTRY_OVERHEAD * lines)


def cached_by_text(function: Function) -> Function:
    """Like `lru_cache`, but an entry costs the length of its first argument. Arguments are positional."""
    entries: OrderedDict[tuple[Any, ...], Any] = OrderedDict()
    lock = threading.Lock()
    used = 0

    @wraps(function)
    def cached(*arguments: Any) -> Any:
        nonlocal used
        try:
            entries.move_to_end(arguments)
            return entries[arguments]
        except KeyError:
            pass
        result = function(*arguments)
        with lock:
            if arguments not in entries:
                used += len(arguments[0]) + _ENTRY_OVERHEAD
            result = entries.setdefault(arguments, result)
            while used > _room:
                used -= len(entries.popitem(last=False)[0][0]) + _ENTRY_OVERHEAD
        return result

    return cast(Function, cached)
