"""An answer before its question."""

from collections.abc import Iterator

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.objection import Objection
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.surroundings import Surroundings

ANSWER = Reason(
    "answer", "答えの「{0}」は、問いの「{1}」の後に置きます", "The answer, “{0}”, belongs after its question, “{1}”"
)


def objections(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    question = later.question or (later.find("asked") if later.brief and around.short else None)
    if not question or _asks(earlier) or (around.previous and _asks(around.previous)):
        return
    if earlier.role and earlier.part == "answer":
        yield Objection(ANSWER, earlier.role, question, True)
    elif not later.question:
        reply = earlier.find("replying", 0, earlier.first_end) or _answer(earlier)
        answered = later.find("replying") or (around.next and (_answer(around.next) or around.next.find("replying")))
        if reply and not answered:
            yield Objection(ANSWER, reply, question, around.short)
    elif not (around.next and _answer(around.next)):
        # A question that asks for no information may be a parting thought.
        seeks = bool(later.find("interrogative", question.start, question.end)) or around.opens == "document"
        if answer := _answer(earlier):
            # After an answer, では may raise the next question.
            moves_on = later.link and not earlier.nouns & later.nouns
            yield Objection(ANSWER, answer, question, around.short and seeks and not moves_on)
        elif seeks and (advice := earlier.find("suggesting", 0, earlier.first_end)):
            known = around.title_nouns | (around.previous.nouns if around.previous else frozenset())
            follows_up = bool((earlier.nouns & later.nouns) - known) or (around.opens and later.link)
            yield Objection(ANSWER, advice, question, around.short and not follows_up)


def _asks(paragraph: Paragraph) -> bool:
    return bool(paragraph.question or paragraph.find("asked"))


def _answer(paragraph: Paragraph) -> CueWords | None:
    if paragraph.part == "answer":
        return paragraph.role
    if paragraph.link and paragraph.link.kind == "reason":
        return paragraph.link
    # 「…のは…からだ」 holds its own question.
    because = paragraph.find("because", 0, paragraph.first_end)
    own = because and "のは" in paragraph.text[: because.start]
    return paragraph.find("explaining", 0, paragraph.first_end) or (None if own else because and paragraph.start)
