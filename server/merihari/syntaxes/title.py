"""Whether a first line that nothing marks as a heading is the title."""

from merihari.patterns import lazy_regex

_LONGEST = 40
_SALUTATION = lazy_regex(
    r"(?:(?<![仕多模同異])様|さま|さん|殿|御中|各位|先生|くん|ちゃん|部長|課長|社長)へ?$"
    r"|^(?:拝啓|謹啓|拝復|前略|敬具|敬白|草々|追伸|以上$|記$|Dear\b)"
    r"|こんにち[はわ]|こんばん[はわ]|おはよう|はじめまして|初めまして|お世話にな|お疲れ(?:様|さま)|^どうも"
)
_NUMBER = "[0-9０-９〇一二三四五六七八九十元]+"
_DATE = lazy_regex(
    rf"(?:令和|平成|昭和|西暦)?\s*(?:{_NUMBER}\s*(?:[年月日時分/／.:：-]\s*|$)){{2,6}}(?:吉日)?\s*(?:[（(].{{1,3}}[）)]|.曜日)?"
)
_DIALOGUE = lazy_regex("「.*」")
_SENTENCE = lazy_regex(
    r"。|[、:：]$|、.*[でま](?:す|した)$|(?:[でま]す|ません|[でま]した|しょう|ください)[かねよ]?[！？!?]|^[QＱ][.．:：\s\d]"
)


def is_formula(line: str) -> bool:
    """A salutation, a sign-off or a date, which stands on a line of its own."""
    return len(line) <= _LONGEST and bool(_SALUTATION.search(line) or _DATE.fullmatch(line))


def is_title(line: str) -> bool:
    return 0 < len(line) <= _LONGEST and not (_SENTENCE.search(line) or _DIALOGUE.fullmatch(line) or is_formula(line))
