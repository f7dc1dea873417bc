"""Every reason to think that two paragraphs stand in the wrong order: from the cues, and from the statistics."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from merihari.document.blocks import Document
from merihari.document.cache import caches_in_use
from merihari.document.units import Unit, runs_of_units
from merihari.errors import Checkpoint, never_cancelled
from merihari.messages import language
from merihari.order import cues
from merihari.order.cues.text import REACH, Text
from merihari.order.model import OrderModel
from merihari.order.model.exchanges import FARTHEST
from merihari.order.search import Exchange, block_hashes, exchange_for, gains, pair_threshold
from merihari.order.violation import Violation
from merihari.settings import Level

STATISTICS = "statistics"

_SHORTEST_PART, _LONGEST_PART, _CUT_ODDS = 32, 128, 32  # blocks whose cues are kept together
_WEAK_JOINT = -2.0  # log odds of a swap, above which longer moves are tried too


def cue_violations(document: Document, checkpoint: Checkpoint = never_cancelled) -> list[Violation]:
    """They are kept by parts of the text, so an edit has only its surroundings read again."""
    text, hashes, cache = Text.of(document), block_hashes(document), caches_in_use()[cue_violations]
    found: list[Violation] = []
    for part in _parts(hashes):
        checkpoint()
        low = max(part.start - 2 * REACH, 0)
        key = hash(
            (
                hashes[low : part.stop + REACH + 1],
                part.start - low,
                len(part),
                text.is_short,
                document.syntax,
                language(),
            )
        )
        if (kept := cache.get(key)) is None:
            kept = cache.keep(key, [each.shifted(-part.start) for each in cues.violations(text, part)], len(part))
        found += (each.shifted(part.start) for each in kept)
    return found


def _parts(hashes: Sequence[int]) -> Iterator[range]:
    """The text itself says where to cut, so a new paragraph leaves the other parts as they were."""
    start = 0
    for index, block in enumerate(hashes):
        if index - start >= _SHORTEST_PART and (block % _CUT_ODDS == 0 or index - start == _LONGEST_PART):
            yield range(start, index)
            start = index
    yield range(start, len(hashes))


class Candidate(NamedTuple):
    """A move that would put the paragraph at block `earlier` after the one at `later`."""

    earlier: int
    later: int
    passed: int  # units
    exchange: Exchange


def move_gains(
    model: OrderModel, document: Document, margins: Mapping[int, float], checkpoint: Checkpoint = never_cancelled
) -> Iterator[tuple[Candidate, float]]:
    """For each swap of units that has no margin, and each longer move that would part two weakly joined units."""

    def scored(groups: list[list[Candidate]]) -> list[tuple[Candidate, float]]:
        found = gains(model, document, [[each.exchange for each in group] for group in groups], checkpoint)
        return list(zip(chain.from_iterable(groups), chain.from_iterable(found), strict=True))

    joints = [(run, at) for run in runs_of_units(document) for at in range(1, len(run))]
    pairs = (run[at - 1 : at + 1] for run, at in joints)
    swaps = scored([[_down(pair)] for pair in pairs if pair[0].first_block not in margins or len(pair[1].blocks) > 1])
    weak = {first for first, margin in margins.items() if margin > _WEAK_JOINT}
    weak |= {swap.earlier for swap, gain in swaps if gain > _WEAK_JOINT}
    longer = [_longer_moves(run, at) for run, at in joints if len(run) > 2 and run[at - 1].first_block in weak]
    return chain(swaps, scored(longer))


def _longer_moves(run: Sequence[Unit], at: int) -> list[Candidate]:
    """The unit before `at` goes further down, or the one at it goes further up."""
    downs = [_down(run[at - 1 : stop]) for stop in range(at + 2, min(at + FARTHEST, len(run)) + 1)]
    return downs + [_up(run[start : at + 1]) for start in range(max(at - FARTHEST, 0), at - 1)]


def _down(units: Sequence[Unit]) -> Candidate:
    first, last = units[0], units[-1]
    return Candidate(first.first_block, last.first_block, len(units) - 1, exchange_for(first.blocks, last.blocks.stop))


def _up(units: Sequence[Unit]) -> Candidate:
    first, last = units[0], units[-1]
    return Candidate(first.first_block, last.first_block, len(units) - 1, exchange_for(last.blocks, first.first_block))


def violations(
    model: OrderModel,
    document: Document,
    margins: Mapping[int, float],
    cued: Sequence[Violation],
    sensitivity: Level,
    checkpoint: Checkpoint,
) -> list[Violation]:
    """Each that has a reason, and each swap or move that the statistics, with any hints, clearly prefer."""
    weights: dict[tuple[int, int], float] = {}
    for each in cued:
        weights[each.earlier, each.later] = weights.get((each.earlier, each.later), 0) + each.weight
    explained = {(each.earlier, each.later) for each in cued if each.reason}
    hints = {pair: weight for pair, weight in weights.items() if pair not in explained}
    found = [each._replace(weight=weights[each.earlier, each.later]) for each in cued if each.reason]
    if sensitivity == "low":
        return found
    threshold = pair_threshold(model, document, sensitivity)
    surpluses = [((first, first + 1), margin - threshold) for first, margin in margins.items()]
    for move, gain in move_gains(model, document, margins, checkpoint):
        surpluses.append(((move.earlier, move.later), gain - model.move_threshold(sensitivity, move.passed)))
    doubted = {pair for pair, surplus in surpluses if surplus + hints.get(pair, 0) > 0}
    return found + [Violation(STATISTICS, *pair, hints.get(pair, 0)) for pair in sorted(doubted)]
