"""A small network that scores how well a block sits in a place.

Convolutions read each block alone. Its terms then meet the codes that say where else they occur, and their own use
in the block before, which is how the network learns that 「この関数」 comes after 「という関数」.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from merihari.order.model.flat_blocks import Ints
from merihari.order.model.network_input import BlockInput, PlaceInput

DILATIONS = (1, 2, 2)
_SUMS_AT_ONCE = 24

# Winograd's F(4, 3), from Lavin and Gray: four outputs of a convolution take six products, not twelve.
_TO_TILE = np.array(
    [[4, 0, -5, 0, 1, 0], [0, -4, -4, 1, 1, 0], [0, 4, -4, -1, 1, 0],
     [0, -2, -1, 2, 1, 0], [0, 2, -1, -2, 1, 0], [0, 4, 0, -5, 0, 1]], np.float32
)  # fmt: skip
_TO_KERNEL = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_FROM_TILE = np.array([[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32)


class Reading(NamedTuple):
    """What the convolutions make of some blocks, each alone."""

    blocks: Any
    mentions: Any

    def split(self, mention_bounds: Ints) -> list["Reading"]:
        """One for each block. They are copies, so that keeping one does not keep all."""
        spans = enumerate(pairwise(mention_bounds.tolist()))
        return [Reading(self.blocks[at : at + 1].copy(), self.mentions[start:end].copy()) for at, (start, end) in spans]

    @staticmethod
    def joined(readings: Sequence["Reading"]) -> "Reading":
        blocks, mentions = zip(*readings, strict=True)
        return Reading(np.concatenate(blocks), np.concatenate(mentions))


class Output(NamedTuple):
    scores: Any  # (places, 2): as neighbours, and as any two paragraphs of a passage
    closings: Any  # for each block; its product with the next block's opening is high
    openings: Any


class Network:
    """Runs on numpy. Training overrides the few operations below `score` to run the same steps on tensors."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def read(self, given: BlockInput) -> Reading:
        words = self.drop(self.embed(given.ids)) * given.filled
        for layer, dilation in enumerate(DILATIONS):
            words = words + self.relu(self.convolve(f"convolution{layer}", words, dilation)) * given.filled
        words = self.normalise(words)
        ends = [self.take(words, given.bounds[:-1]), self.take(words, given.last_rows)]
        means = self.pool(words, given.shares, given.bounds)
        blocks = self.drop(self.normalise(self.linear("block", self.join([*ends, *means]))))
        return Reading(blocks, self.take(words, given.mention_rows))

    def score(self, reading: Reading, given: PlaceInput) -> Output:
        blocks, mentions = reading
        closings, openings = self.linear("closing", blocks), self.linear("opening", blocks)
        terms = self.take(self.linear("term", mentions), given.terms)
        if "antecedent" in self.weights:
            terms += self.take(self.linear("antecedent", mentions), given.antecedents)
        terms += self.take(self.weights["codes"], given.term_codes)
        block, left, right = given.neighbours
        place = [
            *(self.take(blocks, side) for side in (block, left, right)),
            self.take(closings, left) * self.take(openings, block),
            self.take(closings, block) * self.take(openings, right),
            *self.pool(self.relu(terms), given.term_shares, given.term_bounds),
            given.measures,
        ]
        hidden = self.linear("place", self.join(place)) + self.take(self.weights["far_kinds"], given.far_kinds)
        hidden = self.relu(self.linear("hidden", self.drop(self.relu(self.normalise(hidden)))))
        return Output(self.linear("score", hidden), closings, openings)

    def linear(self, name: str, rows: Any) -> Any:
        return rows @ self.weights[name] + self.weights[f"{name}_bias"]

    def embed(self, ids: Any) -> Any:
        table = self.weights["embedding"]
        rows = table.take(ids[:, 0], axis=0)
        for group in ids.T[1:]:
            rows += table.take(group, axis=0)
        return rows

    def convolve(self, name: str, rows: Any, dilation: int) -> Any:
        """Each row with those `dilation` before and after it. The rows must end with a gap."""
        width = rows.shape[1]
        firsts = np.arange(0, len(rows), 4 * dilation)[:, None] + np.arange(dilation)
        # Beyond either end, that gap stands in.
        around = np.minimum(firsts.ravel() + dilation * np.arange(-1, 5)[:, None], len(rows) - 1)
        tiles = _TO_TILE @ rows.take(around, axis=0).reshape(6, -1)
        products = tiles.reshape(6, -1, width) @ self._tile_kernels[name]
        outputs = (_FROM_TILE @ products.reshape(6, -1)).reshape(4, -1, dilation * width)
        result = outputs.swapaxes(0, 1).reshape(-1, width)[: len(rows)]
        result += self.weights[f"{name}_bias"]
        return result

    @cached_property
    def _tile_kernels(self) -> dict[str, Any]:
        kernels = {name: weight for name, weight in self.weights.items() if weight.ndim == 3}
        return {name: np.tensordot(_TO_KERNEL, kernel, 1).astype(np.float32) for name, kernel in kernels.items()}

    def pool(self, rows: Any, shares: Any, bounds: Any) -> list[Any]:
        """For each row of `shares`, the weighted sums of the rows between neighbouring `bounds`."""
        sizes = np.diff(bounds)
        sums = np.empty((len(shares), len(sizes), rows.shape[1]), np.float32)
        identity = np.eye(_SUMS_AT_ONCE, dtype=np.float32)
        # Products with a matrix of mostly zeros are several times faster than `np.add.reduceat`.
        for first in range(0, len(sizes), _SUMS_AT_ONCE):
            stop = min(first + _SUMS_AT_ONCE, len(sizes))
            members = identity[: stop - first, : stop - first].repeat(sizes[first:stop], axis=1)
            own = slice(bounds[first], bounds[stop])
            sums[:, first:stop] = (members * shares[:, None, own]) @ rows[own]
        return list(sums)

    def take(self, rows: Any, index: Any) -> Any:
        return rows.take(index, axis=0)

    def join(self, parts: list[Any]) -> Any:
        return np.concatenate(parts, axis=1)

    def relu(self, rows: Any) -> Any:
        return rows.clip(0, np.inf, out=rows)  # three times as fast as `np.maximum`

    def normalise(self, rows: Any) -> Any:
        rows -= rows.mean(axis=1, keepdims=True)
        rows *= (np.einsum("ij,ij->i", rows, rows)[:, None] / rows.shape[1] + 1e-5) ** -0.5
        return rows

    def drop(self, rows: Any) -> Any:
        return rows
