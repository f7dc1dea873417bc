"""The word lists in `lexicon.toml`, as patterns."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_DIGIT = "[0-9０-９〇一二三四五六七八九十百千]"
# A pattern that starts with a set, and not with a repeat, is searched for several times faster.
NUMBER = f"{_DIGIT}{_DIGIT}{{0,5}}"


@cache
def table(name: str) -> Any:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def entries(section: str) -> dict[str, str]:
    """Each list of the section as one alternation."""
    lists: dict[str, str] = table("lexicon")[section]
    return {name: "|".join(words.split()).replace("#", NUMBER) for name, words in lists.items()}


@cache
def pattern(section: str, name: str) -> re.Pattern[str]:
    return re.compile(entries(section)[name])


@cache
def classes(section: str) -> re.Pattern[str]:
    """A match's `lastgroup` names the list that it came from. Earlier lists win."""
    return re.compile("|".join(f"(?P<{name}>{words})" for name, words in entries(section).items()))


def search_classes(section: str, text: str, start: int, end: int) -> re.Match[str] | None:
    """As `classes(section).search`, which its groups would slow down at every character."""
    found = _ungrouped(section).search(text, start, end)
    return found and classes(section).match(text, found.start(), end)


@cache
def _ungrouped(section: str) -> re.Pattern[str]:
    return re.compile("|".join(entries(section).values()))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(table("lexicon")["words"][name].split())


@cache
def stand_ins() -> dict[str, str]:
    """For each noun of the `stands_for` section, the name of its list."""
    return {noun: nouns for nouns in table("lexicon")["stands_for"] for noun in nouns.split()}
