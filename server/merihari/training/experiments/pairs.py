"""The order paper's three cases of pairs, for paragraphs and for sentences, and its two baselines."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Literal, NamedTuple

from merihari.document.blocks import Kind
from merihari.order.model.paper_features import Case, PaperUnit, Preceding, features, paragraph_units, sentence_units
from merihari.training.corpus import Sample
from merihari.training.experiments.svm import Example

Level = Literal["paragraphs", "sentences"]

# The paper's articles had about 18 pairs each in Case 3. One novel has a million, and would drown the rest.
PAIRS_A_DOCUMENT = 20


class Pair(NamedTuple):
    sample: Sample
    first: int  # a block's index, or a sentence's within its paragraph
    second: int
    example: Example
    baseline1: float  # each is above zero for the published order
    baseline2: float


class _Pick(NamedTuple):
    passage: int  # the paragraph that holds the two sentences; 0 for paragraphs
    first: int
    second: int


def draw(samples: Sequence[Sample], level: Level, case: Case, limit: int, seed: int) -> list[Pair]:
    """Up to `limit` pairs, from as many of the first `samples` as that takes."""
    generator = random.Random(seed)
    return list(islice((pair for sample in samples for pair in _pairs(sample, level, case, generator)), limit))


def baseline1(a: PaperUnit, b: PaperUnit, previous: PaperUnit) -> float:
    """The one that repeats more words of the previous unit comes first."""
    return len(a.content & previous.content) - len(b.content & previous.content)


def baseline2(a: PaperUnit, b: PaperUnit, previous: PaperUnit) -> float:
    """The one with the larger share of words that the previous unit lacks comes second."""
    new_a, new_b = (len(unit.content - previous.content) / (len(unit.content) or 1) for unit in (a, b))
    return new_b - new_a


def _pairs(sample: Sample, level: Level, case: Case, generator: random.Random) -> Iterator[Pair]:
    paragraphs = [index for index, block in enumerate(sample.document.blocks) if block.kind is Kind.PARAGRAPH]
    if level == "paragraphs":
        adjacent = set(sample.document.pairs())
        picks = [
            _Pick(0, *places)
            for places in _places(len(paragraphs), case, generator)
            if case == 3 or paragraphs[places[0]] in adjacent
        ]
    else:
        lengths = {block: len(sample.words[block][0].sentences) - 1 for block in paragraphs}
        picks = [_Pick(block, *places) for block in paragraphs for places in _places(lengths[block], case, generator)]
    picks = sorted(generator.sample(picks, min(len(picks), PAIRS_A_DOCUMENT)))

    for passage, group in groupby(picks, lambda pick: pick.passage):
        chosen = list(group)
        if level == "paragraphs":
            indexes: Sequence[int] = paragraphs[: max(pick.second for pick in chosen) + 1]
            units = paragraph_units([sample.words[block][0] for block in indexes])
        else:
            units = sentence_units(sample.words[passage][0])
            indexes = range(len(units))
        preceding, read = Preceding(), 0
        for _, first, second in chosen:
            for unit in units[read:first]:
                preceding.add(unit)
            read = first
            a, b = units[first], units[second]
            example = features(a, b, preceding, case), features(b, a, preceding, case)
            baselines = (baseline1(a, b, units[first - 1]), baseline2(a, b, units[first - 1])) if first else (0, 0)
            yield Pair(sample, indexes[first], indexes[second], example, *baselines)


def _places(units: int, case: Case, generator: random.Random) -> list[tuple[int, int]]:
    if case != 3:
        return [(place, place + 1) for place in range(units - 1)][: 1 if case == 1 else None]
    # Pairs are numbered (0, 1), (0, 2), (1, 2), (0, 3) and so on, so that a few are drawn without listing all.
    total = math.comb(units, 2)
    numbers = generator.sample(range(total), min(total, PAIRS_A_DOCUMENT))
    seconds = ((1 + math.isqrt(1 + 8 * number)) // 2 for number in numbers)
    return [(number - math.comb(second, 2), second) for number, second in zip(numbers, seconds, strict=True)]
