"""What a discourse cue says about one pair."""

from typing import NamedTuple

from merihari.messages import Message
from merihari.text.prose import Span


class Objection(NamedTuple):
    cue: str  # a stable name; the model stores a weight for each
    decisive: bool  # it almost never fires on published pairs, so it may flag on its own
    message: Message
    underline: Span
    counterpart: Span


class Objections(NamedTuple):
    """Swapping the pair in the source exchanges the two sides' cues, which is what negates the margin."""

    as_written: tuple[Objection, ...]
    swapped: tuple[Objection, ...]
