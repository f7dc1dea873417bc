"""Work done on a paragraph, kept for as long as its document is open.

Each cache has room for the document and a little more. So a book stays cached whole, while the discarded versions of
a paragraph that is being typed never pile up. Those are dropped first: an edit asks for little else, so the rest of a
book may go unused for hours and still be needed.
"""

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

_SPARE_CHARACTERS = 50_000
_ENTRY_OVERHEAD = 40  # an entry's objects, in characters' worth of memory
_SHORTEST_USUAL_LINE = 8
_MOST_FOR_ONE_EDIT = 5_000  # a version that adds more is reading the document, and not only what was typed
_RECENT_VERSIONS = 4


class Cache:
    """Drops what was used longest ago. Safe to share between threads."""

    def __init__(self, room: int) -> None:
        self.room = room
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._used = 0
        self._lock = threading.Lock()
        self._added: deque[list[Hashable]] = deque([[]])  # by each recent version
        self._added_now = 0

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Hashable) -> Any:
        """None if it is not there."""
        try:
            self._entries.move_to_end(key)
            return self._entries[key][0]
        except KeyError:
            return None

    def keep(self, key: Hashable, value: Value, characters: int = 0) -> Value:
        """The value that is kept, which is an earlier one if another thread got there first."""
        entry = value, characters + _ENTRY_OVERHEAD
        with self._lock:
            kept = self._entries.setdefault(key, entry)
            if kept is entry:
                self._used += entry[1]
                self._added_now += entry[1]
                if self._added_now <= _MOST_FOR_ONE_EDIT:
                    self._added[-1].append(key)
            while self._used > self.room:
                self._used -= self._entries.popitem(last=False)[1][1]
        return cast(Value, kept[0])

    def start_version(self) -> None:
        with self._lock:
            if not self._added_now:
                return
            if self._added_now > _MOST_FOR_ONE_EDIT:
                self._added[-1].clear()
            self._added.append([])
            self._added_now = 0
            for key in self._added.popleft() if len(self._added) > _RECENT_VERSIONS else ():
                if key in self._entries:
                    self._entries.move_to_end(key, last=False)


class Caches(dict[Hashable, Cache]):
    """One document's caches, by the function or model that fills each."""

    room = _SPARE_CHARACTERS

    def __missing__(self, owner: Hashable) -> Cache:
        return self.setdefault(owner, Cache(self.room))

    def make_room_for(self, source: str) -> None:
        lines = min(source.count("\n"), len(source) // _SHORTEST_USUAL_LINE)
        self.room = max(self.room, _SPARE_CHARACTERS + len(source) + _ENTRY_OVERHEAD * lines)
        for cache in list(self.values()):
            cache.room = self.room

    def start_version(self) -> None:
        for cache in list(self.values()):
            cache.start_version()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)


# Work outside any open document, such as training, shares one set.
_IN_USE = ContextVar("caches", default=Caches())  # noqa: B039
caches_in_use = _IN_USE.get


def cached_by_text(function: Function) -> Function:
    """Like `lru_cache`, but an entry costs the length of its first argument. Arguments are positional."""

    @wraps(function)
    def cached(*arguments: Any) -> Any:
        cache = caches_in_use()[function]
        found = cache.get(arguments)
        return cache.keep(arguments, function(*arguments), len(arguments[0])) if found is None else found

    return cast(Function, cached)
