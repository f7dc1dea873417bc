"""How alike blocks are in their terms."""

import numpy as np

from merihari.order.model.flat_blocks import Floats
from merihari.order.model.placement import Mentions


def likeness(mentions: Mentions, chosen: range) -> Floats:
    """The root of each block's cosine with the `chosen` ones. A term counts by its rarity, at large and here."""
    flat, count = mentions.flat, len(mentions.flat.kinds)
    blocks = flat.blocks[mentions.words]
    _, terms, spread = np.unique(flat.terms[mentions.words], return_inverse=True, return_counts=True)
    squares = mentions.weights * np.log1p(count / spread[terms]) ** 2
    own = (chosen.start <= blocks) & (blocks < chosen.stop)
    shared = np.bincount(blocks, squares * np.isin(terms, terms[own]), count)
    sizes = np.bincount(blocks, squares, count) * squares[own].sum()
    return np.asarray(np.sqrt(shared / np.sqrt(sizes + 1)), np.float32)
