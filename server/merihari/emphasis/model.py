"""The emphasis model as the rest of Merihari sees it: a document in, highlights and word scores out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import get_args

import numpy as np

from merihari.arrays import Arrays
from merihari.document.blocks import Document
from merihari.document.cache import caches_in_use
from merihari.document.prose import Span
from merihari.document.words import Tag
from merihari.emphasis.context import Run
from merihari.emphasis.highlight import Highlight
from merihari.emphasis.reader import Reader
from merihari.emphasis.reasons import explain
from merihari.emphasis.selection import Amount
from merihari.emphasis.survey import Choice, Reading, Survey, surroundings
from merihari.emphasis.term_index import Outline
from merihari.errors import Checkpoint, never_cancelled
from merihari.settings import Level, Notation

_LEVELS: tuple[Level, ...] = get_args(Level)
_BATCH_CHARACTERS = 7000
# With more than this unread outside it, a part of the document gets provisional highlights rather than wait.
_WORTH_WAITING_FOR = 12_000
_EXCERPT_REACH = 2000
_DECIMALS = 5


@dataclass(frozen=True)
class Wanted:
    """What the writer has asked for. A muted or silenced phrase keeps its room, so hiding it calls up no other."""

    amount: Level = "normal"
    muted: frozenset[str] = frozenset()
    silenced: frozenset[int] = frozenset()  # blocks
    notation: Notation = "auto"


_USUAL = Wanted()


@dataclass
class _Latest:
    """Any survey is a sound start for any version, so it matters little which thread stores one last."""

    survey: Survey


class EmphasisModel:
    """Safe to share between threads."""

    def __init__(self, arrays: Arrays) -> None:
        self.amounts = {level: Amount(*row) for level, row in zip(_LEVELS, arrays["amounts"].tolist(), strict=True)}
        self._reader = Reader(arrays, min(min(amount.bar, amount.lone_bar) for amount in self.amounts.values()))
        self._blank = Survey(list(self.amounts.values()))

    def highlights(
        self, document: Document, wanted: Wanted = _USUAL, checkpoint: Checkpoint = never_cancelled
    ) -> tuple[Highlight, ...]:
        """If it is cancelled, the next call goes on from where it stopped."""
        survey = self._complete(document, checkpoint)
        return _shown(document, survey.choices(_LEVELS.index(wanted.amount), range(len(document.blocks))), wanted)

    def highlights_in(
        self, document: Document, span: Span, wanted: Wanted = _USUAL, checkpoint: Checkpoint = never_cancelled
    ) -> tuple[tuple[Highlight, ...], bool]:
        """Those that touch `span`, and whether they are final. They are once `highlights` has run."""
        blocks, level = _blocks_in(document, span), _LEVELS.index(wanted.amount)
        latest, outline = self._latest(), Outline.of(document.title, document.blocks)
        survey = latest.survey
        splice = outline.splice_from(survey.index.outline)
        if _is_long(outline, range(splice.start, splice.new_end)):
            choices, is_final = self._in_excerpt(document, outline, blocks, level, checkpoint), False
        else:
            latest.survey = survey = survey.updated(outline, splice, checkpoint)
            stale = survey.stale
            if _is_long(outline, stale):
                around = surroundings(outline, blocks)
                stale = stale[slice(*stale.searchsorted([around.start, around.stop]))]
            survey = self._read(survey, stale.tolist(), latest, checkpoint)
            choices, is_final = survey.choices(level, blocks), not len(survey.stale)
        shown = _shown(document, choices, wanted)
        return tuple(each for each in shown if each.start <= span[1] and span[0] <= each.end), is_final

    def word_scores(self, document: Document) -> tuple[tuple[int, int, float], ...]:
        """Start, end and score of every word of prose. Code, math and URLs are not words."""
        readings = self._complete(document, never_cancelled).readings
        return tuple(
            word
            for block, own in zip(document.blocks, readings, strict=True)
            for reading in own
            for word in _scored_words(reading, block.start)
        )

    def span_chances(
        self, document: Document, spans: Sequence[Span], checkpoint: Checkpoint = never_cancelled
    ) -> list[float]:
        """For each span of source, the mean score of its words. The model never sees which are bold already."""
        survey, latest = self._surveyed(document, checkpoint)
        wanted = {block for span in spans for block in _blocks_in(document, span)}
        readings = self._read(survey, sorted(wanted.intersection(survey.stale.tolist())), latest, checkpoint).readings
        words = {
            block: np.array(
                [word for reading in readings[block] for word in _scored_words(reading, document.blocks[block].start)]
            ).reshape(-1, 3)
            for block in wanted
        }
        chances = []
        for start, end in spans:
            mass = size = 0.0
            for starts, ends, scores in (words[block].T for block in _blocks_in(document, (start, end))):
                shared = (np.minimum(ends, end) - np.maximum(starts, start)).clip(0)
                mass, size = mass + shared @ scores, size + shared.sum()
            chances.append(float(mass / size) if size else 0.0)
        return chances

    def read(self, runs: Sequence[Run]) -> list[Reading]:
        keys = [(run.prose, run.codes, run.is_footer) for run in runs]
        cache = caches_in_use()[self]
        known = {key: cache.get(key) for key in keys}
        if missing := {key: run for key, run in zip(keys, runs, strict=True) if known[key] is None}:
            for key, reading in zip(missing, self._reader.read(list(missing.values())), strict=True):
                known[key] = cache.keep(key, reading, len(reading.prose.text))
        return [known[key] for key in keys]

    def _latest(self) -> _Latest:
        return caches_in_use()[self, _Latest].keep(None, _Latest(self._blank))

    def _surveyed(self, document: Document, checkpoint: Checkpoint) -> tuple[Survey, _Latest]:
        latest, outline = self._latest(), Outline.of(document.title, document.blocks)
        survey = latest.survey
        latest.survey = survey = survey.updated(outline, outline.splice_from(survey.index.outline), checkpoint)
        return survey, latest

    def _complete(self, document: Document, checkpoint: Checkpoint) -> Survey:
        survey, latest = self._surveyed(document, checkpoint)
        return self._read(survey, survey.stale.tolist(), latest, checkpoint)

    def _read(self, survey: Survey, blocks: list[int], latest: _Latest, checkpoint: Checkpoint) -> Survey:
        for batch in _batches(survey.index.outline, blocks):
            checkpoint()
            runs = survey.index.runs(batch)
            read: dict[int, list[Reading]] = {block: [] for block in batch}
            for run, reading in zip(runs, self.read(runs), strict=True):
                read[run.block].append(reading)
            latest.survey = survey = survey.having_read({block: tuple(own) for block, own in read.items()})
        return survey

    def _in_excerpt(
        self, document: Document, outline: Outline, blocks: range, level: int, checkpoint: Checkpoint
    ) -> list[Choice]:
        """As if these blocks and a page or so each way were the whole document."""
        around = surroundings(outline, blocks, _EXCERPT_REACH)
        excerpt = Outline.of(document.title, document.blocks[around.start : around.stop])
        survey = self._blank.updated(excerpt, excerpt.splice_from(Outline()), checkpoint)
        inside = range(blocks.start - around.start, blocks.stop - around.start)
        survey = self._read(survey, list(surroundings(excerpt, inside)), _Latest(survey), checkpoint)
        return [choice._replace(block=choice.block + around.start) for choice in survey.choices(level, inside)]


def _blocks_in(document: Document, span: Span) -> range:
    return range(max(document.block_at(span[0]), 0), document.block_at(span[1]) + 1)


def _is_long(outline: Outline, blocks: Iterable[int]) -> bool:
    return any(size > _WORTH_WAITING_FOR for size in accumulate(map(outline.characters, blocks)))


def _batches(outline: Outline, blocks: list[int]) -> Iterator[list[int]]:
    first = size = 0
    for end, block in enumerate(blocks, 1):
        size += outline.characters(block)
        if size >= _BATCH_CHARACTERS or end == len(blocks):
            yield blocks[first:end]
            first, size = end, 0


def _shown(document: Document, choices: Iterable[Choice], wanted: Wanted) -> tuple[Highlight, ...]:
    highlights = []
    for block, (prose, words, codes, _, _), phrase in choices:
        wording = prose.text[phrase.start : phrase.end]
        if block in wanted.silenced or wording in wanted.muted:
            continue
        start, end = prose.source_span(phrase.start, phrase.end, document.blocks[block].start)
        if phrase.has_ruby and not document.syntax.can_stress_ruby(document, wanted.notation):
            continue
        reason = partial(explain, document, Run(block, prose, words, codes), phrase)
        highlights.append(Highlight(start, end, wording, reason))
    return tuple(highlights)


def _scored_words(reading: Reading, base: int) -> Iterator[tuple[int, int, float]]:
    prose, words = reading.prose, reading.words
    kept = words.tags != Tag.ATOM
    starts, ends = prose.starts[words.starts[kept]] + base, prose.ends[words.ends[kept] - 1] + base
    scores = reading.scores[kept].astype(np.float64).round(_DECIMALS)
    return zip(starts.tolist(), ends.tolist(), scores.tolist(), strict=True)
