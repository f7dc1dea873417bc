"""The emphasis model as the rest of Merihari sees it: a document in, highlights and word scores out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import get_args

import numpy as np

from merihari.arrays import Arrays
from merihari.document.blocks import Document
from merihari.document.cache import caches_in_use
from merihari.document.prose import Mark, Prose, Span
from merihari.document.words import Tag
from merihari.emphasis.context import BlockTexts, ProseRun
from merihari.emphasis.document_scores import Choice, DocumentScores, ScoredRun, surroundings
from merihari.emphasis.phrases import find_phrases
from merihari.emphasis.reasons import explain
from merihari.emphasis.scorer import Scorer
from merihari.emphasis.selection import Amount, Candidates
from merihari.emphasis.word_table import WordTable
from merihari.errors import Checkpoint, never_cancelled
from merihari.settings import Level, Notation

_LEVELS: tuple[Level, ...] = get_args(Level)
_BATCH_CHARACTERS = 7000
# With more than this unread outside it, a part of the document gets provisional highlights rather than wait.
_WORTH_WAITING_FOR = 12_000
_EXCERPT_REACH = 2000
_DECIMALS = 5


@dataclass(slots=True, unsafe_hash=True)
class Highlight:
    """A phrase that the model suggests emphasising."""

    start: int
    end: int
    phrase: str  # as a reader sees it, without markup
    key: str  # the same in Merihari's one spelling; what a dismissal is keyed by
    # A reason is checked against the whole text, and few are ever read, so it is not worked out on each keystroke.
    explain: Callable[[], str] = field(compare=False, repr=False)
    model: str | None = None  # the language model that chose it

    @property
    def reason(self) -> str:
        return self.explain()


@dataclass(frozen=True)
class HighlightOptions:
    """What the writer has asked for. A muted or silenced phrase keeps its room, so hiding it calls up no other."""

    amount: Level = "normal"
    muted: frozenset[str] = frozenset()
    silenced: frozenset[int] = frozenset()  # blocks
    notation: Notation = "auto"


_DEFAULTS = HighlightOptions()


@dataclass
class _LatestScores:
    """Those of any version are a sound start for any other, so it matters little which thread stores them last."""

    scores: DocumentScores


class EmphasisModel:
    """Safe to share between threads."""

    def __init__(self, arrays: Arrays) -> None:
        self.amounts = {level: Amount(*row) for level, row in zip(_LEVELS, arrays["amounts"].tolist(), strict=True)}
        self._scorer = Scorer(arrays)
        self._least_chance = min(min(amount.threshold, amount.lone_threshold) for amount in self.amounts.values())
        self._blank = DocumentScores(list(self.amounts.values()))

    def highlights(
        self, document: Document, options: HighlightOptions = _DEFAULTS, checkpoint: Checkpoint = never_cancelled
    ) -> tuple[Highlight, ...]:
        """If it is cancelled, the next call goes on from where it stopped."""
        scores = self._complete(document, checkpoint)
        choices = scores.choices(_LEVELS.index(options.amount), range(len(document.blocks)))
        return _shown(document, choices, options)

    def highlights_in(
        self,
        document: Document,
        span: Span,
        options: HighlightOptions = _DEFAULTS,
        checkpoint: Checkpoint = never_cancelled,
    ) -> tuple[tuple[Highlight, ...], bool]:
        """Those that touch `span`, and whether they are final. They are once `highlights` has run."""
        blocks = _blocks_in(document, span)
        level = _LEVELS.index(options.amount)
        latest = self._latest()
        scores = latest.scores
        texts = BlockTexts.of(document.title, document.blocks)
        splice = texts.splice_from(scores.index.texts)
        if _is_long(texts, range(splice.start, splice.new_end)):
            choices = self._in_excerpt(document, texts, blocks, level, checkpoint)
            is_final = False
        else:
            latest.scores = scores = scores.updated(texts, splice, checkpoint)
            stale = scores.stale
            if _is_long(texts, stale):
                around = surroundings(texts, blocks)
                stale = stale[slice(*stale.searchsorted([around.start, around.stop]))]
            scores = self._score_blocks(scores, stale.tolist(), latest, checkpoint)
            choices = scores.choices(level, blocks)
            is_final = not len(scores.stale)
        shown = _shown(document, choices, options)
        return tuple(each for each in shown if each.start <= span[1] and span[0] <= each.end), is_final

    def scored_runs(self, document: Document) -> Sequence[Sequence[ScoredRun]]:
        """For each block."""
        return self._complete(document, never_cancelled).scored_runs

    def word_scores(self, document: Document) -> tuple[tuple[int, int, float], ...]:
        """Start, end and score of every word of prose. Code, math and URLs are not words."""
        return tuple(
            word
            for block, own in zip(document.blocks, self.scored_runs(document), strict=True)
            for scored in own
            for word in _scored_words(scored, block.start)
        )

    def span_chances(
        self, document: Document, spans: Sequence[Span], checkpoint: Checkpoint = never_cancelled
    ) -> list[float]:
        """For each span of source, the mean score of its words. The model never sees which are bold already."""
        scores, latest = self._indexed(document, checkpoint)
        wanted = {block for span in spans for block in _blocks_in(document, span)}
        stale = sorted(wanted.intersection(scores.stale.tolist()))
        scored_runs = self._score_blocks(scores, stale, latest, checkpoint).scored_runs
        words = {}
        for block in wanted:
            base = document.blocks[block].start
            rows = [word for scored in scored_runs[block] for word in _scored_words(scored, base)]
            words[block] = np.array(rows).reshape(-1, 3)
        chances = []
        for start, end in spans:
            mass = size = 0.0
            for block in _blocks_in(document, (start, end)):
                starts, ends, word_scores = words[block].T
                shared = (np.minimum(ends, end) - np.maximum(starts, start)).clip(0)
                mass += shared @ word_scores
                size += shared.sum()
            chances.append(float(mass / size) if size else 0.0)
        return chances

    def score_runs(self, runs: Sequence[ProseRun]) -> list[ScoredRun]:
        keys = [(run.prose, run.codes, run.is_footer) for run in runs]
        cache = caches_in_use()[self]
        known = {key: cache.get(key) for key in keys}
        if missing := {key: run for key, run in zip(keys, runs, strict=True) if known[key] is None}:
            for key, scored in zip(missing, self._score_afresh(list(missing.values())), strict=True):
                known[key] = cache.keep(key, scored, len(scored.prose.text))
        return [known[key] for key in keys]

    def _score_afresh(self, runs: Sequence[ProseRun]) -> Iterator[ScoredRun]:
        table = WordTable.of(runs)
        chances = self._scorer.chances(table)
        term_or_clause = chances[:, 0] + chances[:, 1]
        start = 0
        found = find_phrases(runs, table, chances, self._scorer.favourites(table), self._least_chance)
        for run, phrases in zip(runs, found, strict=True):
            end = start + len(run.words)
            scores = term_or_clause[start:end].astype(np.float32)
            start = end
            for phrase in phrases:  # its words stand or fall together
                inside = scores[phrase.first : phrase.last + 1]
                inside[:] = (inside + phrase.chance) / 2
            candidates = Candidates(run.prose.text, _bold_spans(run.prose), phrases)
            yield ScoredRun(run.prose, run.words, run.codes, scores, candidates)

    def _latest(self) -> _LatestScores:
        return caches_in_use()[self, _LatestScores].keep(None, _LatestScores(self._blank))

    def _indexed(self, document: Document, checkpoint: Checkpoint) -> tuple[DocumentScores, _LatestScores]:
        latest = self._latest()
        texts = BlockTexts.of(document.title, document.blocks)
        scores = latest.scores
        latest.scores = scores = scores.updated(texts, texts.splice_from(scores.index.texts), checkpoint)
        return scores, latest

    def _complete(self, document: Document, checkpoint: Checkpoint) -> DocumentScores:
        scores, latest = self._indexed(document, checkpoint)
        return self._score_blocks(scores, scores.stale.tolist(), latest, checkpoint)

    def _score_blocks(
        self, scores: DocumentScores, blocks: list[int], latest: _LatestScores, checkpoint: Checkpoint
    ) -> DocumentScores:
        for batch in _batches(scores.index.texts, blocks):
            checkpoint()
            runs = scores.index.runs(batch)
            by_block: dict[int, list[ScoredRun]] = {block: [] for block in batch}
            for run, scored in zip(runs, self.score_runs(runs), strict=True):
                by_block[run.block].append(scored)
            latest.scores = scores = scores.with_scores({block: tuple(own) for block, own in by_block.items()})
        return scores

    def _in_excerpt(
        self, document: Document, texts: BlockTexts, blocks: range, level: int, checkpoint: Checkpoint
    ) -> list[Choice]:
        """As if these blocks and a page or so each way were the whole document."""
        around = surroundings(texts, blocks, _EXCERPT_REACH)
        excerpt = BlockTexts.of(document.title, document.blocks[around.start : around.stop])
        scores = self._blank.updated(excerpt, excerpt.splice_from(BlockTexts()), checkpoint)
        inside = range(blocks.start - around.start, blocks.stop - around.start)
        scores = self._score_blocks(scores, list(surroundings(excerpt, inside)), _LatestScores(scores), checkpoint)
        return [choice._replace(block=choice.block + around.start) for choice in scores.choices(level, inside)]


def _blocks_in(document: Document, span: Span) -> range:
    return range(max(document.block_at(span[0]), 0), document.block_at(span[1]) + 1)


def _is_long(texts: BlockTexts, blocks: Iterable[int]) -> bool:
    return any(size > _WORTH_WAITING_FOR for size in accumulate(map(texts.characters, blocks)))


def _batches(texts: BlockTexts, blocks: list[int]) -> Iterator[list[int]]:
    first = size = 0
    for end, block in enumerate(blocks, 1):
        size += texts.characters(block)
        if size >= _BATCH_CHARACTERS or end == len(blocks):
            yield blocks[first:end]
            first, size = end, 0


def _shown(document: Document, choices: Iterable[Choice], options: HighlightOptions) -> tuple[Highlight, ...]:
    highlights = []
    for block, (prose, words, codes, _, _), phrase in choices:
        text = prose.text[phrase.start : phrase.end]
        if block in options.silenced or text in options.muted:
            continue
        start, end = prose.source_span(phrase.start, phrase.end, document.blocks[block].start)
        if phrase.has_ruby and not document.syntax.can_stress_ruby(document, options.notation):
            continue
        reason = partial(explain, document, ProseRun(block, prose, words, codes), phrase)
        highlights.append(Highlight(start, end, prose.written(phrase.start, phrase.end), text, reason))
    return tuple(highlights)


def _scored_words(scored: ScoredRun, base: int) -> Iterator[tuple[int, int, float]]:
    prose, words = scored.prose, scored.words
    kept = words.tags != Tag.ATOM
    starts = prose.starts[words.starts[kept]] + base
    ends = prose.ends[words.ends[kept] - 1] + base
    scores = scored.scores[kept].astype(np.float64).round(_DECIMALS)
    return zip(starts.tolist(), ends.tolist(), scores.tolist(), strict=True)


def _bold_spans(prose: Prose) -> list[Span]:
    bold = prose.marks & Mark.BOLD.value
    if not bold.any():
        return []
    return [(start, end) for start, end in np.flatnonzero(np.diff(bold, prepend=0, append=0)).reshape(-1, 2).tolist()]
