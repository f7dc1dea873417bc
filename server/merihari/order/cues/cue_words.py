"""Telling words within one paragraph."""

import re
import unicodedata
from bisect import bisect_left
from typing import NamedTuple

from merihari.document.words import Words

_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_NUMERAL = re.compile("[0-9０-９〇一二三四五六七八九十百千]+|[①-⑳]|元(?=年)")


class CueWords(NamedTuple):
    """Characters `start:end` of a paragraph's text, and the word list that they belong to."""

    kind: str
    start: int
    end: int


def cue_words_of(match: re.Match[str], kind: str = "") -> CueWords:
    return CueWords(kind or match.lastgroup or "", *match.span())


def starts_a_word(words: Words, offset: int) -> bool:
    return bool(words.starts[min(bisect_left(words.starts, offset), len(words) - 1)] == offset)


def ends_a_word(words: Words, offset: int) -> bool:
    """Tells まず from まずい."""
    return bool(words.ends[min(bisect_left(words.ends, offset), len(words) - 1)] == offset)


def numbers_in(text: str) -> list[int]:
    """Reads 1995, １９９５, 一九九五, 千九百九十五, ③ and the 元 of 元年."""
    return [_value(numeral) for numeral in _NUMERAL.findall(text)]


def _value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    rest, total = unicodedata.normalize("NFKC", numeral).translate(_DIGITS).replace("元", "1"), 0
    for unit, size in (("千", 1000), ("百", 100), ("十", 10)):
        count, found, after = rest.partition(unit)
        if found:
            total, rest = total + size * (int(count) if count.isdigit() else 1), after
    return total + (int(rest) if rest.isdigit() else 0)
