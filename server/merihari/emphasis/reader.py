"""Runs of prose in, their word scores and likely phrases out."""

from collections.abc import Iterator, Sequence

import numpy as np

from merihari.arrays import Arrays
from merihari.document.prose import Mark, Prose, Span
from merihari.emphasis.context import Run
from merihari.emphasis.phrases import find_phrases
from merihari.emphasis.scorer import Scorer
from merihari.emphasis.selection import Offer
from merihari.emphasis.survey import Reading
from merihari.emphasis.table import WordTable


class Reader:
    def __init__(self, arrays: Arrays, least: float) -> None:
        """Phrases with a chance under `least` are not offered."""
        self._scorer, self._least = Scorer(arrays), least

    def read(self, runs: Sequence[Run]) -> Iterator[Reading]:
        table = WordTable.of(runs)
        chances, worth = self._scorer.judged(table)
        either, start = chances.sum(1), 0
        for run, phrases in zip(runs, find_phrases(runs, table, worth, self._least), strict=True):
            scores = either[start : (start := start + len(run.words))].astype(np.float32)
            for phrase in phrases:  # its words stand or fall together
                inside = scores[phrase.first : phrase.last + 1]
                inside[:] = (inside + phrase.chance) / 2
            yield Reading(
                run.prose, run.words, run.codes, scores, Offer(run.prose.text, _bold_spans(run.prose), phrases)
            )


def _bold_spans(prose: Prose) -> list[Span]:
    bold = prose.marks & Mark.BOLD.value
    if not bold.any():
        return []
    return [(start, end) for start, end in np.flatnonzero(np.diff(bold, prepend=0, append=0)).reshape(-1, 2).tolist()]
