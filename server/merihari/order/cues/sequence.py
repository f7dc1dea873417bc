"""Steps out of order."""

from collections.abc import Iterator
from itertools import islice

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.frame import SUMMARY
from merihari.order.cues.objection import Objection
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.steps import Step
from merihari.order.cues.surroundings import Surroundings

ORDINAL = Reason("ordinal", "「{0}」は「{1}」の後に置きます", "“{0}” belongs after “{1}”")
SEQUENCE = ORDINAL._replace(name="sequence")
STEP_BEFORE_INTRODUCTION = Reason(
    "step-before-introduction",
    "「{0}」は、前置きの「{1}」の後に置きます",
    "“{0}” belongs after the introduction, “{1}”",
)
LAST_STEP = Reason(
    "last-step", "「{0}」と書いた後にも、「{1}」と手順が続いています", "“{0}” marks the last step, but “{1}” follows it"
)

_MEMORY = 8  # paragraphs for which a sequence counts as under way


def objections(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    if earlier.steps and later.steps:
        yield from _two_steps(around, earlier, later)
    elif earlier.steps and earlier.steps[0].leads:
        yield from _step_too_early(around, earlier, later)
    elif later.steps and later.steps[0].leads:
        yield from _step_too_late(around, earlier, later)


def _two_steps(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    this, opening, that = earlier.steps[0], later.steps[0], later.steps[-1]
    if this.series != that.series or this.number == 1:
        return
    before, after = _last_step(around, this.series), _next_step(around, this.series)
    reached = before.number if before else None
    if this.number and that.number:
        countdown = reached == this.number + 1 or (after and after.number == that.number - 1)
        # A count inside a paragraph, such as 「二回目は」, is that paragraph's own, and no sequel to まず.
        own_count = not this.leads and that.mark.kind == "first"
        if this.number == that.number + 1 and reached != that.number and not (countdown or own_count):
            yield Objection(ORDINAL, this.mark, that.mark, True)
    elif opening.number == 1:
        # With a sequence under way, a second まず starts the steps within a step.
        if (not before or before.mark.kind == "last") and that.mark.kind != "last":
            nests = this.mark.kind == "last" or earlier.find("heralding", 0, earlier.first_end)
            sure = (around.short and not before) or (this.leads and not nests)
            if sure or this.mark.kind != "last":
                yield Objection(SEQUENCE, this.mark, opening.mark, sure)
    elif this.mark.kind == "last" and that.mark.kind != "last":
        yield Objection(SEQUENCE, this.mark, that.mark, opening.leads and (this.leads or around.short))
    elif reached and this.number == reached + 2 and that.mark.kind in ("next", "other"):
        yield Objection(SEQUENCE, this.mark, that.mark, True)
    elif reached and that.number == reached + 1 and this.mark.kind == "next":
        yield Objection(SEQUENCE, this.mark, that.mark, around.short)


def _step_too_early(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    step = earlier.steps[0]
    under_way = _last_step(around, step.series) is not None
    if step.number == 1 and not under_way and len(earlier.steps) == 1:
        following = around.next.steps[0] if around.next and around.next.steps else None
        splits = bool(following and following.leads and following.number != 1 and following.series == step.series)
        if splits and (count := _count(later)):
            yield Objection(STEP_BEFORE_INTRODUCTION, step.mark, count, True)
        elif later.announcement and not later.dependence:
            sure = splits or (around.short and around.opens == "document")
            yield Objection(STEP_BEFORE_INTRODUCTION, step.mark, later.announcement, sure)
        elif around.opens and later.part == "body" and not later.dependence and (splits or around.opens == "document"):
            # Without an introduction, まず, a detail of that step and 次に are a fine way to start.
            detail = later.done or later.points_back or _instructs(later)
            apart = splits and around.opens == "document" and not detail and bool(later.nouns & around.title_nouns)
            yield Objection(STEP_BEFORE_INTRODUCTION, step.mark, later.start, apart)
    elif step.mark.kind == "last" and later.part == "body":
        if later.opens_with("upshot"):
            return
        if later.link and later.link.kind in ("addition", "then"):
            yield Objection(LAST_STEP, step.mark, later.link, around.short and under_way and _continues(later))
        elif around.closes and (later.done or (_instructs(later) and _continues(later))):
            yield Objection(LAST_STEP, step.mark, later.start, around.short and _continues(later))


def _step_too_late(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    step = later.steps[0]
    under_way = _last_step(around, step.series) is not None
    if step.number == 1:
        if not under_way and earlier.link and earlier.link.kind in ("addition", "then"):
            introduced = around.previous and (around.previous.announcement or _count(around.previous))
            if introduced or earlier.link.kind == "addition" or around.short:
                sure = around.short and bool(introduced or (earlier.link.kind == "then" and _instructs(earlier)))
                yield Objection(SEQUENCE, earlier.link, step.mark, sure)
        elif not under_way and around.short and (done := earlier.done):
            # 「引っ越しが決まったら」 may well introduce the steps.
            both_steps = _instructs(earlier) and _instructs(later)
            if both_steps or earlier.find("finished", 0, done.end):
                follows = both_steps and earlier.content(0, done.end) & later.content()
                yield Objection(SEQUENCE, done, step.mark, bool(follows or around.previous or earlier.dependence))
    elif under_way and earlier.role and earlier.part in ("summary", "recap", "finish"):
        # 最後に may also bring in a parting word, which does follow the summary.
        listed = step.number is not None or (around.short and (step.mark.kind != "last" or _continues(later)))
        if listed or step.mark.kind != "next":
            yield Objection(SUMMARY, earlier.role, step.mark, listed and (around.short or earlier.part == "summary"))


def _count(paragraph: Paragraph) -> CueWords | None:
    return paragraph.find("counting", paragraph.sentences[-1])


def _instructs(paragraph: Paragraph) -> bool:
    return bool(paragraph.find("instructing", 0, paragraph.first_end)) and not paragraph.announcement


def _continues(paragraph: Paragraph) -> bool:
    """It is more of the same, and not a tip or a verdict that belongs after the last step."""
    return not (paragraph.find("outlook") or paragraph.find("tip", 0, paragraph.first_end))


def _last_step(around: Surroundings, series: str) -> Step | None:
    nearby = islice(around.before(), _MEMORY)
    return next((step for paragraph in nearby for step in reversed(paragraph.steps) if step.series == series), None)


def _next_step(around: Surroundings, series: str) -> Step | None:
    nearby = islice(around.after(), _MEMORY)
    return next((step for paragraph in nearby for step in paragraph.steps if step.series == series), None)
