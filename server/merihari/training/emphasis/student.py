"""`emphasis.network` in torch, where it can be trained."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import dropout, pad, relu

from merihari.emphasis.network import ACTIVATION_STEPS, DILATIONS, POOLED_LAYERS, TRAIT_ROWS, WEIGHT_STEPS
from merihari.training.precision import HAS_HALF_PRECISION

WIDTH = 80
_DROPOUT, _MEANING_DROPOUT = 0.1, 0.4
_MEANING_SCALE = 1 / 60  # from bytes to about a third of a unit
_FIRST_LOGITS = [-4.5, -3.3]  # a term's and a clause's: about as rare as they are


class Student(nn.Module):
    def __init__(self, vectors: NDArray[np.floating[Any]], meaning_size: int = 0) -> None:
        """A word's embedding is a projection of its row in `vectors`, plus a part of its own.

        Only the teacher's networks have a `meaning_size`.
        """
        super().__init__()
        self.vectors = pad(torch.tensor(vectors, dtype=torch.float32), (0, 0, 1, 0))
        self.project = nn.Parameter(torch.randn(vectors.shape[1], WIDTH) * 0.02)
        self.words = nn.Parameter(torch.zeros(len(self.vectors), WIDTH))
        self.traits = nn.Parameter(torch.randn(TRAIT_ROWS, WIDTH) * 0.02)
        self.kernels = nn.ParameterList(torch.randn(3, WIDTH, WIDTH) * 0.04 for _ in DILATIONS)
        self.biases = nn.ParameterList(torch.zeros(WIDTH) for _ in DILATIONS)
        self.pools = nn.ParameterDict(
            {str(i): nn.Parameter(torch.randn(2 * WIDTH, WIDTH) * 0.02) for i in POOLED_LAYERS}
        )
        self.narrow = nn.Parameter(torch.randn(meaning_size, WIDTH) * 0.02)
        self.output = nn.Linear(WIDTH, 2)
        self.output.bias.data = torch.tensor(_FIRST_LOGITS)

    def forward(self, words: Tensor, traits: Tensor, present: Tensor, meanings: Tensor | None) -> Tensor:
        """Sentences by words, padded at the end; `present` is 1 for a word and 0 for padding. Two logits each."""
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_HALF_PRECISION):
            states = self._states(words, traits, present, meanings)
        logits: Tensor = self.output(states)
        return logits

    def _states(self, words: Tensor, traits: Tensor, present: Tensor, meanings: Tensor | None) -> Tensor:
        embed = nn.functional.embedding
        states = embed(words, self.vectors) @ self.project + embed(words, self.words)
        states = states + nn.functional.embedding_bag(traits.flatten(0, 1), self.traits, mode="sum").view_as(states)
        if meanings is not None:
            kept = dropout(
                torch.full((len(words), 1, len(self.narrow)), _MEANING_SCALE), _MEANING_DROPOUT, self.training
            )
            states = states + (meanings * kept) @ self.narrow
        states = dropout(states, _DROPOUT, self.training) * present
        for index, distance in enumerate(DILATIONS):
            padded = pad(states, (0, 0, distance, distance))
            window = torch.cat([padded[:, : -2 * distance], states, padded[:, 2 * distance :]], 2)
            change = nn.functional.linear(window, self.kernels[index].flatten(0, 1).T, self.biases[index])
            if index in POOLED_LAYERS:
                pooled = torch.cat([states.sum(1) / present.sum(1), (states + (present - 1) * 100).max(1).values], 1)
                change = change + (pooled @ self.pools[str(index)])[:, None]
            states = torch.addcmul(states, relu(change), present)
        return states

    def head(self) -> NDArray[np.float32]:
        """The output layer, with its bias as the last row."""
        return torch.column_stack([self.output.weight, self.output.bias]).detach().T.numpy()

    @torch.no_grad()
    def arrays(self) -> dict[str, NDArray[Any]]:
        def rounded(weights: Tensor, steps: int, kind: type[np.integer]) -> NDArray[Any]:
            limit = np.iinfo(kind).max
            return (weights * steps).round().clamp(-limit, limit).numpy().astype(kind)

        layers = {f"pool{index}": pool for index, pool in self.pools.items()}
        for index in range(len(DILATIONS)):
            layers |= {f"kernel{index}": self.kernels[index], f"bias{index}": self.biases[index]}
        return {
            "network_words": rounded(self.vectors @ self.project + self.words, ACTIVATION_STEPS, np.int8),
            "network_traits": rounded(self.traits, ACTIVATION_STEPS, np.int8),
            **{f"network_{name}": rounded(weights, WEIGHT_STEPS, np.int16) for name, weights in layers.items()},
        }
