"""From every violation to the few that a writer is told of, each with the move that repairs it: one for each slip."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from merihari.document.blocks import Block, Document
from merihari.document.edits import Edit
from merihari.document.moves import move_blocks, reorder_units
from merihari.document.prose import Span
from merihari.document.units import Unit, are_neighbours, unit_from
from merihari.errors import Checkpoint, RefusedError, never_cancelled
from merihari.order import detect
from merihari.order.body import body_of
from merihari.order.cues.text import is_short
from merihari.order.model import OrderModel
from merihari.order.repair import Move, repairs
from merihari.order.search import pair_margins
from merihari.order.violation import Violation
from merihari.settings import Level

_CLEAR_LEAD = 1.25  # in log odds, of the best move over the next


class Slip(NamedTuple):
    """`unit` belongs on the far side of those that it has `passed`, which are in document order."""

    violation: Violation
    unit: Unit
    passed: tuple[Unit, ...]
    is_swap: bool
    edits: tuple[Edit, ...]
    refusal: str | None  # why there are no edits, unless that is because another move would do as well
    margin: float

    @property
    def goes_up(self) -> bool:
        return self.passed[0].first_block < self.unit.first_block


class Verdict(NamedTuple):
    """On blocks `block` and `block + 1`, flagged or not."""

    block: int
    first: Span
    second: Span
    margin: float  # log odds that the swap reads better


class OrderReport(NamedTuple):
    blocks: Sequence[Block] = ()
    margins: Mapping[int, float] = MappingProxyType({})  # by each pair's first block
    slips: tuple[Slip, ...] = ()

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """Made on request, since a book has thousands and its findings need none."""
        blocks = self.blocks
        return tuple(Verdict(at, blocks[at].span, blocks[at + 1].span, margin) for at, margin in self.margins.items())


def review(
    model: OrderModel, document: Document, sensitivity: Level, checkpoint: Checkpoint = never_cancelled
) -> OrderReport:
    if not document.blocks:
        return OrderReport()
    body = body_of(document)
    # The addressee is all that comes before the body's paragraphs, so they are all as many blocks further on.
    shift = document.block_at(body.blocks[-1].start) - len(body.blocks) + 1
    margins, cued = pair_margins(model, body, checkpoint), detect.cue_violations(body, checkpoint)
    # Violations of one source about one paragraph are rival accounts of the same thing.
    rivals: dict[tuple[str, int], list[Move]] = defaultdict(list)
    for violation in detect.violations(model, body, margins, cued, sensitivity, checkpoint):
        checkpoint()
        rivals[violation.source, violation.subject] += repairs(model, body, violation, margins, sensitivity)
    ranked = (sorted(moves, key=lambda move: -move.score) for moves in rivals.values() if moves)
    borne_out = [[move.shifted(shift) for move in moves] for moves in ranked if moves[0].surplus > 0]
    shown = {} if body is document else pair_margins(model, document, checkpoint)
    shown |= {first + shift: margin for first, margin in margins.items()}
    for each in cued:
        if each.later == each.earlier + 1 and each.earlier in margins:
            shown[each.earlier + shift] = round(shown[each.earlier + shift] + each.weight, 3)
    slips = _one_for_each_slip(document, borne_out, shown, checkpoint)
    return OrderReport(document.blocks, shown, tuple(sorted(slips, key=lambda slip: slip.unit)))


def _one_for_each_slip(
    document: Document,
    borne_out: Iterable[list[Move]],
    margins: Mapping[int, float],
    checkpoint: Checkpoint,
) -> Iterator[Slip]:
    """A misplaced paragraph spoils the text where it is and where it is missed. Only the best account is given."""
    explained: set[int] = set()  # paragraphs
    unsettled: set[int] = set()  # joints
    for moves in sorted(borne_out, key=_urgency, reverse=True):
        checkpoint()
        best, violation = moves[0], moves[0].violation
        if not explained.isdisjoint((violation.earlier, violation.later)):
            continue
        is_contested = not unsettled.isdisjoint(best.exchange)
        unsettled.update(best.exchange)
        is_clear = not _is_a_toss_up(document, moves)
        if not violation.reason and (is_contested or not is_clear):
            continue
        slip = _slip(document, best, margins, is_clear)
        # A reason is worth telling even where no move can be offered.
        if violation.reason or slip.edits:
            explained.update((violation.earlier, violation.later, best.moved.start, *best.relieved))
            yield slip


def _urgency(moves: Sequence[Move]) -> tuple[bool, float, float]:
    """Violations of one slip mostly agree on its repair, and then the weightiest explains it."""
    violation = moves[0].violation
    return bool(violation.reason), round(moves[0].score), violation.weight


def _is_a_toss_up(document: Document, moves: Sequence[Move]) -> bool:
    """Something is wrong here, but nothing says where the paragraph goes. In a short text, its reason does."""
    best = moves[0]
    rivals = [move for move in moves if move.exchange != best.exchange]
    if best.violation.reason and is_short(document):
        rivals = [move for move in rivals if move.violation != best.violation]
    return bool(rivals) and best.score - rivals[0].score < _CLEAR_LEAD


def _slip(document: Document, move: Move, margins: Mapping[int, float], is_clear: bool) -> Slip:
    violation, (start, _middle, stop) = move.violation, move.exchange
    unit = unit_from(document, move.moved.start)
    passed = move.passed(document)
    pair = sorted((unit, *passed))
    is_whole = pair[-1].last_block + 1 >= stop and unit.last_block + 1 >= move.moved.stop
    is_swap = len(passed) == 1 and is_whole and are_neighbours(document, pair)
    margin = margins[start] if start in margins and stop == start + 2 else round(move.gain + violation.weight, 3)
    if not is_clear:
        return Slip(violation, unit, passed, False, (), None, margin)
    try:
        edits = reorder_units(document, pair, (1, 0)) if is_swap else move_blocks(document, move.moved, move.before)
    except RefusedError as error:
        # A lesser move would only put the paragraph in another wrong place.
        return Slip(violation, unit, passed, False, (), error.reason, margin)
    return Slip(violation, unit, passed, is_swap, edits, None, margin)
