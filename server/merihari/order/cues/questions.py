"""An answer before its question."""

from collections.abc import Iterator

from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    question = later.question or (later.find("asked") if later.brief else None)
    if not question or _asks(earlier) or (scene.previous and _asks(scene.previous)):
        return
    if earlier.role and earlier.part == "answer":
        yield Clash("answer", earlier.role, question, True)
    elif not later.question:
        reply = earlier.find("replying", 0, earlier.first_end) or _answer(earlier)
        answered = later.find("replying") or (scene.next and (_answer(scene.next) or scene.next.find("replying")))
        if reply and not answered:
            yield Clash("answer", reply, question, scene.short)
    elif not (scene.next and _answer(scene.next)) and (answer := _answer(earlier)):
        # A question that asks for no information may be a parting thought.
        seeks = later.find("interrogative", question.start, question.end) or scene.opens == "document"
        yield Clash("answer", answer, question, scene.short and bool(seeks))


def _asks(paragraph: Paragraph) -> bool:
    return bool(paragraph.question or paragraph.find("asked"))


def _answer(paragraph: Paragraph) -> Mark | None:
    if paragraph.part == "answer":
        return paragraph.role
    if paragraph.link and paragraph.link.kind == "reason":
        return paragraph.link
    return paragraph.find("explaining", 0, paragraph.first_end)
