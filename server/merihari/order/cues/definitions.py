"""A name used before the paragraph that gives it."""

from collections.abc import Iterator

from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene
from merihari.text.words import Tag


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    for given, name in later.names:
        use = earlier.locate(name)
        if not use or _introduces(earlier, use, name) or scene.has_said(name):
            continue
        if given.kind in ("alias", "abbreviation"):
            yield Clash("short-name", use, given, not _is_in_compound(earlier, use) or scene.short)
        elif given.kind == "term":
            yield Clash("term", use, given, scene.short)
        elif use.start < earlier.first_end and not earlier.find("hook"):
            # A text may well arouse interest in a thing before it says what the thing is.
            if use.start <= 1 or scene.short:
                yield Clash("term", use, given, scene.short)
    if earlier.surname and (full := _full_name(later, earlier.text[earlier.surname.start : earlier.surname.end])):
        if not scene.has_said(earlier.text[earlier.surname.start : earlier.surname.end]):
            yield Clash("surname", earlier.surname, full, scene.short)


def _introduces(paragraph: Paragraph, use: Mark, name: str) -> bool:
    bracketed = paragraph.text[use.start - 1 : use.start] in ("(", "（")
    named = any(name == other.name for other in paragraph.names)
    return bracketed or named or bool(paragraph.opens_with("introducing", use.end))


def _is_in_compound(paragraph: Paragraph, use: Mark) -> bool:
    """The 委員会 of 紛争処理委員会 is part of the long name."""
    index = paragraph.words.starts.searchsorted(use.start)
    return bool(index and paragraph.words.tags[index - 1] <= Tag.PROPER_NOUN)


def _full_name(paragraph: Paragraph, surname: str) -> Mark | None:
    words, found = paragraph.words, paragraph.locate(surname)
    if not found or (index := int(words.starts.searchsorted(found.end))) == len(words):
        return None
    return Mark("name", found.start, int(words.ends[index])) if words.tags[index] == Tag.PROPER_NOUN else None
