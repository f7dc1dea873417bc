"""What a pretrained multilingual encoder makes of each Sudachi word in its paragraph."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from merihari.document.prose import ATOM
from merihari.messages import _
from merihari.training.emphasis.batches import batches
from merihari.training.emphasis.examples import Example
from merihari.training.precision import PRECISION
from merihari.training.progress import progress

PRETRAINED = "FacebookAI/xlm-roberta-base"

_STEPS = 20  # in a standard deviation; bytes keep millions of words in memory
_LAYERS = 8  # of 12: the last ones serve its own task, which is guessing hidden words
_PASSAGE_WORDS = 120
_MOST_TOKENS = 400
_BATCH_TOKENS = 1000
_SAMPLED_BATCHES = 30


class _Passage(NamedTuple):
    """A paragraph, or some whole sentences of a long one."""

    first_row: int
    tokens: NDArray[np.int32]
    edges: NDArray[np.int16]  # each word's first and last token


class Encoder:
    """It is not fine-tuned: there is too little bold for that, and reading alone is three times as quick."""

    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
        self._body = AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, dtype=PRECISION)
        self._body.encoder.layer = self._body.encoder.layer[:_LAYERS]

    def meanings(self, examples: Sequence[Example]) -> NDArray[np.int8]:
        """A standardised row for each word of `examples`, a byte for each number."""
        passages = list(self._passages(examples))
        lengths = [len(passage.tokens) for passage in passages]
        plan = [
            [passages[index] for index in batch] for batch in batches(lengths, _BATCH_TOKENS, np.random.default_rng(0))
        ]
        sample = np.concatenate([states for batch in plan[:_SAMPLED_BATCHES] for states in self._states(batch)])
        mean, step = sample.mean(0), (sample.std(0) + 1e-6) / _STEPS
        meanings = np.zeros((sum(len(example.table) for example in examples), len(mean)), np.int8)
        for batch in progress(plan, _("Teacher, reading")):
            for (first, _tokens, edges), states in zip(batch, self._states(batch), strict=True):
                meanings[first : first + len(edges)] = np.rint((states - mean) / step).clip(-127, 127)
        return meanings

    def _passages(self, examples: Sequence[Example]) -> Iterator[_Passage]:
        row = 0
        for example in examples:
            for run, base in zip(example.runs, example.run_starts, strict=False):
                words = run.words
                firsts = np.flatnonzero(example.table.opens[base : base + len(words)])
                cuts = firsts[np.diff(firsts // _PASSAGE_WORDS, prepend=-1) > 0]
                for first, end in pairwise([*cuts, len(words)]):
                    text = words.surface(first, end - 1).replace(ATOM, "X")
                    cut = self._tokenizer(text, return_offsets_mapping=True, truncation=True, max_length=_MOST_TOKENS)
                    token_ends = np.array([stop for _, stop in cut["offset_mapping"][:-1]])
                    places = np.column_stack([words.starts[first:end] + 1, words.ends[first:end]]) - words.starts[first]
                    edges = token_ends.searchsorted(places).astype(np.int16)
                    yield _Passage(row + first, np.array(cut["input_ids"], np.int32), edges)
                row += len(words)

    @torch.inference_mode()
    def _states(self, batch: Sequence[_Passage]) -> list[NDArray[np.float32]]:
        padding = self._tokenizer.pad_token_id
        tokens = pad_sequence([torch.tensor(passage.tokens, dtype=torch.long) for passage in batch], True, padding)
        states: Tensor = self._body(tokens, attention_mask=tokens != padding).last_hidden_state.float()
        return [own[passage.edges].mean(1) for own, passage in zip(states.numpy(), batch, strict=True)]
