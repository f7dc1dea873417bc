"""Ruby, notes and 傍点 as Aozora Bunko, Narou, Kakuyomu, pixiv and Denden Markdown write them."""

from merihari.document.builder import ProseBuilder
from merihari.document.prose import Mark
from merihari.patterns import lazy_regex

_BOLD, _RUBY_MARK = int(Mark.BOLD), int(Mark.RUBY)  # flags are slow to combine
SIDE_DOTS = lazy_regex(
    "《《([^《》\n]{1,200})》》|[｜|]([^｜|《》\n]{1,50}+)《[・﹅]+》"
    r"|\[\[emphasismark: ?([^\[\]>\n]{1,200}?) ?>[^\]\n]{1,5}\]\]"
)
SIDE_DOTS_NOTE = lazy_regex("［＃「([^［］\n]{1,200})」に[^］\n]{0,8}傍[点線]］")
_SIDE_DOTS_RANGE = lazy_regex("［＃[^［］\n]{0,6}傍[点線]］([^［\n]{1,200})［＃[^［］\n]{0,6}傍[点線]終わり］")
_MISSING_CHARACTER = lazy_regex("※［＃[^［］\n]{0,300}］")
_NOTE = lazy_regex("［＃(?:[^［］\n]|［[^［］\n]{0,300}］){0,300}］")
_KANJI = "[一-鿿㐀-䶿\uf900-\ufaff\U00020000-\U0003ffff々〆〇ヶ〓\ufe00-\ufe0f\U000e0100-\U000e01ef]"
# Without a ｜, the base is the run of one script before the reading.
_BASE = f"{_KANJI}{{1,20}}+|[A-Za-zＡ-Ｚａ-ｚ0-9０-９Α-ωА-я]{{1,30}}+|〔[^〔〕\n]{{1,50}}〕"
_RUBY = lazy_regex(
    "[｜|]([^｜|《》\n]{1,50}+)《[^《》\n]{1,60}》"
    "|[｜|]([^｜|（）()\n]{1,20}+)[（(][ぁ-ヺー]{1,30}[）)]"
    f"|({_BASE})《[ぁ-ヺーゝゞヽヾ・／″＼ 　\u3099\u309aｦ-ﾟ]{{1,60}}》"
    r"|\[\[rb: ?([^\[\]>\n]{1,50}?) ?>[^\[\]\n]{1,60}\]\]|\{([^{}|\n]{1,50}+)\|[ぁ-ヺー|]{1,60}\}"
)
# Narou's shorthand. In Markdown, and with katakana, the same form is an ordinary gloss.
_BRACKETED_READING = lazy_regex(f"({_KANJI}{{1,20}}+)[（(][ぁ-ゖー\u3099\u309a]{{1,20}}[）)]")
_READING_OPENS = lazy_regex("[（(][ぁ-ゖ]")
# Any of them, whole: nothing may be inserted into one.
NOTATION = lazy_regex(
    "|".join(part.pattern for part in (SIDE_DOTS, _RUBY))
    + f"|{_KANJI}{{0,20}}+(?:※?{_NOTE.pattern}{_KANJI}{{0,20}}+){{1,9}}《[^《》\n]{{1,60}}》|※?{_NOTE.pattern}"
)
PLAIN_NOTATION = lazy_regex(f"{NOTATION.pattern}|{_BRACKETED_READING.pattern}")


def may_hold_notation(text: str) -> bool:
    """Most text has none of the signs, and `NOTATION` is slow to compile."""
    return any(sign in text for sign in ("《", "｜", "|", "[[", "［＃"))


def without_ruby(text: str) -> str:
    return _BRACKETED_READING.sub(r"\1", _RUBY.sub(lambda match: match[match.lastindex or 0], text))


def strip_notation(builder: ProseBuilder) -> None:
    text = builder.text
    has_notes = "［＃" in text
    if "《" in text or "[[" in text:
        builder.keep(SIDE_DOTS, _BOLD)
    if has_notes:
        builder.replace(_MISSING_CHARACTER, lambda _: "〓")
    if "《" in text or "｜" in text or "|" in text or "[[" in text:
        builder.keep(_RUBY, _RUBY_MARK)
    if has_notes:
        builder.keep(_SIDE_DOTS_RANGE, _BOLD)
        _mark_quoted(builder)
        builder.keep(_NOTE)


def strip_bracketed_readings(builder: ProseBuilder) -> None:
    if _READING_OPENS.search(builder.text):
        builder.keep(_BRACKETED_READING, _RUBY_MARK)


def _mark_quoted(builder: ProseBuilder) -> None:
    for note in SIDE_DOTS_NOTE.finditer(builder.text):
        if builder.text.endswith(note[1], 0, note.start()):
            for index in range(note.start() - len(note[1]), note.start()):
                builder.marks[index] |= _BOLD
