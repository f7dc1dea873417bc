"""What the model says of swaps and moves. Each opinion is kept until something that it depends on changes."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

import numpy as np

from merihari.document.blocks import Block, Document, per_block, per_document
from merihari.document.cache import caches_in_use
from merihari.errors import Checkpoint, never_cancelled
from merihari.order.cues.text import is_short
from merihari.order.model import OrderModel
from merihari.order.model.flat_blocks import BLOCKS_AFTER, BLOCKS_BEFORE
from merihari.order.model.short_text import is_short_prose
from merihari.settings import Level

# Blocks `start:middle` and `middle:stop` change places.
Exchange = tuple[int, int, int]

_PAIRS_AT_ONCE, _GROUPS_AT_ONCE, _BLOCKS_AT_ONCE = 128, 64, 400
_ROOM_LEFT_BY_UNCLEAR_PAIRS = 0.15
_DIGITS = 3  # rounding hides the last bits, which depend on what was scored together


def exchange_for(moved: range, before: int) -> Exchange:
    start, middle, stop = sorted((moved.start, moved.stop, before))
    return start, middle, stop


def pair_threshold(model: OrderModel, document: Document, sensitivity: Level) -> float:
    """The margin that a pair needs. Training counts every pair over its threshold, but unclear ones are never told."""
    return model.thresholds[sensitivity] - (0 if is_short(document) else _ROOM_LEFT_BY_UNCLEAR_PAIRS)


def pair_margins(model: OrderModel, document: Document, checkpoint: Checkpoint = never_cancelled) -> dict[int, float]:
    """By its first block, the log odds that each pair of adjacent paragraphs reads better swapped."""
    whole, cache = is_short_prose(document) and block_hashes(document), caches_in_use()[model]
    keys = {first: _surroundings(document, first, first + 2, whole) for first in document.pairs()}
    found = {first: cache.get(key) for first, key in keys.items()}
    unknown = [first for first, margin in found.items() if margin is None]
    for batch in _batches(unknown, _PAIRS_AT_ONCE):
        checkpoint()
        for first, margin in zip(unknown[batch], model.margins(document, unknown[batch]), strict=True):
            found[first] = cache.keep(keys[first], round(margin, _DIGITS))
    return found


def gains(
    model: OrderModel,
    document: Document,
    groups: Sequence[Sequence[Exchange]],
    checkpoint: Checkpoint = never_cancelled,
) -> list[tuple[float, ...]]:
    """The log odds that the text reads better after each exchange. Those of a group are near, and are kept together."""
    cache, starts, keys = caches_in_use()[gains, model], [], []
    for group in groups:
        joints = [joint for exchange in group for joint in exchange]
        starts.append(start := min(joints))
        keys.append(_surroundings(document, start, max(joints), tuple(joint - start for joint in joints)))
    found = [cache.get(key) for key in keys]
    unknown = sorted((index for index, kept in enumerate(found) if kept is None), key=starts.__getitem__)
    for batch in _batches([starts[index] for index in unknown], _GROUPS_AT_ONCE):
        checkpoint()
        exchanges = np.array([exchange for index in unknown[batch] for exchange in groups[index]])
        scores = (round(gain, _DIGITS) for gain in model.gains(document, exchanges).tolist())
        for index in unknown[batch]:
            found[index] = cache.keep(keys[index], tuple(islice(scores, len(groups[index]))))
    return found


def _surroundings(document: Document, start: int, stop: int, detail: Hashable = None) -> int:
    """A hash of `detail` and of all that the model reads to judge blocks `start:stop`."""
    texts = block_hashes(document)[max(start - BLOCKS_BEFORE, 0) : stop + BLOCKS_AFTER]
    return hash((document.title, document.syntax, min(start, BLOCKS_BEFORE + 1), stop - start, texts, detail))


@per_document
def block_hashes(document: Document) -> tuple[int, ...]:
    return tuple(_hashes(document))


@per_block
def _hashes(document: Document, block: Block) -> int:
    return hash((block.kind, document.source[block.start : block.end]))


def _batches(blocks: Sequence[int], most: int) -> Iterator[slice]:
    """Runs of ascending blocks that are near enough to be read together."""
    first = 0
    for index, block in enumerate(blocks):
        is_far = block - blocks[first] > _BLOCKS_AT_ONCE or (index and block - blocks[index - 1] > 3 * BLOCKS_BEFORE)
        if is_far or index - first == most:
            yield slice(first, index)
            first = index
    if blocks:
        yield slice(first, len(blocks))
