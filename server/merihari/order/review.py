"""From every doubt about a document's order to the few findings that a writer sees: one for each slip."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from merihari.document.blocks import Document
from merihari.errors import Checkpoint, RefusedError, never_cancelled
from merihari.order.cues import rank
from merihari.order.cues.distant.breach import SURE
from merihari.order.cures import Cure, cures
from merihari.order.doubts import Doubt, doubts
from merihari.order.envelope import body_of
from merihari.order.margins import margins as statistical_margins
from merihari.order.model import OrderModel
from merihari.order.pairs import with_cues
from merihari.order.report import MisplacedUnit, OrderReport, SwappedUnits
from merihari.order.slips import with_cure, without_cure
from merihari.order.survey import survey
from merihari.settings import Level

# What a cue's weight and the model's gain for its best cure must come to.
_CUE_THRESHOLDS: dict[Level, float] = {"low": 7.5, "normal": 6.5, "high": 3.0}
_CLEAR_LEAD = 0.75  # in log odds, of the best cure over the next


class _Case(NamedTuple):
    doubt: Doubt
    cures: list[Cure]  # best first

    @property
    def urgency(self) -> tuple[bool, float, int]:
        """Doubts about one slip mostly agree on its cure, and then the most telling reason explains it."""
        score = self.cures[0].score if self.cures else -SURE
        return self.doubt.is_plain, round(score), -rank(self.doubt.objections[0]) if self.doubt.objections else -1000

    def shifted(self, blocks: int) -> "_Case":
        doubt = self.doubt._replace(
            earlier=self.doubt.earlier + blocks, later=tuple(at + blocks for at in self.doubt.later)
        )
        return _Case(doubt, [cure.shifted(blocks) for cure in self.cures])


def review(
    model: OrderModel, document: Document, sensitivity: Level, checkpoint: Checkpoint = never_cancelled
) -> OrderReport:
    if not document.blocks:
        return OrderReport()
    body = body_of(document)
    cues = survey(body, checkpoint)
    margins = with_cues(statistical_margins(model, body, checkpoint), cues.pairs, model.cue_weights)
    cases = []
    for doubt in doubts(model, body, cues, margins, sensitivity, checkpoint):
        checkpoint()
        case = _Case(doubt, cures(model, body, doubt))
        if (
            doubt.weight is None
            or doubt.weight + (case.cures[0].gain if case.cures else 0) > _CUE_THRESHOLDS[sensitivity]
        ):
            cases.append(case)
    if body is not document:
        # The addressee is all that comes before the body's paragraphs, so they are all as many blocks further on.
        shift = document.block_at(body.blocks[-1].start) - len(body.blocks) + 1
        cases = [case.shifted(shift) for case in cases]
        margins = statistical_margins(model, document, checkpoint) | {
            at + shift: margin for at, margin in margins.items()
        }
    slips = sorted(_one_for_each_slip(document, cases, margins, checkpoint), key=lambda slip: slip.underline)
    return OrderReport(
        document.blocks,
        margins,
        tuple(slip for slip in slips if isinstance(slip, SwappedUnits)),
        tuple(slip for slip in slips if isinstance(slip, MisplacedUnit)),
    )


def _is_a_toss_up(ranked: Sequence[Cure]) -> bool:
    """Something seems wrong here, but the statistics cannot say which move is the cure."""
    rival = next((cure for cure in ranked if cure.exchange != ranked[0].exchange), None)
    return rival is not None and ranked[0].score - rival.score < _CLEAR_LEAD


def _one_for_each_slip(
    document: Document, cases: Iterable[_Case], margins: Mapping[int, float], checkpoint: Checkpoint
) -> Iterator[SwappedUnits | MisplacedUnit]:
    """A misplaced paragraph spoils the text where it is and where it is missed. Only the best account is given."""
    explained: set[int] = set()  # paragraphs
    unsettled: set[int] = set()  # joints
    for doubt, ranked in sorted(cases, key=lambda case: case.urgency, reverse=True):
        checkpoint()
        if not explained.isdisjoint((doubt.earlier, *doubt.later)):
            continue
        if ranked and not doubt.is_plain and not unsettled.isdisjoint(ranked[0].exchange):
            continue
        if not doubt.is_plain and _is_a_toss_up(ranked):
            unsettled.update(ranked[0].exchange)
            continue
        # If the best move is unsafe, a lesser one would only put the paragraph in another wrong place.
        refusal = None
        if ranked:
            cure = ranked[0]
            margin = margins.get(cure.moved.start, cure.gain) if cure.before == cure.moved.start + 2 else cure.gain
            try:
                slip = with_cure(document, doubt, cure, margin)
            except RefusedError as error:
                refusal = error.reason
            else:
                explained.update((doubt.earlier, cure.moved.start, *cure.relieved))
                explained.update((slip.second.first_block,) if isinstance(slip, SwappedUnits) else ())
                unsettled.update(cure.exchange)
                yield slip
        if doubt.is_plain and (refusal or not ranked):
            explained.update((doubt.earlier, doubt.later[0]))
            yield without_cure(document, doubt, refusal)
