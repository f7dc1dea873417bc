"""What the order check reports."""

from typing import NamedTuple

from merihari.messages import Message
from merihari.text.edits import Edit
from merihari.text.prose import Span


class Verdict(NamedTuple):
    """On blocks `block` and `block + 1`, flagged or not."""

    block: int
    first: Span
    second: Span
    margin: float  # log odds that the swap reads better


class Finding(NamedTuple):
    block: int
    first: Span
    second: Span
    margin: float
    cue: str | None  # the named reason; None where the evidence is only statistical
    message: Message
    underline: Span  # the telling words
    counterpart: Span  # the words that they should come after, or before


class OrderReport(NamedTuple):
    verdicts: tuple[Verdict, ...]
    findings: tuple[Finding, ...]  # in document order; no two share a paragraph


class Reordering(NamedTuple):
    """The best order of a passage. It has no edits when the passage is best as it stands."""

    places: tuple[Span, ...]  # each paragraph, with whatever travels with it
    order: tuple[int, ...]  # `places[order[i]]` moves to `places[i]`
    edits: tuple[Edit, ...]
