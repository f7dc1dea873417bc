"""Patterns that are compiled when first used. Most runs need few of them, and a range of kanji is slow to compile."""

import re
from typing import Any, cast


class LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # `abc` and `pickle` probe for special names
            raise AttributeError(name)
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # so later calls go straight to the compiled pattern
        return value


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile` for a constant. Call its own methods, since the functions of `re` refuse it."""
    return cast(re.Pattern[str], LazyPattern(pattern, flags))
