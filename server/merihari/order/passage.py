"""The best order of a passage of 3 to 8 paragraphs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, combinations, permutations

import numpy as np

from merihari.document.blocks import Block, Document
from merihari.document.moves import reorder_units
from merihari.document.prose import Span
from merihari.document.units import Unit, passage
from merihari.order.cues import objections
from merihari.order.cues.surroundings import is_short
from merihari.order.model import OrderModel, block_words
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
from merihari.order.model.placement import places_as_written
from merihari.order.report import Reordering

_SHORTLIST = 32
_PRECEDENCE_WEIGHT = 2.0
_TEMPERATURE = 1.5
_SHORT_TEXT_CAUTION = 2.0


def reorder(model: OrderModel, document: Document, selection: Span) -> Reordering | None:
    if not (units := passage(document, selection)):
        return None
    order, gain = best_order(model, document, units)
    edits = reorder_units(document, units, order) if _is_better(model, document, units, order, gain) else None
    return Reordering(tuple(unit.span for unit in units), order if edits else tuple(range(len(units))), edits or ())


def _is_better(model: OrderModel, document: Document, units: Sequence[Unit], order: Sequence[int], gain: float) -> bool:
    """The cues have the last word. The statistics saw few short texts, so there they need far more to act alone."""
    present, proposed = _slips(document, units, range(len(units))), _slips(document, units, order)
    if present != proposed:
        return proposed < present
    return gain > model.thresholds["passage"] * (_SHORT_TEXT_CAUTION if is_short(document) else 1)


def _slips(document: Document, units: Sequence[Unit], order: Sequence[int]) -> int:
    """How many pairs a decisive cue would object to, with the units in this order."""
    before, after = _surroundings(document, units)
    moved = [block for at in order for block in document.blocks[units[at].first_block : units[at].last_block + 1]]
    around = _document_of([*before, *moved, *after], document)
    found = objections(around, block_words(around.blocks)).values()
    return sum(any(objection.decisive for objection in pair.as_written) for pair in found)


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
    precedes += _cued(model, document, units)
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


def _cued(model: OrderModel, document: Document, units: Sequence[Unit]) -> Floats:
    """What the cues say of each two paragraphs, were they to open the passage side by side."""
    before, after = _surroundings(document, units)
    weights = np.zeros((len(units), len(units)), np.float32)
    for one, other in combinations(range(len(units)), 2):
        pair = [document.blocks[units[index].first_block] for index in (one, other)]
        around = _document_of([*before, *pair, *after], document)
        if found := objections(around, block_words(around.blocks)).get(len(before)):
            weights[one, other] = -found.margin(model.cue_weights)
    return weights


def _document_of(blocks: Sequence[Block], origin: Document) -> Document:
    texts = [origin.source[block.start : block.end] for block in blocks]
    starts = accumulate((len(text) + 2 for text in texts), initial=0)
    moved = (
        block._replace(start=at, end=at + len(text)) for block, text, at in zip(blocks, texts, starts, strict=False)
    )
    return replace(origin, source="\n\n".join(texts), blocks=tuple(moved))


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
