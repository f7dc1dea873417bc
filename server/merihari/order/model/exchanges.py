"""The neighbours that each block has, as written and after a swap or move.

Any swap or move is an exchange, `start, middle, stop`: blocks `start:middle` and `middle:stop` change places.
"""

from functools import cache

import numpy as np

from merihari.order.model.flat_blocks import Floats, Ints

FARTHEST = 5  # units passed
# The columns of a place: a block, the blocks around it, and the end of the untouched text before those.
BLOCK, LEFT, FAR_LEFT, RIGHT, HISTORY = range(5)
# Three more give an exchange that has reordered that text, or are 0.
EXCHANGE = slice(5, 8)


def places_around(before: Ints, first: Ints, second: Ints, after: Ints) -> Ints:
    """The four places of `before, first, second, after`, as an array of shape (pairs, 4, 8)."""
    slots = [
        (before, before - 1, before - 2, first, before - 2),
        (first, before, before - 1, second, before - 1),
        (second, first, before, after, before),
        (after, second, first, after + 1, before + 1),
    ]
    return np.pad(np.array(slots, np.int64).transpose(2, 0, 1), ((0, 0), (0, 0), (0, 3)))


def places_as_written(blocks: Ints) -> Ints:
    return np.stack([blocks, blocks - 1, blocks - 2, blocks + 1, blocks - 2, *[0 * blocks] * 3], axis=-1)


def both_orders(before: Ints, first: Ints, second: Ints, after: Ints) -> tuple[Ints, Ints]:
    """The distinct places, and an index into them of shape (pairs, 2, 4): as given, then swapped."""
    every = np.stack([places_around(before, first, second, after), places_around(before, second, first, after)], 1)
    return distinct(every)


def distinct(places: Ints) -> tuple[Ints, Ints]:
    """Each place once, and an index into those that gives `places` back."""
    rows = np.ascontiguousarray(places.reshape(-1, places.shape[-1]))
    _, firsts, index = np.unique(rows.view(f"V{8 * rows.shape[1]}")[:, 0], return_index=True, return_inverse=True)
    return rows[firsts], index.reshape(places.shape[:-1])


def block_at(positions: Ints, start: Ints, middle: Ints, stop: Ints) -> Ints:
    """Which block stands at each position once `start:middle` and `middle:stop` have changed places."""
    inside = (start <= positions) & (positions < stop)
    return np.where(inside, start + (positions + middle - 2 * start) % np.maximum(stop - start, 1), positions)


@cache
def moves_from_first(units: int) -> Ints:
    """Rows of `middle, stop`, in units: each swap or move among so many neighbours that displaces the first."""
    stops = range(2, min(units, FARTHEST + 1) + 1)
    return np.array([(middle, stop) for stop in stops for middle in sorted({1, stop - 1})], np.int64).reshape(-1, 2)


def exchanged_places(exchanges: Ints) -> tuple[Ints, Ints, Floats]:
    """The places of the blocks on both sides of each exchange's three joints.

    Gives the distinct places; an index into them of shape (exchanges, 2, 6), as written and then exchanged; and
    (exchanges, 6) weights, which are 0 where a block lies between two joints and would count twice.
    """
    start, middle, stop = exchanges.T[:, :, None]
    blocks = np.hstack([start - 1, start, middle - 1, middle, stop - 1, stop])
    positions = blocks + np.hstack([0 * start, *[stop - middle] * 2, *[start - middle] * 2, 0 * stop])
    left, far_left, right = (block_at(positions + step, start, middle, stop) for step in (-1, -2, 1))
    # Up to the first joint the past is untouched, so exchanges that differ only later share those places.
    past = (edge * (positions > start) for edge in (start, middle, stop))
    exchanged = np.stack([blocks, left, far_left, right, positions - 2, *past], axis=-1)
    places, index = distinct(np.stack([places_as_written(blocks), exchanged], axis=1))
    return places, index, (np.diff(blocks, prepend=-1) > 0).astype(np.float32)
