"""What binds a block to its place. A syntax names the ties, and no move or deletion may break one."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from merihari.document.blocks import Document, Kind
from merihari.document.cache import cached_by_text
from merihari.document.syntax import Syntax, readable
from merihari.errors import RefusedError
from merihari.messages import _, translatable

_SHOWN = 24  # characters of a tie, in a refusal


class Bond(Enum):
    FOLLOWING = auto()  # a definition, a setting or an include. All that follows may depend on it, so nothing passes it
    PART = auto()  # begins the appendices or the back matter. Nothing passes it, and a section ends before it
    UNKNOWN = auto()  # not known to be safe to carry, so it moves only with its whole section
    SECTION = auto()  # a label that names whichever section it is in
    PREVIOUS = auto()  # belongs to the block before
    NEXT = auto()
    SERIES = auto()  # keeps its order among all ties of its name
    READER = auto()  # keeps its order among the SERIES ties of its name, though not among other readers


class Tie(NamedTuple):
    bond: Bond
    start: int  # in its block
    end: int
    name: str = ""


_REASONS = {
    Bond.FOLLOWING: translatable("What follows {text} at {place} may depend on it, so nothing moves past it."),
    Bond.PART: translatable("Another part of the work begins with {text} at {place}, so nothing moves past it."),
    Bond.UNKNOWN: translatable("It is not known to be safe to carry {text} at {place} along, so the paragraph stays."),
    Bond.SECTION: translatable("The move would make {text} at {place} name another section."),
    Bond.PREVIOUS: translatable("The move would part {text} at {place} from what stands before it."),
    Bond.NEXT: translatable("The move would part {text} at {place} from what follows it."),
    Bond.SERIES: translatable("The move would reorder {text} at {place} and another like it, and their order matters."),
}


def ties_matching(pattern: re.Pattern[str], text: str) -> Iterator[Tie]:
    """A group is named for its bond, as `following` is, or for a bond and a name, as `series_notes` is."""
    for match in pattern.finditer(text):
        bond, _, name = (match.lastgroup or "").upper().partition("_")
        if bond in Bond.__members__:
            yield Tie(Bond[bond], *match.span(match.lastgroup or 0), name.lower())


def ties_of(document: Document, index: int) -> tuple[Tie, ...]:
    block = document.blocks[index]
    return _ties_in(document.source[block.start : block.end], block.kind, document.syntax)


@cached_by_text
def _ties_in(text: str, kind: Kind, syntax: Syntax) -> tuple[Tie, ...]:
    return tuple(syntax.ties(readable(text), kind))


def refuse_cutting(document: Document, joints: Iterable[int]) -> None:
    """Joint `i` lies just before block `i`."""
    for joint in joints:
        sides = {joint - 1: Bond.NEXT, joint: Bond.PREVIOUS}
        for index, tie in _ties(document, (at for at in sides if 0 <= at < len(document.blocks))):
            if tie.bond is sides[index]:
                raise _refusal(document, index, tie)


def refuse_carrying(document: Document, carried: range) -> None:
    """What stands under a heading that moves too keeps its surroundings."""
    for index, tie in _ties(document, _above_headings(document, carried)):
        if tie.bond is Bond.UNKNOWN:
            raise _refusal(document, index, tie)


def refuse_exchanging(document: Document, earlier: range, later: range) -> None:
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
                raise _refusal(document, index, tie)


def _above_headings(document: Document, blocks: range) -> range:
    return range(blocks.start, next((at for at in blocks if document.blocks[at].kind is Kind.HEADING), blocks.stop))


def _ties(document: Document, indices: Iterable[int]) -> Iterator[tuple[int, Tie]]:
    return ((index, tie) for index in indices for tie in ties_of(document, index))


def _refusal(document: Document, index: int, tie: Tie) -> RefusedError:
    base = document.blocks[index].start
    text = "".join(document.source[base + tie.start : base + tie.end].strip().splitlines()[:1])[:_SHOWN]
    place = document.syntax.place(document, base + tie.start)
    return RefusedError(_(_REASONS[tie.bond]).format(place=place, text=text))
