"""What a pretrained multilingual model makes of each Sudachi word in its paragraph. Needs transformers.

It is not fine-tuned: reading alone is three times as quick, and takes an hour even so.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from merihari.arrays import Arrays
from merihari.document.prose import ATOM
from merihari.document.words import Words
from merihari.messages import _
from merihari.training.checkpoints import Checkpoints
from merihari.training.emphasis.examples import Example
from merihari.training.emphasis.network import batches
from merihari.training.precision import PRECISION
from merihari.training.progress import parallel

PRETRAINED = "FacebookAI/xlm-roberta-base"

_STEPS = 20  # in a standard deviation; bytes keep millions of words in memory
_LAYERS = 8  # of 12: the last ones serve its own task, which is guessing hidden words
_PASSAGE_WORDS = 120
_MOST_TOKENS = 400
_BATCH_TOKENS = 1000
_SAMPLED_PASSAGES = 300
_PASSAGES_A_CHECKPOINT = 1000


class _Passage(NamedTuple):
    """A paragraph, or some whole sentences of a long one."""

    text: str
    places: NDArray[np.int32]  # the ends of each word's first and last character


def encode(examples: Sequence[Example], checkpoints: Checkpoints) -> NDArray[np.int8]:
    """A standardised row for each word of `examples`, a byte for each number."""
    passages = list(_passages(examples))
    sample = passages[:: len(passages) // _SAMPLED_PASSAGES + 1]
    scale = checkpoints.given(PRETRAINED, _LAYERS).stage("scale", lambda: _scale(_states(sample)))
    starts = range(0, len(passages), _PASSAGES_A_CHECKPOINT)
    jobs = [(passages[start : start + _PASSAGES_A_CHECKPOINT], scale, checkpoints) for start in starts]
    return np.concatenate(parallel(_encodings, jobs, _("Teacher, reading")))


def _scale(states: NDArray[np.float32]) -> Arrays:
    return {"mean": states.mean(0), "step": (states.std(0) + 1e-6) / _STEPS}


def _encodings(passages: Sequence[_Passage], scale: Arrays, checkpoints: Checkpoints) -> NDArray[np.int8]:
    def work() -> Arrays:
        steps = np.rint((_states(passages) - scale["mean"]) / scale["step"])
        return {"encodings": steps.clip(-127, 127).astype(np.int8)}

    inputs = [(passage.text, passage.places.tobytes()) for passage in passages], scale["mean"].tobytes()
    return checkpoints.given(inputs).stage("encodings", work)["encodings"]


def _passages(examples: Sequence[Example]) -> Iterator[_Passage]:
    for example in examples:
        for run, base in zip(example.runs, example.run_starts, strict=False):
            firsts = np.flatnonzero(example.table.opens[base : base + len(run.words)])
            cuts = firsts[np.diff(firsts // _PASSAGE_WORDS, prepend=-1) > 0]
            for first, end in pairwise([*cuts, len(run.words)]):
                yield _passage(run.words, first, end)


def _passage(words: Words, first: int, end: int) -> _Passage:
    """Only Latin words keep their spaces, since a space beside the markers gives the bold away."""
    text, places = "", []
    for word in range(first, end):
        surface = words.surface(word).replace(ATOM, "X")
        if text and words.ends[word - 1] < words.starts[word] and (text[-1] + surface[0]).isascii():
            text += " "
        places.append((len(text) + 1, len(text) + len(surface)))
        text += surface
    return _Passage(text, np.array(places, np.int32))


@torch.inference_mode()
def _states(passages: Sequence[_Passage]) -> NDArray[np.float32]:
    tokenizer, body = _pretrained()
    texts = [passage.text for passage in passages]
    cut = tokenizer(texts, return_offsets_mapping=True, truncation=True, max_length=_MOST_TOKENS)
    found = {}
    for batch in batches(list(map(len, cut["input_ids"])), _BATCH_TOKENS, np.random.default_rng(0)):
        tokens = pad_sequence([torch.tensor(cut["input_ids"][index]) for index in batch], True, tokenizer.pad_token_id)
        states = body(tokens, attention_mask=tokens != tokenizer.pad_token_id).last_hidden_state.float().numpy()
        for index, own in zip(batch, states, strict=True):
            token_ends = np.array([stop for _start, stop in cut["offset_mapping"][index][:-1]])
            found[index] = own[token_ends.searchsorted(passages[index].places)].mean(1)
    return np.concatenate([found[index] for index in range(len(passages))])


@cache
def _pretrained() -> tuple[Any, Any]:
    body = AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, dtype=PRECISION)
    body.encoder.layer = body.encoder.layer[:_LAYERS]
    return AutoTokenizer.from_pretrained(PRETRAINED), body
