"""An edit is plain data, so the command line and the editor apply the same one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from merihari.text.document import Document
from merihari.text.prose import Span


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply(source: str, edits: Iterable[Edit]) -> str:
    """The edits must not overlap, and all refer to `source` as it is."""
    pieces, position = [], 0
    for edit in sorted(edits):
        pieces += [source[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, source[position:]])


def rearrange(source: str, places: Sequence[Span], order: Sequence[int]) -> tuple[Edit, ...]:
    """Put the text of `places[order[i]]` in `places[i]`. What lies between the places stays."""
    return tuple(
        Edit(*place, source[slice(*places[taken])]) for place, taken in zip(places, order, strict=True)
        if place != places[taken]
    )  # fmt: skip


def swap(document: Document, index: int) -> tuple[Edit, ...]:
    """Exchange blocks `index` and `index + 1`."""
    return rearrange(document.source, [block.span for block in document.blocks[index : index + 2]], (1, 0))
