"""Steps and numbered points out of order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from merihari.order.cues.distant.breach import FAIR, LIKELY, POSSIBLE, SURE, Breach, weight_of
from merihari.order.cues.distant.instructions import is_step
from merihari.order.cues.layout import REACH, Entry, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.reason import CLAUSE, Reason
from merihari.order.cues.sequence import LAST_STEP, ORDINAL, SEQUENCE, STEP_BEFORE_INTRODUCTION
from merihari.order.cues.steps import Step

FIRST_STEP = Reason(
    "first-step", "「{1}」で始まる手順より先に、別の手順が書かれています", "Another step comes before “{1}”", "later"
)

_RUN, _NEAR = 8, 24  # steps on each side that may belong to one run, and blocks
_COUNT = "(?:[2-9２-９二三四五六]|ふた|みっ)(?:つ|点)"
_PROMISE = Signs(
    rf"""
    [はがを][^。]{{0,16}}{_COUNT}(?![目めの])(?:[がをにで]|ほど|あ|紹介|挙げ|ござ|です|だ)[^。]{{0,16}}。$
    (?:次|以下)の{_COUNT}[^。]{{0,24}}。$
    {_COUNT}(?:の[^、。]{{1,8}}(?:があ|を|が挙|に分)|について|、?ご)[^。]{{0,16}}。$
    """,
    CLAUSE,
)

_Steps = Sequence[tuple[int, Step]]


def breaches(layout: Layout) -> Iterator[Breach]:
    numbered: dict[str, list[tuple[int, Step]]] = {}
    after_steps = False
    for section in layout.sections:
        steps = [(at, step) for at, paragraph in section for step in paragraph.steps]
        for entry in steps:
            if entry[1].number:
                numbered.setdefault(entry[1].series, []).append(entry)
        if words := [entry for entry in steps if not entry[1].series]:
            yield from _before_the_first(layout, words, after_steps)
            yield from _after_the_last(layout, words)
        if steps:
            yield from _before_the_count(layout, section, steps)
            yield from _unmarked_before_the_first(layout, steps)
        after_steps = bool(words)
    for series in numbered.values():
        yield from _numbers(layout, series)


def _numbers(layout: Layout, steps: _Steps) -> Iterator[Breach]:
    numbers = [step.number or 0 for _at, step in steps]
    for position, (at, step) in enumerate(steps):
        number, behind = numbers[position], numbers[max(position - _RUN, 0) : position]
        ahead = numbers[position + 1 : position + _RUN]
        if number - 1 not in ahead or behind.count(number - 1) > behind.count(number) or behind[-1:] == [number - 1]:
            continue
        offset = ahead.index(number - 1)
        (later, missing), rest = steps[position + 1 + offset], ahead[offset + 1 :]
        counts_down = offset == 0 and (behind[-1:] == [number + 1] or rest[:1] == [number - 2])
        if later == at or later - at > REACH or number in ahead[: offset + 2] or counts_down:
            continue
        is_near, is_ordinal = layout.in_one_section(at, later), missing.mark.kind != "first"
        if (step.leads or missing.leads) if is_ordinal else (is_near and step.leads):
            yield Breach(ORDINAL, at, later, step.mark, missing.mark, weight_of(True, is_near, is_ordinal))


def _before_the_first(layout: Layout, steps: _Steps, after_steps: bool) -> Iterator[Breach]:
    """次に may carry on from the section above, and then まず starts the steps within that step."""
    at, step = steps[0]
    later, first = next(((later, first) for later, first in steps if first.number == 1), steps[0])
    if step.number is not None or later == at or not (step.leads and (first.leads or step.mark.kind == "next")):
        return
    paragraph = layout.prose[at]
    heralds = paragraph.find("heralding", 0, paragraph.first_end) and not layout.has_exhibit(at)
    carries_on = layout.opens_section(at) and at != next(iter(layout.prose))
    doubts = bool(heralds) + (carries_on and (after_steps or not layout.has_exhibit(at))) + (not first.leads)
    if doubts < 2:
        yield Breach(SEQUENCE, at, later, step.mark, first.mark, FAIR if doubts else SURE)


def _unmarked_before_the_first(layout: Layout, steps: _Steps) -> Iterator[Breach]:
    """Something may well be done in preparation, so it takes a step with its code, and no introduction between."""
    later, first = steps[0]
    if first.number != 1 or not first.leads or first.mark.start or not is_step(layout, later):
        return
    for at, paragraph in layout.within_section(later, layout.preceding(later, _NEAR))[:1]:
        if is_step(layout, at) and layout.has_exhibit(at) and layout.has_exhibit(later):
            is_alike = layout.kinds[at + 1] is layout.kinds[later + 1] and not paragraph.find("heralding")
            yield Breach(FIRST_STEP, at, later, paragraph.start, first.mark, weight_of(is_alike))


def _after_the_last(layout: Layout, steps: _Steps) -> Iterator[Breach]:
    for position, ((at, step), (later, following)) in enumerate(pairwise(steps)):
        if step.mark.kind == "last" and later != at and following.leads and following.mark.kind != "last":
            if following.number != 1:
                yield Breach(SEQUENCE, at, later, step.mark, following.mark, SURE if step.leads else POSSIBLE)
            elif step.leads and position and all(earlier.number != 1 for _at, earlier in steps[:position]):
                yield Breach(SEQUENCE, at, later, step.mark, following.mark, LIKELY, "later")
    at, step = steps[-1]
    if step.mark.kind == "last" and step.leads and is_step(layout, at):
        rest = layout.within_section(at, layout.following(at, _NEAR))
        if more := [entry for entry in rest if is_step(layout, entry[0])]:
            later, paragraph = more[-1]
            is_whole = layout.has_exhibit(at) and layout.has_exhibit(later) and not layout.opens_section(at)
            weight = weight_of(is_whole and len(steps) > 1)
            yield Breach(LAST_STEP, at, later, step.mark, paragraph.start, weight, "earlier")


def _before_the_count(layout: Layout, section: Sequence[Entry], steps: _Steps) -> Iterator[Breach]:
    """「理由は三つある」 belongs before 「第一に」."""
    at, step = steps[0]
    if step.number != 1 or not step.leads or len(steps) < 2:
        return
    counted = next(((later, each) for later, each in section if each.shows(_PROMISE)), None)
    if counted and counted[0] > at and (promise := counted[1].shows(_PROMISE)):
        later, paragraph = counted
        is_kept = paragraph.steps or any(other > later and each.number == 1 for other, each in steps)
        if not is_kept and paragraph.part == "body" and not layout.has_exhibit(later):
            weight = weight_of(paragraph.brief, step.mark.kind != "first", not paragraph.dependence)
            yield Breach(STEP_BEFORE_INTRODUCTION, at, later, step.mark, promise, weight)
