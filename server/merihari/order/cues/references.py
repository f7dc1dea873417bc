"""A reference to something that only the next paragraph supplies."""

from collections.abc import Iterator

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.lexicon import CUE_WORDS
from merihari.order.cues.mentions import Pointer
from merihari.order.cues.objection import Objection
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.surroundings import Surroundings

FORMER_LATTER = Reason("former-latter", "「{0}」は「{1}」の後に置きます", "“{0}” belongs after “{1}”")
REFERENCE = Reason(
    "reference",
    "「{0}」が何を指すのか、後の「{1}」を読むまで分かりません",
    "“{0}” refers to “{1}”, which the reader has not met yet",
)
REFERENCE_WITHIN = REFERENCE._replace(name="reference-within")
REFERENCE_FIRST = Reason(
    "reference-first", "いきなり「{0}」とあり、何のことか分かりません", "Nothing before “{0}” says what it refers to"
)
STEP_DONE = Reason(
    "step-done",
    "「{0}」とありますが、その作業の説明は後の段落にあります",
    "“{0}” takes as done what the text has yet to describe",
)

_NEAR_START = 12  # characters in which a paragraph cannot yet have supplied its own antecedent


def objections(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    # After a list, a picture or code, a reference may be to that.
    if not (around.opens or (around.previous and (earlier.pointers or earlier.done))):
        return
    for pointer in earlier.pointers:
        yield from _supplied_later(around, pointer, earlier, later)
    if around.opens and later.part == "body" and not later.dependence:
        yield from _opens_with_reference(around, earlier, later)
    if around.previous and not later.dependence and (both := earlier.opens_with("both")):
        # Another 両社 only takes up the same two.
        pair = later.find("pair", section="needs") and not later.find("both", 0, later.first_end)
        if pair and not around.previous.find("pair", section="needs") and not around.previous.steps:
            yield Objection(REFERENCE, both, later.start, around.short and not later.find("outlook"))
    if earlier.done and not later.dependence:
        yield from _done_too_soon(around, earlier.done, earlier, later)


def _supplied_later(
    around: Surroundings, pointer: Pointer, earlier: Paragraph, later: Paragraph
) -> Iterator[Objection]:
    mark, noun = pointer
    # The その of 「クラウドは、その形態によって」 points at the sentence's own topic.
    own = earlier.text.startswith("その", mark.start) and earlier.find("own_topic", 0, mark.start)
    early = mark.start < _NEAR_START and not own
    if mark.kind == "above" and later.part == "item" and not any(each.part == "item" for each in around.before()):
        yield Objection(REFERENCE, mark, later.start, True)
    elif noun and mark.kind != "deictic":
        source = _source(around, pointer, later)
        if not source or noun in earlier.text[: mark.start] or around.has_said(noun):
            return
        if any(other.noun == noun for other in later.pointers):
            return
        if mark.kind == "same":
            yield Objection(REFERENCE, mark, source, early and around.opens != "section")
        elif mark.kind in ("noun", "above") or source.kind in CUE_WORDS.stand_ins.values():
            first = around.opens == "document" and mark.start == 0 and noun not in CUE_WORDS.listed("at_hand")
            sure = (first or (around.short and early)) and not (around.opens and later.dependence)
            yield Objection(REFERENCE if early else REFERENCE_WITHIN, mark, source, sure)
        elif mark.start == 0:
            yield Objection(REFERENCE_WITHIN, mark, source, False)
    elif mark.kind == "latter" and early and takes_up_the_latter(earlier, mark):
        if (former := later.locate("前者")) and "前者" not in earlier.text and not around.has_said("前者"):
            yield Objection(FORMER_LATTER, mark, former, True)
    elif mark.kind == "person" and early and not earlier.find("person", 0, mark.start):
        person = later.find("person")
        if person and not any(each.find("person") or each.has_name or "彼" in each.text for each in around.before()):
            yield Objection(REFERENCE, mark, person, around.short)


def takes_up_the_latter(paragraph: Paragraph, mark: CueWords) -> bool:
    """後者については mostly puts it aside, so that the text can go on with the former."""
    return paragraph.text.startswith("後者", mark.start) and not paragraph.text.startswith("について", mark.end)


def _source(around: Surroundings, pointer: Pointer, later: Paragraph) -> CueWords | None:
    """The words in `later` that the pointer could stand for."""
    mark, noun = pointer
    if mark.kind == "same" and noun in ("社", "氏"):
        kind = "company" if noun == "社" else "person"
        if any(each.has_name or each.find(kind) for each in around.before()):
            return None
        return later.locate_name() or later.find(kind)
    if found := later.locate_ending(noun):
        return found
    if around.short and mark.start == 0 and (nouns := CUE_WORDS.stand_ins.get(noun)):
        supplied = any(each.find(nouns, section="stands_for") for each in around.before())
        return None if supplied else later.find(nouns, section="stands_for")
    return None


def _opens_with_reference(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    first = around.opens == "document"
    if earlier.pointers and (mark := earlier.pointers[0].mark) == earlier.dependence:
        noun = earlier.pointers[0].noun
        # この may point at the title, the thing in hand or the place, and a story may open on 彼, それは or その駅は.
        near = noun in CUE_WORDS.listed("at_hand") or noun in CUE_WORDS.listed("places") or around.has_titled(noun)
        shown = earlier.text.startswith("これは") or (earlier.text.startswith("この") and near)
        scenic = noun in CUE_WORDS.listed("deictic") or (mark.kind == "noun" and around.has_titled(noun))
        literary = mark.kind == "person" or scenic or earlier.find("story", 0, earlier.first_end)
        plain = mark.kind in ("same", "latter", "above") or (around.short and not shown and not literary)
        if first or mark.kind != "above":
            yield Objection(REFERENCE_FIRST, mark, later.start, first and plain)
    elif (topic := earlier.opens_with("relational")) and not later.opens_with("relational"):
        yield Objection(REFERENCE_FIRST, topic, later.start, first and around.short and not earlier.find("counting"))


def _done_too_soon(around: Surroundings, done: CueWords, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    """「炒めたら」 before the paragraph that says 「炒めます」."""
    words = earlier.content(0, done.end)
    ahead = words & later.content(later.done.end if later.done else 0)
    behind = words & around.previous.content() if around.previous else frozenset()
    if len(ahead) > len(behind):
        # 「根が出てきたら、植え替えの時期です」 opens a text by saying when the steps apply.
        steps = later.find("instructing") and (around.previous or earlier.find("instructing"))
        yield Objection(STEP_DONE, done, later.start, around.short and not behind and bool(steps))
