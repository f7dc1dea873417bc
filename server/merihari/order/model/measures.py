"""The numbers that describe a place, for the trees and the network alike."""

import numpy as np

from merihari.order.model.exchanges import BLOCK, LEFT, RIGHT
from merihari.order.model.flat_blocks import FlatBlocks, Floats, Ints, Mask
from merihari.order.model.mentions import SharedTerms

COUNT = 34


def measures(placed: SharedTerms) -> Floats:
    """One row for each place, scaled to lie near -1..1."""
    return np.stack([*_overlaps(placed), *_positions(placed), *_topics(placed), *_shape(placed)], 1, dtype=np.float32)


def _overlaps(placed: SharedTerms) -> list[Floats]:
    mentions = placed.mentions
    weights = mentions.weights[placed.mention]
    opens, closes, topic = (mask[placed.mention] for mask in (mentions.opens, mentions.closes, mentions.in_topic))
    left, right = placed.left > 0, placed.right > 0
    unseen = (placed.earlier == 0) & ~placed.in_title
    new = unseen & ~left

    def weight(mask: Mask | bool) -> Floats:
        return np.bincount(placed.place, weights * mask, len(placed.places)).astype(np.float32)

    whole, opening, closing, subject = (weight(mask) + 4 for mask in (True, opens, closes, topic))
    shared_left, shared_right = weight(left), weight(right)
    return [
        *(np.log1p(total / 4) / 2 for total in (shared_left, shared_right, weight(left & unseen), weight(new & right))),
        *(2 * total / whole for total in (shared_left, shared_right)),
        *(2 * weight(mask) / whole for mask in (placed.left == 2, placed.right == 2, placed.earlier == 3, new)),
        *(2 * weight(mask) / whole for mask in (placed.in_heading, placed.in_title)),
        *(2 * weight(opens & mask) / opening for mask in (left, placed.left == 2, new, placed.in_heading)),
        *(2 * weight(closes & mask) / closing for mask in (right, placed.right == 2)),
        *(2 * weight(topic & mask) / subject for mask in (left, new)),
    ]


def _positions(placed: SharedTerms) -> list[Floats]:
    """A term that a paragraph takes over tends to come early in it, and one that it hands on, late."""
    flat, count = placed.mentions.flat, len(placed.places)
    block = placed.places[placed.place, BLOCK]
    position = placed.words - flat.offsets[block]
    share = (position + 0.5) / np.diff(flat.offsets)[block] - 0.5
    weights = placed.mentions.weights[placed.mention]
    columns = []
    for shared in (placed.left > 0, placed.right > 0):
        total = np.bincount(placed.place, weights * shared, count) + 4
        first = np.full(count, 200)
        telling = shared & (weights > 3)
        np.minimum.at(first, placed.place[telling], position[telling])
        columns += [3 * np.bincount(placed.place, weights * shared * share, count) / total, 1 - np.log1p(first) / 5.3]
    return [column.astype(np.float32) for column in columns]


def _topics(placed: SharedTerms) -> list[Floats]:
    whole, opening, closing = placed.mentions.topics
    block, left, right = (placed.places[:, side] for side in (BLOCK, LEFT, RIGHT))
    sides = [(whole[left], whole[block]), (closing[left], opening[block]), (whole[left], opening[block])]
    sides += [(whole[block], whole[right]), (closing[block], opening[right])]
    return [np.einsum("ij,ij->i", one, other) for one, other in sides]


def _shape(placed: SharedTerms) -> list[Floats]:
    flat = placed.mentions.flat
    block, left = placed.places[:, BLOCK], placed.places[:, LEFT]
    sentences = np.bincount(flat.blocks[flat.opens], minlength=len(flat.kinds))
    first, last = _years(flat)
    dated = (first[block] > 0) & (first[left] > 0)
    gaps = [(first[block] - years[left]) * dated for years in (first, last)]
    return [
        np.log1p(np.diff(flat.offsets)[block]) / 2 - 2,
        np.log1p(sentences[block]) - 1,
        (first[block] > 0).astype(np.float32),
        *(np.sign(gap) * (1 - np.log1p(np.abs(gap)) / 10) for gap in gaps),
    ]


def _years(flat: FlatBlocks) -> tuple[Ints, Ints]:
    """The first and the last year that each block names, or 0."""
    dated = np.flatnonzero(flat.years)
    years = np.append(flat.years[dated], 0).astype(np.int64)
    bounds = dated.searchsorted(flat.offsets)
    has_one = np.diff(bounds) > 0
    return years[bounds[:-1]] * has_one, years[bounds[1:] - 1] * has_one
