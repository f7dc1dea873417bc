"""Discourse cues: words that say which of two paragraphs comes first. Those here compare neighbours."""

from collections.abc import Sequence

from merihari.document.blocks import Document
from merihari.document.words import Words
from merihari.order.cues import chronology, connectives, definitions, distant, frame, questions, references, sequence
from merihari.order.cues.layout import Layout
from merihari.order.cues.objection import LOOSE, Objection, Objections
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.surroundings import Surroundings

# Where several cues object, the earlier here explains it best.
_MODULES = (sequence, frame, definitions, questions, chronology, references, connectives)
REASONS = {
    value.name: value
    for module in (*_MODULES, *distant.MODULES)
    for value in vars(module).values()
    if isinstance(value, Reason)
}
NAMES: tuple[str, ...] = tuple(cue + tier for tier in ("", LOOSE) for cue in REASONS)
_RANKS = {name: rank for rank, name in enumerate(NAMES)}


def objections(document: Document, words: Sequence[tuple[Words, ...]]) -> dict[int, Objections]:
    """By the first block of each pair that a cue speaks about. The most telling objection comes first."""
    layout = Layout.of(document, range(len(document.blocks)), words)
    found = ((first, objections_to(layout, first, first + 1, first + 2)) for first in document.pairs())
    return {first: sides for first, sides in found if sides}


def objections_to(layout: Layout, first: int, second: int, stop: int) -> Objections | None:
    """To the order of blocks `first:second` and `second:stop`, each of which starts with a paragraph."""
    around, earlier, later = Surroundings(layout, first, stop), layout.prose[first], layout.prose[second]
    written, swapped = _by_cue(around, earlier, later), _by_cue(around, later, earlier)
    # What is as wrong either way round is not cured by a swap.
    if written.keys() == swapped.keys():
        return None
    return Objections(
        tuple(objection for cue, objection in written.items() if cue not in swapped),
        tuple(objection for cue, objection in swapped.items() if cue not in written),
    )


def objections_before_next(layout: Layout, first: int) -> list[Objection]:
    """To the unit at `first` standing before the next, whether or not a swap would cure them."""
    second = layout.unit_stop(first)
    if not (later := layout.paragraph(second)):
        return []
    return list(_by_cue(Surroundings(layout, first, layout.unit_stop(second)), layout.prose[first], later).values())


def rank(objection: Objection) -> int:
    """The most telling is the lowest: the strict before the loose, then in the order of `REASONS`."""
    return _RANKS[objection.cue]


def _by_cue(around: Surroundings, earlier: Paragraph, later: Paragraph) -> dict[str, Objection]:
    best: dict[str, Objection] = {}
    for found in sorted((each for module in _MODULES for each in module.objections(around, earlier, later)), key=rank):
        best.setdefault(found.reason.name, found)
    return {found.cue: found for found in best.values()}
