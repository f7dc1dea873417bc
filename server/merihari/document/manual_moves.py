"""Moves by hand: one step up or down, or several parts of the outline to one place."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from merihari.document.blocks import Document, Kind
from merihari.document.edits import Edit, apply
from merihari.document.letters import movable_blocks
from merihari.document.moves import move_blocks, reorder_units, ties_of
from merihari.document.outline import outline, title_heading, walk
from merihari.document.prose import Span
from merihari.document.ties import Bond
from merihari.document.units import ATTACHED, neighbours, unit_at
from merihari.errors import RefusedError
from merihari.messages import _, translatable

_MOST_PLACES_TRIED = 12  # to get past a container or a quotation

NOTHING_TO_MOVE = translatable("There is nothing here to move. Put the cursor in a paragraph or on a heading.")
_AT_THE_EDGE = {
    -1: translatable("It cannot go any earlier."),
    1: translatable("It cannot go any later."),
}
_MIXED_LEVELS = translatable(
    "One of the chosen sections would become a subsection of another, so they cannot move together."
)
_SKIPS_A_LEVEL = translatable("There, its heading would skip a level.")
_DEEPEST_LEVEL = 6  # a bold line counts as deeper, and has no level to skip


def movable_at(document: Document, offset: int) -> range | None:
    """The blocks of the unit at `offset`, or of the section whose heading is there."""
    if unit := unit_at(document, offset):
        return unit.blocks
    index = document.block_at(offset)
    if index < 0 or document.blocks[index].kind is not Kind.HEADING or offset > document.blocks[index].end:
        return None
    return next(entry.blocks for entry in walk(outline(document)) if entry.blocks.start == index)


def can_step(document: Document, moved: range, direction: int) -> bool:
    """Whether there is anywhere to go. The move may still be unsafe."""
    free = movable_blocks(document)
    places = _places(document, moved, direction) if moved.start in free else ()
    return any(free.start <= joint <= free.stop for joint in islice(places, 1))


def step(document: Document, moved: range, direction: int) -> tuple[Edit, ...]:
    """Past the next unit, heading or container, up (-1) or down (1). A section passes a section."""
    pair = neighbours(document, document.blocks[moved.start].start, direction)
    refusals = []
    if pair and moved in (unit.blocks for unit in pair):
        try:
            return reorder_units(document, pair, (1, 0))
        except RefusedError as refusal:
            refusals.append(refusal)
    # Neighbours that cannot be swapped are not leapt over, which would surprise the writer.
    for before in () if refusals else islice(_places(document, moved, direction), _MOST_PLACES_TRIED):
        try:
            return gather(document, [moved], before)[0]
        except RefusedError as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else RefusedError(_(_AT_THE_EDGE[direction]))


def gather(document: Document, parts: Iterable[range], before: int) -> tuple[tuple[Edit, ...], int]:
    """Bring the parts together before block `before`, in their present order. Also gives where they then start."""
    runs = runs_of(parts)
    if sections := [run for run in runs if document.blocks[run.start].kind is Kind.HEADING]:
        before = _place_for_sections(document, sections, before)
        runs = [range(run.start, _before_back_matter(document, run.stop)) if run in sections else run for run in runs]
        before = _before_back_matter(document, before) if before >= runs[-1].stop else before
    runs = runs_of(range(_above_labels(document, run.start), _above_labels(document, run.stop)) for run in runs)
    before = _above_labels(document, before)
    if len(runs) == 1:
        edits = move_blocks(document, runs[0], before)
        return edits, moved_to(document.source, edits, document.span_of(runs[0]))
    order, moved = list(range(len(document.blocks))), document
    for run in runs:
        before = run.stop if before in run else before
    for run in runs:
        start, place = order.index(run.start), order.index(before) if before < len(order) else before
        if not start <= place <= start + len(run):
            edits = move_blocks(moved, range(start, start + len(run)), place)
            moved = document.syntax.read(apply(moved.source, edits))
            del order[start : start + len(run)]
            place -= len(run) * (place > start)
            order[place:place] = run
    low, high = min(runs[0].start, before), max(runs[-1].stop, before)
    start = document.blocks[low - 1].end if low else 0
    kept = len(document.source) - document.blocks[high].start if high < len(order) else 0
    edit = Edit(start, len(document.source) - kept, moved.source[start : len(moved.source) - kept])
    return (edit,), moved.blocks[order.index(runs[0].start)].start


def moved_to(source: str, edits: Sequence[Edit], span: Span) -> int:
    """Where the text of `span` starts once a move's edits are applied."""
    text, growth = source[slice(*span)], 0
    found = []
    for start, end, new in sorted(edits):
        # A section's labels travel above it, and those of the next stay behind.
        if new.strip() and (at := new.find(text if text in new else text.splitlines()[0])) >= 0:
            found.append((new.strip() != text.strip(), start + growth + at))
        growth += len(new) - (end - start)
    return min(found)[1] if found else span[0]


def with_attached(document: Document, joint: int) -> int:
    """The first joint from here on that parts no list, code or picture from what it follows."""
    while joint < len(document.blocks) and document.blocks[joint].kind in ATTACHED:
        joint += 1
    return joint


def _places(document: Document, moved: range, direction: int) -> Iterator[int]:
    """The blocks that it could stand before, nearest first. Nothing goes above the title, or past the back matter."""
    blocks = document.blocks
    if blocks[moved.start].kind is Kind.HEADING:
        sections = (entry.blocks for entry in walk(outline(document)) if entry.is_section)
        peers = [each for each in sections if document.levels[each.start] == document.levels[moved.start]]
        above = [each.start for each in reversed(peers) if each.start < moved.start]
        yield from above if direction < 0 else (each.stop for each in peers if each.stop > moved.stop)
        return
    for joint in range(moved.start - 1, -1, -1) if direction < 0 else range(moved.stop + 1, len(blocks) + 1):
        passed = blocks[joint if direction < 0 else joint - 1]
        if passed.kind is Kind.MATTER or (direction < 0 and joint == title_heading(document)):
            return
        if joint == len(blocks) or blocks[joint].kind not in (*ATTACHED, Kind.NOTE):
            yield joint


def _place_for_sections(document: Document, runs: Sequence[range], wanted: int) -> int:
    """The nearest at which they take over no paragraph or subsection: after what they were dropped in, or before."""
    levels = document.levels
    highest = [min(levels[index] for index in run if index in levels) for run in runs]
    if any(above < levels[run.start] for above, run in zip(highest, runs[1:], strict=False)):
        raise RefusedError(_(_MIXED_LEVELS))
    places = [*(index for index, level in levels.items() if level <= highest[-1]), document.end_of_text()]
    place = next((index for index in places if index >= wanted), places[-1])
    if wanted < place == runs[0].start:
        place = max((index for index in places if index < wanted and index != title_heading(document)), default=place)
    above = [level for index, level in levels.items() if index < place and not any(index in run for run in runs)]
    deepest = above[-1] + 1 if above else min(levels.values())
    if not document.syntax.levels_may_skip and deepest < levels[runs[0].start] <= _DEEPEST_LEVEL:
        raise RefusedError(_(_SKIPS_A_LEVEL))
    return place


def _before_back_matter(document: Document, end: int) -> int:
    """Where a section really ends, if a bibliography or the start of the appendices stands under its last heading."""
    tail = takewhile(lambda index: document.blocks[index].kind is not Kind.HEADING, range(end - 1, -1, -1))
    return min((at for at in tail if any(tie.bond is Bond.PART for tie in ties_of(document, at))), default=end)


def _above_labels(document: Document, joint: int) -> int:
    """A label that stands in a block of its own goes where the next block does."""
    while joint and any(tie.bond is Bond.NEXT for tie in ties_of(document, joint - 1)):
        if document.blocks[joint - 1].kind not in (Kind.MARKUP, Kind.EDGE):
            break
        joint -= 1
    return joint


def runs_of(parts: Iterable[range]) -> list[range]:
    """Parts that touch, or hold one another, are one."""
    runs: list[range] = []
    for part in sorted(parts, key=lambda part: part.start):
        if runs and part.start <= runs[-1].stop:
            runs[-1] = range(runs[-1].start, max(runs[-1].stop, part.stop))
        else:
            runs.append(part)
    return runs
