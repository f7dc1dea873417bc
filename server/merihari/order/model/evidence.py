"""Everything that is measured about some adjacent pairs. Training and serving both come through here."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Block, Kind
from merihari.document.words import Words
from merihari.order.model.flat_blocks import PADDING, FlatBlocks, Floats, Ints
from merihari.order.model.lexicon import Lexicon
from merihari.order.model.measures import measures
from merihari.order.model.paper_features import Unit, paragraph_units
from merihari.order.model.placement import Mentions, Placements, both_orders
from merihari.order.model.svm_features import svm_features


def paper_units(blocks: Sequence[Block], words: Sequence[Sequence[Words]]) -> list[Unit | None]:
    """One entry for each block of what `flatten` makes of the same blocks."""
    paragraphs = [index for index, block in enumerate(blocks) if block.kind is Kind.PARAGRAPH]
    found = dict(zip(paragraphs, paragraph_units([words[index][0] for index in paragraphs]), strict=True))
    return [found.get(index) for index in range(-PADDING, len(blocks) + PADDING)]


class Evidence:
    def __init__(self, flat: FlatBlocks, units: Sequence[Unit | None], firsts: Ints, lexicon: Lexicon) -> None:
        places, self.index = both_orders(firsts - 1, firsts, firsts + 1, firsts + 2)
        self.placed = Placements(Mentions(flat, lexicon), places)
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
