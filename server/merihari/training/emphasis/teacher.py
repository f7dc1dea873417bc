"""The teacher: too slow to serve, so it labels text for the small network to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest

import numpy as np
import torch
from sklearn.decomposition import PCA

from merihari.text.words import Tag
from merihari.training.emphasis.batches import batches
from merihari.training.emphasis.encoder import Encoder
from merihari.training.emphasis.examples import Example, source_weights
from merihari.training.emphasis.habits import habits
from merihari.training.emphasis.lesson import Lesson, fingerprint, unbolded
from merihari.training.progress import progress

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_EPOCHS = 2
_BATCH_TOKENS = 1000
# Most paragraphs have no bold. Each epoch reads this share of them, and gives those more weight.
_PLAIN_KEPT = 0.25
_VOCABULARY = 28_000
_VECTOR_SIZE = 96


def fine_tune(examples: Sequence[Example], seed: int) -> Encoder:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    encoder = Encoder(PRETRAINED)
    passages, offsets = list(encoder.passages(examples)), habits(examples)
    weights = source_weights(examples)
    plain_kept = np.array([_PLAIN_KEPT * min(1.0, example.share / 0.02) for example in examples])
    has_bold = np.array([examples[passage.example].labels[passage.rows].any() for passage in passages])
    owners = np.array([passage.example for passage in passages])
    chances = np.where(has_bold, 1, plain_kept[owners]) * [weights[examples[owner].source] for owner in owners]
    importance = np.where(has_bold, 1, (_PLAIN_KEPT / plain_kept[owners]) ** 0.5 * 2)
    epochs = []
    for _ in range(_EPOCHS):
        kept = np.flatnonzero(random.random(len(passages)) < chances)
        epochs.append(
            [kept[batch] for batch in batches([len(passages[i].tokens) for i in kept], _BATCH_TOKENS, random)]
        )
    body = [parameter for parameter in encoder.body.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": list(encoder.head.parameters())}], fused=True)
    # The rate falls to about a third of its peak.
    steps = round(1.5 * sum(map(len, epochs))) + 1
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [1e-4, 2e-3], steps, pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    for number, epoch in enumerate(epochs, 1):
        encoder.train()
        for batch in progress(epoch, f"Teacher, epoch {number}"):
            chosen = [passages[index] for index in batch]
            sizes = [len(passage.edges) for passage in chosen]
            labels = np.concatenate([examples[passage.example].labels[passage.rows] for passage in chosen])
            logits = encoder(chosen) + torch.tensor(np.repeat(offsets[owners[batch]], sizes, 0))
            losses = torch.nn.functional.cross_entropy(logits, torch.tensor(labels).long(), reduction="none")
            torch.autograd.backward((losses * torch.tensor(np.repeat(importance[batch], sizes))).mean())
            torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    return encoder.eval()


@torch.inference_mode()
def label(encoder: Encoder, examples: Sequence[Example]) -> Lesson:
    encoder.body.to(torch.bfloat16)
    plain = unbolded(examples)
    logits = [np.zeros((len(example.table), 2), np.float16) for example in plain]
    passages = list(encoder.passages(plain))
    plan = batches([len(passage.tokens) for passage in passages], _BATCH_TOKENS, np.random.default_rng(0))
    for batch in progress(plan, "Teacher, labelling"):
        chosen = [passages[index] for index in batch]
        found = encoder(chosen)
        parts = (found[:, 1:] - found[:, :1]).split([len(passage.edges) for passage in chosen])
        for passage, part in zip(chosen, parts, strict=True):
            logits[passage.example][passage.rows] = part.numpy()
    spellings = _vocabulary(examples)
    meanings = encoder.meanings(list(spellings.values()), _BATCH_TOKENS)
    vectors = PCA(min(_VECTOR_SIZE, *meanings.shape), svd_solver="covariance_eigh").fit_transform(meanings)
    runs = [run for example in plain for run in example.runs]
    return Lesson(
        np.array([fingerprint(run) for run in runs], np.uint64),
        np.array([len(run.words) for run in runs], np.int32),
        np.concatenate(logits),
        np.array(list(spellings), np.uint32),
        (vectors / vectors.std()).astype(np.float16),
    )


def _vocabulary(examples: Sequence[Example]) -> dict[int, str]:
    """The most widely used words by key, in order, each with one spelling."""
    by_source = defaultdict(list)
    spellings: dict[int, str] = {}
    for example in examples:
        keys, rows = np.unique(example.table.keys, return_index=True)
        in_prose = example.table.tags[rows] != Tag.ATOM
        by_source[example.source].append(keys[in_prose])
        for key, row in zip(keys[in_prose].tolist(), rows[in_prose].tolist(), strict=True):
            if key not in spellings:
                run = int(example.run_starts.searchsorted(row, "right")) - 1
                spellings[key] = example.runs[run].words.surface(row - example.run_starts[run])
    spread: dict[int, float] = defaultdict(float)
    for documents in by_source.values():
        keys, counts = np.unique(np.concatenate(documents), return_counts=True)
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            spread[key] += count**0.25
    return {key: spellings[key] for key in sorted(nlargest(_VOCABULARY, spread, key=spread.__getitem__))}
