"""A reference to something that only the next paragraph supplies."""

from collections.abc import Iterator

from merihari.order.cues.lexicon import listed
from merihari.order.cues.marks import Mark
from merihari.order.cues.mentions import Pointer
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene

_NEAR_START = 12  # characters in which a paragraph cannot yet have supplied its own antecedent


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    # After a list, a picture or code, a reference may be to that.
    if not (scene.previous or scene.opens):
        return
    for pointer in earlier.pointers:
        yield from _supplied_later(scene, pointer, earlier, later)
    if scene.opens and later.part == "body" and not later.dependence:
        yield from _opens_with_reference(scene, earlier, later)
    if scene.previous and (both := earlier.opens_with("both")) and not later.dependence:
        if (pair := later.find("pair", section="needs")) and not scene.previous.find("pair", section="needs"):
            yield Clash("reference", both, pair, scene.short and not scene.previous.steps and not later.find("outlook"))
    if (done := earlier.opens_with("done")) and not later.dependence:
        yield from _done_too_soon(scene, done, earlier, later)


def _supplied_later(scene: Scene, pointer: Pointer, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    mark, noun = pointer
    early = mark.start < _NEAR_START
    if mark.kind in ("noun", "same", "shell"):
        source = later.locate(noun) or (_company(scene, later) if mark.kind == "same" and noun == "社" else None)
        if mark.kind == "same" and not source:
            source = later.find("person") if noun == "氏" else later.find_text(noun)
        if not source or noun in earlier.text[: mark.start] or scene.has_said(noun):
            return
        if any(other.noun == noun for other in later.pointers):
            return
        if mark.kind == "same":
            yield Clash("reference", mark, source, early)
        elif mark.kind == "noun":
            first = scene.opens == "document" and mark.start == 0
            yield Clash("reference" if early else "reference-within", mark, source, first or (scene.short and early))
        elif mark.start == 0:
            yield Clash("reference-within", mark, source, False)
    elif mark.kind == "latter" and early and earlier.text.startswith("後者", mark.start):
        if (former := later.locate("前者")) and "前者" not in earlier.text and not scene.has_said("前者"):
            yield Clash("former-latter", mark, former, True)
    elif mark.kind == "person" and early and not earlier.find("person", 0, mark.start):
        person = later.find("person")
        if person and not any(each.find("person") or each.has_name or "彼" in each.text for each in scene.before()):
            yield Clash("reference", mark, person, scene.short)
    elif mark.kind == "above" and later.part == "item" and not any(each.part == "item" for each in scene.before()):
        yield Clash("reference", mark, later.start, True)


def _company(scene: Scene, later: Paragraph) -> Mark | None:
    named = any(each.has_name for each in scene.before())
    return None if named else later.find("company") or (later.start if later.has_name else None)


def _opens_with_reference(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    first = scene.opens == "document"
    if earlier.pointers and (mark := earlier.pointers[0].mark) == earlier.dependence:
        noun = earlier.pointers[0].noun
        # この may point at the title or at the thing in hand, and a story may open on 彼, それは or その日.
        shown = earlier.text.startswith("この") and (noun in listed("at_hand") or scene.has_titled(noun))
        literary = mark.kind in ("person", "pronoun") or noun in listed("deictic")
        plain = mark.kind in ("same", "latter", "above") or (scene.short and not shown and not literary)
        if first or mark.kind != "above":
            yield Clash("reference-first", mark, later.start, first and plain)
    elif (topic := earlier.opens_with("relational")) and not later.opens_with("relational"):
        yield Clash("reference-first", topic, later.start, first and scene.short)


def _done_too_soon(scene: Scene, done: Mark, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    """「炒めたら」 before the paragraph that says 「炒めます」."""
    own = later.opens_with("done")
    words = earlier.content(0, done.end)
    ahead = words & later.content(own.end if own else 0)
    behind = words & scene.previous.content() if scene.previous else frozenset()
    if len(ahead) > len(behind):
        yield Clash("step-done", done, later.start, scene.short and not behind and bool(later.find("instructing")))
