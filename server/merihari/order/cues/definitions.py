"""A name used before the paragraph that gives it."""

from bisect import bisect_left
from collections.abc import Iterator

from merihari.document.words import Tag
from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.objection import Objection
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.surroundings import Surroundings

SHORT_NAME = Reason(
    "short-name",
    "略称の「{0}」は、何の略かを示してから使います",
    "“{0}” is used before the text says what it is short for",
)
TERM = Reason("term", "「{0}」は、意味を説明してから使います", "“{0}” is used before it is explained")
HEADWORD = Reason(
    "headword",
    "「{1}」は主題を紹介する文なので、冒頭に置きます",
    "“{1}” says what the subject is, so it belongs first",
    "later",
)
SURNAME = Reason(
    "surname", "「{0}」が誰なのか、後の「{1}」を読むまで分かりません", "“{0}” appears before being introduced as “{1}”"
)

RELATED_LINK = Signs("^[（(【]?(?:関連|参考|参照|あわせて|詳しくは|前回|次回|続き)[^。]{0,10}[：:】] (?:は|を)こちら")
_TAKEN_AS_KNOWN = 10  # characters


def objections(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    for given, name in () if later.names and is_related_link(later) else later.names:
        use = earlier.locate(name)
        if not use or earlier.part == "label" or introduces(earlier, use, name) or around.has_said(name):
            continue
        if given.kind in ("alias", "abbreviation"):
            yield Objection(SHORT_NAME, use, given, not is_in_compound(earlier, use) or around.short)
        elif given.kind == "term":
            yield Objection(TERM, use, given, around.short and not _presents(earlier))
        elif (use.start <= 1 or (around.short and use.start < earlier.first_end)) and not earlier.find("hook"):
            # A text may well arouse interest in a thing before it says what the thing is.
            news = earlier.text.startswith(("が", "も"), use.end) or earlier.find("past") or _presents(earlier)
            # A term that a sentence builds up to is new, and may be explained next. One that it starts from is not.
            yield Objection(TERM, use, given, around.short and not news and use.start < _TAKEN_AS_KNOWN)
    if around.opens == "document" and (headword := later.opens_with("headword")) and not earlier.opens_with("headword"):
        titled = around.has_titled(later.text[:2]) or not around.title_nouns
        yield Objection(HEADWORD, earlier.start, headword, titled and earlier.has_stop and not earlier.announcement)
    if earlier.surname:
        surname = earlier.text[earlier.surname.start : earlier.surname.end]
        if (full := full_name(later, surname)) and not around.has_said(surname):
            # 「北大学の森本教授」 is an introduction in itself.
            bare = not earlier.text.endswith("の", 0, earlier.surname.start)
            yield Objection(SURNAME, earlier.surname, full, around.short and bare)


def is_related_link(paragraph: Paragraph) -> bool:
    """A name in the title of another article is not given here."""
    return bool(paragraph.shows(RELATED_LINK))


def introduces(paragraph: Paragraph, use: CueWords, name: str) -> bool:
    bracketed = paragraph.text[use.start - 1 : use.start] in ("(", "（")
    named = any(name == other.name for other in paragraph.names)
    return bracketed or named or bool(paragraph.opens_with("introducing", use.end))


def _presents(paragraph: Paragraph) -> bool:
    """It says what the text is about, which it may do in words that are explained later."""
    return bool(paragraph.announcement or paragraph.opens_with("headword") or paragraph.names)


def is_in_compound(paragraph: Paragraph, use: CueWords) -> bool:
    """The 委員会 of 紛争処理委員会 is part of the long name."""
    index = bisect_left(paragraph.words.starts, use.start)
    return bool(index and paragraph.words.tags[index - 1] <= Tag.PROPER_NOUN)


def full_name(paragraph: Paragraph, surname: str) -> CueWords | None:
    words, found = paragraph.words, paragraph.locate(surname)
    if not found or (index := bisect_left(words.starts, found.end)) == len(words):
        return None
    return CueWords("name", found.start, int(words.ends[index])) if words.tags[index] == Tag.PROPER_NOUN else None
