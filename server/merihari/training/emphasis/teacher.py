"""The teacher: too slow to serve, so it labels text for the small network to learn from. Needs transformers.

It is several networks. Some read a pretrained encoder's states and some only the words, and the two err differently.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from merihari.document.prose import ATOM
from merihari.document.words import Tag
from merihari.emphasis.word_table import WordTable, find
from merihari.messages import _
from merihari.training.emphasis.examples import Example, using_bold
from merihari.training.emphasis.network import (
    EPOCHS_ON_BOLD,
    Sentences,
    TorchNetwork,
    authors_targets,
    batches,
    fit,
    predict,
)
from merihari.training.emphasis.teacher_labels import TeacherLabels, fingerprint
from merihari.training.precision import PRECISION
from merihari.training.progress import progress

PRETRAINED = "FacebookAI/xlm-roberta-base"

_STEPS = 20  # in a standard deviation; bytes keep millions of words in memory
_LAYERS = 8  # of 12: the last ones serve its own task, which is guessing hidden words
_PASSAGE_WORDS = 120
_MOST_TOKENS = 400
_BATCH_TOKENS = 1000
_SAMPLED_BATCHES = 30

_READS_ENCODINGS = (True, False, True, False)  # for each network
_VOCABULARY, _VECTOR_SIZE = 28_000, 96
_ROWS_AT_ONCE = 50_000


class _Passage(NamedTuple):
    """A paragraph, or some whole sentences of a long one."""

    first_row: int
    tokens: NDArray[np.int32]
    edges: NDArray[np.int16]  # each word's first and last token


class Encoder:
    """What a pretrained multilingual model makes of each Sudachi word in its paragraph.

    It is not fine-tuned: there is too little bold for that, and reading alone is three times as quick.
    """

    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
        self._body = AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, dtype=PRECISION)
        self._body.encoder.layer = self._body.encoder.layer[:_LAYERS]

    def encodings(self, examples: Sequence[Example]) -> NDArray[np.int8]:
        """A standardised row for each word of `examples`, a byte for each number."""
        passages = list(self._passages(examples))
        lengths = [len(passage.tokens) for passage in passages]
        plan = [
            [passages[index] for index in batch] for batch in batches(lengths, _BATCH_TOKENS, np.random.default_rng(0))
        ]
        sample = np.concatenate([states for batch in plan[:_SAMPLED_BATCHES] for states in self._states(batch)])
        mean, step = sample.mean(0), (sample.std(0) + 1e-6) / _STEPS
        encodings = np.zeros((sum(len(example.table) for example in examples), len(mean)), np.int8)
        for batch in progress(plan, _("Teacher, reading")):
            for (first, _tokens, edges), states in zip(batch, self._states(batch), strict=True):
                encodings[first : first + len(edges)] = np.rint((states - mean) / step).clip(-127, 127)
        return encodings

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


def teach(texts: Sequence[Example], encodings: NDArray[np.int8], seed: int) -> TeacherLabels:
    """`texts` are from `texts_to_label`, so those that use bold come first. `encodings` has a row for each word."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    table = WordTable.join([text.table for text in texts])
    vocabulary, vectors = _word_vectors(table, encodings)
    targets = authors_targets(using_bold(texts))
    logits = []
    for reads_encodings in _READS_ENCODINGS:
        if reads_encodings:
            network = TorchNetwork(vectors[:0], encodings.shape[1])
            sentences = Sentences(table, vocabulary[:0], encodings)
        else:
            network = TorchNetwork(vectors)
            sentences = Sentences(table, vocabulary)
        fit(network, sentences, targets, EPOCHS_ON_BOLD, random)
        logits.append(predict(network, sentences))
    runs = [run for text in texts for run in text.runs]
    return TeacherLabels(
        np.array([fingerprint(run) for run in runs], np.uint64),
        np.array([len(run.words) for run in runs], np.int32),
        np.mean(logits, axis=0).astype(np.float16),
        vocabulary,
        vectors,
    )


def _word_vectors(table: WordTable, encodings: NDArray[np.int8]) -> tuple[NDArray[np.uint32], NDArray[np.float16]]:
    """The commonest words in order of key, and each one's encoding over all its uses, reduced."""
    keys, counts = np.unique(table.keys[table.tags != Tag.ATOM], return_counts=True)
    vocabulary = np.sort(keys[np.argsort(-counts, kind="stable")[:_VOCABULARY]])
    words = torch.from_numpy(find(vocabulary, table.keys))
    sums = torch.zeros(len(vocabulary) + 1, encodings.shape[1])
    for start in range(0, len(words), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        sums.index_add_(0, words[rows], torch.from_numpy(encodings[rows]).float())
    directions = torch.nn.functional.normalize(sums[1:]).numpy()
    vectors = PCA(min(_VECTOR_SIZE, *directions.shape), svd_solver="covariance_eigh").fit_transform(directions)
    return vocabulary, (vectors / vectors.std()).astype(np.float16)
