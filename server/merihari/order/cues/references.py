"""A reference to something that only the next paragraph supplies."""

from collections.abc import Iterator

from merihari.order.cues.lexicon import listed, stand_ins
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
    if scene.previous and not later.dependence and (both := earlier.opens_with("both")):
        pair = later.find("pair", section="needs")
        if pair and not scene.previous.find("pair", section="needs") and not scene.previous.steps:
            yield Clash("reference", both, later.start, scene.short and not later.find("outlook"))
    if earlier.done and not later.dependence:
        yield from _done_too_soon(scene, earlier.done, earlier, later)


def _supplied_later(scene: Scene, pointer: Pointer, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    mark, noun = pointer
    # The その of 「クラウドは、その形態によって」 points at the sentence's own topic.
    own = earlier.text.startswith("その", mark.start) and earlier.find("own_topic", 0, mark.start)
    early = mark.start < _NEAR_START and not own
    if mark.kind == "above" and later.part == "item" and not any(each.part == "item" for each in scene.before()):
        yield Clash("reference", mark, later.start, True)
    elif noun and mark.kind != "deictic":
        source = _source(scene, pointer, later)
        if not source or noun in earlier.text[: mark.start] or scene.has_said(noun):
            return
        if any(other.noun == noun for other in later.pointers):
            return
        if mark.kind == "same":
            yield Clash("reference", mark, source, early and scene.opens != "section")
        elif mark.kind in ("noun", "above") or source.kind in stand_ins().values():
            first = scene.opens == "document" and mark.start == 0 and noun not in listed("at_hand")
            sure = (first or (scene.short and early)) and not (scene.opens and later.dependence)
            yield Clash("reference" if early else "reference-within", mark, source, sure)
        elif mark.start == 0:
            yield Clash("reference-within", mark, source, False)
    elif mark.kind == "latter" and early and earlier.text.startswith("後者", mark.start):
        if (former := later.locate("前者")) and "前者" not in earlier.text and not scene.has_said("前者"):
            yield Clash("former-latter", mark, former, True)
    elif mark.kind == "person" and early and not earlier.find("person", 0, mark.start):
        person = later.find("person")
        if person and not any(each.find("person") or each.has_name or "彼" in each.text for each in scene.before()):
            yield Clash("reference", mark, person, scene.short)


def _source(scene: Scene, pointer: Pointer, later: Paragraph) -> Mark | None:
    """The words in `later` that the pointer could stand for."""
    mark, noun = pointer
    if mark.kind == "same" and noun in ("社", "氏"):
        kind = "company" if noun == "社" else "person"
        if any(each.has_name or each.find(kind) for each in scene.before()):
            return None
        return later.locate_name() or later.find(kind)
    if found := later.locate_ending(noun):
        return found
    if scene.short and mark.start == 0 and (nouns := stand_ins().get(noun)):
        supplied = any(each.find(nouns, section="stands_for") for each in scene.before())
        return None if supplied else later.find(nouns, section="stands_for")
    return None


def _opens_with_reference(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    first = scene.opens == "document"
    if earlier.pointers and (mark := earlier.pointers[0].mark) == earlier.dependence:
        noun = earlier.pointers[0].noun
        # この may point at the title, the thing in hand or the place, and a story may open on 彼, それは or その駅は.
        near = noun in listed("at_hand") or noun in listed("places") or scene.has_titled(noun)
        shown = earlier.text.startswith("これは") or (earlier.text.startswith("この") and near)
        scenic = noun in listed("deictic") or (mark.kind == "noun" and scene.has_titled(noun))
        literary = mark.kind == "person" or scenic or earlier.find("story", 0, earlier.first_end)
        plain = mark.kind in ("same", "latter", "above") or (scene.short and not shown and not literary)
        if first or mark.kind != "above":
            yield Clash("reference-first", mark, later.start, first and plain)
    elif (topic := earlier.opens_with("relational")) and not later.opens_with("relational"):
        yield Clash("reference-first", topic, later.start, first and scene.short and not earlier.find("counting"))


def _done_too_soon(scene: Scene, done: Mark, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    """「炒めたら」 before the paragraph that says 「炒めます」."""
    words = earlier.content(0, done.end)
    ahead = words & later.content(later.done.end if later.done else 0)
    behind = words & scene.previous.content() if scene.previous else frozenset()
    if len(ahead) > len(behind):
        # 「根が出てきたら、植え替えの時期です」 opens a text by saying when the steps apply.
        steps = later.find("instructing") and (scene.previous or earlier.find("instructing"))
        yield Clash("step-done", done, later.start, scene.short and not behind and bool(steps))
