"""Steps out of order."""

from collections.abc import Iterator
from itertools import islice

from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene
from merihari.order.cues.steps import Step

_MEMORY = 8  # paragraphs for which a sequence counts as under way


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    if earlier.steps and later.steps:
        yield from _two_steps(scene, earlier, later)
    elif earlier.steps and earlier.steps[0].leads:
        yield from _step_too_early(scene, earlier, later)
    elif later.steps and later.steps[0].leads:
        yield from _step_too_late(scene, earlier, later)


def _two_steps(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    this, opening, that = earlier.steps[0], later.steps[0], later.steps[-1]
    if this.series != that.series or this.number == 1:
        return
    before, after = _last_step(scene, this.series), _next_step(scene, this.series)
    reached = before.number if before else None
    if this.number and that.number:
        countdown = reached == this.number + 1 or (after and after.number == that.number - 1)
        if this.number == that.number + 1 and reached != that.number and not countdown:
            yield Clash("ordinal", this.mark, that.mark, True)
    elif opening.number == 1:
        # With a sequence under way, a second まず starts the steps within a step.
        if (not before or before.mark.kind == "last") and that.mark.kind != "last":
            nests = this.mark.kind == "last" or earlier.find("heralding", 0, earlier.first_end)
            sure = (scene.short and not before) or (this.leads and not nests)
            if sure or this.mark.kind != "last":
                yield Clash("sequence", this.mark, opening.mark, sure)
    elif this.mark.kind == "last" and that.mark.kind != "last":
        yield Clash("sequence", this.mark, that.mark, opening.leads and (this.leads or scene.short))
    elif reached and this.number == reached + 2 and that.mark.kind in ("next", "other"):
        yield Clash("sequence", this.mark, that.mark, True)
    elif reached and that.number == reached + 1 and this.mark.kind == "next":
        yield Clash("sequence", this.mark, that.mark, scene.short)


def _step_too_early(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    step = earlier.steps[0]
    under_way = _last_step(scene, step.series) is not None
    if step.number == 1 and not under_way and len(earlier.steps) == 1:
        following = scene.next.steps[0] if scene.next and scene.next.steps else None
        splits = bool(following and following.leads and following.number != 1 and following.series == step.series)
        if splits and (count := _count(later)):
            yield Clash("step-before-introduction", step.mark, count, True)
        elif later.announcement and not later.dependence:
            sure = splits or (scene.short and scene.opens == "document")
            yield Clash("step-before-introduction", step.mark, later.announcement, sure)
        elif scene.opens and later.part == "body" and not later.dependence and (splits or scene.opens == "document"):
            # Without an introduction, まず, a detail of that step and 次に are a fine way to start.
            detail = later.done or later.points_back or _instructs(later)
            apart = splits and scene.opens == "document" and not detail and bool(later.nouns & scene.title_nouns)
            yield Clash("step-before-introduction", step.mark, later.start, apart)
    elif step.mark.kind == "last" and later.part == "body":
        if later.link and later.link.kind in ("addition", "then"):
            yield Clash("last-step", step.mark, later.link, scene.short and under_way and _continues(later))
        elif scene.closes and (later.done or (_instructs(later) and _continues(later))):
            yield Clash("last-step", step.mark, later.start, scene.short and _continues(later))


def _step_too_late(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    step = later.steps[0]
    under_way = _last_step(scene, step.series) is not None
    if step.number == 1:
        if not under_way and earlier.link and earlier.link.kind in ("addition", "then"):
            introduced = scene.previous and (scene.previous.announcement or _count(scene.previous))
            if introduced or earlier.link.kind == "addition" or scene.short:
                sure = scene.short and bool(introduced or (earlier.link.kind == "then" and _instructs(earlier)))
                yield Clash("sequence", earlier.link, step.mark, sure)
        elif not under_way and scene.short and (done := earlier.done):
            # 「引っ越しが決まったら」 may well introduce the steps.
            both_steps = _instructs(earlier) and _instructs(later)
            if both_steps or earlier.find("finished", 0, done.end):
                follows = both_steps and earlier.content(0, done.end) & later.content()
                yield Clash("sequence", done, step.mark, bool(follows or scene.previous or earlier.dependence))
    elif under_way and earlier.role and earlier.part in ("summary", "recap", "finish"):
        # 最後に may also bring in a parting word, which does follow the summary.
        listed = step.number is not None or (scene.short and (step.mark.kind != "last" or _continues(later)))
        if listed or step.mark.kind != "next":
            yield Clash("summary", earlier.role, step.mark, listed and (scene.short or earlier.part == "summary"))


def _count(paragraph: Paragraph) -> Mark | None:
    return paragraph.find("counting", paragraph.sentences[-1])


def _instructs(paragraph: Paragraph) -> bool:
    return bool(paragraph.find("instructing", 0, paragraph.first_end)) and not paragraph.announcement


def _continues(paragraph: Paragraph) -> bool:
    """It is more of the same, and not a tip or a verdict that belongs after the last step."""
    return not (paragraph.find("outlook") or paragraph.find("tip", 0, paragraph.first_end))


def _last_step(scene: Scene, series: str) -> Step | None:
    nearby = islice(scene.before(), _MEMORY)
    return next((step for paragraph in nearby for step in reversed(paragraph.steps) if step.series == series), None)


def _next_step(scene: Scene, series: str) -> Step | None:
    nearby = islice(scene.after(), _MEMORY)
    return next((step for paragraph in nearby for step in paragraph.steps if step.series == series), None)
