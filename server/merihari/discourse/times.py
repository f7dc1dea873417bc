"""Dates, times and ages, as ranges on a scale."""

import re
from functools import cache
from typing import NamedTuple

from merihari.discourse.lexicon import NUMBER, Phrase, lexicon, pattern
from merihari.discourse.numerals import value
from merihari.discourse.phrases import is_whole
from merihari.document.words import Words
from merihari.patterns import lazy_regex

_REACH = 30  # characters; a time further in than this does not date its paragraph
_YEAR, _MONTH = 10_000, 100
_HOURS_PER = {"分": 1 / 60, "時": 1, "日": 24, "週": 168, "月": 720, "年": 8760}
_AGE_IN_FIRST_YEAR = {"小学": 6, "中学": 12, "高校": 15, "大学": 18}
_CALENDAR_YEARS = range(500, 2200)  # any other number of years is a duration, or of an unknown era
_NUMBER = lazy_regex(f"{NUMBER}|元(?=年)")
_ASIDE = lazy_regex("[（(].*[）)]")
_OF_A_THING = lazy_regex("の(?!間|うち|終わり|初め)")
_UNIT = lazy_regex("[分時日週月年]")

_Range = tuple[str, float, float]


class Time(NamedTuple):
    phrase: Phrase
    scale: str  # only times on one scale can be compared
    first: float
    last: float

    def precedes(self, other: "Time") -> bool:
        return self.last < other.first


def times_in(words: Words, end: int) -> dict[str, Time]:
    """By scale, the times that date a paragraph: it opens with them, or with a subject and then them."""
    text, end = words.text, min(end, _REACH)
    found: list[tuple[Phrase, _Range | None]] = []
    position = 0
    while number := _NUMBER.search(text, position, end):
        position = number.end()
        if unit := pattern("time").match(text, position):
            prefix = pattern("before_number").search(text, max(number.start() - 4, 0), number.start())
            start, position = (prefix or number).start(), unit.end()
            measured = _measure(unit.lastgroup or "", _ASIDE.sub("", text[start:position]))
            found.append((Phrase("time", start, position), measured))
    names, periods = _periods()
    for name in names.finditer(text, 0, end):
        # 朝の当番 and 秋の庭 name a kind of thing.
        is_a_kind = periods[name[0]][0] in ("clock", "season") and _OF_A_THING.match(text, name.end())
        if is_whole(words, *name.span()) and not is_a_kind:
            found.append((Phrase.of(name, "time"), periods[name[0]]))
    times: dict[str, Time] = {}
    for phrase, measured in found:
        if measured and _dates_the_paragraph(text, phrase):
            times.setdefault(measured[0], Time(phrase, *measured))
    return times


def _dates_the_paragraph(text: str, time: Phrase) -> bool:
    leads = time.start == 0 or pattern("before_time").fullmatch(text, 0, time.start)
    return bool(leads) and not pattern("undating").match(text, time.end)


@cache
def _periods() -> tuple[re.Pattern[str], dict[str, _Range]]:
    periods: dict[str, _Range] = {}
    for scale, ranges in lexicon()["period"].items():
        for names, (first, last) in ranges.items():
            if scale == "year":
                first, last = first * _YEAR, (last + 1) * _YEAR - 1
            periods |= dict.fromkeys(names.split(), (scale, first, last))
    return re.compile("|".join(sorted(periods, key=len, reverse=True))), periods


def _measure(kind: str, text: str) -> _Range | None:
    number, *rest = map(value, _NUMBER.findall(text))
    match kind:
        case "year" if text[:2] in _AGE_IN_FIRST_YEAR:
            age = _AGE_IN_FIRST_YEAR[text[:2]] + number - 1
            return "age", age, age
        case "year":
            year = number + lexicon()["era"].get(text[:2], 0)
            first, last = _days(*rest[:2]) if rest else (0, (10 if text.endswith("代") else 1) * _YEAR - 1)
            return ("year", year * _YEAR + first, year * _YEAR + last) if year in _CALENDAR_YEARS else None
        case "date":
            return "date", *_days(number, *rest[:1])
        case "clock":
            hour = _hour(number, text) + (30 if text.endswith("半") else sum(rest)) / 60
            return "clock", hour, hour
        case "elapsed":
            hours = number * _HOURS_PER[_UNIT.findall(text)[0]]
            return "elapsed", hours, hours
        case "count":
            return "count" + _UNIT.findall(text)[0], number, number
        case _:
            return kind, number, number


def _days(month: int, day: int = 0) -> tuple[int, int]:
    return month * _MONTH + (day or 1), month * _MONTH + (day or 31)


def _hour(hour: int, text: str) -> int:
    if text.startswith("深夜"):
        return 24 + hour % 12 if hour % 12 < 6 else 12 + hour % 12
    is_afternoon = text.startswith(("午後", "夕方", "夜", "晩"))
    # Without 午後, a day's story still means the afternoon by 三時.
    is_too_early = hour < 5 and not text.startswith(("午前", "早朝", "朝", "0"))
    return hour % 12 + 12 if is_afternoon or is_too_early else hour
