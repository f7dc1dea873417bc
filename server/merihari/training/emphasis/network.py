"""Trains the emphasis network, on a teacher's labels or on those that the teacher learns from. Needs torch.

A network answers twice for each word: as the authors would bold it, and as the editor would.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn
from torch.nn.functional import dropout, pad, relu

from merihari.emphasis.network import ACTIVATION_STEPS, DILATIONS, POOLED_LAYERS, TRAIT_ROWS, WEIGHT_STEPS, traits
from merihari.emphasis.word_table import WordTable, find
from merihari.messages import _
from merihari.training.emphasis.examples import Example, Label, source_weights, with_bold
from merihari.training.emphasis.teacher_labels import LabelledWords
from merihari.training.precision import HAS_HALF_PRECISION
from merihari.training.progress import progress

WIDTH = 80
_DROPOUT, _ENCODING_DROPOUT = 0.1, 0.55  # a teacher's. The small network has too much to learn to need any
_ENCODING_SCALE = 1 / 60  # from bytes to about a third of a unit
_FIRST_LOGITS = [[-4.5, -3.3], [-5.8, -2.3]]  # a term's and a clause's: about as rare as each judge makes them

_USUAL_RATES = np.array([0.008, 0.032])  # of words in a bold term, and in a bold clause
_PRIOR_BOLD_WORDS = 100
_PRIOR_WORDS = 300

EPOCHS_ON_BOLD = 4  # after more, a network knows the authors' bold by heart

_BATCH_WORDS = 2500
_WORD_DROPOUT = 0.05
_RATE = 3e-3

_EPOCHS_ON_LABELS = 8
_FEWEST_USES = 5
# Added to the teacher's logits and the network's alike, so that differences among unlikely words count too.
_LOGIT_SHIFT = 1.0


class TorchNetwork(nn.Module):
    """`emphasis.network.Network`, in a form that can be trained."""

    def __init__(self, vectors: NDArray[np.floating[Any]], encoding_size: int = 0) -> None:
        """A word's embedding is a projection of its row in `vectors`, plus a part of its own.

        Only the teacher's networks have an `encoding_size`.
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
        self.narrow = nn.Parameter(torch.randn(encoding_size, WIDTH) * 0.02)
        self.output = nn.Linear(WIDTH, 4)
        self.output.bias.data = torch.tensor(_FIRST_LOGITS).flatten()

    def forward(self, words: Tensor, traits: Tensor, present: Tensor, encodings: Tensor | None) -> Tensor:
        """Sentences by words, padded at the end; `present` is 0 for padding. Each judge gives a word two logits."""
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_HALF_PRECISION):
            states = self._states(words, traits, present, encodings)
        logits: Tensor = self.output(states)
        return logits.view(*words.shape, 2, 2)

    def _states(self, words: Tensor, traits: Tensor, present: Tensor, encodings: Tensor | None) -> Tensor:
        embed = nn.functional.embedding
        states = embed(words, self.vectors) @ self.project + embed(words, self.words)
        states = states + nn.functional.embedding_bag(traits.flatten(0, 1), self.traits, mode="sum").view_as(states)
        if encodings is not None:
            kept = dropout(
                torch.full((len(words), 1, len(self.narrow)), _ENCODING_SCALE), _ENCODING_DROPOUT, self.training
            )
            states = dropout(states + (encodings * kept) @ self.narrow, _DROPOUT, self.training)
        states = states * present
        for index, distance in enumerate(DILATIONS):
            padded = pad(states, (0, 0, distance, distance))
            window = torch.cat([padded[:, : -2 * distance], states, padded[:, 2 * distance :]], 2)
            change = nn.functional.linear(window, self.kernels[index].flatten(0, 1).T, self.biases[index])
            if index in POOLED_LAYERS:
                means = states.sum(1) / present.sum(1)
                maxima = states.masked_fill(present == 0, -torch.inf).max(1).values
                pooled = torch.cat([means, maxima], 1)
                change = change + (pooled @ self.pools[str(index)])[:, None]
            states = torch.addcmul(states, relu(change), present)
        return states

    def head(self) -> NDArray[np.float32]:
        """The output layer, with its bias as the last row. Then come the judge and the Label."""
        return torch.column_stack([self.output.weight, self.output.bias]).detach().T.numpy().reshape(-1, 2, 2)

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


def batches(lengths: ArrayLike, budget: int, random: np.random.Generator) -> list[NDArray[np.intp]]:
    """Indexes into `lengths`, about `budget` items a batch, in random order. Like lengths go together, to pad less."""
    sizes = np.asarray(lengths)
    order = np.argsort(sizes + random.random(len(sizes)), kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(sizes[order].cumsum() // budget)) + 1)
    return [groups[index] for index in random.permutation(len(groups))]


def _bold_rate_offsets(examples: Sequence[Example]) -> NDArray[np.float32]:
    """For each document, what to add to the logits of a term and a clause: its amount of bold, in its source's mix.

    The network then need learn only where authors put bold, and not how much.
    """
    counts = np.array([np.bincount(example.labels, minlength=len(Label)) for example in examples])
    totals: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(Label)))
    for example, count in zip(examples, counts, strict=True):
        totals[example.source] += count
    source = np.array([totals[example.source] for example in examples])
    mix = source[:, 1:] + _PRIOR_BOLD_WORDS * _USUAL_RATES / _USUAL_RATES.sum()
    source_rate = 1 - source[:, 0] / source.sum(1)
    rate = (counts[:, 1:].sum(1) + _PRIOR_WORDS * source_rate) / (counts.sum(1) + _PRIOR_WORDS)
    offsets = np.log(rate[:, None] * mix / mix.sum(1, keepdims=True) / _USUAL_RATES)
    return np.asarray(offsets, np.float32)


class Sentences:
    """Words as a network reads them, a row each."""

    def __init__(
        self, table: WordTable, vocabulary: NDArray[np.uint32], encodings: NDArray[np.int8] | None = None
    ) -> None:
        self._words = find(vocabulary, table.keys)
        self._traits = traits(table)
        self._encodings = encodings
        self._bounds = table.sentences()
        self.sizes = np.diff(self._bounds)

    def logits(
        self, network: TorchNetwork, batch: NDArray[np.intp], random: np.random.Generator | None = None
    ) -> tuple[NDArray[np.intp], Tensor]:
        """The rows of these sentences, and the logits for each. With `random`, some words are hidden."""
        steps = np.arange(self.sizes[batch].max())
        present = steps < self.sizes[batch, None]
        grid = np.where(present, self._bounds[batch, None] + steps, 0)
        words = self._words[grid]
        if random:
            words[random.random(grid.shape) <= _WORD_DROPOUT] = 0
        encodings = None if self._encodings is None else torch.from_numpy(self._encodings[grid])
        mask = torch.from_numpy(present)
        given = torch.from_numpy(words), torch.from_numpy(self._traits[grid]).int(), mask[..., None].float()
        return grid[present], network(*given, encodings)[mask]


class Targets(NamedTuple):
    probabilities: NDArray[np.float32]  # for each word and judge, of each Label. Their sum is the answer's weight
    offsets: NDArray[np.float32]  # added to the network's logits
    chances: NDArray[np.float64]  # of each sentence being read in an epoch


def judges_targets(examples: Sequence[Example]) -> Targets:
    """The authors' bold, and the editor's labels. A sentence may have either or both."""
    bolded = with_bold(examples)
    weights = source_weights(bolded)
    rate_offsets = dict(zip(bolded, _bold_rate_offsets(bolded), strict=True))
    one_hot = np.eye(len(Label), dtype=np.float32)
    found = []
    for example in examples:
        firsts = example.table.sentences()[:-1]
        wanted = np.column_stack([np.zeros(len(firsts)), example.judged[firsts]])
        offsets = np.zeros((len(example.table), 2, len(Label)), np.float32)
        if example in rate_offsets:
            has_bold = np.logical_or.reduceat(example.bold, firsts)
            wanted[:, 0] = weights[example.source] * np.where(has_bold, 1, _plain_kept(example))
            offsets[:, 0, 1:] = rate_offsets[example] - np.log(_plain_kept(example))
        chances = wanted.max(1)
        shares = (wanted / chances.clip(1e-9)[:, None]).astype(np.float32)[example.table.sentence_of_word()]
        labels = one_hot[np.column_stack([example.labels, example.editors_labels])]
        found.append((labels * shares[..., None], offsets, chances))
    return Targets(*map(np.concatenate, zip(*found, strict=True)))


def _plain_kept(example: Example) -> float:
    """A document with very little bold says little about its plain sentences, so few of them are read."""
    return min(1.0, example.share / 0.02)


def fit(
    network: TorchNetwork, sentences: Sentences, targets: Targets, epochs: int, random: np.random.Generator
) -> None:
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
        torch.autograd.backward(
            -(logits.log_softmax(2) * torch.from_numpy(targets.probabilities[rows])).sum() / len(rows)
        )
        nn.utils.clip_grad_norm_(layers, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    network.eval()


@torch.inference_mode()
def predict(network: TorchNetwork, sentences: Sentences) -> NDArray[np.float32]:
    logits = np.zeros((sentences.sizes.sum(), 2, 2), np.float32)
    for batch in batches(sentences.sizes, _BATCH_WORDS, np.random.default_rng(0)):
        rows, found = sentences.logits(network, batch)
        logits[rows] = found.numpy()
    return logits


def train_network(
    examples: Sequence[Example], labelled: LabelledWords | None, seed: int
) -> tuple[dict[str, NDArray[Any]], NDArray[np.float32]]:
    """The network's arrays, and its output layer with the bias as the last row."""
    torch.manual_seed(seed)
    if labelled:
        table, vocabulary, vectors = labelled.table, labelled.vocabulary, labelled.vectors
        targets = _teachers_targets(labelled)
        epochs = _EPOCHS_ON_LABELS
    else:
        table = WordTable.join([example.table for example in examples])
        vocabulary, vectors = _plain_vocabulary(table)
        targets = judges_targets(examples)
        epochs = EPOCHS_ON_BOLD
    network = TorchNetwork(vectors)
    fit(network, Sentences(table, vocabulary), targets, epochs, np.random.default_rng(seed))
    return {**network.arrays(), "network_vocabulary": vocabulary}, network.head()


def _teachers_targets(labelled: LabelledWords) -> Targets:
    shift = np.array([0, _LOGIT_SHIFT, _LOGIT_SHIFT], np.float32)
    probabilities = torch.tensor(np.pad(labelled.logits, ((0, 0), (0, 0), (1, 0))) + shift).softmax(2).numpy()
    return Targets(probabilities, np.broadcast_to(shift, probabilities.shape), np.ones(labelled.table.opens.sum()))


def _plain_vocabulary(table: WordTable) -> tuple[NDArray[np.uint32], NDArray[np.float16]]:
    keys, counts = np.unique(table.keys, return_counts=True)
    common = keys[counts >= _FEWEST_USES]
    return common, np.zeros((len(common), 1), np.float16)
