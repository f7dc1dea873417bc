"""The training loop that the teacher's networks and the shipped one share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from merihari.emphasis.network import traits
from merihari.emphasis.table import WordTable, find
from merihari.messages import _
from merihari.training.emphasis.batches import batches
from merihari.training.emphasis.examples import Example, Label, source_weights
from merihari.training.emphasis.habits import habits
from merihari.training.emphasis.student import Student
from merihari.training.progress import progress

EPOCHS_ON_BOLD = 4  # after more, a network knows the authors' bold by heart

_BATCH_WORDS = 2500
_WORD_DROPOUT = 0.1
_RATE = 3e-3


class Sentences:
    """Words as a network reads them, a row each."""

    def __init__(
        self, table: WordTable, vocabulary: NDArray[np.uint32], meanings: NDArray[np.int8] | None = None
    ) -> None:
        self._words, self._traits, self._meanings = find(vocabulary, table.keys), traits(table), meanings
        self._bounds = table.sentences()
        self.sizes = np.diff(self._bounds)

    def logits(
        self, network: Student, batch: NDArray[np.intp], random: np.random.Generator | None = None
    ) -> tuple[NDArray[np.intp], Tensor]:
        """The rows of these sentences, and the logits for each. With `random`, some words are hidden."""
        steps = np.arange(self.sizes[batch].max())
        present = steps < self.sizes[batch, None]
        grid = np.where(present, self._bounds[batch, None] + steps, 0)
        words = self._words[grid] * (random.random(grid.shape) > _WORD_DROPOUT if random else 1)
        meanings = None if self._meanings is None else torch.from_numpy(self._meanings[grid])
        mask = torch.from_numpy(present)
        given = torch.from_numpy(words), torch.from_numpy(self._traits[grid]).int(), mask[..., None].float()
        return grid[present], network(*given, meanings)[mask]


class Targets(NamedTuple):
    probabilities: NDArray[np.float32]  # for each word, of each Label
    offsets: NDArray[np.float32]  # added to the network's logits
    chances: NDArray[np.float64]  # of each sentence being read in an epoch


def authors_targets(examples: Sequence[Example]) -> Targets:
    weights = source_weights(examples)
    chances = []
    for example in examples:
        has_bold = np.logical_or.reduceat(example.bold, example.table.sentences()[:-1])
        chances.append(weights[example.source] * np.where(has_bold, 1, _plain_kept(example)))
    offsets = habits(examples)
    offsets[:, 1:] -= np.log([[_plain_kept(example)] for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    return Targets(
        np.eye(len(Label), dtype=np.float32)[labels],
        np.repeat(offsets, [len(example.table) for example in examples], 0),
        np.concatenate(chances),
    )


def _plain_kept(example: Example) -> float:
    """A document with very little bold says little about its plain sentences, so few of them are read."""
    return min(1.0, example.share / 0.02)


def fit(network: Student, sentences: Sentences, targets: Targets, epochs: int, random: np.random.Generator) -> None:
    """`targets` may cover only the first of `sentences`."""
    plan = []
    for _epoch in range(epochs):
        kept = np.flatnonzero(random.random(len(targets.chances)) < targets.chances)
        plan += [kept[batch] for batch in batches(sentences.sizes[kept], _BATCH_WORDS, random)]
    layers = [weights for weights in network.parameters() if weights is not network.words]
    optimizer = torch.optim.AdamW([{"params": layers}, {"params": [network.words]}], weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [_RATE, _RATE / 3], len(plan) + 1, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in progress(plan, _("Emphasis network")):
        rows, logits = sentences.logits(network, batch, random)
        logits = nn.functional.pad(logits, (1, 0)) + torch.from_numpy(targets.offsets[rows])
        torch.autograd.backward(nn.functional.cross_entropy(logits, torch.from_numpy(targets.probabilities[rows])))
        nn.utils.clip_grad_norm_(layers, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    network.eval()


@torch.inference_mode()
def predict(network: Student, sentences: Sentences) -> NDArray[np.float32]:
    logits = np.zeros((sentences.sizes.sum(), 2), np.float32)
    for batch in batches(sentences.sizes, _BATCH_WORDS, np.random.default_rng(0)):
        rows, found = sentences.logits(network, batch)
        logits[rows] = found.numpy()
    return logits
