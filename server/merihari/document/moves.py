"""Moves that break no tie, tear nothing, and leave the rest of the document reading as it did.

Any other raises RefusedError.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

from merihari.document.blocks import Block, Document, Kind, Syntax, readable
from merihari.document.cache import cached_by_text
from merihari.document.edits import Edit, apply, rearrange
from merihari.document.enclosures import enclosures, torn_by
from merihari.document.letters import movable_blocks
from merihari.document.outline import title_heading
from merihari.document.regions import regions
from merihari.document.ties import Bond, Tie
from merihari.document.units import Unit, are_neighbours
from merihari.errors import RefusedError
from merihari.messages import _, translatable

_CONTEXT_BLOCKS = 32
_END_THEMSELVES = (Kind.HEADING, Kind.CODE, Kind.EDGE, Kind.MARKUP, Kind.MATTER)

_NOT_NEIGHBOURS = translatable("A heading or a divider lies between the paragraphs, so they cannot change places.")
_READS_OTHERWISE = translatable(
    "The move would change the document's structure, for example by joining two paragraphs."
)
_GOES_NOWHERE = translatable("It is already there.")
_FIXED_MATTER = translatable("A document's front and back matter stays where it is, and nothing moves past it.")
_TITLE_STAYS = translatable("The title stays where it is, and nothing goes above it.")
_OUTSIDE_THE_BODY = translatable(
    "A letter's addressee, its signature and the mail that it quotes stay where they are, and nothing moves into them."
)
_SHOWN = 24  # characters of a tie, in a refusal
_BROKEN_TIES = {
    Bond.FOLLOWING: translatable("What follows {text} at {place} may depend on it, so nothing moves past it."),
    Bond.PART: translatable("Another part of the work begins with {text} at {place}, so nothing moves past it."),
    Bond.UNKNOWN: translatable("It is not known to be safe to carry {text} at {place} along, so the paragraph stays."),
    Bond.SECTION: translatable("The move would make {text} at {place} name another section."),
    Bond.PREVIOUS: translatable("The move would part {text} at {place} from what stands before it."),
    Bond.NEXT: translatable("The move would part {text} at {place} from what follows it."),
    Bond.SERIES: translatable("The move would reorder {text} at {place} and another like it, and their order matters."),
}


def reorder_units(document: Document, units: Sequence[Unit], order: Sequence[int]) -> tuple[Edit, ...]:
    """Put `units[order[i]]` where `units[i]` stands. What lies between them stays."""
    if not are_neighbours(document, units):
        raise RefusedError(_(_NOT_NEIGHBOURS))
    moved = [unit for place, unit in enumerate(units) if order[place] != place]
    _refuse_fixed(document, [index for unit in moved for index in unit.blocks])
    refuse_tearing(document, [joint for unit in moved for joint in (unit.first_block, unit.last_block + 1)])
    for unit in moved:
        _refuse_carrying(document, unit.blocks)
    # What lies between the units stays, and is passed too.
    edges = [edge for unit in units for edge in (unit.first_block, unit.last_block + 1)]
    parts = [range(*part) for part in pairwise(edges)]
    new_places = [at if at % 2 else 2 * order.index(at // 2) for at in range(len(parts))]
    for one, other in combinations(range(len(parts)), 2):
        if new_places[one] > new_places[other] and parts[one] and parts[other]:
            _refuse_exchanging(document, parts[one], parts[other])
    edits = rearrange(document.source, [unit.span for unit in units], order)
    last, gap = units[-1].last_block, _gap_before(document, units[-1].last_block + 1)
    if edits and not _padding(document, last, last + 1, gap):
        padding = _padding(document, units[order[-1]].last_block, last + 1, gap)
        edits = (*edits[:-1], edits[-1]._replace(text=edits[-1].text + padding))
    start = units[0].first_block
    expected = list(range(start, units[-1].last_block + 1))
    for place, taken in reversed(list(zip(units, order, strict=True))):
        expected[place.first_block - start : place.last_block + 1 - start] = units[taken].blocks
    _refuse_misreading(document, edits, expected)
    return edits


def move_blocks(document: Document, moved: range, before: int) -> tuple[Edit, ...]:
    """Take any run of blocks, such as a unit or a section, to stand before block `before`, or at the end."""
    if moved.start <= before <= moved.stop:
        raise RefusedError(_(_GOES_NOWHERE))
    expected = [*moved, *range(before, moved.start)] if before < moved.start else [*range(moved.stop, before), *moved]
    start, middle, stop = sorted((moved.start, moved.stop, before))
    _refuse_exchanging(document, range(start, middle), range(middle, stop))
    _refuse_fixed(document, expected)
    refuse_tearing(document, [start, middle, stop])
    _refuse_carrying(document, moved)
    if document.blocks[moved.start].kind is not Kind.HEADING and _is_a_boxs_title(document, before):
        raise RefusedError(_(_TITLE_STAYS))
    for edits in _cuts_and_pastes(document, moved, before):
        with suppress(RefusedError):
            _refuse_misreading(document, edits, expected)
            return edits
    raise RefusedError(_(_READS_OTHERWISE))


def _cuts_and_pastes(document: Document, moved: range, before: int) -> Iterable[tuple[Edit, ...]]:
    """The blocks take one of the gaps beside them along: the narrower first, since the wider may set off a heading."""
    source, blocks = document.source, document.blocks
    start, end = blocks[moved.start].start, blocks[moved.stop - 1].end
    gaps = [(end, blocks[moved.stop].start)] if moved.stop < len(blocks) else []
    gaps += [(blocks[moved.start - 1].end, start)] if moved.start else []
    # A paragraph stays with the text above a heading, and a section with the heading below it.
    is_heading = [block.kind is Kind.HEADING for block in (blocks[moved.start], *blocks[before : before + 1])]
    goes_after = before > 0 and (before == movable_blocks(document).stop or is_heading == [False, True])
    place = blocks[before - 1].end if goes_after else blocks[before].start
    above, below = (moved.stop - 1, before) if goes_after else (before - 1, moved.start)
    padding = _padding(document, above, below, _gap_before(document, before))
    for low, high in sorted(gaps, key=lambda gap: gap[1] - gap[0]):
        if (gap := source[low:high]).isspace():
            left = _gap_before(document, moved.start if low == end else moved.stop)
            cut = Edit(min(low, start), max(high, end), _padding(document, moved.start - 1, moved.stop, left))
            for joint in (gap, gap * 2):
                if goes_after:
                    pasted = joint + _padding(document, before - 1, moved.start, joint) + source[start:end] + padding
                else:
                    pasted = padding + source[start:end] + joint + _padding(document, moved.stop - 1, before, joint)
                yield tuple(sorted([cut, Edit(place, place, pasted)]))


def _gap_before(document: Document, index: int) -> str:
    blocks = document.blocks
    return document.source[blocks[index - 1].end : blocks[index].start] if 0 < index < len(blocks) else ""


def _padding(document: Document, above: int, below: int, gap: str) -> str:
    """A second line end, if one alone would part text from a heading. To pandoc, that heading would be more text."""
    blocks = document.blocks
    if above < 0 or below >= len(blocks) or document.syntax.line_break_ends_paragraph or gap.count("\n") != 1:
        return ""
    is_glued = blocks[below].kind is Kind.HEADING and blocks[above].kind not in _END_THEMSELVES
    return ("\r\n" if "\r" in gap else "\n") * is_glued


def _refuse_fixed(document: Document, displaced: Sequence[int]) -> None:
    if any(document.blocks[index].kind is Kind.MATTER for index in displaced):
        raise RefusedError(_(_FIXED_MATTER))
    if not all(index in movable_blocks(document) for index in displaced):
        raise RefusedError(_(_OUTSIDE_THE_BODY))
    if title_heading(document) in displaced:
        raise RefusedError(_(_TITLE_STAYS))


def _is_a_boxs_title(document: Document, index: int) -> bool:
    kinds = [block.kind for block in document.blocks[max(index - 1, 0) : index + 1]]
    return kinds == [Kind.EDGE, Kind.HEADING] and any(each.first_block == index - 1 for each in enclosures(document))


def refuse_tearing(document: Document, joints: Sequence[int]) -> None:
    """Joint `i` lies just before block `i`."""
    _refuse_cutting(document, joints)
    torn = (each for each in regions(document) if len({each.first_block < at <= each.last_block for at in joints}) > 1)
    if joints and (passage := next(torn, None) or torn_by(document, joints)):
        place = document.syntax.place(document, passage.offset)
        reason = _("The move would tear the passage that opens with {opener} at {place}.")
        raise RefusedError(reason.format(opener=passage.opener, place=place))


def ties_of(document: Document, index: int) -> tuple[Tie, ...]:
    block = document.blocks[index]
    return _ties_in(document.source[block.start : block.end], block.kind, document.syntax)


@cached_by_text
def _ties_in(text: str, kind: Kind, syntax: Syntax) -> tuple[Tie, ...]:
    return tuple(syntax.ties(readable(text), kind))


def _refuse_cutting(document: Document, joints: Iterable[int]) -> None:
    """Joint `i` lies just before block `i`."""
    for joint in joints:
        sides = {joint - 1: Bond.NEXT, joint: Bond.PREVIOUS}
        for index, tie in _ties(document, (at for at in sides if 0 <= at < len(document.blocks))):
            if tie.bond is sides[index]:
                raise _broken_tie(document, index, tie)


def _refuse_carrying(document: Document, carried: range) -> None:
    """What stands under a heading that moves too keeps its surroundings."""
    for index, tie in _ties(document, _above_headings(document, carried)):
        if tie.bond is Bond.UNKNOWN:
            raise _broken_tie(document, index, tie)


def _refuse_exchanging(document: Document, earlier: range, later: range) -> None:
    """Every move is an exchange of two runs of blocks, whichever of them the writer thinks of as moving."""
    for own, other in ((earlier, later), (later, earlier)):
        names = {tie.name for _, tie in _ties(document, other) if tie.bond in (Bond.SERIES, Bond.READER)}
        changes_section = _above_headings(document, own) if _above_headings(document, other) != other else ()
        for index, tie in _ties(document, own):
            if (
                tie.bond in (Bond.FOLLOWING, Bond.PART)
                or (tie.bond is Bond.SERIES and tie.name in names)
                or (tie.bond is Bond.SECTION and index in changes_section)
            ):
                raise _broken_tie(document, index, tie)


def _above_headings(document: Document, blocks: range) -> range:
    return range(blocks.start, next((at for at in blocks if document.blocks[at].kind is Kind.HEADING), blocks.stop))


def _ties(document: Document, indices: Iterable[int]) -> Iterator[tuple[int, Tie]]:
    return ((index, tie) for index in indices for tie in ties_of(document, index))


def _broken_tie(document: Document, index: int, tie: Tie) -> RefusedError:
    base = document.blocks[index].start
    text = "".join(document.source[base + tie.start : base + tie.end].strip().splitlines()[:1])[:_SHOWN]
    place = document.syntax.place(document, base + tie.start)
    return RefusedError(_(_BROKEN_TIES[tie.bond]).format(place=place, text=text))


def _refuse_misreading(document: Document, edits: Sequence[Edit], expected: Sequence[int]) -> None:
    """Reads only the surroundings again: as much of them as reads the same alone as it does in the document."""
    blocks, source = document.blocks, document.source
    first, stop, context = min(expected), max(expected) + 1, _CONTEXT_BLOCKS
    while True:
        low, high = max(first - context, 0), min(stop + context, len(blocks))
        start = source.rfind("\n", 0, blocks[low].start) + 1 if low else 0
        excerpt = source[start : blocks[high - 1].end if high < len(blocks) else len(source)]
        is_whole = len(excerpt) == len(source)
        sizes, title = (_sizes(blocks), document.title) if is_whole else _structure(excerpt, document.syntax)
        if sizes == _sizes(blocks[low:high]) or high - low == len(blocks):
            break
        context *= 4
    moved = apply(excerpt, [Edit(edit.start - start, edit.end - start, edit.text) for edit in edits])
    moved_sizes, moved_title = _structure(moved, document.syntax)
    wanted = [*blocks[low:first], *(blocks[index] for index in expected), *blocks[stop:high]]
    moves_a_heading = any(blocks[index].kind is Kind.HEADING for index in expected)
    if moved_sizes != _sizes(wanted) or not (moves_a_heading or moved_title == title):
        raise RefusedError(_(_READS_OTHERWISE))


@cached_by_text
def _structure(source: str, syntax: Syntax) -> tuple[list[tuple[Kind, int]], str]:
    document = syntax.read(source)
    return _sizes(document.blocks), document.title


def _sizes(blocks: Iterable[Block]) -> list[tuple[Kind, int]]:
    return [(block.kind, block.end - block.start) for block in blocks]
