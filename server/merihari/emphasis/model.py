"""The emphasis model as the rest of Merihari sees it: a document in, highlights and word scores out."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.context import Run, runs_of
from merihari.emphasis.highlight import Highlight
from merihari.emphasis.phrases import Phrase, find_phrases
from merihari.emphasis.reasons import Reason, explain
from merihari.emphasis.scorer import Scorer
from merihari.emphasis.selection import Amount, Offer, select
from merihari.emphasis.table import WordTable
from merihari.errors import Checkpoint, never_cancelled
from merihari.settings import Level
from merihari.storage import Arrays
from merihari.text.document import Document
from merihari.text.prose import Mark, Prose
from merihari.text.words import Tag

T = TypeVar("T")

_BATCH_WORDS = 4000
_SPARE_WORDS = 100_000  # cached beyond those of the latest document
_DECIMALS = 5


@dataclass(frozen=True, slots=True)
class Reading:
    """What the model makes of one run of prose."""

    scores: NDArray[np.float32]
    offer: Offer
    reasons: dict[Phrase, Reason] = field(default_factory=dict)  # worked out when a phrase is first shown


class EmphasisModel:
    """Safe to share between threads."""

    def __init__(self, arrays: Arrays) -> None:
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("a weight is not a number")
        self._scorer = Scorer(arrays)
        self.amounts = {
            level: Amount(*row) for level, row in zip(get_args(Level), arrays["amounts"].tolist(), strict=True)
        }
        self._least = min(min(amount.bar, amount.lone_bar) for amount in self.amounts.values())
        self._cache: OrderedDict[tuple[Prose, bytes], Reading] = OrderedDict()
        self._cached_words = 0
        self._lock = threading.Lock()

    def highlights(
        self,
        document: Document,
        amount: Level = "normal",
        muted: frozenset[str] = frozenset(),
        silenced: frozenset[int] = frozenset(),
        checkpoint: Checkpoint = never_cancelled,
    ) -> tuple[Highlight, ...]:
        """A muted phrase keeps its room, so that dismissing one never calls up another."""
        runs = [run for run in runs_of(document) if run.block not in silenced]
        readings = self.read(runs, checkpoint)
        chosen = select([reading.offer for reading in readings], self.amounts[amount])
        self._explain(runs, readings, chosen, checkpoint)
        highlights = []
        for index, phrase in chosen:
            block, prose, *_ = runs[index]
            if (wording := prose.text[phrase.start : phrase.end]) not in muted:
                span = prose.source_span(phrase.start, phrase.end, document.blocks[block].start)
                highlights.append(Highlight(*span, wording, readings[index].reasons[phrase].value))
        return tuple(highlights)

    def word_scores(self, document: Document) -> tuple[tuple[int, int, float], ...]:
        """Start, end and score of every word of prose. Code, math and URLs are not words."""
        if not (runs := runs_of(document)):
            return ()
        bases = np.repeat([document.blocks[run.block].start for run in runs], [len(run.words) for run in runs])
        starts = np.concatenate([run.prose.starts[run.words.starts] for run in runs]) + bases
        ends = np.concatenate([run.prose.ends[run.words.ends - 1] for run in runs]) + bases
        scores = np.concatenate([reading.scores for reading in self.read(runs)], dtype=np.float64).round(_DECIMALS)
        words = np.concatenate([run.words.tags for run in runs]) != Tag.ATOM
        return tuple(zip(starts[words].tolist(), ends[words].tolist(), scores[words].tolist(), strict=True))

    def read(self, runs: Sequence[Run], checkpoint: Checkpoint = never_cancelled) -> list[Reading]:
        keys = [(run.prose, run.codes) for run in runs]
        with self._lock:
            known = {key: self._cache[key] for key in keys if key in self._cache}
            for key in known:
                self._cache.move_to_end(key)
        missing = {key: run for key, run in zip(keys, runs, strict=True) if key not in known}
        for batch in _batches([(run, key) for key, run in missing.items()]):
            checkpoint()
            fresh = dict(zip([key for _, key in batch], self._read([run for run, _ in batch]), strict=True))
            known |= fresh
            self._keep(fresh, _SPARE_WORDS + sum(len(run.words.keys) for run in runs))
        return [known[key] for key in keys]

    def _read(self, runs: Sequence[Run]) -> Iterator[Reading]:
        table = WordTable.of(runs)
        chances = self._scorer.chances(table)
        either, start = chances.sum(1), 0
        for run, phrases in zip(runs, find_phrases(runs, table, chances, self._least), strict=True):
            scores = either[start : (start := start + len(run.words))].astype(np.float32)
            for phrase in phrases:  # its words stand or fall together
                inside = scores[phrase.first : phrase.last + 1]
                inside[:] = (inside + phrase.chance) / 2
            yield Reading(scores, Offer(run.prose.text, _bold_spans(run.prose), phrases))

    def _explain(
        self, runs: Sequence[Run], readings: Sequence[Reading], chosen: list[tuple[int, Phrase]], checkpoint: Checkpoint
    ) -> None:
        missing: dict[int, list[Phrase]] = {}
        for index, phrase in chosen:
            if phrase not in readings[index].reasons:
                missing.setdefault(index, []).append(phrase)
        for batch in _batches([(runs[index], index) for index in missing]):
            checkpoint()
            reasons = iter(explain(self._scorer, [(run, missing[index]) for run, index in batch]))
            for _, index in batch:
                readings[index].reasons.update(zip(missing[index], reasons, strict=False))

    def _keep(self, fresh: dict[tuple[Prose, bytes], Reading], limit: int) -> None:
        with self._lock:
            for key, reading in fresh.items():
                if self._cache.setdefault(key, reading) is reading:
                    self._cached_words += len(reading.scores)
            while self._cached_words > limit:
                self._cached_words -= len(self._cache.popitem(last=False)[1].scores)


def _batches(work: Sequence[tuple[Run, T]]) -> Iterator[Sequence[tuple[Run, T]]]:
    first = size = 0
    for end, (run, _) in enumerate(work, 1):
        size += len(run.words)
        if size >= _BATCH_WORDS or end == len(work):
            yield work[first:end]
            first, size = end, 0


def _bold_spans(prose: Prose) -> list[tuple[int, int]]:
    bold = prose.marks & Mark.BOLD.value
    if not bold.any():
        return []
    return [(start, end) for start, end in np.flatnonzero(np.diff(bold, prepend=0, append=0)).reshape(-1, 2).tolist()]
