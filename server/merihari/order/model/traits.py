"""What the linear model of short texts knows of one paragraph.

Stored models depend on every detail of this and of trait_words.toml, so a change to either needs a new model format.
That is why it shares nothing with the cues, which are free to change.
"""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from merihari.document.cache import cached_by_text
from merihari.document.words import Tag, Words, key

_NUMBER = "[0-9０-９〇一二三四五六七八九十百千][0-9０-９〇一二三四五六七八九十百千]{0,5}"
_OPEN_CLASSES = frozenset({Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.VERB, Tag.ADJECTIVE})
_NOMINAL = frozenset({Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.SUFFIX, Tag.ATOM})
_OPENING, _DATED, _LONGEST_LABEL, _BRIEF = 10, 60, 120, 140  # characters


class Traits(NamedTuple):
    classes: tuple[str, ...]  # common enough to be paired with a neighbour's
    phrases: tuple[str, ...]  # how it opens and ends
    words: tuple[str, ...]
    dependence: str  # the kind of word by which it leans on the paragraph before
    asks: bool
    content: frozenset[int]
    topic: frozenset[int]
    opening: frozenset[int]
    closing: frozenset[int]
    roots: frozenset[str]  # they tie 開店 to 店, which whole words do not


@cached_by_text
def traits_of(words: Words) -> Traits:
    paragraph, text = _Paragraph(words), words.text
    surfaces = [words.surface(index) for index in range(len(words))]
    tagged = zip(surfaces, words.tags.tolist(), strict=True)
    frame = [f"<{tag}>" if tag in _OPEN_CLASSES else word for word, tag in tagged]
    marker = next((index for index, word in enumerate(surfaces) if word in ("は", "も")), 0)
    subject = next((word for word in surfaces if word in ("は", "が", "も")), "")
    phrases = (
        *(f"opens {''.join(surfaces[:count])}" for count in (1, 2)),
        *(f"opens as {''.join(frame[:count])}" for count in (2, 3)),
        *(f"ends as {''.join(frame[-count:-1])}" for count in (4, 5)),
        *(f"ends {text[-count:]}" for count in (4, 6, 8)),
        f"length {min(len(text) // 10, 6)}",
    )
    return Traits(
        (*paragraph.classes(), f"subject {subject}", f"tense {''.join(frame[-3:-1])}"),
        phrases,
        tuple(dict.fromkeys([*map(str, words.keys.tolist()), *map("".join, pairwise(frame))])),
        paragraph.dependence(),
        paragraph.asks(),
        _content(words, 0, len(text)),
        _content(words, 0, int(words.starts[marker]) if marker else 0),
        _content(words, 0, _OPENING),
        _content(words, len(text) // 2, len(text)),
        frozenset(_pattern("root").findall(text)),
    )


class _Paragraph:
    def __init__(self, words: Words) -> None:
        self.words, self.text = words, words.text
        self.starts, self.ends = set(words.starts.tolist()), set(words.ends.tolist())
        self.sentences = list(pairwise([0, *words.starts[words.sentences[1:-1]].tolist(), len(self.text)]))
        self.first_end = self.sentences[0][1]
        head, link = _pattern("head").match(self.text), _pattern("link").match(self.text)
        self.head = head.lastgroup if head else None
        self.link = link if link and link.end() in self.ends else None
        self.step = next(self._steps(), None)
        self.pointer = next(self._pointers(), None)
        self.announcement = next(self._announcements(), None)

    def classes(self) -> Iterator[str]:
        yield from ("any", f"part {self.head or self._role()}", f"leans {self.dependence()}")
        if self.link:
            yield f"link {self.link[0]}"
        if self.step:
            yield f"step {self.step[1].lastgroup}"
        if self.pointer:
            yield f"pointer {self.pointer[1]}"
        holds = {
            "dependence": self.dependence(),
            "question": self.asks(),
            "announcement": self.announcement is not None,
            "done": _pattern("done").match(self.text),
            "moments": self._is_dated(),
        }
        yield from (name for name, found in holds.items() if found)
        yield from (name for name in _lists()["anywhere"] if _pattern("anywhere", name).search(self.text))

    def dependence(self) -> str:
        if self.link and self.link.lastgroup != "turn":
            return self.link.lastgroup or ""
        if self.step and self.step[0] == 0 and not _is_first(self.step[1]):
            return self.step[1].lastgroup or ""
        if self.head in ("summary", "recap", "answer"):
            return self.head
        if self.pointer and self.pointer[0] == 0 and self.pointer[1] != "deictic" and self.announcement != 0:
            return self.pointer[1]
        return ""

    def asks(self) -> bool:
        if self.head == "question" or _pattern("asking").search(self.text, max(len(self.text) - 8, 0)):
            return True
        is_brief = len(self.text) <= _BRIEF and len(self.sentences) == 2
        return is_brief and bool(_pattern("asking").search(self.text, 0, self.first_end))

    def _steps(self) -> Iterator[tuple[int, re.Match[str]]]:
        for start, _end in self.sentences:
            match = _pattern("step").match(self.text, start)
            if not match and start == 0 and (topic := _pattern("topic").match(self.text)):
                match = _pattern("step").match(self.text, topic.end())
                match = None if match and match.lastgroup == "label" else match
            if match and match.end() in self.ends:
                yield start, match

    def _pointers(self) -> Iterator[tuple[int, str]]:
        for match in _pattern("pointer").finditer(self.text, 0, self.first_end):
            start, kind, is_whole = match.start(), match.lastgroup or "", match.end() in self.ends
            if start not in self.starts or (match[0] == "同" and not is_whole):
                continue
            noun = self._noun_after(match.end()) if kind in ("determiner", "above") else None
            if noun and kind == "above":
                yield start, kind
            elif noun in _listed("deictic"):
                yield start, "deictic" if self.text.startswith("この", start) else "shell"
            elif noun:
                yield start, "shell" if noun in _listed("shell") else "noun"
            elif kind != "determiner" and is_whole:
                yield start, kind

    def _noun_after(self, offset: int) -> str | None:
        first, noun = bisect_left(self.words.starts, offset), None
        for index, tag in enumerate(self.words.tags[first : first + 6].tolist(), first):
            if tag in _NOMINAL or tag == Tag.PREFIX:
                noun = self.words.surface(index) if tag <= Tag.PROPER_NOUN else noun
                if index == first and self.words.surface(index) in _listed("deictic"):
                    break
            elif index > first or tag not in (Tag.ADJECTIVE, Tag.ADNOMINAL):
                break
        return noun

    def _announcements(self) -> Iterator[int]:
        for start, end in self.sentences[:4]:
            verb = _pattern("announcing", "verb").search(self.text, max(start, end - 30), end)
            if verb and not _pattern("announcing", "deferred").search(self.text, start, end):
                yield (_pattern("announcing", "subject").search(self.text, start, verb.start()) or verb).start()

    def _role(self) -> str | None:
        text, first_end, last_start = self.text, self.first_end, self.sentences[-1][0]
        if text.startswith(("「", "『")):
            return "body"
        if len(self.sentences) > 1 and _pattern("self_introduction").match(text, 0, first_end):
            first_end = self.sentences[1][1]
        opening = _pattern("opening").search(text, 0, first_end)
        found = [opening if opening and opening.lastgroup != "thanks" else None]
        if len(self.sentences) <= 3:
            found.append(None if "」" in text[last_start:] else _pattern("closing").search(text, last_start))
            found.append(_pattern("ending").search(text, 0, first_end))
        if role := next(filter(None, [*found, opening]), None):
            return role.lastgroup
        if len(text) > _LONGEST_LABEL or _pattern("stop").search(text):
            return "body"
        if _pattern("address").search(text):
            return "address"
        tags = [tag for tag in self.words.tags.tolist() if tag != Tag.SYMBOL]
        return "label" if (tags and tags[-1] in _NOMINAL) or text.endswith(("について", "より")) else "body"

    def _is_dated(self) -> bool:
        text, end = self.text, min(self.first_end, _DATED)
        named = (match.span() for match in _pattern("period").finditer(text, 0, end))
        spans = [(start, stop) for start, stop in named if start in self.starts and stop in self.ends]
        for match in _pattern("moment").finditer(text, 0, end):
            prefix = _pattern("time_prefix").search(text, max(match.start() - 4, 0), match.start())
            start = (prefix or match).start()
            if match.lastgroup != "year" or _pattern("calendar_year").match(text, start):
                spans.append((start, match.end()))
        undating = _pattern("undating")
        return any(not text.endswith(("年", "）", ")"), 0, at) and not undating.match(text, stop) for at, stop in spans)


def _is_first(step: re.Match[str]) -> bool:
    if step.lastgroup in ("ordinal", "label"):
        return bool(_pattern("number_one").search(step[0]))
    return step.lastgroup in ("first", "one")


def _content(words: Words, start: int, end: int) -> frozenset[int]:
    inside = (start <= words.starts) & (words.starts < end)
    is_content = (words.tags <= Tag.PROPER_NOUN) | (words.tags == Tag.VERB)
    return frozenset(words.keys[inside & is_content].tolist()).difference(map(key, _listed("light")))


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("trait_words.toml").read_text("utf-8"))


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


@cache
def _pattern(name: str, kind: str = "") -> re.Pattern[str]:
    lists = _lists()[name][kind] if kind else _lists()[name]
    if isinstance(lists, dict):
        lists = " ".join(f"(?P<{each}>{words.strip()})" for each, words in lists.items())
    return re.compile("|".join(lists.split()).replace("#", _NUMBER))
