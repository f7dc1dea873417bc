"""Dates, times and ages that run backwards."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from merihari.discourse.lexicon import pattern
from merihari.discourse.paragraph import Paragraph
from merihari.discourse.times import Time
from merihari.messages import translatable
from merihari.order.cues.text import FAIR, NOTHING, POSSIBLE, SURE, Cue, Found, Text
from merihari.order.violation import Side, Violation

_MESSAGE = translatable("In order of time, “{earlier}” comes after “{later}”")
TIME = Cue("time", SURE, POSSIBLE, _MESSAGE)  # the paragraphs around them show that time runs forward
TWO_TIMES = Cue("two-times", FAIR, NOTHING, _MESSAGE)

_RUN = 6  # dated paragraphs on each side
_NEVER_RESTART = ("year", "age")


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    for scale, this in paragraph.times.items():
        ahead = _dated(text.after(at), scale)
        # The date in a proposal is an aim, and the steps towards it may follow.
        if not ahead or not ahead[0][1].precedes(this) or paragraph.find("proposal"):
            continue
        (later, that), *rest = ahead
        [(_at, other)] = text.paragraphs([later])
        if other.find("flashback", 0, other.first_end) or _starts_again(paragraph, other, scale):
            continue
        behind = [time for _at, time in _dated(text.before(at), scale)[::-1]]
        following = [time for _at, time in rest]
        sides = (at, this.phrase), (later, that.phrase)
        if astray := _odd_one_out(behind, this, that, following):
            yield text.violation(TIME, *sides)._replace(astray=astray)
        elif not behind and not following and later == at + 1 and not _may_look_back(text, at, paragraph, this):
            yield text.violation(TWO_TIMES, *sides)


def _may_look_back(text: Text, at: int, paragraph: Paragraph, time: Time) -> bool:
    """A text may open on one date and go back to another, unless the first has no subject or is told as a sequel."""
    has_subject = "は" in paragraph.text[: paragraph.first_end]
    return text.opens(at) and has_subject and not pattern("onward").match(paragraph.text, time.phrase.end)


def _dated(paragraphs: Sequence[Found], scale: str) -> list[tuple[int, Time]]:
    found = []
    for at, paragraph in paragraphs:
        if scale not in _NEVER_RESTART and paragraph.find("new_period", 0, paragraph.first_end):
            break
        if scale in paragraph.times:
            found.append((at, paragraph.times[scale]))
    return found[:_RUN]


def _starts_again(earlier: Paragraph, later: Paragraph, scale: str) -> bool:
    """The later time is of another day or year, which its paragraph names first."""
    own = later.times[scale].phrase.start
    larger = (time for time in later.times.values() if time.phrase.start < own)
    return any(time.scale not in earlier.times or earlier.times[time.scale].precedes(time) for time in larger)


def _odd_one_out(behind: list[Time], this: Time, that: Time, following: list[Time]) -> Side | None:
    """Whose absence would leave a run that goes forward. A text may open on the present, or end on its origin."""
    without_this, without_that = [*behind, that, *following], [*behind, this, *following]
    may_frame = not this.scale.startswith("count")  # 三日目 is no present
    opens_on_the_present = may_frame and not behind and without_this[-1].precedes(this)
    ends_on_the_origin = may_frame and not following and that.precedes(without_that[0])
    this_is_odd = _goes_forward(without_this) and not opens_on_the_present
    that_is_odd = _goes_forward(without_that) and not ends_on_the_origin
    if this_is_odd and that_is_odd:
        return "either"
    return "earlier" if this_is_odd else "later" if that_is_odd else None


def _goes_forward(times: Sequence[Time]) -> bool:
    steps = list(pairwise(times))
    return any(one.precedes(other) for one, other in steps) and not any(other.precedes(one) for one, other in steps)
