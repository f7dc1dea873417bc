"""Steps and numbered points out of order."""

from collections.abc import Iterator, Sequence

from merihari.discourse.lexicon import Phrase
from merihari.discourse.ordinals import WORDS, Step
from merihari.discourse.paragraph import Paragraph
from merihari.discourse.promises import promises_in
from merihari.messages import translatable
from merihari.order.cues.text import FAIR, LIKELY, NOTHING, SURE, Cue, Found, Text
from merihari.order.violation import Violation

_BELONGS_AFTER = translatable("“{earlier}” belongs after “{later}”")
ORDINAL = Cue("ordinal", SURE, SURE, _BELONGS_AFTER)
SEQUENCE = Cue("sequence", SURE, LIKELY, _BELONGS_AFTER)
FAR_SEQUENCE = Cue("far-sequence", SURE, NOTHING, _BELONGS_AFTER)  # in a long text they are mostly two sequences
SEQUEL = Cue("sequel", FAIR, NOTHING, _BELONGS_AFTER)
COUNT = Cue("count", SURE, NOTHING, translatable("“{earlier}” comes before “{later}”, which introduces the points"))
STEP_DONE = Cue(
    "step-done", LIKELY, NOTHING, translatable("“{earlier}” assumes a step that only comes later, in “{later}”")
)

_RUN = 8  # steps on each side that may belong to one sequence

_Steps = Sequence[tuple[int, Step]]


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    if text.is_short and (done := paragraph.opens_with("done")):
        yield from _done_too_soon(text, at, paragraph, done)
    if not paragraph.steps or not paragraph.is_matter:
        return
    for position, each in enumerate(paragraph.steps):
        if each.number and each.number > 1:
            yield from _before_a_lower_number(text, at, paragraph.steps[:position], each)
    step = paragraph.leading_step
    if step and step.series == WORDS and step.number is None:
        yield from _before_the_first(text, at, paragraph, step)
    if paragraph.steps[-1].phrase.kind == "last":
        yield from _after_the_last(text, at, paragraph)
    if text.is_short and step and step.number == 1 and not _steps(text.before(at), step.series):
        yield from _count_after_the_first(text, at, step)
        yield from _sequel_before_the_first(text, at, step)


def _sequence(text: Text, earlier: int, later: int) -> Cue:
    return FAR_SEQUENCE if text.paragraphs(range(earlier + 1, later)) else SEQUENCE


def _steps(paragraphs: Sequence[Found], series: str) -> _Steps:
    return [(at, step) for at, paragraph in sorted(paragraphs) for step in paragraph.steps if step.series == series]


def _before_a_lower_number(text: Text, at: int, own: Sequence[Step], step: Step) -> Iterator[Violation]:
    # Only in a short text are the numbers of different sections likely to be one sequence.
    above = text.paragraphs(text.above(at)) if text.is_short else text.before(at)
    below = text.paragraphs(text.below(at)) if text.is_short else text.after(at)
    earlier = [*(each for _at, each in _steps(above, step.series)), *own][-_RUN:]
    later = [found for found in _steps(below, step.series) if found[1].number][:_RUN]
    number = step.number or 0
    if later and later[0][1].phrase.kind == "ordinal":
        # With its own 第一に still to come, 第二に is no sequel to an earlier まず.
        earlier = [each for each in earlier if each.phrase.kind != "first"]
    behind = [each.number for each in earlier if each.number and each.series == step.series]
    ahead = [each.number for _at, each in later]
    if number - 1 not in ahead or behind[-1:] == [number - 1] or behind.count(number - 1) > behind.count(number):
        return
    position = ahead.index(number - 1)
    counts_down = position == 0 and (behind[-1:] == [number + 1] or ahead[1:2] == [number - 2])
    if counts_down or number in ahead[: position + 2]:
        return
    other, missing = later[position]
    cue = (
        _sequence(text, at, other) if missing.phrase.kind == "first" or step.series.endswith(("目", "め")) else ORDINAL
    )
    # A count within a paragraph, such as 「二つ目は」, is that paragraph's own, and no sequel to a later まず.
    if missing.phrase.kind != "first" or step.phrase.start == 0:
        yield text.violation(cue, (at, step.phrase), (other, missing.phrase))


def _before_the_first(text: Text, at: int, paragraph: Paragraph, step: Step) -> Iterator[Violation]:
    """次に may carry on from the section above, or open a topic. Then まず starts the steps within that step."""
    before = text.before(at)
    above = _steps(text.paragraphs(text.above(at)), WORDS)
    carries_on = not before and above and above[-1][1].phrase.kind != "last"
    openers = ("opens_topic",) if text.is_short else ("opens_topic", "opens_long_step")
    opens_topic = any(paragraph.find(name, 0, paragraph.first_end) for name in openers)
    if _steps(before, WORDS) or opens_topic or carries_on:
        return
    for later, other in text.after(at):
        # 一つは often follows its count within one paragraph.
        first = next((each for each in other.steps if each == other.leading_step or each.phrase.kind == "one"), None)
        if first and first.series == WORDS and first.number == 1:
            yield text.violation(_sequence(text, at, later), (at, step.phrase), (later, first.phrase))
            return


def _after_the_last(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    last, after = paragraph.steps[-1], text.after(at)
    # A 最後に within a paragraph that has its own まず ends only that paragraph's steps.
    if len(paragraph.steps) > 1 and paragraph.steps[0].number == 1:
        return
    for later, other in after:
        if (step := other.leading_step) and step.series == WORDS:
            # It may end the まず and 次に within one numbered point.
            openers = [each for _at, each in _steps(text.before(at), WORDS) if each.number]
            is_nested = step.number and openers and openers[-1].phrase.kind == "first"
            if step.number != 1 and step.phrase.kind != "last" and last == paragraph.leading_step and not is_nested:
                yield text.violation(_sequence(text, at, later), (at, last.phrase), (later, step.phrase))
            return


def _count_after_the_first(text: Text, at: int, first: Step) -> Iterator[Violation]:
    """「理由は三つある」 belongs before 「第一に」."""
    after = text.after(at)
    steps = _steps(after, first.series)
    if not steps or any(step.number == 1 for _at, step in steps):
        return
    if any(promises_in(other.text, is_heading=False) for _at, other in (*text.before(at), *text.paragraphs([at]))):
        return
    for later, other in after:
        promises = [each for each in promises_in(other.text, is_heading=False) if each.is_plain]
        if promises and not other.steps and not other.leans_back and not text.attached(later):
            sentence = other.sentence_with(Phrase("count", *promises[0].words))
            yield text.violation(COUNT, (at, first.phrase), (later, sentence))
            return


def _sequel_before_the_first(text: Text, at: int, first: Step) -> Iterator[Violation]:
    """そして, さらに or 終わったら in the paragraph before 最初に."""
    for earlier, other in text.before(at)[:1] if first.phrase.kind == "first" else ():
        if other.connective and other.connective.kind in ("addition", "then"):
            yield text.violation(SEQUEL, (earlier, other.connective), (at, first.phrase))
        elif (done := other.opens_with("done")) and not text.opens(earlier):
            yield text.violation(SEQUEL, (earlier, done), (at, first.phrase))


def _done_too_soon(text: Text, at: int, paragraph: Paragraph, done: Phrase) -> Iterator[Violation]:
    """「保存したら」 before the step that says 「保存します」."""
    words = paragraph.content(0, done.end)
    if any(words & other.content() for _at, other in text.before(at)[:1]) or not text.is_step(at) or text.opens(at):
        return
    for later, other in text.after(at)[:1]:
        if text.is_step(later) and not other.opens_with("done") and 2 * len(words & other.content()) >= len(words) > 0:
            yield text.violation(STEP_DONE, (at, done), (later, other.opening))
