"""What binds a block to its place. A syntax names the ties, and no move or deletion may break one."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple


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


def ties_matching(pattern: re.Pattern[str], text: str) -> Iterator[Tie]:
    """A group is named for its bond, as `following` is, or for a bond and a name, as `series_notes` is."""
    for match in pattern.finditer(text):
        bond, _, name = (match.lastgroup or "").upper().partition("_")
        if bond in Bond.__members__:
            yield Tie(Bond[bond], *match.span(match.lastgroup or 0), name.lower())
