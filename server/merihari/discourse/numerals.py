"""Numbers, however they are written."""

_KANJI = "〇一二三四五六七八九"
_SPELT = ("ひと", "ふた", "みっ", "よっ", "いつ", "むっ", "なな")
LETTERS = "アイウエオカキクケコサシスセソ"  # as official documents number their headings
_FIRST_CIRCLED = "①❶⑴"  # each is followed by the rest, to ten at least
_AS_DIGITS = str.maketrans(f"{_KANJI}元", "01234567891")
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")

NUMERAL = "(?:[0-9０-９]{1,2}|[二三四]?十[一二三四五六七八九]?|[一二三四五六七八九]|(?:ひと|ふた|みっ|よっ)(?=つ))"
CIRCLED = "[①-⑳❶-❿⑴-⒇]"
DIGITS = "0-9０-９〇一二三四五六七八九十百千万"


def value(numeral: str) -> int:
    """Reads 1995, 一九九五, 千九百九十五, ③, the ふた of ふたつ and the 元 of 元年."""
    if numeral.isdecimal():
        return int(numeral)
    if numeral in _SPELT:
        return _SPELT.index(numeral) + 1
    if numeral in tuple(LETTERS):
        return LETTERS.index(numeral) + 1
    if first := _first_circled(numeral):
        return ord(numeral) - ord(first) + 1
    rest, total = numeral.translate(_AS_DIGITS), 0
    for unit, size in (("千", 1000), ("百", 100), ("十", 10)):
        if unit in rest:
            count, _unit, rest = rest.partition(unit)
            total += size * (int(count) if count.isdecimal() else 1)
    return total + (int(rest) if rest.isdecimal() else 0)


def spelt_like(numeral: str, number: int) -> str:
    """`number` in the style of `numeral`, or in digits if that style cannot write it."""
    if numeral.isdecimal():
        digits = str(number).zfill(len(numeral) if int(numeral[0]) == 0 else 0)
        return digits if numeral.isascii() else digits.translate(_WIDE)
    if numeral in tuple(LETTERS) and 0 < number <= len(LETTERS):
        return LETTERS[number - 1]
    if numeral in _SPELT and 0 < number <= len(_SPELT):
        return _SPELT[number - 1]
    if first := _first_circled(numeral):
        return chr(ord(first) + number - 1) if 0 < number <= (10 if first == "❶" else 20) else str(number)
    if number >= 100:
        return str(number)
    tens, ones = divmod(number, 10)
    if not tens:
        return _KANJI[ones]
    return f"{_KANJI[tens]}十".removeprefix("一") + _KANJI[ones].strip("〇")


def _first_circled(numeral: str) -> str:
    return next((first for first in _FIRST_CIRCLED if 0 <= ord(numeral[0]) - ord(first) < 20), "")
