"""The model's margin for every pair of a document. Only pairs whose surroundings have changed cost time."""

from merihari.document.blocks import Document
from merihari.document.cache import caches_in_use
from merihari.errors import Checkpoint, never_cancelled
from merihari.order.model import OrderModel
from merihari.order.model.short_text import is_short_prose
from merihari.order.model.surroundings import batches, block_hashes, surroundings

_PAIRS_AT_ONCE = 128


def margins(model: OrderModel, document: Document, checkpoint: Checkpoint = never_cancelled) -> dict[int, float]:
    """By each pair's first block."""
    whole, cache = is_short_prose(document) and block_hashes(document), caches_in_use()[model]
    keys = {first: surroundings(document, first, first + 2, whole) for first in document.pairs()}
    found = {first: cache.get(key) for first, key in keys.items()}
    for batch in batches([first for first, margin in found.items() if margin is None], _PAIRS_AT_ONCE):
        checkpoint()
        for first, margin in zip(batch, model.margins(document, batch), strict=True):
            found[first] = cache.keep(keys[first], margin)
    return found
