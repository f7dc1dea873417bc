"""A document in HTML, as its reader sees it, with the highlights and the telling words marked."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from merihari.cli.checked import Checked
from merihari.cli.formats.elements import Html, join, tag
from merihari.messages import Language
from merihari.text.document import Kind
from merihari.text.prose import Mark, Prose

_WRAPPERS = {Kind.LIST: ("ul", "li"), Kind.QUOTE: ("blockquote", "p"), Kind.NOTE: ("aside", "p")}
_BOXED = (Kind.CODE, Kind.MATH, Kind.TABLE)


class _Stroke(NamedTuple):
    start: int
    end: int
    element: str
    title: str


class Manuscript:
    def __init__(self, checked: Checked, language: Language) -> None:
        self._document = checked.document
        self._highlights = sorted(
            _Stroke(each.start, each.end, "mark", each.reason.text(language)) for each in checked.highlights
        )
        self._telling = sorted(
            _Stroke(*span, element, finding.message.text(language))
            for finding in checked.findings
            for span, element in ((finding.underline, "u"), (finding.counterpart, "u.counterpart"))
        )

    def block(self, index: int) -> Html:
        block = self._document.blocks[index]
        source = self._document.source[block.start : block.end]
        runs = [self._prose(prose, block.start) for prose in block.prose]
        if block.kind is Kind.BREAK:
            return Html("<hr>")
        if block.kind in _BOXED:
            return tag("pre", source)
        if not runs:
            return tag("p" if block.kind is Kind.FOREIGN else "p.markup", source)
        if block.kind in _WRAPPERS:
            outer, inner = _WRAPPERS[block.kind]
            return tag(outer, *(tag(inner, run) for run in runs))
        return join(*(tag("h3" if block.kind is Kind.HEADING else "p", run) for run in runs))

    def _prose(self, prose: Prose, base: int) -> Html:
        if not prose.text:
            return Html()
        start, end = prose.source_span(0, len(prose.text), base)
        strokes = [*_within(self._telling, start, end), *_within(self._highlights, start, end)]
        spans = [np.searchsorted(prose.starts, (each.start - base, each.end - base)).tolist() for each in strokes]
        bold = prose.marks & Mark.BOLD
        cuts = {0, len(prose.text), *(np.flatnonzero(bold[1:] != bold[:-1]) + 1).tolist()}.union(*spans)
        pieces = []
        for left, right in pairwise(sorted(cuts)):
            piece = tag("strong", prose.shown(left, right)) if bold[left] else prose.shown(left, right)
            for stroke, (first, last) in zip(strokes, spans, strict=True):
                if first <= left < last:
                    piece = tag(stroke.element, piece, title=stroke.title)
            pieces.append(piece)
        return join(*pieces)


def _within(strokes: list[_Stroke], start: int, end: int) -> list[_Stroke]:
    first = bisect_right(strokes, start, key=lambda stroke: stroke.end)
    return strokes[first : bisect_right(strokes, end - 1, key=lambda stroke: stroke.start)]
