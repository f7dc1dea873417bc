"""The moves that would repair a violation, ranked by the order that results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.cache import caches_in_use
from merihari.document.units import Unit, runs_of_units, unit_from
from merihari.order import cues
from merihari.order.constraints import extra_evidence_needed, has_come_between, may_cut, with_followers
from merihari.order.cues.text import LIKELY, REACH, Text, is_short
from merihari.order.model import OrderModel
from merihari.order.search import Exchange, block_hashes, exchange_for, gains, pair_threshold
from merihari.order.violation import Violation
from merihari.settings import Level

# Head starts, in log odds.
_SHORTEST = 3.0  # of the shortest move that satisfies a reason
_ASTRAY = 3.0  # of moving the paragraph that is the likelier to be out of place
_PARTED, _MAYBE_PARTED = 3.0, 1.0  # of bringing a paragraph back to its block
_SWAP = 0.4  # of the commonest slip
_PRECEDENCE = 0.3  # the weight of that opinion beside a gain
_TRIED = 4  # of the moves that the model likes best, those on which the cues are asked too
_NEAR_A_MOVE = 12  # blocks, whose cues it may change


class Move(NamedTuple):
    """Blocks `moved` go to stand before block `before`."""

    moved: range
    before: int
    violation: Violation  # that it repairs
    gain: float = 0  # the model's
    surplus: float = 0  # by which the evidence for it passes what is needed to tell the writer
    score: float = 0  # against other moves
    relieved: tuple[int, ...] = ()  # the paragraphs to which the cues no longer object

    @property
    def exchange(self) -> Exchange:
        return exchange_for(self.moved, self.before)

    def passed(self, document: Document) -> tuple[Unit, ...]:
        """The units between its place and its new one. It may stop short of the last one's blocks."""
        blocks, (start, middle, stop) = document.blocks, self.exchange
        part = range(middle, stop) if self.before == stop else range(start, middle)
        found = (unit_from(document, index) for index in part if blocks[index].kind is Kind.PARAGRAPH)
        return tuple(
            unit if unit.last_block in part else Unit(unit.first_block, unit.first_block, blocks[unit.first_block].span)
            for unit in found
        )

    def shifted(self, blocks: int) -> "Move":
        moved = range(self.moved.start + blocks, self.moved.stop + blocks)
        relieved = tuple(at + blocks for at in self.relieved)
        return self._replace(
            moved=moved, before=self.before + blocks, violation=self.violation.shifted(blocks), relieved=relieved
        )


class _Way(NamedTuple):
    moves: tuple[Move, ...]  # of one unit in one direction, shortest first
    head_start: float


class Trial:
    """What the cues say of the text around some joints, as written and after an exchange that cuts at them."""

    def __init__(self, document: Document, joints: Iterable[int]) -> None:
        self._text, edges, count = Text.of(document), sorted(set(joints)), len(document.blocks)
        near = (range(max(joint - _NEAR_A_MOVE, 0), min(joint + _NEAR_A_MOVE, count)) for joint in edges)
        self._watched = set().union(*near)
        self.part = range(max(min(self._watched) - 2 * REACH, 0), min(max(self._watched) + REACH + 1, count))
        self.as_written = self.in_order(list(self.part))

    def after(self, exchange: Exchange) -> dict[tuple[str, int], float]:
        (start, middle, stop), part = exchange, self.part
        return self.in_order(
            [*range(part.start, start), *range(middle, stop), *range(start, middle), *range(stop, part.stop)]
        )

    def in_order(self, order: list[int]) -> dict[tuple[str, int], float]:
        """The weight of each violation, by its source and by the block, as written, that it is about."""
        watched = (at for at, block in enumerate(order) if block in self._watched)
        found = cues.violations(self._text.reordered(order), watched)
        return {(each.source, order[each.subject]): each.weight for each in found}


def repairs(
    model: OrderModel, document: Document, violation: Violation, margins: Mapping[int, float], sensitivity: Level
) -> list[Move]:
    """Best first, and whether or not they are safe. None leaves its violation standing, or makes a serious new one."""
    ways = [way for way in _ways(document, violation) if way.moves]
    if not ways:
        return []
    joints = [joint for way in ways for move in way.moves for joint in move.exchange]
    low, high = max(min(joints) - _NEAR_A_MOVE - 2 * REACH, 0), max(joints) + _NEAR_A_MOVE + REACH + 1
    asked = tuple((move.shifted(-low), way.head_start) for way in ways for move in way.moves)
    key = hash((block_hashes(document)[low:high], document.title, low == 0, asked))
    known = caches_in_use()[repairs, model, sensitivity]
    if (kept := known.get(key)) is None:
        scored = gains(model, document, [[move.exchange for move in way.moves] for way in ways])
        judged = [
            way._replace(moves=_judged(model, document, way.moves, own, margins, sensitivity))
            for way, own in zip(ways, scored, strict=True)
        ]
        kept = known.keep(key, [move.shifted(-low) for move in _ranked(model, document, violation, judged)])
    return [move.shifted(low) for move in kept]


def _judged(
    model: OrderModel,
    document: Document,
    moves: Sequence[Move],
    gains_of_moves: Sequence[float],
    margins: Mapping[int, float],
    sensitivity: Level,
) -> tuple[Move, ...]:
    judged = []
    for move, gain in zip(moves, gains_of_moves, strict=True):
        (start, middle, stop), passed = move.exchange, move.passed(document)
        threshold = model.move_threshold(sensitivity, len(passed))
        score, surplus = gain, gain - threshold
        if start in margins and middle == start + 1 and len(passed) == 1:
            # Two adjacent paragraphs have a better judge, though it reads no block that one of them would carry.
            by_margin = margins[start] - pair_threshold(model, document, sensitivity)
            surplus = by_margin if stop == start + 2 else max(surplus, by_margin)
            # Only the margin knows short texts.
            score = surplus + threshold if is_short(document) else (score + surplus + threshold) / 2
        if len(passed) == 1:
            score += _SWAP
        surplus += move.violation.weight
        if not move.violation.reason:
            paragraphs = [move.moved.start, passed[0].first_block] if len(passed) == 1 else [move.moved.start]
            surplus -= extra_evidence_needed(document, move.exchange, paragraphs)
        judged.append(move._replace(gain=gain, surplus=surplus, score=score))
    return tuple(judged)


def _ranked(model: OrderModel, document: Document, violation: Violation, ways: Sequence[_Way]) -> list[Move]:
    if all(move.surplus <= 0 for way in ways for move in way.moves):
        return []
    trial = Trial(document, (joint for way in ways for move in way.moves for joint in move.exchange))
    before = trial.as_written
    # A reason asks only for the shortest move that satisfies it. In a long text the model is the better guide.
    prefers_shortest = violation.reason and is_short(document)

    @cache
    def outcome(exchange: Exchange) -> dict[tuple[str, int], float] | None:
        after = trial.after(exchange)
        creates = any(weight >= LIKELY for each, weight in after.items() if each not in before)
        return None if creates or (violation.source, violation.subject) in after else after

    @cache
    def precedence(one: int, other: int) -> float:
        return model.precedence(document, max(one, other), min(one, other))

    scored = []
    for way in ways:
        shortest = next((move for move in way.moves if prefers_shortest and outcome(move.exchange) is not None), None)
        for move in way.moves:
            score = move.score + way.head_start + (_SHORTEST if move is shortest else 0)
            if not is_short(document):
                # A gain reads only the joints. This asks whether it belongs beyond each paragraph that it passes.
                score += _PRECEDENCE * sum(
                    precedence(move.moved.start, unit.first_block) for unit in move.passed(document)
                )
            scored.append(move._replace(score=score))
    found: dict[Exchange, Move] = {}
    for move in sorted(scored, key=lambda move: -move.score):
        if len(found) < _TRIED and (after := outcome(move.exchange)) is not None:
            relieved = tuple(sorted({block for source, block in before if (source, block) not in after}))
            relief = sum(before.values()) - sum(after.values())
            found.setdefault(move.exchange, move._replace(score=move.score + relief, relieved=relieved))
    return sorted(found.values(), key=lambda move: -move.score)


def _ways(document: Document, violation: Violation) -> Iterator[_Way]:
    """The earlier paragraph goes down past the later, or that goes up past it."""
    early_run, early = _runs(document)[violation.earlier]
    late_run, late = _runs(document)[violation.later]

    def whole(unit: Unit, short_of: int = -1) -> range:
        """A reason says nothing of what hangs on a paragraph, whereas the statistics have read it."""
        return with_followers(document, unit.first_block, short_of) if violation.reason else unit.blocks

    earlier, later = whole(early_run[early], violation.later), whole(late_run[late])
    tops = early_run[max(early - violation.reach, 0) : early + 1][::-1]
    hanging = {index for unit in tops for index in whole(unit, violation.earlier)[1:]}
    downs = [Move(earlier, whole(unit).stop, violation) for unit in late_run[late : late + violation.reach + 1]]
    ups = [Move(later, unit.first_block, violation) for unit in tops if unit.first_block not in hanging]
    if earlier.stop == later.start or (late_run is early_run and late == early + 1):
        ups[:1] = downs[:1]  # one swap does both
    # No heading is left with nothing under it.
    for side, run, moves in (("earlier", early_run, downs), ("later", late_run, ups)):
        if len(run) > 1 or ups[:1] == downs[:1]:
            allowed = tuple(move for move in moves if may_cut(document, move.exchange))
            yield _Way(allowed, _ASTRAY if violation.astray == side else 0)
    if later.start == violation.earlier + 1 and len(late_run[late].blocks) > 1:
        # The block after the two may be the earlier one's. Where neither says so, only the statistics can tell.
        is_shown = has_come_between(document, later.start)
        if is_shown or (is_shown is None and not violation.reason):
            yield _Way((Move(earlier, later.start + 1, violation),), _PARTED if is_shown else _MAYBE_PARTED)


@per_document
def _runs(document: Document) -> dict[int, tuple[list[Unit], int]]:
    """By first block, each unit's run and its place in that."""
    return {unit.first_block: (run, index) for run in runs_of_units(document) for index, unit in enumerate(run)}
