"""The one form of "this paragraph belongs after that one", whatever found it."""

from typing import Literal, NamedTuple

from merihari.document.prose import Span
from merihari.messages import _
from merihari.order.model.exchanges import FARTHEST

Side = Literal["earlier", "later", "either"]


class Reason(NamedTuple):
    """The spans are of each paragraph's prose, so they hold wherever it moves."""

    message: str
    earlier_words: Span
    later_words: Span


class Advice(NamedTuple):
    """A language model's reason. It speaks of what to do, and not of particular words."""

    model: str
    reason: str

    def signed(self, message: str) -> str:
        return _("{message} (according to {model})").format(message=message, model=self.model)


class Violation(NamedTuple):
    """The paragraph at block `earlier` belongs after the one at `later`."""

    source: str  # the name of the cue, or of whatever else found it
    earlier: int
    later: int
    weight: float = 0  # log odds, to which the model's opinion of the repair is added
    reason: Reason | None = None
    astray: Side = "either"  # the likelier to be out of place
    reach: int = FARTHEST  # how many units the repair may go, from the nearest place that would do
    advice: Advice | None = None

    @property
    def model(self) -> str | None:
        return self.advice.model if self.advice else None

    @property
    def is_statistical(self) -> bool:
        return not (self.reason or self.advice)

    @property
    def subject(self) -> int:
        """The paragraph that it is chiefly about."""
        return self.later if self.astray == "later" else self.earlier

    def shifted(self, blocks: int) -> "Violation":
        return self._replace(earlier=self.earlier + blocks, later=self.later + blocks)
