"""Sets the bars for `low`, `normal` and `high`, so that each highlights its share of some documents."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.phrases import find_phrases
from merihari.emphasis.scorer import Scorer
from merihari.emphasis.selection import REACH, Amount, Offer, select
from merihari.training.emphasis.examples import Example

_NORMAL_SHARE = 0.034

_SHARES = (0.45, 1.0, 2.2)  # of normal's
_BARS = np.geomspace(0.9, 0.02, 200)
_LONE_BAR = 0.35  # of the bar
# A stretch of text may hold this many times the average.
_CROWDING = 4
_LEAST_ROOM = 30
_MOST_WORDS_A_SOURCE = 40_000


def calibrate(scorer: Scorer, examples: Sequence[Example], share: float = _NORMAL_SHARE) -> NDArray[np.float64]:
    """An `Amount` for each level, as rows. At `normal`, `share` of the paragraphs' characters is highlighted."""
    taken: Counter[str] = Counter()
    documents, size = [], 0
    for example in examples:
        if taken[example.source] < _MOST_WORDS_A_SOURCE:
            taken[example.source] += len(example.table)
            found = find_phrases(example.runs, example.table, scorer.judged(example.table)[1], _BARS[-1])
            offers = [Offer(run.prose.text, (), phrases) for run, phrases in zip(example.runs, found, strict=True)]
            counted = example.in_paragraph[example.run_starts[:-1]]
            documents.append((offers, counted))
            size += sum(len(offer.text) for offer, counts in zip(offers, counted, strict=True) if counts)

    def amount_for(wanted: float) -> Amount:
        def amount(bar: float) -> Amount:
            return Amount(bar, bar * _LONE_BAR, max(_LEAST_ROOM, 2 * REACH * _CROWDING * wanted))

        def shown(bar: float) -> int:
            return sum(
                phrase.end - phrase.start
                for offers, counted in documents
                for run, phrase in select(offers, amount(bar))
                if counted[run]
            )

        return amount(_BARS[min(bisect_left(_BARS.tolist(), wanted * size, key=shown), len(_BARS) - 1)])

    return np.array([amount_for(share * part) for part in _SHARES])
