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
    elif not (scene.next and _answer(scene.next)):
        # A question that asks for no information may be a parting thought.
        seeks = bool(later.find("interrogative", question.start, question.end)) or scene.opens == "document"
        if answer := _answer(earlier):
            # After an answer, では may raise the next question.
            moves_on = later.link and not earlier.nouns & later.nouns
            yield Clash("answer", answer, question, scene.short and seeks and not moves_on)
        elif seeks and (advice := earlier.find("suggesting", 0, earlier.first_end)):
            known = scene.title_nouns | (scene.previous.nouns if scene.previous else frozenset())
            follows_up = bool((earlier.nouns & later.nouns) - known) or (scene.opens and later.link)
            yield Clash("answer", advice, question, scene.short and not follows_up)


def _asks(paragraph: Paragraph) -> bool:
    return bool(paragraph.question or paragraph.find("asked"))


def _answer(paragraph: Paragraph) -> Mark | None:
    if paragraph.part == "answer":
        return paragraph.role
    if paragraph.link and paragraph.link.kind == "reason":
        return paragraph.link
    # 「…のは…からだ」 holds its own question.
    because = paragraph.find("because", 0, paragraph.first_end)
    own = because and "のは" in paragraph.text[: because.start]
    return paragraph.find("explaining", 0, paragraph.first_end) or (None if own else because and paragraph.start)
