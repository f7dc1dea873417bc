"""One run of prose, with its author's bold, ruby and struck-out text, and the report's own marks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from merihari.cli.formats.html.elements import Html, join, tag
from merihari.document.prose import ATOM, Mark, Prose
from merihari.document.ruby import rubies

_ELEMENTS = {Mark.BOLD.value: "strong", Mark.STRUCK.value: "s"}


class Stroke(NamedTuple):
    """A highlight or an underline over part of the source."""

    start: int
    end: int
    element: str
    title: str


class Strokes:
    def __init__(self, strokes: Iterable[Stroke]) -> None:
        self._strokes = sorted(strokes)
        self._reach = list(accumulate((stroke.end for stroke in self._strokes), max))

    def within(self, start: int, end: int) -> list[Stroke]:
        last = bisect_left(self._strokes, end, key=lambda stroke: stroke.start)
        return [stroke for stroke in self._strokes[bisect_right(self._reach, start) : last] if stroke.end > start]


def inline(prose: Prose, source: str, base: int, strokes: Strokes) -> Html:
    """`base` is where the run's block starts in `source`."""
    if not prose.text:
        return Html()
    drawn = strokes.within(*prose.source_span(0, len(prose.text), base))
    spans = [np.searchsorted(prose.starts, (each.start - base, each.end - base)).tolist() for each in drawn]
    ruby = list(rubies(prose, source, base))
    atoms = dict(zip((at for at, each in enumerate(prose.text) if each == ATOM), prose.atoms, strict=True))
    styles = prose.marks & sum(_ELEMENTS)
    changes = (np.flatnonzero(styles[1:] != styles[:-1]) + 1).tolist()
    edges = (*spans, *(each[:2] for each in ruby), *((at, at + 1) for at in atoms))
    cuts = sorted({0, len(prose.text), *changes}.union(*edges))

    pieces = []
    for left, right in pairwise(cuts):
        piece = tag("code", atoms[left]) if left in atoms else prose.text[left:right]
        for mark, element in _ELEMENTS.items():
            piece = tag(element, piece) if styles[left] & mark else piece
        pieces.append(piece)
    for stroke, (start, end) in zip(drawn, spans, strict=True):
        for index in range(bisect_left(cuts, start), bisect_left(cuts, end)):
            pieces[index] = tag(stroke.element, pieces[index], title=stroke.title)
    for start, end, reading in reversed(ruby):
        under = slice(bisect_left(cuts, start), bisect_left(cuts, end))
        pieces[under] = [tag("ruby", *pieces[under], tag("rt", reading))]
    return join(*pieces)
