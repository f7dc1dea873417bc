"""What a discourse cue says about one pair."""

from collections.abc import Mapping
from typing import NamedTuple

from merihari.document.blocks import Block
from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.reason import Explanation, Reason

LOOSE = "-loose"

# In log odds. The corpus has few of the short everyday texts where decisive cues matter, so theirs is not learnt.
DECISIVE_WEIGHT = 4.0
LOOSE_WEIGHT = 1.0  # until training has seen the cue


class Objection(NamedTuple):
    """Why one paragraph should not stand before another: words in the earlier, and words in the later."""

    reason: Reason
    earlier: CueWords
    later: CueWords
    decisive: bool  # the cue's strict form holds, which almost never fits a published pair, so it may flag on its own

    @property
    def cue(self) -> str:
        """A stable name; the model stores weights by it."""
        return self.reason.name if self.decisive else self.reason.name + LOOSE

    def explain(self, earlier: Block, later: Block) -> Explanation:
        return self.reason.explain((earlier, self.earlier), (later, self.later))

    def weight(self, weights: Mapping[str, float]) -> float:
        return DECISIVE_WEIGHT if self.decisive else weights.get(self.cue, LOOSE_WEIGHT)


class Objections(NamedTuple):
    """Swapping the pair in the source exchanges the two sides' cues, which is what negates the margin."""

    as_written: tuple[Objection, ...]
    swapped: tuple[Objection, ...]

    def margin(self, weights: Mapping[str, float]) -> float:
        """How far the cues favour the swap."""
        against, favouring = (sum(found.weight(weights) for found in side) for side in self)
        return against - favouring
