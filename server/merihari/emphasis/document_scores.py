"""What the model has made of a whole document so far. Each edit makes new scores from the last."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import Prose
from merihari.document.words import Words
from merihari.emphasis.context import BlockTexts, TermIndex
from merihari.emphasis.phrases import Phrase
from merihari.emphasis.selection import REACH, Amount, Candidates, select, select_in_part
from merihari.emphasis.uses import Numbers, Splice, Uses, distinct, entries_of, keys_of
from merihari.errors import Checkpoint

# A phrase's key ends in two bits: which amount's threshold it passes, or this.
_BOLD = 3


class ScoredRun(NamedTuple):
    """What the model makes of one run of prose."""

    prose: Prose
    words: Words
    codes: bytes
    scores: NDArray[np.float32]
    candidates: Candidates


class Choice(NamedTuple):
    block: int
    scored: ScoredRun
    phrase: Phrase


@dataclass(frozen=True, eq=False)
class DocumentScores:
    """Never changed once made, so threads at work on different versions need no lock."""

    amounts: Sequence[Amount]
    index: TermIndex = field(default_factory=TermIndex)
    scored_runs: list[tuple[ScoredRun, ...]] = field(default_factory=list)  # for each block
    stale: Numbers = field(default_factory=lambda: np.zeros(0, np.int64))  # the blocks to score again, in order
    phrase_uses: Uses = field(default_factory=Uses)  # of the bold and the offered phrases in `scored_runs`

    def updated(self, texts: BlockTexts, splice: Splice, checkpoint: Checkpoint) -> "DocumentScores":
        start, old_end, new_end = splice
        index, recoded = self.index.updated(texts, splice, checkpoint)
        gone = self._entries(enumerate(self.scored_runs[start:old_end], start))
        return DocumentScores(
            self.amounts,
            index,
            [*self.scored_runs[:start], *[()] * (new_end - start), *self.scored_runs[old_end:]],
            distinct(np.concatenate([splice.moved(self.stale), recoded])),
            self.phrase_uses.edited(gone, gone[:0], splice),
        )

    def with_scores(self, by_block: Mapping[int, tuple[ScoredRun, ...]]) -> "DocumentScores":
        scored_runs = self.scored_runs.copy()
        for block, own in by_block.items():
            scored_runs[block] = own
        gone = self._entries((block, self.scored_runs[block]) for block in by_block)
        stale = np.delete(self.stale, self.stale.searchsorted(list(by_block)))
        phrase_uses = self.phrase_uses.edited(gone, self._entries(by_block.items()))
        return replace(self, scored_runs=scored_runs, stale=stale, phrase_uses=phrase_uses)

    def choices(self, level: int, blocks: range) -> list[Choice]:
        """The phrases to show in these blocks. Only they and their `surroundings` are looked at."""
        amount = self.amounts[level]
        around = surroundings(self.index.texts, blocks)
        if len(around) < len(self.scored_runs) and not self._has_marks(level):
            around = range(len(self.scored_runs))  # then the best phrase of all is shown, wherever it is
        found = [(block, scored) for block in around for scored in self.scored_runs[block]]
        by_run = [scored.candidates for _, scored in found]
        if len(around) == len(self.scored_runs):
            chosen = select(by_run, amount)
        else:
            chosen = select_in_part(by_run, amount, self._taken(by_run, level, around.start))
        return [Choice(*found[run], phrase) for run, phrase in chosen if found[run][0] in blocks]

    def _has_marks(self, level: int) -> bool:
        kinds = keys_of(self.phrase_uses.entries) & _BOLD
        return bool(((kinds == level) | (kinds == _BOLD)).any())

    def _taken(self, by_run: Sequence[Candidates], level: int, block: int) -> list[str]:
        """Their phrases that are bold anywhere, or offered before `block`."""
        texts = [candidates.text_of(phrase) for candidates in by_run for phrase in candidates.phrases]
        keys = np.array([_key(text) for text in texts], np.int64)
        is_bold = self.phrase_uses.counts(keys | _BOLD) > 0
        came_earlier = self.phrase_uses.before(keys | level, block) > self.phrase_uses.before(keys | level)
        return list(compress(texts, (is_bold | came_earlier).tolist()))

    def _entries(self, by_block: Iterable[tuple[int, Sequence[ScoredRun]]]) -> Numbers:
        uses = []
        for block, scored_runs in by_block:
            for scored in scored_runs:
                candidates = scored.candidates
                uses += [(_key(text) | _BOLD, block) for text in candidates.bold_texts()]
                uses += [
                    (_key(candidates.text_of(phrase)) | level, block)
                    for phrase in candidates.phrases
                    for level, amount in enumerate(self.amounts)
                    if phrase.chance >= amount.threshold
                ]
        keys, blocks = np.array(uses, np.int64).reshape(-1, 2).T
        return distinct(entries_of(keys, blocks))


def surroundings(texts: BlockTexts, blocks: range, reach: int = REACH) -> range:
    """These blocks, and those whose emphasis competes with theirs for room."""
    start, end = blocks.start, blocks.stop
    before = after = 0
    while start > 0 and before <= reach:
        start -= 1
        before += texts.characters(start)
    while end < len(texts.kinds) and after <= reach:
        after += texts.characters(end)
        end += 1
    return range(start, end)


def _key(text: str) -> int:
    return crc32(text.encode()) << 2
