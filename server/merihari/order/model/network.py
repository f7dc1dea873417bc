"""A small network that scores how well a block sits in a place.

Convolutions read each block alone. Its terms then meet the codes that say where else they occur, and their own use
in the block before, which is how the network learns that 「この関数」 comes after 「という関数」.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from merihari.order.model.network_input import NetworkInput
from merihari.order.model.placement import segment_sums

DILATIONS = (1, 2, 2)


class Output(NamedTuple):
    scores: Any  # (places, 2): as neighbours, and as any two paragraphs of a passage
    words: Any
    closings: Any  # for each block; its product with the next block's opening is high
    openings: Any


class Network:
    """Runs on numpy. Training overrides the few operations below `run` to run the same steps on tensors."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def run(self, given: NetworkInput) -> Output:
        words = self.drop(self.embed(given.ids)) * given.filled
        for layer, dilation in enumerate(DILATIONS):
            words = words + self.relu(self.convolve(f"convolution{layer}", words, dilation)) * given.filled
        words = self.normalise(words)

        ends = [self.take(words, given.bounds[:-1]), self.take(words, given.last_rows)]
        means = self.pool(words, given.shares, given.bounds)
        blocks = self.drop(self.normalise(self.linear("block", self.join([*ends, *means]))))
        closings, openings = self.linear("closing", blocks), self.linear("opening", blocks)

        terms = self.take(self.linear("term", words), given.term_rows)
        if "antecedent" in self.weights:
            terms = terms + self.take(self.linear("antecedent", words), given.antecedent_rows)
        terms = self.relu(terms + self.take(self.weights["codes"], given.term_codes))
        block, left, right = given.neighbours
        place = [
            *(self.take(blocks, side) for side in (block, left, right)),
            self.take(closings, left) * self.take(openings, block),
            self.take(closings, block) * self.take(openings, right),
            self.sum(terms, given.term_bounds) * given.term_scales,
            given.measures,
        ]
        hidden = self.linear("place", self.join(place)) + self.take(self.weights["far_kinds"], given.far_kinds)
        hidden = self.relu(self.linear("hidden", self.drop(self.relu(self.normalise(hidden)))))
        return Output(self.linear("score", hidden), words, closings, openings)

    def linear(self, name: str, rows: Any) -> Any:
        return rows @ self.weights[name] + self.weights[f"{name}_bias"]

    def embed(self, ids: Any) -> Any:
        table = self.weights["embedding"]
        rows = table[ids[:, 0]]
        for group in ids.T[1:]:
            rows += table[group]
        return rows

    def convolve(self, name: str, rows: Any, dilation: int) -> Any:
        before, here, after = self.weights[name]
        result = rows @ here
        result += self.weights[f"{name}_bias"]
        result[dilation:] += rows[:-dilation] @ before
        result[:-dilation] += rows[dilation:] @ after
        return result

    def pool(self, rows: Any, shares: Any, bounds: Any) -> list[Any]:
        return [self.sum(rows * share[:, None], bounds) for share in shares]

    def sum(self, rows: Any, bounds: Any) -> Any:
        return segment_sums(rows, bounds)

    def take(self, rows: Any, index: Any) -> Any:
        return rows.take(index, axis=0)

    def join(self, parts: list[Any]) -> Any:
        return np.concatenate(parts, axis=1)

    def relu(self, rows: Any) -> Any:
        return np.maximum(rows, 0, out=rows)

    def normalise(self, rows: Any) -> Any:
        rows -= rows.mean(axis=1, keepdims=True)
        rows *= (np.einsum("ij,ij->i", rows, rows)[:, None] / rows.shape[1] + 1e-5) ** -0.5
        return rows

    def drop(self, rows: Any) -> Any:
        return rows
