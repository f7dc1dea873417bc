"""Every reason to think that two paragraphs stand in the wrong order, before a cure is sought."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from merihari.document.blocks import Document
from merihari.document.units import unit_from
from merihari.errors import Checkpoint
from merihari.order.caution import extra_evidence_for_move
from merihari.order.cues.distant.breach import LIKELY, Breach
from merihari.order.cues.objection import Objection, Objections
from merihari.order.joints import would_dangle
from merihari.order.model import OrderModel
from merihari.order.pairs import strongest, suspects
from merihari.order.search import better_moves
from merihari.order.survey import Survey
from merihari.settings import Level

_NO_OBJECTIONS = Objections((), ())


class Doubt(NamedTuple):
    """The paragraph at block `earlier` belongs after one of those at `later`."""

    earlier: int
    later: tuple[int, ...]
    objections: tuple[Objection, ...]  # for each of `later`; none where the evidence is only statistical
    weight: float | None = None  # of a cue that the best cure has yet to bear out; None if the model agrees already
    astray: str = "either"

    @property
    def is_plain(self) -> bool:
        """Words show it, so it is worth telling even if nothing cures it."""
        return bool(self.objections) and self.objections[0].decisive


def doubts(
    model: OrderModel,
    document: Document,
    cues: Survey,
    margins: Mapping[int, float],
    sensitivity: Level,
    checkpoint: Checkpoint,
) -> Iterator[Doubt]:
    threshold = model.thresholds[sensitivity]
    for suspect in strongest(suspects(document, margins, cues.pairs, threshold), sensitivity, threshold):
        if not would_dangle(document, suspect.block):
            yield Doubt(suspect.block, (suspect.block + 1,), (suspect.reason,) if suspect.reason else ())
    yield from _from_breaches(cues.breaches)
    yield from _from_units(document, cues)
    yield from _from_moves(model, document, cues, sensitivity, checkpoint)


def _from_breaches(breaches: list[Breach]) -> Iterator[Doubt]:
    faults: dict[tuple[str, int], list[Breach]] = {}
    for breach in breaches:
        faults.setdefault((breach.reason.name, breach.earlier), []).append(breach)
    for group in faults.values():
        later, objections = tuple(each.later for each in group), tuple(each.objection for each in group)
        yield Doubt(group[0].earlier, later, objections, max(each.weight for each in group), group[0].astray)


def _from_units(document: Document, cues: Survey) -> Iterator[Doubt]:
    """Bare pairs too, so that what words show is not lost where the pair's own statistics lean the other way."""
    for first, (written, swapped) in (cues.pairs | cues.units).items():
        if (
            written
            and written[0].decisive
            and not (swapped and swapped[0].decisive)
            and not would_dangle(document, first)
        ):
            yield Doubt(first, (unit_from(document, first).last_block + 1,), written[:1], LIKELY)


def _from_moves(
    model: OrderModel, document: Document, cues: Survey, sensitivity: Level, checkpoint: Checkpoint
) -> Iterator[Doubt]:
    doubted: set[int] = set()
    least = min(model.move_threshold(sensitivity, places) for places in (1, 2))
    for move in better_moves(model, document, checkpoint, least, favoured=cues.units):
        other = move.passed[-1 if move.places > 0 else 0]
        earlier, later = sorted((move.unit.first_block, other.first_block))
        is_swap = abs(move.places) == 1
        # Bare neighbours have a better judge.
        if move.is_bare_swap or move.unit.first_block in doubted:
            continue
        sides = cues.units.get(earlier, _NO_OBJECTIONS) if is_swap else _NO_OBJECTIONS
        surplus = move.gain + sides.margin(model.cue_weights) - model.move_threshold(sensitivity, move.places)
        if (
            surplus > 0
            and surplus > extra_evidence_for_move(document, move)
            and (sides.as_written or sensitivity != "low")
        ):
            doubted.add(move.unit.first_block)
            yield Doubt(earlier, (later,), sides.as_written[:1])
