"""Dates, times and ages, as ranges on a scale."""

import re
from functools import cache
from typing import NamedTuple

from merihari.document.words import Words
from merihari.order.cues.cue_words import CueWords, cue_words_of, ends_a_word, numbers_in, starts_a_word
from merihari.order.cues.lexicon import NUMBER, WordLists

_REACH = 60  # a time further in than this does not date the paragraph
_YEAR, _MONTH = 10_000, 100
_HOURS_PER = {"分": 1 / 60, "時": 1, "日": 24, "週": 168, "月": 720, "年": 8760}
_AGE_ON_ENTERING = {"小": 6, "中": 12, "高": 15, "大": 18}
_FIRST_YEAR, _LAST_YEAR = 500, 2200  # any other number of years is a duration, or of an unknown era
_ASIDE = re.compile("[（(].*[）)]")
_UNIT = re.compile("[分時日週月年回度合キ]")

_Range = tuple[str, float, float]


class Moment(NamedTuple):
    mark: CueWords
    scale: str  # only moments on one scale can be compared
    first: float
    last: float
    leads: bool  # the paragraph opens with it, or with a subject and then it

    def precedes(self, other: "Moment") -> bool:
        return self.last < other.first


def moments_in(lists: WordLists, words: Words, end: int) -> dict[str, Moment]:
    """The first moment on each scale before `end`."""
    moments: dict[str, Moment] = {}
    text, end = words.text, min(end, _REACH)
    for match in _numbered(lists).finditer(text, 0, end):
        prefix = lists.pattern("words", "time_prefix").search(text, max(match.start() - 4, 0), match.start())
        start = (prefix or match).start()
        value = _measure(lists, match.lastgroup or "", _ASIDE.sub("", text[start : match.end()]))
        if value and value[0] not in moments and not _is_undated(lists, text, start, match.end()):
            moments[value[0]] = Moment(CueWords("time", start, match.end()), *value, _leads(lists, text, start))
    names, periods = _named(lists)
    for match in names.finditer(text, 0, end):
        value = periods[match[0]]
        whole = value[0] not in moments and starts_a_word(words, match.start()) and ends_a_word(words, match.end())
        if whole and not _is_undated(lists, text, *match.span()):
            moments[value[0]] = Moment(cue_words_of(match, "time"), *value, _leads(lists, text, match.start()))
    return moments


def _is_undated(lists: WordLists, text: str, start: int, end: int) -> bool:
    """A month after a year that was not understood cannot be compared, and a deadline dates nothing."""
    return text[start - 1 : start] in ("年", "）", ")") or bool(lists.pattern("words", "undating").match(text, end))


def _leads(lists: WordLists, text: str, start: int) -> bool:
    return not start or bool(lists.pattern("words", "subject").fullmatch(text, 0, start))


@cache
def _numbered(lists: WordLists) -> re.Pattern[str]:
    return re.compile(f"[元{NUMBER[1:]}(?:{lists.classes('moment').pattern})")


@cache
def _named(lists: WordLists) -> tuple[re.Pattern[str], dict[str, _Range]]:
    periods = {
        name: (scale, first * _YEAR, (last + 1) * _YEAR - 1) if scale == "year" else (scale, first, last)
        for scale, ranges in lists.table["period"].items()
        for names, (first, last) in ranges.items()
        for name in names.split()
    }
    return re.compile("|".join(sorted(periods, key=len, reverse=True))), periods


def _measure(lists: WordLists, kind: str, text: str) -> _Range | None:
    numbers = numbers_in(text)
    if not numbers:
        return None
    match kind:
        case "year" if text[0] in _AGE_ON_ENTERING and text[1] != "正":
            age = _AGE_ON_ENTERING[text[0]] + numbers[0] - 1
            return "age", age, age
        case "year":
            year = (numbers[0] + lists.table["era"].get(text[:2], 0)) * _YEAR
            if not _FIRST_YEAR * _YEAR <= year <= _LAST_YEAR * _YEAR:
                return None
            if len(numbers) > 1:
                first, last = _day_of_year(numbers[1:], text)
                return "year", year + first, year + last
            return "year", year, year + (10 if text.endswith("代") else 1) * _YEAR - 1
        case "century":
            return "year", (numbers[0] - 1) * 100 * _YEAR, numbers[0] * 100 * _YEAR - 1
        case "date":
            return "date", *_day_of_year(numbers, text)
        case "clock":
            hour = _hour(numbers, text)
            return "clock", hour, hour
        case "age":
            return "age", numbers[0], numbers[0] + (9 if text.endswith("代") else 0)
        case "ago":
            return "ago", -numbers[0], -numbers[0]
        case "elapsed":
            hours = numbers[0] * _HOURS_PER[_UNIT.findall(text)[0]]
            return "elapsed", hours, hours
        case "count":
            return "count" + _UNIT.findall(text)[0], numbers[0], numbers[0]
        case _:
            return kind, numbers[0], numbers[0]


def _day_of_year(numbers: list[int], text: str) -> tuple[int, int]:
    parts = {"上旬": (1, 10), "中旬": (11, 20), "下旬": (21, 31), "月末": (25, 31)}
    first, last = (numbers[1], numbers[1]) if len(numbers) > 1 else parts.get(text[-2:], (1, 31))
    return numbers[0] * _MONTH + first, numbers[0] * _MONTH + last


def _hour(numbers: list[int], text: str) -> float:
    hour, minutes = numbers[0], 30 if text.endswith("半") else sum(numbers[1:])
    afternoon = (hour < 12 and text.startswith(("午後", "夕方", "夜", "晩"))) or (hour < 6 and text.startswith("昼"))
    # Without 午後, a day's story still means the afternoon by 三時.
    unmarked = hour < 5 and not text.startswith(("午前", "早朝", "朝", "深夜", "0"))
    late = text.startswith("深夜")
    return hour + minutes / 60 + (12 if afternoon or unmarked or (late and 9 < hour <= 12) else 24 if late else 0)
