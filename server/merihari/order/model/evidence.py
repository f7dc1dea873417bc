"""All that is measured about adjacent pairs, in training and serving alike, and the boosted trees that judge it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Block, Kind
from merihari.document.words import Words
from merihari.order.model.exchanges import both_orders
from merihari.order.model.flat_blocks import PADDING, FlatBlocks, Floats, Ints
from merihari.order.model.measures import measures
from merihari.order.model.mentions import Mentions, SharedTerms, WordStatistics
from merihari.order.model.paper_features import PaperUnit, paragraph_units
from merihari.order.model.svm_features import svm_features

DEPTH = 6  # of the trees


def paper_units(blocks: Sequence[Block], words: Sequence[Sequence[Words]]) -> list[PaperUnit | None]:
    """One entry for each block of what `flatten` makes of the same blocks."""
    paragraphs = [index for index, block in enumerate(blocks) if block.kind is Kind.PARAGRAPH]
    found = dict(zip(paragraphs, paragraph_units([words[index][0] for index in paragraphs]), strict=True))
    return [found.get(index) for index in range(-PADDING, len(blocks) + PADDING)]


class Evidence:
    def __init__(
        self, flat: FlatBlocks, units: Sequence[PaperUnit | None], firsts: Ints, lexicon: WordStatistics
    ) -> None:
        places, self.index = both_orders(firsts - 1, firsts, firsts + 1, firsts + 2)
        self.placed = SharedTerms(Mentions(flat, lexicon), places)
        self.measures = measures(self.placed)
        self.features = svm_features(self.placed, self.index, units, firsts)
        self._surroundings = np.column_stack([flat.kinds[firsts[:, None] + (-2, -1, 2, 3)], self.features.opening])

    def svm_scores(self, weights: NDArray[np.int8], scale: Floats) -> Floats:
        """Above zero where the written order is the better."""
        features = self.features
        terms = weights.take(features.slots) * scale * features.values
        scores = np.bincount(features.rows, terms, 2 * len(self.index))
        return (scores[::2] - scores[1::2]).astype(np.float32)

    def tree_rows(self, svm_scores: Floats) -> Floats:
        """Shape (pairs, 2, columns). The SVM's score comes first."""
        own = self.measures[self.index]
        gains = own - own[:, ::-1]
        columns = [
            svm_scores[:, None, None] * np.array([[1], [-1]], np.float32),
            np.repeat(self._surroundings[:, None], 2, axis=1),
            self.features.paper_counts.reshape(len(own), 2, -1),
            gains.sum(axis=2),
            *(gains[:, :, slot] for slot in range(4)),
            own[:, :, 1, -5:-3],
            own[:, :, 2, -5:-3],
        ]
        return np.concatenate(columns, axis=2, dtype=np.float32)


class Trees(NamedTuple):
    """Each tree is complete: node `n` has children `2n + 1` and `2n + 2`."""

    columns: NDArray[np.int16]  # (trees, inner nodes)
    thresholds: Floats
    leaves: Floats  # (trees, leaves)

    def predict(self, rows: Floats) -> Floats:
        count, inner = self.columns.shape
        roots = np.arange(count, dtype=np.int32) * inner
        row_starts = np.arange(len(rows), dtype=np.int32)[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), count), np.int32)
        for _ in range(DEPTH):
            at = nodes + roots
            nodes += nodes + 1 + (rows.take(row_starts + self.columns.take(at)) > self.thresholds.take(at))
        total: Floats = self.leaves[np.arange(count), nodes - inner].sum(axis=1)
        return total
