"""A pretrained multilingual encoder with a head that labels Sudachi words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from merihari.emphasis.signals import SIGNAL_ROWS, signals
from merihari.text.prose import ATOM
from merihari.training.emphasis.batches import batches
from merihari.training.emphasis.examples import Example, Label

_PASSAGE_WORDS = 120
_MOST_TOKENS = 400
_FROZEN_LAYERS = 3


class Passage(NamedTuple):
    """A paragraph, or some whole sentences of a long one."""

    example: int
    rows: slice
    tokens: NDArray[np.int32]
    edges: NDArray[np.int16]  # each word's first and last token
    signals: NDArray[np.uint8]


class Encoder(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.body = AutoModel.from_pretrained(
            name, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.05, attn_implementation="eager"
        )
        self.body.embeddings.requires_grad_(False)
        self.body.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
        self.head = _Head(self.body.config.hidden_size)

    def passages(self, examples: Sequence[Example]) -> Iterator[Passage]:
        for index, example in enumerate(examples):
            traits, opens = signals(example.table), example.table.opens
            for run, base in zip(example.runs, example.run_starts, strict=False):
                words = run.words
                firsts = np.flatnonzero(opens[base : base + len(words)])
                cuts = firsts[np.diff(firsts // _PASSAGE_WORDS, prepend=-1) > 0]
                for first, end in pairwise([*cuts, len(words)]):
                    text = words.surface(first, end - 1).replace(ATOM, "X")
                    cut = self.tokenizer(text, return_offsets_mapping=True, truncation=True, max_length=_MOST_TOKENS)
                    token_ends = np.array([stop for _, stop in cut["offset_mapping"][:-1]])
                    places = np.column_stack([words.starts[first:end] + 1, words.ends[first:end]]) - words.starts[first]
                    rows = slice(base + first, base + end)
                    edges = token_ends.searchsorted(places).astype(np.int16)
                    yield Passage(index, rows, np.array(cut["input_ids"], np.int32), edges, traits[rows])

    def forward(self, batch: Sequence[Passage]) -> Tensor:
        """For all the words of `batch` in a row: a logit for each Label."""
        states = self._states([passage.tokens for passage in batch])
        edges = _padded([passage.edges for passage in batch])
        words = states[torch.arange(len(batch))[:, None, None], edges].mean(2)
        traits = _padded([passage.signals for passage in batch])
        present = traits.any(2)
        logits: Tensor = self.head(words, traits, present)[present]
        return logits

    def meanings(self, words: Sequence[str], budget: int) -> NDArray[np.float32]:
        """The mean state of each word, read by itself."""
        tokens = [np.array(ids) for ids in self.tokenizer(list(words), truncation=True)["input_ids"]]
        meanings = np.zeros((len(words), self.body.config.hidden_size), np.float32)
        for batch in batches([len(ids) for ids in tokens], budget, np.random.default_rng(0)):
            for index, states in zip(batch, self._states([tokens[index] for index in batch]).numpy(), strict=True):
                meanings[index] = states[: len(tokens[index])].mean(0)
        return meanings

    def _states(self, texts: Sequence[NDArray[np.integer]]) -> Tensor:
        padding = self.tokenizer.pad_token_id
        tokens = _padded(texts, padding)
        with torch.autocast("cpu", torch.bfloat16):
            states: Tensor = self.body(tokens, attention_mask=tokens != padding).last_hidden_state.float()
        return states


class _Head(nn.Module):
    """The encoder sees one paragraph, so what the document says about each word joins here."""

    def __init__(self, size: int, width: int = 96) -> None:
        super().__init__()
        self.signals = nn.Embedding(SIGNAL_ROWS, width)
        nn.init.normal_(self.signals.weight, std=0.05)
        self.narrow = nn.Sequential(nn.Dropout(0.1), nn.Linear(size, width))
        self.mix = nn.Conv1d(width, width, 5, padding=2)
        self.out = nn.Linear(width, len(Label))
        self.out.bias.data = torch.tensor([0.0, -4.5, -3.0])

    def forward(self, words: Tensor, traits: Tensor, present: Tensor) -> Tensor:
        hidden = nn.functional.gelu(self.narrow(words) + self.signals(traits).sum(2)) * present[..., None]
        logits: Tensor = self.out(hidden + nn.functional.gelu(self.mix(hidden.mT).mT))
        return logits


def _padded(rows: Sequence[NDArray[np.integer]], padding: int = 0) -> Tensor:
    return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], True, padding)
