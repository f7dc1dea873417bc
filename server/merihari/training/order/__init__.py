"""Trains the order model."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import groupby

import numpy as np

from merihari import storage
from merihari.errors import MerihariError
from merihari.order.lexicon import Lexicon
from merihari.order.model import NETWORKS, SHORT_NETWORK
from merihari.order.sheet import Sheet, lay_out
from merihari.storage import Arrays, group, prefixed
from merihari.training.corpus import Sample
from merihari.training.order import calibration
from merihari.training.order.batches import pieces_of
from merihari.training.order.lexicon import learn_lexicon
from merihari.training.order.regimens import REGIMENS
from merihari.training.order.short_model import train_short
from merihari.training.order.stack import train_stack
from merihari.training.progress import progress

_FEWEST_DOCUMENTS, _PAIRS_IN_EACH = 4, 10


def train_order(
    samples: Sequence[Sample], held_out: Sequence[Sample], seed: int, tell: Callable[[str], None]
) -> Arrays:
    sheets = [lay_out(s.document, s.document.blocks, s.words) for s in progress(samples, "Order: laying out")]
    if find_spec("torch"):
        arrays = train_reader(samples, sheets, seed)
    else:
        tell("Order: kept the shipped networks and their words. Install the `train` extra to train them too.")
        shipped = storage.load(storage.locate("order", None), dict)
        kept = ("lexicon", *NETWORKS, SHORT_NETWORK)
        arrays = {name: array for name, array in shipped.items() if name.startswith(kept)}
    arrays = {**arrays, **train_stack(samples, sheets, Lexicon(**group(arrays, "lexicon")), seed)}
    return calibrate({**arrays, **train_short(arrays, samples, held_out, seed)}, samples, held_out, seed)


def train_reader(samples: Sequence[Sample], sheets: Sequence[Sheet], seed: int) -> Arrays:
    """The lexicon, and the networks that depend on it."""
    from merihari.training.order.network import train_network

    sources = [sample.source for sample in samples]
    by_source = groupby(zip(sources, sheets, strict=True), key=lambda entry: entry[0])
    lexicon = learn_lexicon([[sheet for _, sheet in entries] for _, entries in by_source], seed)
    pieces, arrays = pieces_of(sources, sheets), prefixed("lexicon", lexicon._asdict())
    for name, regimen in zip(NETWORKS, REGIMENS, strict=True):
        arrays = {**arrays, **prefixed(name, train_network(pieces, lexicon, regimen, seed))}
    return arrays


def calibrate(learnt: Arrays, samples: Sequence[Sample], held_out: Sequence[Sample], seed: int) -> Arrays:
    model = calibration.uncalibrated(learnt)
    judged = calibration.judge(model, held_out, "Order: calibrating")
    model.blend = calibration.fit_blend(judged)
    cued = calibration.judge(model, samples, "Order: cues", only_cued=True)
    model.cue_weights = calibration.fit_cue_weights([*cued, *judged], model.blend)
    thresholds = calibration.fit_thresholds(judged, model)
    thresholds["passage"] = calibration.fit_passage_threshold(model, held_out, seed)
    return {
        **learnt,
        "blend": model.blend,
        "cue_names": np.array(list(model.cue_weights), str),
        "cue_weights": np.array(list(model.cue_weights.values())),
        **prefixed("threshold", {name: np.array(value) for name, value in thresholds.items()}),
    }


def require_pairs(samples: Sequence[Sample], held_out: Sequence[Sample]) -> None:
    for role, documents, fewest in (("training", samples, _FEWEST_DOCUMENTS), ("held-out", held_out, 1)):
        pairs = [count for sample in documents if (count := len(list(sample.document.pairs())))]
        if sum(pairs) < fewest * _PAIRS_IN_EACH or len(pairs) < fewest:
            raise MerihariError(
                f"the order model needs {fewest * _PAIRS_IN_EACH} pairs of neighbouring paragraphs in {fewest} or more "
                f"{role} documents; found {sum(pairs)} in {len(pairs)}"
            )
