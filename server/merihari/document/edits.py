"""An edit is plain data, so the command line and the editor apply the same one."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from merihari.document.prose import Span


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


def narrowed(source: str, edit: Edit) -> Edit:
    """Without what it leaves as it was, which is nearly all of it when an editor sends the whole text."""
    old, new = source[edit.start : edit.end], edit.text
    most = min(len(old), len(new))
    tail = bisect_left(range(1, most + 1), True, key=lambda size: not new.endswith(old[-size:]))
    head = bisect_left(range(1, most - tail + 1), True, key=lambda size: not new.startswith(old[:size]))
    return Edit(edit.start + head, edit.end - tail, new[head : len(new) - tail])


def rearrange(source: str, places: Sequence[Span], order: Sequence[int]) -> tuple[Edit, ...]:
    """Put the text of `places[order[i]]` in `places[i]`. What lies between the places stays."""
    return tuple(
        Edit(*place, source[slice(*places[taken])]) for place, taken in zip(places, order, strict=True)
        if place != places[taken]
    )  # fmt: skip
