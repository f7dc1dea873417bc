"""The word lists of a TOML file, as patterns."""

import re
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_DIGIT = "[0-9０-９〇一二三四五六七八九十百千]"
# A pattern that starts with a set, and not with a repeat, is searched for several times faster.
NUMBER = f"{_DIGIT}{_DIGIT}{{0,5}}"


def _alternation(words: str) -> str:
    return "|".join(words.split()).replace("#", NUMBER)


class Signs:
    """A list that one cue keeps for itself, written as those of `lexicon.toml` are. Its `kind` names what it finds."""

    def __init__(self, words: str, kind: str = "words") -> None:
        self.words, self.kind = words, kind

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(_alternation(self.words))


class WordLists:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.pattern, self.classes, self.listed = cache(self._pattern), cache(self._classes), cache(self._listed)
        self._entries, self._any_class = cache(self._alternations), cache(self._ungrouped)

    @cached_property
    def table(self) -> Any:
        return tomllib.loads(self._path.read_text("utf-8"))

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """For each noun of the `stands_for` section, the name of its list."""
        return {noun: nouns for nouns in self.table["stands_for"] for noun in nouns.split()}

    def search_classes(self, section: str, text: str, start: int, end: int) -> re.Match[str] | None:
        """As `classes(section).search`, which its groups would slow down at every character."""
        found = self._any_class(section).search(text, start, end)
        return found and self.classes(section).match(text, found.start(), end)

    def _alternations(self, section: str) -> dict[str, str]:
        return {name: _alternation(words) for name, words in self.table[section].items()}

    def _pattern(self, section: str, name: str) -> re.Pattern[str]:
        return re.compile(self._entries(section)[name])

    def _classes(self, section: str) -> re.Pattern[str]:
        """A match's `lastgroup` names the list that it came from. Earlier lists win."""
        return re.compile("|".join(f"(?P<{name}>{words})" for name, words in self._entries(section).items()))

    def _ungrouped(self, section: str) -> re.Pattern[str]:
        return re.compile("|".join(self._entries(section).values()))

    def _listed(self, name: str) -> frozenset[str]:
        return frozenset(self.table["words"][name].split())


CUE_WORDS = WordLists(Path(__file__).with_name("lexicon.toml"))
