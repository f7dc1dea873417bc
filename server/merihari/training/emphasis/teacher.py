"""The teacher: too slow to serve, so it labels text for the small network to learn from."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from merihari.training.emphasis.batches import batches
from merihari.training.emphasis.encoder import Encoder
from merihari.training.emphasis.examples import Example, source_weights
from merihari.training.emphasis.habits import habits
from merihari.training.progress import progress

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_EPOCHS = 3
_BATCH_TOKENS = 1000
# Most paragraphs have no bold. Each epoch reads this share of them, and the logits make up for the rest.
_PLAIN_KEPT = 0.25


def fine_tune(examples: Sequence[Example], seed: int, report: Callable[[Encoder], None] | None = None) -> Encoder:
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
    optimizer = torch.optim.AdamW([{"params": body}, {"params": encoder.head.parameters()}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [1e-4, 2e-3], sum(map(len, epochs)), pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    print([len(e) for e in epochs], flush=True)
    for number, epoch in enumerate(epochs, 1):
        encoder.train()
        for batch in progress(epoch, f"Teacher, epoch {number}"):
            chosen = [passages[index] for index in batch]
            sizes = [len(passage.edges) for passage in chosen]
            labels = np.concatenate([examples[passage.example].labels[passage.rows] for passage in chosen])
            logits = encoder(chosen)[0] + torch.tensor(np.repeat(offsets[owners[batch]], sizes, 0))
            losses = torch.nn.functional.cross_entropy(logits, torch.tensor(labels).long(), reduction="none")
            (losses * torch.tensor(np.repeat(importance[batch], sizes))).mean().backward()
            torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        if report:
            report(encoder.eval())
    return encoder.eval()
