"""Discourse cues: words that say which of two paragraphs comes first."""

from collections.abc import Sequence

from merihari.order.cues import chronology, connectives, definitions, frame, questions, references, sequence
from merihari.order.cues.lexicon import table
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import LOOSE, Clash, Layout, Scene
from merihari.order.cues.wording import objection_of
from merihari.order.objection import Objections
from merihari.text.document import Document
from merihari.text.words import Words

NAMES: tuple[str, ...] = tuple(cue + tier for tier in ("", LOOSE) for cue in table("reasons"))

_RANKS = {name: rank for rank, name in enumerate(NAMES)}


def objections(document: Document, words: Sequence[tuple[Words, ...]]) -> dict[int, Objections]:
    """By the first block of each pair that a cue speaks about. The most telling objection comes first."""
    found = {}
    layout = Layout(document, words)
    for block in document.pairs():
        scene = Scene(layout, block)
        first, second = layout.paragraph(block), layout.paragraph(block + 1)
        assert first and second
        written, swapped = _clashes(scene, first, second), _clashes(scene, second, first)
        # What is as wrong either way round is not cured by a swap.
        if written.keys() != swapped.keys():
            one, other = document.blocks[block : block + 2]
            found[block] = Objections(
                tuple(objection_of(clash, one, other) for name, clash in written.items() if name not in swapped),
                tuple(objection_of(clash, other, one) for name, clash in swapped.items() if name not in written),
            )
    return found


def _clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> dict[str, Clash]:
    """By name, one for each cue: the strict before the loose, then in the order of `reasons.toml`."""
    found: list[Clash] = []
    # Most paragraphs hold no cue at all, so each class is asked only where it could object.
    if earlier.steps or later.steps:
        found += sequence.clashes(scene, earlier, later)
    if earlier.moments and later.moments:
        found += chronology.clashes(scene, earlier, later)
    if earlier.dependence:
        found += connectives.clashes(scene, earlier, later)
    if earlier.pointers or earlier.done or scene.opens:
        found += references.clashes(scene, earlier, later)
    if later.names or earlier.surname or scene.opens:
        found += definitions.clashes(scene, earlier, later)
    if later.question or scene.short:
        found += questions.clashes(scene, earlier, later)
    if earlier.head or scene.opens or scene.closes:
        found += frame.clashes(scene, earlier, later)
    if scene.before_exhibit:
        found += frame.lead_in_clashes(scene, earlier, later)
    if not found:
        return {}
    best: dict[str, Clash] = {}
    for clash in sorted(found, key=lambda clash: _RANKS[clash.name]):
        best.setdefault(clash.cue, clash)
    return {clash.name: clash for clash in best.values()}
