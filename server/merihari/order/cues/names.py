"""A short name, a term or a surname that is used before the paragraph that gives it."""

from collections.abc import Iterator

from merihari.discourse.lexicon import Phrase, pattern
from merihari.discourse.paragraph import Paragraph
from merihari.discourse.phrases import word_at
from merihari.document.words import Tag
from merihari.messages import translatable
from merihari.order.cues.text import FAIR, HINT, LIKELY, NOTHING, SURE, Cue, Text
from merihari.order.violation import Violation

_SHORT_FOR = translatable("“{earlier}” is used before the text says what it is short for")
ALIAS = Cue("alias", SURE, LIKELY, _SHORT_FOR)
ABBREVIATION = Cue("abbreviation", LIKELY, HINT, _SHORT_FOR)
TERM = Cue("term", FAIR, NOTHING, translatable("“{earlier}” is used before it is explained"))
SURNAME = Cue("surname", SURE, NOTHING, translatable("“{earlier}” appears before the full name, “{later}”"))

_BY_KIND = {cue.name: cue for cue in (ALIAS, ABBREVIATION, TERM)}


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    for definition in paragraph.definitions([kind for kind, cue in _BY_KIND.items() if text.weight_of(cue)]):
        yield from _used_just_before(text, at, paragraph, definition)
    if text.is_short:
        for title in pattern("personal_title").finditer(paragraph.text):
            yield from _before_the_full_name(text, at, paragraph, Phrase.of(title))


def _used_just_before(text: Text, at: int, paragraph: Paragraph, definition: Phrase) -> Iterator[Violation]:
    """A use further up is for the writer to mend in words, and no reason to move a paragraph far."""
    name = paragraph.said(definition)
    for earlier, previous in text.before(at)[:1]:
        use = previous.mention_of(name)
        if not use or use != previous.compound(use) or not previous.is_matter or previous.announcement:
            return
        is_bracketed = previous.text.endswith(("(", "（"), 0, use.start)
        is_defined = any(previous.said(each) == name for each in previous.definitions(_BY_KIND))
        if is_bracketed or is_defined or pattern("introduces").match(previous.text, use.end):
            return
        if not any(name in other.text for _at, other in text.paragraphs(text.above(earlier)) if other.is_matter):
            yield text.violation(_BY_KIND[definition.kind], (earlier, use), (at, definition))._replace(reach=0)


def _before_the_full_name(text: Text, at: int, paragraph: Paragraph, title: Phrase) -> Iterator[Violation]:
    """田村さん before 田村美咲さん. 「北大学の森本教授」 is an introduction in itself."""
    words = paragraph.words
    index = word_at(words, title.start) - 1
    if index < 0 or words.tags[index] != Tag.PROPER_NOUN or words.ends[index] != title.start:
        return
    surname, start = words.surface(index), int(words.starts[index])
    is_introduced = index > 0 and (words.tags[index - 1] <= Tag.PROPER_NOUN or words.surface(index - 1) == "の")
    if is_introduced or surname in f"{text.said_before(at)}\n{paragraph.text[:start]}":
        return
    for later, other in text.paragraphs(text.below(at)):
        found = other.mention_of(surname)
        given = word_at(other.words, found.end) if found else len(other.words)
        if found and given + 1 < len(other.words) and other.words.tags[given] == Tag.PROPER_NOUN:
            end = int(other.words.ends[given])
            # With no title or age after it, the first name may be a clan's or a place's.
            if pattern("personal_title").match(other.text, end) or pattern("after_full_name").match(other.text, end):
                yield text.violation(SURNAME, (at, title._replace(start=start)), (later, found._replace(end=end)))
                return
