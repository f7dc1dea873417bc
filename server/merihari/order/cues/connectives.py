"""A connective with nothing before it to connect to."""

from collections.abc import Iterator

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.objection import Objection
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.surroundings import Surroundings

CAUSE_FIRST = Reason(
    "cause-first",
    "「{0}」で始まっていますが、その前に原因や理由が書かれていません",
    "“{0}” gives a result, but no cause comes before it",
)
CONNECTIVE_FIRST = Reason(
    "connective-first",
    "「{0}」で始まっていますが、前につながる話がありません",
    "“{0}” has nothing before it to follow on from",
)
CAUSE = Reason(
    "cause",
    "「{0}」の原因や理由は、次の段落に書かれているようです",
    "The cause of “{0}” seems to be in the next paragraph",
)
CONNECTIVE = Reason(
    "connective", "「{0}」は、次の段落の内容を受けているようです", "“{0}” seems to follow on from the next paragraph"
)
CONNECTIVE_SECOND = Reason(
    "connective-second",
    "「{0}」は、書き出しではなく次の段落を受けているようです",
    "“{0}” seems to follow on from the next paragraph rather than from the opening one",
)

_CAN_LEAD = frozenset({"body", "greeting", "thanks", "question", "invitation", "finish"})


def objections(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    mark = earlier.dependence
    if not mark or (earlier.pointers and mark == earlier.pointers[0].mark):
        return
    if later.part not in _CAN_LEAD or later.dependence or earlier.find("to_the_asker", mark.start, mark.end):
        return
    cue = CAUSE_FIRST if mark.kind == "result" else CONNECTIVE_FIRST
    if around.opens == "document":
        # After a greeting, また may add more thanks and その後 may ask after the reader.
        courteous = around.previous and (earlier.part in ("thanks", "greeting") or earlier.question)
        sure = (earlier.brief or mark.kind not in ("then", "within")) and not courteous
        yield Objection(cue, mark, later.start, sure)
    elif around.opens:
        if mark == earlier.link and mark.kind != "then":
            yield Objection(cue, mark, later.start, False)
    elif around.previous and mark == earlier.link:
        yield from _adrift(around, around.previous, mark, earlier, later)
        # An opening paragraph mostly sets the scene, so a plain statement after the connective is its likelier match.
        if around.short and mark.kind != "then" and not later.find("outlook") and _follows_the_opening(around):
            yield Objection(CONNECTIVE_SECOND, mark, later.start, False)


def _follows_the_opening(around: Surroundings) -> bool:
    return sum(not paragraph.is_front() for paragraph in around.before()) == 1


def _adrift(
    around: Surroundings, previous: Paragraph, link: CueWords, earlier: Paragraph, later: Paragraph
) -> Iterator[Objection]:
    cue = CAUSE if link.kind == "result" else CONNECTIVE
    if link.kind not in ("example", "proviso") and _only_announces(previous):
        yield Objection(cue, link, later.start, around.short and link.kind not in ("then", "within"))
    back, ahead = len(earlier.nouns & previous.nouns), len(earlier.nouns & later.nouns)
    if link.kind == "contrast" and _is_parallel(earlier, link, later) and not _is_parallel(earlier, link, previous):
        yield Objection(cue, link, later.start, around.short and ahead >= back)
    elif (around.short or ahead > back) and not later.find("outlook", later.sentences[-1]):
        for need, sure in _needs(link, previous, earlier, later):
            if later.find(need, section="needs") and not previous.find(need, section="needs"):
                yield Objection(cue, link, later.start, around.short and sure)
    if link.kind not in ("example", "reason", "then") and ahead > back < len(previous.nouns & later.nouns):
        yield Objection(cue, link, later.start, False)


def _only_announces(paragraph: Paragraph) -> bool:
    return len(paragraph.sentences) == 1 and bool(paragraph.announcement or paragraph.find("previewing"))


def _needs(link: CueWords, previous: Paragraph, paragraph: Paragraph, later: Paragraph) -> Iterator[tuple[str, bool]]:
    """What the connective answers, as lists of the lexicon, and whether it can hardly answer anything else.

    そこで answers a trouble, その結果 an action, ところが a hope, and 「欠点もある」 a merit.
    """
    stative = bool(previous.find("stative", previous.sentences[-1]))
    if link.kind == "result":
        if paragraph.find("outcome", 0, link.end):
            yield "action", stative or bool(previous.find("background"))
        yield "trouble", stative and bool(later.find("event"))
    elif link.kind in ("contrast", "proviso"):
        if paragraph.find("drawback", 0, paragraph.first_end, section="needs"):
            yield "merit", True
        elif paragraph.text.startswith(("ただ", "但し")):
            yield "merit", False
        if link.kind == "contrast":
            persists = paragraph.text.startswith("それでも")
            yield ("trouble", stative) if persists else ("hope", not later.find("pluperfect"))


def _is_parallel(paragraph: Paragraph, link: CueWords, other: Paragraph) -> bool:
    """「一方、関西では」 is the counterpart of 「関東では」."""
    start = link.end + paragraph.text.startswith("、", link.end)
    if not paragraph.find("contrasting", 0, link.end):
        return False
    if paragraph.opens_with("case", start) and other.find("case"):
        return True
    # So is 南部は of 北部は.
    one, another = _side(paragraph, start), _side(other, 0)
    return one != another and one[-1:] == another[-1:]


def _side(paragraph: Paragraph, start: int) -> str:
    side = paragraph.opens_with("side", start)
    return paragraph.text[side.start : side.end] if side else ""
