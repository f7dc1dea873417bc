"""One date or time that breaks a run which otherwise goes forward."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from merihari.order.cues.chronology import TIME
from merihari.order.cues.distant.breach import Breach, weight_of
from merihari.order.cues.layout import Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.moments import Moment

_FEWEST, _MOST = 3, 24  # times in a run
_ASIDE = Signs(r"""
    ^[^。]{0,80}(?:さかのぼ|遡|思えば|振り返|そもそも|もともと|元々|かつて|当時|先立|これより[前先]|発端|思い出[すし]|実は|すでに|既に)
    ^(?:なお|ちなみに|また|一方|他にも|ほかに)
""")
_NEW_DAY = Signs(r"^[^。]{0,20}(?:翌(?:日|朝|#日)|次の(?:日|朝)|あくる|明日|#日目|#日[（(、のに]|曜)")
_NEW_YEAR = Signs(r"^[^。]{0,20}(?:翌年|次の年|年が明け|来年|#年)")


def breaches(layout: Layout) -> Iterator[Breach]:
    for section in layout.sections:
        runs: dict[tuple[str, int], list[tuple[int, Moment]]] = {}
        days = years = 0
        for at, paragraph in section if sum(bool(each.moments) for _at, each in section) >= _FEWEST else ():
            days, years = days + bool(paragraph.shows(_NEW_DAY)), years + bool(paragraph.shows(_NEW_YEAR))
            for scale, moment in paragraph.moments.items():
                if moment.leads and not (paragraph.shows(_ASIDE) or paragraph.find("proposing")):
                    # Hours start again each day, and dates each year.
                    period = days if scale == "clock" else 0 if scale in ("year", "age") else years
                    runs.setdefault((scale, period), []).append((at, moment))
        for run in runs.values():
            if _FEWEST <= len(run) <= _MOST:
                yield from _outlier(run, len(section))


def _outlier(run: Sequence[tuple[int, Moment]], paragraphs: int) -> Iterator[Breach]:
    falls = [index for index, (one, other) in enumerate(pairwise(run)) if other[1].precedes(one[1])]
    if len(falls) != 1:
        return
    fall = falls[0]
    for odd in (fall, fall + 1):
        rest = [*run[:odd], *run[odd + 1 :]]
        rises = sum(one[1].precedes(other[1]) for one, other in pairwise(rest))
        if rises and not any(other[1].precedes(one[1]) for one, other in pairwise(rest)):
            (at, earlier), (later, moment) = run[fall : fall + 2]
            # A text may open on the present and then go back, or end on where it all began.
            frames = (odd == 0 and rest[-1][1].precedes(earlier)) or (
                odd == len(run) - 1 and moment.precedes(run[0][1])
            )
            opens = earlier.mark.start == moment.mark.start == 0
            weight = weight_of(
                not frames,
                rises > 1 and opens,
                opens and len(run) * 2 > paragraphs,
                opens and not frames and moment.scale != "year",
            )
            yield Breach(TIME, at, later, earlier.mark, moment.mark, weight)
            return
