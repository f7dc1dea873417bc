"""What the cues would say of a passage after a move. Only its surroundings are read."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from merihari.document.blocks import Document
from merihari.order.cues import objections_before_next
from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.distant import breaches
from merihari.order.cues.layout import Layout
from merihari.order.cues.reason import Reason

CONTEXT = 32  # blocks on each side
_NEAR_A_JOINT = 2  # paragraphs


class Fault(NamedTuple):
    reason: Reason
    block: int  # the paragraph that comes too early, by its place in the document as written
    words: CueWords

    def is_like(self, other: "Fault") -> bool:
        """A 同店 with no shop before it is one fault, whether or not it opens the text."""
        overlap = self.words.start < other.words.end and other.words.start < self.words.end
        is_telling = "start" not in (self.words.kind, other.words.kind)
        return self.block == other.block and (self.reason == other.reason or (overlap and is_telling))


class Trial:
    """Tries moves among blocks `part`, all of which cut the text only at some of `joints`."""

    def __init__(self, document: Document, joints: Iterable[int], weights: Mapping[str, float]) -> None:
        joints = set(joints)
        self._part = range(max(min(joints) - CONTEXT, 0), min(max(joints) + CONTEXT, len(document.blocks)))
        self._layout, self._weights = Layout.of(document, self._part), weights
        paragraphs = [at + self._part.start for at in self._layout.prose]
        places = (bisect_left(paragraphs, joint) for joint in joints)
        self._watched = {at for place in places for at in paragraphs[max(place - _NEAR_A_JOINT, 0) : place + 1]}
        self.as_written = self._faults(self._layout, self._part)

    def after(self, start: int, middle: int, stop: int) -> dict[Fault, float]:
        """The weight of each fault, once blocks `start:middle` and `middle:stop` have changed places."""
        low, high = self._part.start, self._part.stop
        order = [*range(low, start), *range(middle, stop), *range(start, middle), *range(stop, high)]
        return self._faults(self._layout.select(at - low for at in order), order)

    def _faults(self, layout: Layout, origins: Sequence[int]) -> dict[Fault, float]:
        found = [(breach.objection, breach.earlier, breach.weight) for breach in breaches(layout)]
        for at in layout.prose:
            if origins[at] in self._watched:
                found += [(each, at, each.weight(self._weights)) for each in objections_before_next(layout, at)]
        faults: dict[Fault, float] = {}
        for objection, at, weight in found:
            fault = Fault(objection.reason, origins[at], objection.earlier)
            faults[fault] = max(weight, faults.get(fault, 0))
        return faults
