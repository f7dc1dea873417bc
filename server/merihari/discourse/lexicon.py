"""The word lists of lexicon.toml. Each is compiled when it is first used."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

DIGIT = "[0-9０-９〇一二三四五六七八九十百千]"
# A pattern that starts with a set, and not with a repeat, is searched for several times faster.
NUMBER = f"{DIGIT}{DIGIT}{{0,5}}"


class Phrase(NamedTuple):
    """Characters `start:end` of a paragraph's text, and the list that they belong to."""

    kind: str
    start: int
    end: int

    @classmethod
    def of(cls, match: re.Match[str], kind: str = "") -> "Phrase":
        return cls(match.lastgroup or kind, *match.span())


@cache
def lexicon() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))


def any_of(*names: str) -> str:
    """The lists as one group, to be part of a larger pattern."""
    entries = [entry for name in names for entry in _list(name).split()]
    return f"(?:{'|'.join(entries)})".replace("#", NUMBER)


@cache
def pattern(name: str) -> re.Pattern[str]:
    """For a prefix such as `step`, a match's `lastgroup` names its kind."""
    if isinstance(kinds := _list(name), dict):
        return re.compile("|".join(f"(?P<{kind}>{any_of(f'{name}.{kind}')})" for kind in kinds))
    return re.compile(any_of(name))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_list(name).split())


def _list(name: str) -> Any:
    prefix, _dot, kind = name.partition(".")
    return lexicon()[prefix][kind] if kind else lexicon()[prefix]
