"""Words that point back at something that the text has not come to yet."""

import re
from collections.abc import Iterator

from merihari.discourse.lexicon import Phrase, lexicon, listed, pattern
from merihari.discourse.paragraph import Paragraph
from merihari.discourse.phrases import is_whole
from merihari.document.units import ATTACHED
from merihari.messages import translatable
from merihari.order.cues.text import FAIR, LIKELY, NOTHING, POSSIBLE, SURE, Cue, Text
from merihari.order.violation import Violation

_NOT_MET = translatable("“{earlier}” is used before “{later}” is mentioned")
SAME = Cue("same", SURE, POSSIBLE, _NOT_MET)
DETERMINER = Cue("determiner", FAIR, NOTHING, _NOT_MET)
PERSON = Cue("person", FAIR, NOTHING)  # no reason, since a story may hold back who 彼 is
LATTER = Cue("latter", SURE, LIKELY, translatable("“{earlier}” belongs after “{later}”"))
SEVERAL = Cue(
    "several", SURE, NOTHING, translatable("“{earlier}” takes up things that are only given later, in “{later}”")
)
EXHIBIT = Cue(
    "exhibit", SURE, POSSIBLE, translatable("“{earlier}” points above, but the first such thing follows “{later}”")
)
LEAD_IN = Cue("lead-in", POSSIBLE, POSSIBLE)

_BY_KIND = {cue.name: cue for cue in (SAME, DETERMINER)}
_NEAR = 4  # paragraphs


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    if text.paragraph(at + 1) and text.attached(at + 1):
        yield from _parted_from_its_exhibit(text, at, paragraph)
    if not (pointer := paragraph.pointer):
        return
    if pointer.kind in _BY_KIND:
        yield from _before_its_noun(text, at, paragraph, pointer)
    elif text.is_short and paragraph.said(pointer).startswith("彼"):
        yield from _before_the_person(text, at, pointer)
    elif pointer.kind == "exhibit":
        yield from _before_its_exhibit(text, at, pointer)
    elif paragraph.said(pointer) == "後者":
        yield from _before_the_former(text, at, paragraph, pointer)
    elif pointer.kind == "several":
        yield from _before_the_several(text, at, pointer)


def _before_its_noun(text: Text, at: int, paragraph: Paragraph, pointer: Phrase) -> Iterator[Violation]:
    """「この公園」 with no 公園 before it, or 「同店」 with no shop by any word."""
    cue, noun, said = _BY_KIND[pointer.kind], paragraph.noun_of(pointer), text.said_before(at)
    if not noun or said is None or not text.weight_of(cue):
        return
    if cue is DETERMINER:
        # After code or a picture it may point at that, and within a sentence at that sentence's own topic.
        follows_a_topic = any(particle in paragraph.text[: pointer.start] for particle in "はが")
        if follows_a_topic or noun in listed("self_evident") or text.entries[at - 1].kind in ATTACHED:
            return
        if paragraph.text.startswith("この") and not text.before(at):
            return  # it is what the title or the heading names
    has_synonyms = noun in lexicon()["stands_for"]
    words = pattern(f"stands_for.{noun}") if has_synonyms else re.compile(f"(?<!同){re.escape(noun)}")
    if words.search(said + paragraph.text[: pointer.start]):
        return
    for later, other in text.paragraphs(text.below(at)) if cue is SAME else text.after(at)[:_NEAR]:
        if match := words.search(other.text):
            source = other.compound(Phrase.of(match, "mention"))
            is_pointed_at = any(other.find("at_hand", max(end - 5, 0), end) for end in (source.start, match.start()))
            is_brought_in = cue is SAME or pattern("brought_in").match(other.text, source.end)
            if (
                is_brought_in
                and not is_pointed_at
                and (has_synonyms or is_whole(other.words, source.start, match.end()))
            ):
                yield text.violation(cue, (at, pointer), (later, source))
            return


def _before_the_person(text: Text, at: int, pointer: Phrase) -> Iterator[Violation]:
    said = text.said_before(at) or ""
    for later, other in text.after(at)[:1]:
        if (person := other.find("person")) and "彼" not in said and not pattern("person").search(said):
            yield text.violation(PERSON, (at, pointer), (later, person))


def _before_the_former(text: Text, at: int, paragraph: Paragraph, latter: Phrase) -> Iterator[Violation]:
    """後者については mostly puts it aside, so that the text can go on with the former."""
    if paragraph.text.startswith("について", latter.end):
        return
    if any("前者" in other.text for _at, other in (*text.before(at), (at, paragraph))):
        return
    for later, other in text.after(at)[:_NEAR]:
        if other.pointer and other.said(other.pointer) == "前者":
            yield text.violation(LATTER, (at, latter), (later, other.pointer))
            return


def _before_the_several(text: Text, at: int, pointer: Phrase) -> Iterator[Violation]:
    """「どちらの方法でも」 before 「もう一つは」, or 「前者は」 before 「案は二つある」."""
    before, after = text.before(at), text.after(at)[:_NEAR]
    if any(_gives_another(other) or text.attached(earlier) for earlier, other in before):
        return
    sources = [(later, other) for later, other in after if _gives_another(other)]
    if not sources and not any(other.find("count") for _at, other in before):
        sources = [(later, other) for later, other in after if other.find("count") and not other.pointer][:1]
    if sources:
        later, other = sources[-1]
        yield text.violation(SEVERAL, (at, pointer), (later, other.opening))


def _gives_another(paragraph: Paragraph) -> bool:
    return any(step.phrase.kind == "other" or (step.number or 0) > 1 for step in paragraph.steps)


def _before_its_exhibit(text: Text, at: int, pointer: Phrase) -> Iterator[Violation]:
    """「上記の表」 with nothing shown above it."""
    if text.attached(at) or text.said_before(at) is None:
        return
    if any(text.entries[index].kind in ATTACHED for index in text.above(at)):
        return
    for later, other in text.after(at):
        if text.attached(later):
            yield text.violation(EXHIBIT, (at, pointer), (later, other.opening))
            return


def _parted_from_its_exhibit(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    """「次のように書きます。」 belongs directly before the code, list or picture that it introduces."""
    [(later, other)] = text.paragraphs([at + 1])
    lead_in = paragraph.find("lead_in", paragraph.sentences[-1])
    if lead_in and not other.find("lead_in", other.sentences[-1]):
        yield text.violation(LEAD_IN, (at, paragraph.sentence_with(lead_in)), (later, other.opening))
