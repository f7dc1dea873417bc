"""Any swap or move is an exchange, `start, middle, stop`: blocks `start:middle` and `middle:stop` change places."""

from functools import cache

import numpy as np

from merihari.order.model.flat_blocks import Floats, Ints
from merihari.order.model.placement import block_at, distinct, places_as_written

FARTHEST = 5  # places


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
