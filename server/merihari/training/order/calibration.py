"""What is chosen on held-out documents: the blends, and the thresholds."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from merihari.arrays import Arrays
from merihari.document.blocks import Document
from merihari.document.units import PASSAGE_LENGTHS, Unit, passage, units
from merihari.messages import _
from merihari.order.constraints import extra_evidence_needed
from merihari.order.detect import move_gains
from merihari.order.model import OrderModel
from merihari.order.model.flat_blocks import Floats
from merihari.order.model.short_text import is_short_prose
from merihari.order.passage import best_order
from merihari.order.search import pair_margins
from merihari.settings import Level
from merihari.training.corpus import Sample
from merihari.training.progress import progress

# The share of pairs that statistics alone may doubt. New authors trip these more often.
FALSE_ALARMS: dict[Level, float] = {"low": 0.001, "normal": 0.003, "high": 0.02}
# The share of units that statistics alone may doubt, once for swaps and once for longer moves.
UNITS_DOUBTED: dict[str, dict[Level, float]] = {
    "swap": {"low": 0.0002, "normal": 0.0003, "high": 0.005},
    "move": {"low": 0.0007, "normal": 0.001, "high": 0.01},
}
PASSAGES_CHANGED = 0.10
_PASSAGES = 1500
_FULL_SOURCE = 500  # pairs; a source with more counts no more in the balanced rate


class Judged(NamedTuple):
    sample: Sample
    firsts: list[int]
    opinions: Floats


def uncalibrated(learnt: Arrays) -> OrderModel:
    """It gives opinions, but no margins until its blends are set."""
    return OrderModel({**dict.fromkeys(("blend", "short_blend"), np.zeros(0)), **learnt})


def judge(model: OrderModel, samples: Sequence[Sample], label: str) -> list[Judged]:
    judged = []
    for sample in progress(samples, label):
        if firsts := list(sample.document.pairs()):
            evidence = model.evidence(sample.document, firsts, sample.words)
            judged.append(Judged(sample, firsts, model.opinions(evidence)))
    return judged


def fit_blend(judged: Sequence[Judged]) -> Floats:
    return _blend(np.concatenate([document.opinions for document in judged]), _balance(judged))


def fit_short_blend(model: OrderModel, kinds: Sequence[Sequence[Document]]) -> Floats:
    """Each kind of text counts the same, however many there are of it."""
    opinions = [np.concatenate(list(map(model.short_opinions, texts))) for texts in kinds if texts]
    sizes = np.array(list(map(len, opinions)))
    return _blend(np.concatenate(opinions), np.repeat(sizes.mean() / sizes, sizes).astype(np.float32))


def _blend(opinions: Floats, weights: Floats) -> Floats:
    both, published = np.concatenate([opinions, -opinions]), np.repeat([1, 0], len(opinions))
    regression = LogisticRegression(fit_intercept=False).fit(both, published, np.tile(weights, 2))
    return np.asarray(regression.coef_[0], np.float32)


def fit_thresholds(judged: Sequence[Judged], model: OrderModel) -> dict[str, float]:
    """Each rate holds over the pairs of running text, and again with the sources balanced."""
    weights = np.split(_balance(judged), np.cumsum([len(document.firsts) for document in judged]))
    doubted, alarms = np.zeros(2), []
    for (sample, firsts, opinions), weight in zip(judged, weights, strict=False):
        margins = (-opinions @ model.blend).tolist()
        if is_short_prose(sample.document):
            margins = model.margins(sample.document, firsts)
        worth = np.array([1, weight[0]])
        for first, margin in zip(firsts, margins, strict=True):
            extra = extra_evidence_needed(sample.document, (first, first + 1, first + 2), (first, first + 1))
            if not extra:
                doubted += worth
            if margin > extra:
                alarms.append((margin - extra, worth))
    alarms.sort(key=lambda alarm: -alarm[0])
    totals = np.cumsum([worth for _strength, worth in alarms], axis=0).reshape(-1, 2)
    thresholds = {}
    for level, rate in FALSE_ALARMS.items():
        over = np.flatnonzero((totals > rate * doubted).any(axis=1))
        thresholds[str(level)] = alarms[over[0]][0] if len(over) else 0.0
    return thresholds


def fit_move_thresholds(model: OrderModel, samples: Sequence[Sample]) -> dict[str, float]:
    strengths: dict[str, list[float]] = {kind: [] for kind in UNITS_DOUBTED}
    for sample in progress(samples, _("Order: moves")):
        document = sample.document
        best = {kind: {unit.first_block: 0.0 for unit in units(document)} for kind in UNITS_DOUBTED}
        for move, gain in move_gains(model, document, pair_margins(model, document)):
            found = best["swap" if move.passed == 1 else "move"]
            strength = gain - extra_evidence_needed(document, move.exchange, (move.earlier, move.later))
            found[move.earlier] = max(found[move.earlier], strength)
        for kind, found in best.items():
            strengths[kind] += found.values()
    return {
        f"{kind}_{level}": float(np.quantile(strengths[kind], 1 - share))
        for kind, shares in UNITS_DOUBTED.items()
        for level, share in shares.items()
    }


def fit_passage_threshold(model: OrderModel, samples: Sequence[Sample], seed: int) -> float:
    chosen = progress(passages(samples, _PASSAGES, seed), _("Order: passages"))
    gains = [best_order(model, sample.document, members)[1] for sample, members in chosen]
    return float(np.quantile(gains or [0], 1 - PASSAGES_CHANGED))


def passages(samples: Sequence[Sample], count: int, seed: int) -> list[tuple[Sample, list[Unit]]]:
    """Up to `count` passages of 3 to 8 paragraphs, spread evenly over the sources."""
    random = np.random.default_rng(seed)
    found, taken = [], Counter[str]()
    for sample in (samples[index] for index in random.permutation(len(samples))):
        every = units(sample.document)
        for start in random.permutation(len(every))[:3]:
            members = every[start : start + random.choice(PASSAGE_LENGTHS)]
            if whole := passage(sample.document, (members[0].span[0], members[-1].span[1])):
                taken[sample.source] += 1
                found.append((taken[sample.source], sample, whole))
    return [(sample, whole) for _, sample, whole in sorted(found, key=lambda entry: entry[0])[:count]]


def _balance(judged: Sequence[Judged]) -> Floats:
    sources = [document.sample.source for document in judged for _ in document.firsts]
    sizes = Counter(sources)
    return np.array([min(1, _FULL_SOURCE / sizes[source]) for source in sources], np.float32)
