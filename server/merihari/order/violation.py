"""The one form of "this paragraph belongs after that one", whatever found it."""

from typing import Literal, NamedTuple

from merihari.document.prose import Span
from merihari.order.model.exchanges import FARTHEST

Side = Literal["earlier", "later", "either"]


class Reason(NamedTuple):
    """The spans are of each paragraph's prose, so they hold wherever it moves."""

    message: str
    earlier_words: Span
    later_words: Span


class Violation(NamedTuple):
    """The paragraph at block `earlier` belongs after the one at `later`."""

    source: str  # the name of the cue, or of whatever else found it
    earlier: int
    later: int
    weight: float = 0  # log odds, to which the model's opinion of the repair is added
    reason: Reason | None = None
    astray: Side = "either"  # the likelier to be out of place
    reach: int = FARTHEST  # how many units the repair may go, from the nearest place that would do

    @property
    def subject(self) -> int:
        """The paragraph that it is chiefly about."""
        return self.later if self.astray == "later" else self.earlier

    def shifted(self, blocks: int) -> "Violation":
        return self._replace(earlier=self.earlier + blocks, later=self.later + blocks)
