"""Each word's chance of being stressed, from the network and the CRF."""

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.crf import Crf
from merihari.emphasis.network import ACTIVATION_STEPS, Network
from merihari.emphasis.word_table import WordTable, find

_OUTPUT_STEPS = 1 << 16  # whole steps keep the last sum exact, like the network's own
_LARGEST_LOGIT = 30
_FAVOURITE = 1.0  # what `learn` adds to the log odds of a word that the writer keeps making bold
# With many more, the allocator returns each layer's arrays to the system, and page faults take a third of the time.
_PIECE_WORDS = 1000


class Scorer:
    """One linear layer reads the network's states and the CRF's marginal. It is the layer that `learn` adapts."""

    def __init__(self, arrays: Arrays) -> None:
        self._network, self._crf = Network(arrays), Crf(arrays)
        output = arrays["output"].reshape(self._network.width + 2, 2).astype(np.float64)
        self._for_states = np.rint(output[:-2] * _OUTPUT_STEPS) / (_OUTPUT_STEPS * ACTIVATION_STEPS)
        self._for_crf, self._bias = output[-2:]
        self._writers_words = arrays["favourite_words"]
        word_weights = arrays["favourite_weights"].reshape(len(self._writers_words), 2)
        self._for_words = np.pad(word_weights, ((1, 0), (0, 0)))

    def inputs(self, table: WordTable) -> NDArray[np.float32]:
        """A column for each row of the `output` array."""
        pieces = [
            np.column_stack(
                [self._network.states(piece) / ACTIVATION_STEPS, self._crf.log_odds(piece), np.ones(len(piece))]
            ).astype(np.float32)
            for piece in table.pieces(_PIECE_WORDS)
        ]
        return np.concatenate(pieces)

    def chances(self, table: WordTable) -> NDArray[np.float64]:
        """Two columns: of being in a stressed term, and in a stressed clause."""
        return chances_of(np.concatenate([self._piece_logits(piece) for piece in table.pieces(_PIECE_WORDS)]))

    def favourites(self, table: WordTable) -> NDArray[np.bool_]:
        """Whether `learn` found each word in the writer's own terms."""
        weights: NDArray[np.float32] = self._for_words[find(self._writers_words, table.keys), 0]
        return weights > _FAVOURITE

    def _piece_logits(self, table: WordTable) -> NDArray[np.float64]:
        logits: NDArray[np.float64] = self._network.states(table) @ self._for_states + self._bias
        logits += self._crf.log_odds(table)[:, None] * self._for_crf
        logits += self._for_words[find(self._writers_words, table.keys)]
        return logits


def chances_of(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """The logits are a term's and a clause's, each against plain text."""
    odds = np.exp(logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT))
    chances: NDArray[np.float64] = odds / (1 + odds[:, :1] + odds[:, 1:])
    return chances
