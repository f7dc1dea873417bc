"""A greeting, or an announcement of the topic, that comes after the text has begun."""

from collections.abc import Iterator

from merihari.discourse.paragraph import Paragraph
from merihari.messages import translatable
from merihari.order.cues.text import FAIR, LIKELY, NOTHING, POSSIBLE, REACH, SURE, Cue, Text
from merihari.order.violation import Violation

GREETING = Cue(
    "greeting", SURE, POSSIBLE, translatable("The greeting “{later}” comes after the text has begun"), "later"
)
CASUAL_GREETING = Cue("casual-greeting", FAIR, NOTHING, GREETING.message, "later")
ANNOUNCEMENT = Cue(
    "announcement", LIKELY, NOTHING, translatable("“{later}” announces the topic after the steps have begun"), "later"
)
# Background may well come first, so these are not given as reasons.
PURPOSE = Cue("purpose", FAIR, NOTHING, astray="later")
PREVIEW = Cue("preview", POSSIBLE, NOTHING, astray="later")


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    preview = paragraph.find("preview") if text.is_short else None
    if at >= REACH or not (paragraph.greeting or preview):
        return
    before = text.before(at)[::-1]
    matter = [(earlier, other) for earlier, other in before if other.is_matter]
    if not matter or not text.opens(matter[0][0]):
        return
    earlier, first = matter[0]
    if paragraph.greeting:
        # A blog or a speech may open on a question, a cry, a quotation or an aside, and a mail on an apology.
        is_teaser = (
            first.find("question")
            or first.find("before_greeting")
            or first.text.endswith(("！", "!"))
            or first.text[0] in "（(「※"
        )
        is_greeted = any(other.greeting for _at, other in before)
        if paragraph.opens_with("salutation") or not (is_teaser or is_greeted):
            cue = CASUAL_GREETING if paragraph.find("casual_greeting", 0, paragraph.first_end) else GREETING
            yield text.violation(cue, (earlier, first.opening), (at, paragraph.greeting))
    elif not paragraph.leans_back and not any(other.find("preview") for _at, other in before):
        steps = [(index, other) for index, other in matter if other.leading_step or text.is_step(index)]
        if steps and paragraph.announcement:
            earlier, step = steps[0]
            sentence = paragraph.sentence_with(paragraph.announcement)
            yield text.violation(ANNOUNCEMENT, (earlier, step.opening), (at, sentence))
        elif earlier + 1 == at:
            yield text.violation(
                PURPOSE if paragraph.announcement else PREVIEW, (earlier, first.opening), (at, paragraph.opening)
            )
