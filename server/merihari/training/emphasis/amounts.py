"""Sets the thresholds for `low`, `normal` and `high`, so that each highlights its share of some documents."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.phrases import find_phrases
from merihari.emphasis.scorer import Scorer
from merihari.emphasis.selection import REACH, Amount, Candidates, select
from merihari.training.emphasis.examples import Example

_NORMAL_SHARE = 0.025

_SHARES = (0.45, 1.0, 2.2)  # of normal's
_THRESHOLDS = np.geomspace(0.9, 0.02, 200)
_LONE_THRESHOLD = 0.35  # of the threshold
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
            chances, favourites = scorer.chances(example.table), scorer.favourites(example.table)
            found = find_phrases(example.runs, example.table, chances, favourites, _THRESHOLDS[-1])
            by_run = [Candidates(run.prose.text, (), phrases) for run, phrases in zip(example.runs, found, strict=True)]
            counted = example.in_paragraph[example.run_starts[:-1]]
            documents.append((by_run, counted))
            size += sum(len(candidates.text) for candidates, counts in zip(by_run, counted, strict=True) if counts)

    def amount_for(wanted: float) -> Amount:
        def amount(threshold: float) -> Amount:
            return Amount(threshold, threshold * _LONE_THRESHOLD, max(_LEAST_ROOM, 2 * REACH * _CROWDING * wanted))

        def shown(threshold: float) -> int:
            return sum(
                phrase.end - phrase.start
                for by_run, counted in documents
                for run, phrase in select(by_run, amount(threshold))
                if counted[run]
            )

        thresholds = _THRESHOLDS.tolist()
        first = bisect_left(thresholds, wanted * size, hi=len(thresholds) - 1, key=shown)
        # Of those that show as much, the middle one, so that a habit still passes in a slightly different sentence.
        end = bisect_right(thresholds, shown(thresholds[first]), first + 1, key=shown)
        return amount(thresholds[(first + end - 1) // 2])

    return np.array([amount_for(share * part) for part in _SHARES])
