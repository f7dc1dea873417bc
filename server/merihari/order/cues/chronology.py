"""Dates, times and ages that run backwards."""

from collections.abc import Iterator
from itertools import islice

from merihari.order.cues.moments import Moment
from merihari.order.cues.objection import Objection
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.surroundings import Surroundings

TIME = Reason("time", "時間の順に並べるなら、「{0}」は「{1}」の後です", "In order of time, “{0}” comes after “{1}”")
TIME_ALONE = TIME._replace(name="time-alone")

_MEMORY = 3  # paragraphs on each side that show which way time runs


def objections(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    # The date in a proposal is an aim, and the steps towards it may follow.
    if not (earlier.moments and later.moments) or earlier.find("proposing"):
        return
    elapsed = earlier.moments.get("elapsed")
    if elapsed and around.opens == "document" and len(earlier.moments) == 1 and "elapsed" not in later.moments:
        for start in islice(later.moments.values(), 1):
            yield Objection(TIME, elapsed.mark, start.mark, around.short)
    for scale, this in earlier.moments.items():
        that = later.moments.get(scale)
        if not that or not that.precedes(this) or later.find("flashback", 0, later.first_end):
            continue
        if scale != "year" and _is_another_day(earlier, later, scale):
            continue
        before, after = _nearest(around.before(), scale), _nearest(around.after(), scale)
        fits_before, fits_after = bool(before and not that.precedes(before)), bool(after and not after.precedes(this))
        against = bool(before and not fits_before) or bool(after and not fits_after)
        if against and not (fits_before or fits_after):
            continue  # newest first, or a flashback that lasts
        opens, leads = this.mark.start == that.mark.start == 0, this.leads and that.leads
        onward = bool(earlier.opens_with("onward", this.mark.end)) and not later.opens_with("onward", that.mark.end)
        if against:
            if opens:
                yield Objection(TIME, this.mark, that.mark, around.short and fits_after)
        elif fits_before or fits_after:
            # News gives its lead, then the background, then the plan: so the next paragraph alone proves less.
            settled = (fits_before and (leads or fits_after)) or (onward and this.leads)
            topic = around.opens and not fits_before and earlier.text.startswith("の", this.mark.end)
            sure = (opens and not topic) or (around.short and settled) or (onward and leads)
            yield Objection(TIME, this.mark, that.mark, sure)
        elif leads or scale == "year":
            # To open on one date and go back to another is a flashback, unless the subject has not been named yet.
            nameless = this.mark.start == 0 and "は" not in earlier.text[: earlier.first_end] and later.find("origin")
            plain = bool(nameless and around.short) if around.opens else opens and earlier.brief and later.brief
            plain = plain and not (later.opens_with("onward", that.mark.end) or later.find("pluperfect"))
            yield Objection(TIME_ALONE, this.mark, that.mark, plain or (onward and leads))


def _is_another_day(earlier: Paragraph, later: Paragraph, scale: str) -> bool:
    """Hours, months and seasons start again."""
    if later.find("afresh", 0, later.first_end):
        return True
    return any(
        other != scale and (other not in earlier.moments or earlier.moments[other].precedes(moment))
        for other, moment in later.moments.items()
        if other in ("year", "date", "day", "weekday", "count日")
        and moment.mark.start < later.moments[scale].mark.start
    )


def _nearest(paragraphs: Iterator[Paragraph], scale: str) -> Moment | None:
    return next((each.moments[scale] for each in islice(paragraphs, _MEMORY) if scale in each.moments), None)
