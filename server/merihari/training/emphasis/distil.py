"""Trains the small network on the authors' bold and on the teacher's labels together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from merihari.emphasis.network import traits
from merihari.emphasis.table import WordTable, find
from merihari.training.emphasis.batches import batches
from merihari.training.emphasis.examples import Example, Label, source_weights, with_bold
from merihari.training.emphasis.habits import habits
from merihari.training.emphasis.lesson import Teaching
from merihari.training.emphasis.student import WIDTH, Student
from merihari.training.progress import progress

_EPOCHS = 4
_BATCH_WORDS = 2500
_WORD_DROPOUT = 0.1
_FEWEST_USES = 5
# Added to the teacher's logits and the network's alike, so that differences among unlikely words count too.
_LIFT = 1.0
_TEACHER_WEIGHT = 1.0
_RATE = 3e-3


class _Material(NamedTuple):
    """Words to learn from, a row each."""

    table: WordTable
    targets: NDArray[np.float32]  # a probability for each Label
    offsets: NDArray[np.float32]  # added to the network's logits
    chances: NDArray[np.float64]  # of each sentence being read in an epoch


def train_network(
    examples: Sequence[Example], teaching: Teaching | None, seed: int
) -> tuple[dict[str, NDArray[Any]], NDArray[np.float32]]:
    """The network's arrays, and its output layer with the bias as the last row."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    materials = [_from_authors(with_bold(examples))]
    if teaching:
        materials.append(_from_teacher(teaching.table, teaching.logits))
    vocabulary, vectors = (teaching.vocabulary, teaching.vectors) if teaching else _plain_vocabulary(materials[0].table)
    table = WordTable.join([material.table for material in materials])
    words, rows, bounds = find(vocabulary, table.keys), traits(table), table.sentences()
    targets = np.concatenate([material.targets for material in materials])
    offsets = np.concatenate([material.offsets for material in materials])
    chances = np.concatenate([material.chances for material in materials])
    # The authors and the teacher each have an output layer. The model's is their mean.
    heads = np.repeat(range(len(materials)), [len(material.table) for material in materials])
    sizes, plan = np.diff(bounds), []
    for _ in range(_EPOCHS):
        kept = np.flatnonzero(random.random(len(chances)) < chances)
        plan += [kept[batch] for batch in batches(sizes[kept], _BATCH_WORDS, random)]

    student, output = Student(vectors), nn.Linear(WIDTH, 4)
    output.bias.data = torch.tensor([-4.5, -3.3] * 2)
    embeddings = [student.words]
    others = [weights for weights in (*student.parameters(), *output.parameters()) if weights is not student.words]
    optimizer = torch.optim.AdamW([{"params": others}, {"params": embeddings}], weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [_RATE, _RATE / 3], len(plan) + 1, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in progress(plan, "Emphasis network"):
        steps = np.arange(sizes[batch].max())
        present = steps < sizes[batch, None]
        grid = np.where(present, bounds[batch, None] + steps, 0)
        seen = torch.tensor(words[grid] * (random.random(grid.shape) > _WORD_DROPOUT))
        states = student(seen, torch.tensor(rows[grid]).int(), torch.tensor(present[..., None]).float())
        real = grid[present]
        logits = output(states)[torch.tensor(present)].view(-1, 2, 2)[np.arange(len(real)), heads[real]]
        logits = nn.functional.pad(logits, (1, 0)) + torch.tensor(offsets[real])
        losses = nn.functional.cross_entropy(logits, torch.tensor(targets[real]), reduction="none")
        torch.autograd.backward((losses * torch.tensor(np.where(heads[real], _TEACHER_WEIGHT, 1))).mean())
        nn.utils.clip_grad_norm_(others, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    both = torch.column_stack([output.weight, output.bias]).detach().view(2, 2, -1).numpy()
    return {**student.arrays(), "network_vocabulary": vocabulary}, both[: len(materials)].mean(0).T


def _from_authors(examples: Sequence[Example]) -> _Material:
    weights = source_weights(examples)
    chances = []
    for example in examples:
        has_bold = np.logical_or.reduceat(example.bold, example.table.sentences()[:-1])
        chances.append(weights[example.source] * np.where(has_bold, 1, _plain_kept(example)))
    offsets = habits(examples)
    offsets[:, 1:] -= np.log([[_plain_kept(example)] for example in examples])
    return _Material(
        WordTable.join([example.table for example in examples]),
        np.eye(len(Label), dtype=np.float32)[np.concatenate([example.labels for example in examples])],
        np.repeat(offsets, [len(example.table) for example in examples], 0),
        np.concatenate(chances),
    )


def _plain_kept(example: Example) -> float:
    """A document with very little bold says little about its plain sentences, so few of them are read."""
    return min(1.0, example.share / 0.02)


def _from_teacher(table: WordTable, logits: NDArray[np.float16]) -> _Material:
    lift = np.array([0, _LIFT, _LIFT], np.float32)
    targets = torch.tensor(np.pad(logits, ((0, 0), (1, 0))) + lift).softmax(1).numpy()
    return _Material(table, targets, np.broadcast_to(lift, targets.shape), np.ones(table.opens.sum()))


def _plain_vocabulary(table: WordTable) -> tuple[NDArray[np.uint32], NDArray[np.float16]]:
    keys, counts = np.unique(table.keys, return_counts=True)
    common = keys[counts >= _FEWEST_USES]
    return common, np.zeros((len(common), 1), np.float16)
