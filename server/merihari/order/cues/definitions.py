"""A name used before the paragraph that gives it."""

from bisect import bisect_left
from collections.abc import Iterator

from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene
from merihari.text.words import Tag

_TAKEN_AS_KNOWN = 10  # characters


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    for given, name in later.names:
        use = earlier.locate(name)
        if not use or earlier.part == "label" or _introduces(earlier, use, name) or scene.has_said(name):
            continue
        if given.kind in ("alias", "abbreviation"):
            yield Clash("short-name", use, given, not _is_in_compound(earlier, use) or scene.short)
        elif given.kind == "term":
            yield Clash("term", use, given, scene.short and not _presents(earlier))
        elif (use.start <= 1 or (scene.short and use.start < earlier.first_end)) and not earlier.find("hook"):
            # A text may well arouse interest in a thing before it says what the thing is.
            news = earlier.text.startswith(("が", "も"), use.end) or earlier.find("past") or _presents(earlier)
            # A term that a sentence builds up to is new, and may be explained next. One that it starts from is not.
            yield Clash("term", use, given, scene.short and not news and use.start < _TAKEN_AS_KNOWN)
    if scene.opens == "document" and (headword := later.opens_with("headword")) and not earlier.opens_with("headword"):
        titled = scene.has_titled(later.text[:2]) or not scene.title_nouns
        yield Clash("headword", earlier.start, headword, titled and earlier.has_stop and not earlier.announcement)
    if earlier.surname:
        surname = earlier.text[earlier.surname.start : earlier.surname.end]
        if (full := _full_name(later, surname)) and not scene.has_said(surname):
            # 「北大学の森本教授」 is an introduction in itself.
            bare = not earlier.text.endswith("の", 0, earlier.surname.start)
            yield Clash("surname", earlier.surname, full, scene.short and bare)


def _introduces(paragraph: Paragraph, use: Mark, name: str) -> bool:
    bracketed = paragraph.text[use.start - 1 : use.start] in ("(", "（")
    named = any(name == other.name for other in paragraph.names)
    return bracketed or named or bool(paragraph.opens_with("introducing", use.end))


def _presents(paragraph: Paragraph) -> bool:
    """It says what the text is about, which it may do in words that are explained later."""
    return bool(paragraph.announcement or paragraph.opens_with("headword") or paragraph.names)


def _is_in_compound(paragraph: Paragraph, use: Mark) -> bool:
    """The 委員会 of 紛争処理委員会 is part of the long name."""
    index = bisect_left(paragraph.words.starts, use.start)
    return bool(index and paragraph.words.tags[index - 1] <= Tag.PROPER_NOUN)


def _full_name(paragraph: Paragraph, surname: str) -> Mark | None:
    words, found = paragraph.words, paragraph.locate(surname)
    if not found or (index := bisect_left(words.starts, found.end)) == len(words):
        return None
    return Mark("name", found.start, int(words.ends[index])) if words.tags[index] == Tag.PROPER_NOUN else None
