"""The word lists in `lexicon.toml`, as patterns."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_NUMBER = "[0-9０-９〇一二三四五六七八九十百千]{1,6}"


@cache
def table(name: str) -> Any:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def entries(section: str) -> dict[str, str]:
    """Each list of the section as one alternation."""
    lists: dict[str, str] = table("lexicon")[section]
    return {name: "|".join(words.split()).replace("#", _NUMBER) for name, words in lists.items()}


@cache
def pattern(section: str, name: str) -> re.Pattern[str]:
    return re.compile(entries(section)[name])


@cache
def classes(section: str) -> re.Pattern[str]:
    """A match's `lastgroup` names the list that it came from. Earlier lists win."""
    return re.compile("|".join(f"(?P<{name}>{words})" for name, words in entries(section).items()))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(table("lexicon")["words"][name].split())
