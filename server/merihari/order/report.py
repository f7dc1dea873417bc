"""What the order check reports."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from merihari.document.blocks import Block
from merihari.document.edits import Edit
from merihari.document.prose import Span
from merihari.document.units import Unit


class Verdict(NamedTuple):
    """On blocks `block` and `block + 1`, flagged or not."""

    block: int
    first: Span
    second: Span
    margin: float  # log odds that the swap reads better


class SwappedUnits(NamedTuple):
    """Two neighbours that read better the other way round."""

    first: Unit
    second: Unit
    edits: tuple[Edit, ...]
    margin: float
    cue: str | None  # the named reason; None where the evidence is only statistical
    message: str
    underline: Span  # the telling words
    counterpart: Span  # the words that they should come after, or before


class MisplacedUnit(NamedTuple):
    """A unit that belongs further away than its neighbour's place."""

    unit: Unit
    passed: tuple[Unit, ...]  # those between it and its place, in document order
    edits: tuple[Edit, ...]  # none if no safe move cures it
    cue: str | None
    message: str
    underline: Span
    counterpart: Span  # the other paragraph's telling words
    destination: Span  # the opening of the paragraph that it belongs beside

    @property
    def goes_up(self) -> bool:
        return self.passed[0].first_block < self.unit.first_block


class OrderReport(NamedTuple):
    blocks: Sequence[Block] = ()
    margins: Mapping[int, float] = MappingProxyType({})  # by each pair's first block
    swaps: tuple[SwappedUnits, ...] = ()  # in document order; no two share a paragraph
    misplaced: tuple[MisplacedUnit, ...] = ()

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """Made on request, since a book has thousands and its findings need none."""
        blocks = self.blocks
        return tuple(Verdict(at, blocks[at].span, blocks[at + 1].span, margin) for at, margin in self.margins.items())


class Reordering(NamedTuple):
    """The best order of a passage. It has no edits when the passage is best as it stands."""

    places: tuple[Span, ...]  # each paragraph, with whatever travels with it
    order: tuple[int, ...]  # `places[order[i]]` moves to `places[i]`
    edits: tuple[Edit, ...]
