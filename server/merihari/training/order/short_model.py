"""The network and the linear model for short prose, and their blend with the others."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from merihari.arrays import Arrays, group, prefixed
from merihari.document.blocks import Document
from merihari.messages import _
from merihari.order.model import NETWORKS, SHORT_NETWORK, block_words
from merihari.order.model.flat_blocks import flatten
from merihari.order.model.mentions import WordStatistics
from merihari.order.model.short_text import SLOTS, trait_gains
from merihari.training.checkpoints import Checkpoints
from merihari.training.corpus import Sample
from merihari.training.order import calibration
from merihari.training.order.batches import pieces_of
from merihari.training.order.hyperparameters import FOR_SHORT_NETWORK
from merihari.training.order.short_texts import as_document, openings, variations
from merihari.training.progress import progress

_HOLD_OUT_EVERY = 4
_TRAIT_INVERSE_PENALTY = 0.02


def train_short(
    learnt: Arrays,
    every: Sequence[Sequence[str]],
    samples: Sequence[Sample],
    held_out: Sequence[Sample],
    seed: int,
    checkpoints: Checkpoints,
) -> Arrays:
    """Drafts are scarce, so those that were held out to set the blend are learnt from afterwards."""
    published = list(openings(samples))

    def learn(chosen: Sequence[Sequence[str]]) -> Arrays:
        texts = [*(text for draft in chosen for text in variations(draft)), *published]
        return {**_network(learnt, texts, seed, checkpoints), **_traits(texts)}

    trial = learn([draft for index, draft in enumerate(every) if index % _HOLD_OUT_EVERY])
    unseen = [list(map(as_document, every[::_HOLD_OUT_EVERY])), list(openings(held_out))]
    blend = calibration.fit_short_blend(calibration.uncalibrated({**learnt, **trial}), unseen)
    return {**learn(every), "short_blend": blend}


def _network(learnt: Arrays, texts: Sequence[Document], seed: int, checkpoints: Checkpoints) -> Arrays:
    if group(learnt, SHORT_NETWORK):  # the shipped one was kept
        return {}
    from merihari.training.order.network import train_network

    flattened = [flatten(text, text.blocks, block_words(text.blocks)) for text in texts]
    pieces = pieces_of([""] * len(flattened), flattened)
    lexicon = WordStatistics(**group(learnt, "lexicon"))
    start = group(learnt, NETWORKS[0])
    checkpoints = checkpoints.given("".join(text.source for text in texts))
    return prefixed(SHORT_NETWORK, train_network(pieces, lexicon, FOR_SHORT_NETWORK, seed, start, checkpoints))


def _traits(texts: Sequence[Document]) -> Arrays:
    rows = [row for text in progress(texts, _("Order: traits")) for row in trait_gains(text, list(text.pairs()))]
    # Half of the pairs are shown reversed. With no intercept, swapping a pair negates its score.
    signs = np.resize([1, -1], len(rows))
    values = [sign * value for sign, row in zip(signs.tolist(), rows, strict=True) for value in row.values()]
    slots = [slot for row in rows for slot in row]
    bounds = np.cumsum([0, *map(len, rows)])
    gains = sparse.csr_matrix((values, slots, bounds), (len(rows), SLOTS))
    regression = LogisticRegression(C=_TRAIT_INVERSE_PENALTY, fit_intercept=False, solver="liblinear").fit(gains, signs)
    return {"traits": regression.coef_[0].astype(np.float16)}
