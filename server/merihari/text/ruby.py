"""Ruby, notes and 傍点 as Aozora Bunko, Narou and Kakuyomu write them."""

import re

from merihari.text.prose import Draft, Mark

_SIDE_DOTS = re.compile("《《([^《》\n]{1,200})》》")
_SIDE_DOTS_NOTE = re.compile("［＃「([^］\n]{1,200})」に[^］\n]{0,8}傍[点線]］")
_MISSING_CHARACTER = re.compile("※［＃[^］\n]{0,300}］")
_NOTE = re.compile("［＃(?:[^［］\n]|［[^［］\n]{0,300}］){0,300}］")
_KANJI = "[一-鿿㐀-䶿\uf900-\ufaff\U00020000-\U0003ffff々〆〇ヶ〓]"
_RUBY = re.compile(
    "[｜|]([^｜|《》\n]{1,50})《[^《》\n]{1,60}》"
    "|[｜|]([^｜|（）()\n]{1,20})[（(][ぁ-ヺー]{1,30}[）)]"
    f"|({_KANJI}{{1,20}}|[A-Za-zＡ-Ｚａ-ｚ]{{1,30}})《[ぁ-ヺーゝゞ・／″＼ 　]{{1,60}}》"
)
# Any of them, whole: nothing may be inserted into one.
NOTATION = re.compile("|".join(pattern.pattern for pattern in (_SIDE_DOTS, _RUBY, _MISSING_CHARACTER, _NOTE)))


def without_ruby(text: str) -> str:
    return _RUBY.sub(lambda match: match[match.lastindex or 0], text)


def strip_notation(draft: Draft) -> None:
    if "《" not in draft.text and "［＃" not in draft.text and "｜" not in draft.text and "|" not in draft.text:
        return
    draft.keep(_SIDE_DOTS, Mark.BOLD)
    draft.replace(_MISSING_CHARACTER, lambda _: "〓")
    draft.keep(_RUBY, Mark.RUBY)
    for note in _SIDE_DOTS_NOTE.finditer(draft.text):
        if draft.text.endswith(note[1], 0, note.start()):
            for index in range(note.start() - len(note[1]), note.start()):
                draft.marks[index] |= Mark.BOLD
    draft.keep(_NOTE)
