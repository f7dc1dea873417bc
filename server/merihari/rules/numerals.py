"""Small numbers, however they are written."""

_KANJI = "〇一二三四五六七八九"
_SPELT = ("ひと", "ふた", "みっ", "よっ", "いつ", "むっ", "なな")
_FIRST_CIRCLED = "①❶⑴"  # each is followed by the rest, to ten at least
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")

NUMERAL = "(?:[0-9０-９]{1,2}|[二三四]?十[一二三四五六七八九]?|[一二三四五六七八九]|(?:ひと|ふた|みっ|よっ)(?=つ))"
CIRCLED = "[①-⑳❶-❿⑴-⒇]"
DIGITS = "0-9０-９〇一二三四五六七八九十百千万"


def value(numeral: str) -> int:
    """Of what `NUMERAL` or `CIRCLED` matched."""
    if numeral.isdecimal():
        return int(numeral)
    if numeral in _SPELT:
        return _SPELT.index(numeral) + 1
    if first := _first_circled(numeral):
        return ord(numeral) - ord(first) + 1
    tens, ten, ones = numeral.rpartition("十")
    return _KANJI.index(tens or "一") * 10 * bool(ten) + _KANJI.index(ones or "〇")


def spelt_like(numeral: str, number: int) -> str:
    """`number` in the style of `numeral`, or in digits if that style cannot write it."""
    if numeral.isdecimal():
        digits = str(number).zfill(len(numeral) if int(numeral[0]) == 0 else 0)
        return digits if numeral.isascii() else digits.translate(_WIDE)
    if numeral in _SPELT and 0 < number <= len(_SPELT):
        return _SPELT[number - 1]
    if first := _first_circled(numeral):
        return chr(ord(first) + number - 1) if 0 < number <= (10 if first == "❶" else 20) else str(number)
    if number >= 100:
        return str(number)
    tens, ones = divmod(number, 10)
    return _KANJI[tens] * (tens > 1) + "十" * (tens > 0) + _KANJI[ones] * (ones > 0 or tens == 0)


def _first_circled(numeral: str) -> str:
    return next((first for first in _FIRST_CIRCLED if 0 <= ord(numeral[0]) - ord(first) < 20), "")
