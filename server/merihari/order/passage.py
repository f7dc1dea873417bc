"""The best order of a passage of 3 to 8 paragraphs."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from merihari.document.blocks import Block, Document
from merihari.document.edits import Edit
from merihari.document.moves import reorder_units
from merihari.document.prose import Span
from merihari.document.units import Unit, passage
from merihari.order.cues.text import LIKELY, is_short
from merihari.order.model import OrderModel, block_words
from merihari.order.model.exchanges import places_as_written
from merihari.order.model.flat_blocks import (
    BLOCKS_AFTER,
    BLOCKS_BEFORE,
    PADDING,
    FlatBlocks,
    Floats,
    Ints,
    flatten,
    joined,
)
from merihari.order.repair import Trial

_SHORTLIST = 32
_PRECEDENCE_WEIGHT = 2.0
_CUE_WEIGHT = 4.0  # log odds
_TEMPERATURE = 1.5
_SHORT_TEXT_CAUTION = 2.0


class Reordering(NamedTuple):
    """The best order of a passage. It has no edits when the passage is best as it stands."""

    places: tuple[Span, ...]  # each paragraph, with whatever travels with it
    order: tuple[int, ...]  # `places[order[i]]` moves to `places[i]`
    edits: tuple[Edit, ...]


def reorder(model: OrderModel, document: Document, selection: Span) -> Reordering | None:
    if not (units := passage(document, selection)):
        return None
    order, gain = best_order(model, document, units)
    edits = reorder_units(document, units, order) if _is_better(model, document, units, order, gain) else None
    return Reordering(tuple(unit.span for unit in units), order if edits else tuple(range(len(units))), edits or ())


def _is_better(model: OrderModel, document: Document, units: Sequence[Unit], order: Sequence[int], gain: float) -> bool:
    """The cues have the last word. The statistics saw few short texts, so there they need far more to act alone."""
    trial = _trial(document, units)
    present, proposed = (_objections(trial, units, each) for each in (range(len(units)), order))
    if present != proposed:
        return proposed < present
    return gain > model.thresholds["passage"] * (_SHORT_TEXT_CAUTION if is_short(document) else 1)


def _trial(document: Document, units: Sequence[Unit]) -> Trial:
    return Trial(document, (unit.first_block for unit in units))


def _objections(trial: Trial, units: Sequence[Unit], order: Sequence[int]) -> int:
    """How many serious violations there would be with these units alone in the passage, in this order."""
    before, after = range(trial.part.start, units[0].first_block), range(units[-1].last_block + 1, trial.part.stop)
    inside = (block for at in order for block in units[at].blocks)
    return sum(weight >= LIKELY for weight in trial.in_order([*before, *inside, *after]).values())


def _surroundings(document: Document, units: Sequence[Unit]) -> tuple[Sequence[Block], Sequence[Block]]:
    start, end = units[0].first_block, units[-1].last_block + 1
    return document.blocks[max(start - BLOCKS_BEFORE, 0) : start], document.blocks[end : end + BLOCKS_AFTER]


def best_order(model: OrderModel, document: Document, units: Sequence[Unit]) -> tuple[tuple[int, ...], float]:
    """The order, and how far the present one falls short, by paragraph, so that one threshold suits every length.

    Every order is scored by which paragraph should precede which. The best few are then read through in full.
    """
    before, after = _surroundings(document, units)
    blocks = [*before, *document.blocks[units[0].first_block : units[-1].last_block + 1], *after]
    flat, shift = flatten(document, blocks, block_words(blocks)), PADDING + len(before) - units[0].first_block
    members = [np.arange(unit.first_block, unit.last_block + 1) + shift for unit in units]

    orders = _orders(len(units))
    earlier, later = np.triu_indices(len(units), 1)
    paragraphs = np.array([member[0] for member in members])
    precedes = np.zeros((len(units), len(units)), np.float32)
    precedes[earlier, later] = model.precedences(
        flat, paragraphs[0] - 1, paragraphs[earlier], paragraphs[later], members[-1][-1] + 1
    )
    precedes += _cued(document, units)
    scores = (precedes - precedes.T)[orders[:, earlier], orders[:, later]].sum(axis=1) / len(units)

    shortlist = np.union1d([0], np.argsort(-scores, kind="stable")[:_SHORTLIST])
    totals = _PRECEDENCE_WEIGHT * scores[shortlist] + _read_through(model, flat, members, orders[shortlist])
    return _consensus(orders[shortlist], totals), float(totals.max() - totals[0]) / len(units)


def _consensus(orders: Ints, totals: Floats) -> tuple[int, ...]:
    """The order that agrees most with all the likely ones. It is wrong by less than the single likeliest."""
    places, (one, other) = orders.argsort(axis=1), np.triu_indices(orders.shape[1], 1)
    signs = np.sign(places[:, other] - places[:, one])
    votes = np.exp((totals - totals.max()) / _TEMPERATURE) @ signs
    return tuple(orders[(signs @ votes).argmax()].tolist())


def _cued(document: Document, units: Sequence[Unit]) -> Floats:
    """What the cues say for each paragraph preceding each later one, were the two alone in the passage."""
    trial, weights = _trial(document, units), np.zeros((len(units), len(units)), np.float32)
    for one, other in combinations(range(len(units)), 2):
        against, favouring = (_objections(trial, units, order) for order in ((one, other), (other, one)))
        weights[one, other] = _CUE_WEIGHT * (favouring - against)
    return weights


def _read_through(model: OrderModel, flat: FlatBlocks, members: Sequence[Ints], orders: Ints) -> Floats:
    before, after = np.arange(members[0][0]), np.arange(members[-1][-1] + 1, len(flat.kinds))
    drafts = [flat.select(np.concatenate([before, *(members[i] for i in order), after])) for order in orders]
    size = len(drafts[0].kinds)
    affected = np.arange(len(drafts))[:, None] * size + np.arange(len(before) - 1, size - len(after) + 1)
    fits = model.fits(joined(drafts), places_as_written(affected.ravel()))[:, 0]
    return np.asarray(fits.reshape(affected.shape).sum(axis=1))


@cache
def _orders(length: int) -> Ints:
    """The present order comes first."""
    return np.array(list(permutations(range(length))))
