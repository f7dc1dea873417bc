"""An answer with no question before it, and a question with no answer after it."""

from collections.abc import Iterator

from merihari.discourse.paragraph import Paragraph
from merihari.messages import translatable
from merihari.order.cues.text import FAIR, NOTHING, SURE, Cue, Text
from merihari.order.violation import Violation

ANSWER = Cue("answer", SURE, NOTHING, translatable("The answer, “{earlier}”, comes before the question, “{later}”"))

EXPLANATION = Cue("explanation", FAIR, NOTHING, ANSWER.message)

_NEAR = 3  # paragraphs


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    if not text.is_short:
        return
    answer = paragraph.find("answer", 0, paragraph.first_end)
    if not (answer or paragraph.find("explanation", 0, paragraph.first_end)):
        return
    if any(other.find("question") for _at, other in (*text.before(at)[:1], (at, paragraph))):
        return
    after = text.after(at)
    for position, (later, other) in enumerate(after[: _NEAR if answer else 1]):
        if not (question := other.find("question")):
            continue
        sentence = other.sentence_with(question)
        if any(_answers(each) for _at, each in after[position + 1 : position + 2]) or other.find("answer"):
            return
        if answer or other.find("interrogative", sentence.start, sentence.end):
            yield text.violation(ANSWER if answer else EXPLANATION, (at, paragraph.opening), (later, sentence))
        return


def _answers(paragraph: Paragraph) -> bool:
    return bool(paragraph.find("answer") or paragraph.find("explanation", 0, paragraph.first_end))
