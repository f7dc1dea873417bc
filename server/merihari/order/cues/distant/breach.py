"""What a cue says of two paragraphs that may lie far apart."""

from typing import Literal, NamedTuple

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.objection import Objection
from merihari.order.cues.reason import Reason

# In log odds, to which the model's opinion of the best cure is added.
SURE, LIKELY, FAIR, POSSIBLE = 9.0, 6.0, 4.0, 1.5

Astray = Literal["earlier", "later", "either"]


class Breach(NamedTuple):
    """The paragraph at block `earlier` belongs after the one at `later`."""

    reason: Reason
    earlier: int
    later: int
    earlier_words: CueWords
    later_words: CueWords
    weight: float
    astray: Astray = "either"  # which of them is the likelier to be out of place

    @property
    def objection(self) -> Objection:
        return Objection(self.reason, self.earlier_words, self.later_words, True)

    def shifted(self, blocks: int) -> "Breach":
        return self._replace(earlier=self.earlier + blocks, later=self.later + blocks)


def weight_of(*signs: object) -> float:
    """A cue is only possible by itself, and each sign that holds makes it surer."""
    return (POSSIBLE, FAIR, LIKELY, SURE)[min(sum(map(bool, signs)), 3)]
