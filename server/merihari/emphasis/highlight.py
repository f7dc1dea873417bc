"""What the emphasis model suggests."""

from typing import NamedTuple

from merihari.messages import Message


class Highlight(NamedTuple):
    start: int
    end: int
    phrase: str  # as a reader sees it, without markup; what a dismissal is keyed by
    reason: Message
