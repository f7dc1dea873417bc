"""All that the cues say of a document. It is kept by passage, so an edit has only its surroundings read again."""

from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Document
from merihari.document.cache import caches_in_use
from merihari.errors import Checkpoint
from merihari.order.cues import objections_to
from merihari.order.cues.distant import breaches
from merihari.order.cues.distant.breach import Breach
from merihari.order.cues.layout import REACH, Layout
from merihari.order.cues.objection import Objections
from merihari.order.model.surroundings import block_hashes

_SHORTEST, _LONGEST, _CUT_ODDS = 200, 600, 64  # blocks in a passage


class Survey(NamedTuple):
    """The objections are by first block."""

    pairs: dict[int, Objections]  # to swapping two paragraphs alone
    units: dict[int, Objections]  # to swapping two units, of which at least one is more than a paragraph
    breaches: list[Breach]


def survey(document: Document, checkpoint: Checkpoint) -> Survey:
    found, hashes, cache = Survey({}, {}, []), block_hashes(document), caches_in_use()[survey]
    for passage in _passages(hashes):
        checkpoint()
        around = range(max(passage.start - REACH, 0), min(passage.stop + REACH, len(hashes)))
        own = range(passage.start - around.start, passage.stop - around.start)
        key = hash((hashes[around.start : around.stop], around.start == 0, own, document.syntax))
        # It is charged as a part of the text would be, so that old versions make way.
        kept = cache.get(key) or cache.keep(key, _read(Layout.of(document, around), own), len(own) * 10)
        found.pairs.update((first + around.start, sides) for first, sides in kept.pairs.items())
        found.units.update((first + around.start, sides) for first, sides in kept.units.items())
        found.breaches.extend(breach.shifted(around.start) for breach in kept.breaches)
    return found


def _passages(hashes: tuple[int, ...]) -> Iterator[range]:
    """The text itself says where to cut, so a new paragraph leaves the other passages as they were."""
    start = 0
    for index, block in enumerate(hashes):
        if index - start >= _SHORTEST and (block % _CUT_ODDS == 0 or index - start == _LONGEST):
            yield range(start, index)
            start = index
    yield range(start, len(hashes))


def _read(layout: Layout, own: range) -> Survey:
    found = Survey({}, {}, [breach for breach in breaches(layout) if breach.earlier in own])
    for first in filter(layout.paragraph, own):
        if not layout.paragraph(second := layout.unit_stop(first)):
            continue
        stop = layout.unit_stop(second)
        if second == first + 1 and (sides := objections_to(layout, first, second, second + 1)):
            found.pairs[first] = sides
        if stop > first + 2 and (sides := objections_to(layout, first, second, stop)):
            found.units[first] = sides
    return found
