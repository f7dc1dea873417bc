"""What the emphasis model suggests."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(slots=True, unsafe_hash=True)
class Highlight:
    start: int
    end: int
    phrase: str  # as a reader sees it, without markup; what a dismissal is keyed by
    # A reason is checked against the whole text, and few are ever read, so it is not worked out on each keystroke.
    explain: Callable[[], str] = field(compare=False, repr=False)

    @property
    def reason(self) -> str:
        return self.explain()
