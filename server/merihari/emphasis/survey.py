"""What the model has made of a whole document so far. Each edit makes a new survey from the last."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import Prose
from merihari.document.words import Words
from merihari.emphasis.phrases import Phrase
from merihari.emphasis.selection import REACH, Amount, Offer, select, select_in_part
from merihari.emphasis.term_index import Outline, TermIndex
from merihari.emphasis.uses import Numbers, Splice, Uses, distinct, entries_of, keys_of
from merihari.errors import Checkpoint

# A wording's key ends in two bits: which amount's bar it passes, or this.
_BOLD = 3


class Reading(NamedTuple):
    """What the model makes of one run of prose."""

    prose: Prose
    words: Words
    codes: bytes
    scores: NDArray[np.float32]
    offer: Offer


class Choice(NamedTuple):
    block: int
    reading: Reading
    phrase: Phrase


@dataclass(frozen=True, eq=False)
class Survey:
    """Never changed once made, so threads at work on different versions need no lock."""

    amounts: Sequence[Amount]
    index: TermIndex = field(default_factory=TermIndex)
    readings: list[tuple[Reading, ...]] = field(default_factory=list)  # for each block
    stale: Numbers = field(default_factory=lambda: np.zeros(0, np.int64))  # the blocks to read again, in order
    wordings: Uses = field(default_factory=Uses)  # of the bold and the offered phrases in `readings`

    def updated(self, outline: Outline, splice: Splice, checkpoint: Checkpoint) -> "Survey":
        start, old_end, new_end = splice
        index, recoded = self.index.updated(outline, splice, checkpoint)
        gone = self._entries(enumerate(self.readings[start:old_end], start))
        return Survey(
            self.amounts,
            index,
            [*self.readings[:start], *[()] * (new_end - start), *self.readings[old_end:]],
            distinct(np.concatenate([splice.moved(self.stale), recoded])),
            self.wordings.edited(gone, gone[:0], splice),
        )

    def having_read(self, read: Mapping[int, tuple[Reading, ...]]) -> "Survey":
        readings = self.readings.copy()
        for block, own in read.items():
            readings[block] = own
        gone = self._entries((block, self.readings[block]) for block in read)
        stale = np.delete(self.stale, self.stale.searchsorted(list(read)))
        wordings = self.wordings.edited(gone, self._entries(read.items()))
        return replace(self, readings=readings, stale=stale, wordings=wordings)

    def choices(self, level: int, blocks: range) -> list[Choice]:
        """The phrases to show in these blocks. Only they and their `surroundings` are looked at."""
        amount, around = self.amounts[level], surroundings(self.index.outline, blocks)
        if len(around) < len(self.readings) and not self._has_marks(level):
            around = range(len(self.readings))  # then the best phrase of all is shown, wherever it is
        found = [(block, reading) for block in around for reading in self.readings[block]]
        offers = [reading.offer for _, reading in found]
        if len(around) == len(self.readings):
            chosen = select(offers, amount)
        else:
            chosen = select_in_part(offers, amount, self._taken(offers, level, around.start))
        return [Choice(*found[run], phrase) for run, phrase in chosen if found[run][0] in blocks]

    def _has_marks(self, level: int) -> bool:
        kinds = keys_of(self.wordings.entries) & _BOLD
        return bool(((kinds == level) | (kinds == _BOLD)).any())

    def _taken(self, offers: Sequence[Offer], level: int, block: int) -> list[str]:
        """Their wordings that are bold anywhere, or offered before `block`."""
        wordings = [offer.wording(phrase) for offer in offers for phrase in offer.phrases]
        keys, uses = np.array([_key(wording) for wording in wordings], np.int64), self.wordings
        is_taken = (uses.counts(keys | _BOLD) > 0) | (uses.before(keys | level, block) > uses.before(keys | level))
        return [wording for wording, taken in zip(wordings, is_taken.tolist(), strict=True) if taken]

    def _entries(self, read: Iterable[tuple[int, Sequence[Reading]]]) -> Numbers:
        uses = []
        for block, offer in ((block, reading.offer) for block, readings in read for reading in readings):
            uses += [(_key(wording) | _BOLD, block) for wording in offer.bold_wordings()]
            uses += [
                (_key(offer.wording(phrase)) | level, block)
                for phrase in offer.phrases
                for level, amount in enumerate(self.amounts)
                if phrase.chance >= amount.bar
            ]
        return distinct(entries_of(*np.array(uses, np.int64).reshape(-1, 2).T))


def surroundings(outline: Outline, blocks: range, reach: int = REACH) -> range:
    """These blocks, and those whose emphasis competes with theirs for room."""
    start, end, before, after = blocks.start, blocks.stop, 0, 0
    while start > 0 and before <= reach:
        start -= 1
        before += outline.characters(start)
    while end < len(outline.kinds) and after <= reach:
        after += outline.characters(end)
        end += 1
    return range(start, end)


def _key(wording: str) -> int:
    return crc32(wording.encode()) << 2
