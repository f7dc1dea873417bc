"""What a discourse cue says about one pair."""

from collections.abc import Mapping
from typing import NamedTuple

from merihari.messages import Message
from merihari.text.prose import Span

# In log odds. The corpus has few of the short everyday texts where decisive cues matter, so theirs is not learnt.
DECISIVE_WEIGHT = 4.0
LOOSE_WEIGHT = 1.0  # until training has seen the cue


class Objection(NamedTuple):
    cue: str  # a stable name; the model stores weights by it
    decisive: bool  # it almost never fires on published pairs, so it may flag on its own
    message: Message
    underline: Span
    counterpart: Span


class Objections(NamedTuple):
    """Swapping the pair in the source exchanges the two sides' cues, which is what negates the margin."""

    as_written: tuple[Objection, ...]
    swapped: tuple[Objection, ...]

    def margin(self, weights: Mapping[str, float]) -> float:
        """How far the cues favour the swap."""
        against, favouring = (
            sum(DECISIVE_WEIGHT if found.decisive else weights.get(found.cue, LOOSE_WEIGHT) for found in side)
            for side in self
        )
        return against - favouring
