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


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    announcement = paragraph.announcement if text.is_short else None
    if at >= REACH or not (paragraph.greeting or announcement):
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
    elif announcement and not paragraph.leans_back and not any(other.announcement for _at, other in before):
        # Background may come before it, but the steps themselves may not.
        steps = [(index, other) for index, other in matter if other.leading_step or text.is_step(index)]
        for earlier, step in steps[:1]:
            yield text.violation(ANNOUNCEMENT, (earlier, step.opening), (at, paragraph.sentence_with(announcement)))
