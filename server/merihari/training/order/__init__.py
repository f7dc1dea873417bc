"""Trains the order model."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays, group, prefixed
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.order.model import NETWORKS, SHORT_NETWORK
from merihari.order.model.flat_blocks import FlatBlocks, flatten, joined
from merihari.order.model.mentions import WordStatistics
from merihari.training.checkpoints import Checkpoints
from merihari.training.corpus import Sample
from merihari.training.order import calibration
from merihari.training.order.batches import Piece, pieces_of
from merihari.training.order.hyperparameters import FOR_NETWORKS
from merihari.training.order.lexicon import learn_lexicon
from merihari.training.order.short_model import train_short
from merihari.training.order.short_texts import drafts
from merihari.training.order.stack import train_stack
from merihari.training.progress import progress
from merihari.workspace import model_files

_FEWEST_DOCUMENTS, _PAIRS_IN_EACH = 4, 10


class TrainingOptions(NamedTuple):
    seed: int = 0
    drafts: Path | None = None  # a folder of short texts
    start: Path | None = None  # a model folder, whose words are kept and whose networks are trained further
    checkpoints: Path | None = None


def train_order(
    samples: Sequence[Sample], held_out: Sequence[Sample], options: TrainingOptions, tell: Callable[[str], None]
) -> Arrays:
    seed = options.seed
    every_draft = drafts(options.drafts)
    has_torch = find_spec("torch") is not None
    start: Arrays = {}
    if options.start or not has_torch:
        start = model_files.load(model_files.locate("order", options.start), dict)
    flattened = [flatten(s.document, s.document.blocks, s.words) for s in progress(samples, _("Order: laying out"))]
    sources = [sample.source for sample in samples]
    whole = joined(flattened)
    checkpoints = Checkpoints(options.checkpoints)
    checkpoints = checkpoints.given(seed, " ".join(sources), whole.terms, whole.offsets, whole.kinds)

    words = group(start, "lexicon") or checkpoints.stage("lexicon", lambda: _lexicon(sources, flattened, seed))
    lexicon = WordStatistics(**words)
    checkpoints = checkpoints.given(words)
    arrays = prefixed("lexicon", words)
    if has_torch:
        arrays |= _networks(pieces_of(sources, flattened), lexicon, start, seed, checkpoints)
    else:
        tell(_("Order: kept the shipped networks and their words. Install the `train` extra to train them too."))
        arrays |= {name: array for name, array in start.items() if name.startswith((*NETWORKS, SHORT_NETWORK))}
    arrays |= checkpoints.stage("stack", lambda: train_stack(samples, flattened, lexicon, seed))
    arrays |= train_short(arrays, every_draft, samples, held_out, seed, checkpoints)
    return calibrate(arrays, samples, held_out, seed)


def _lexicon(sources: Sequence[str], flattened: Sequence[FlatBlocks], seed: int) -> Arrays:
    by_source = groupby(zip(sources, flattened, strict=True), key=lambda entry: entry[0])
    return learn_lexicon([[flat for _, flat in entries] for _, entries in by_source], seed)._asdict()


def _networks(
    pieces: Sequence[Piece], lexicon: WordStatistics, start: Arrays, seed: int, checkpoints: Checkpoints
) -> Arrays:
    from merihari.training.order.network import train_network

    arrays: dict[str, NDArray[Any]] = {}
    for name, hyper in zip(NETWORKS, FOR_NETWORKS, strict=True):
        weights = group(start, name)
        if weights:
            hyper = hyper.for_fine_tuning()
        arrays |= prefixed(name, train_network(pieces, lexicon, hyper, seed, weights, checkpoints))
    return arrays


def calibrate(learnt: Arrays, samples: Sequence[Sample], held_out: Sequence[Sample], seed: int) -> Arrays:
    model = calibration.uncalibrated(learnt)
    judged = calibration.judge(model, held_out, _("Order: calibrating"))
    model.blend = calibration.fit_blend(judged)
    thresholds = calibration.fit_thresholds(judged, model) | calibration.fit_move_thresholds(model, held_out)
    thresholds["passage"] = calibration.fit_passage_threshold(model, held_out, seed)
    return {
        **learnt,
        "blend": model.blend,
        **prefixed("threshold", {name: np.array(value) for name, value in thresholds.items()}),
    }


def require_pairs(samples: Sequence[Sample], held_out: Sequence[Sample]) -> None:
    for documents, fewest in ((samples, _FEWEST_DOCUMENTS), (held_out, 1)):
        pairs = [count for sample in documents if (count := len(list(sample.document.pairs())))]
        if sum(pairs) < fewest * _PAIRS_IN_EACH or len(pairs) < fewest:
            too_few = _(
                "the order model needs {needed} pairs of neighbouring paragraphs in {fewest} or more {role} documents; "
                "found {pairs} in {count}"
            )
            needed = fewest * _PAIRS_IN_EACH
            role = _("training") if documents is samples else _("held-out")
            raise MerihariError(
                too_few.format(needed=needed, fewest=fewest, role=role, pairs=sum(pairs), count=len(pairs))
            )
