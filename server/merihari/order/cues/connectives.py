"""A paragraph that leans on the one before it, where there is none or the next would suit it better."""

from collections.abc import Iterator

from merihari.discourse.lexicon import Phrase, listed
from merihari.discourse.paragraph import Paragraph
from merihari.messages import translatable
from merihari.order.cues.text import HINT, LIKELY, NOTHING, POSSIBLE, SURE, Cue, Text
from merihari.order.violation import Violation

OPENING_CONNECTIVE = Cue(
    "opening-connective",
    SURE,
    POSSIBLE,
    translatable("The text opens with “{earlier}”, which has nothing to follow on from"),
)
OPENING_POINTER = Cue(
    "opening-pointer",
    LIKELY,
    NOTHING,
    translatable("The text opens with “{earlier}”, but nothing before it says what that is"),
)
# A story may open on その時, and an essay on たとえば.
OPENING_SCENE = Cue("opening-scene", POSSIBLE, NOTHING, OPENING_CONNECTIVE.message)
CONNECTIVE = Cue("connective", HINT, NOTHING)

_NEAR = 5  # paragraphs


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    if not (text.is_short or text.opens(at)):
        return
    pointer = paragraph.pointer if paragraph.pointer and paragraph.pointer.start == 0 else None
    step = paragraph.leading_step
    next_step = step.phrase if step and step.phrase.kind in ("next", "other") else None
    words = paragraph.connective or next_step or pointer or paragraph.opens_with("looking_back")
    if not words or paragraph.announcement:
        return
    if text.opens(at) and (cue := _opening_cue(text, at, paragraph, words)):
        # It may belong after any of them.
        for later, other in text.after(at)[:_NEAR]:
            if other.is_matter:
                yield text.violation(cue, (at, words), (later, other.opening))._replace(reach=0)
    elif text.is_short:
        for later, other in text.after(at)[:1]:
            if other.is_matter and not other.leans_back:
                yield text.violation(CONNECTIVE, (at, words), (later, other.opening))


def _opening_cue(text: Text, at: int, paragraph: Paragraph, words: Phrase) -> Cue | None:
    if paragraph.connective:
        # After a greeting, また may add more thanks and その後 may ask after the reader.
        is_greeted = any(other.greeting for _at, other in text.before(at))
        if is_greeted and words.kind in ("addition", "then"):
            return None
        return OPENING_SCENE if words.kind in ("then", "example") else OPENING_CONNECTIVE
    if words.kind in ("next", "other", "looking_back"):
        return OPENING_SCENE
    # この may point at the title or the thing in hand, and a story may open on 彼, それは or その日.
    if paragraph.noun_of(words) in listed("self_evident"):
        return None
    is_plain = words.kind in ("same", "several", "exhibit") or paragraph.text.startswith(
        ("その", "そうした", "こうした")
    )
    return OPENING_POINTER if is_plain else None
