"""A document in HTML, as its reader sees it, with the highlights and the telling words marked."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from merihari.cli.checked import Checked
from merihari.cli.formats.elements import Html, join, tag
from merihari.messages import Language, Message
from merihari.text.document import Block, Kind
from merihari.text.prose import Mark, Prose

_MATTER = Message("文書の情報", "About this document")
_NUMBER = re.compile(r"[0-9]{1,9}(?=[.)] )")
_BOXED = (Kind.CODE, Kind.MATH, Kind.TABLE)


class _Stroke(NamedTuple):
    start: int
    end: int
    element: str
    title: str


class Manuscript:
    def __init__(self, checked: Checked, language: Language) -> None:
        self._document, self._language = checked.document, language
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
        if block.kind is Kind.BREAK:
            return Html("<hr>")
        if block.kind is Kind.MATTER:
            return tag("details.markup", tag("summary", _MATTER.text(self._language)), source)
        if block.kind in _BOXED:
            return tag("pre", source)
        if not block.prose:
            return tag("p" if block.kind is Kind.FOREIGN else "p.markup", source) if source else Html()
        if block.kind is Kind.LIST:
            return tag("ul", *self._items(block, source, "li"))
        if block.kind in (Kind.QUOTE, Kind.NOTE):
            return tag("blockquote", *self._items(block, source, "p"))
        element = "h3" if block.kind is Kind.HEADING else "p"
        return join(*(tag(element, self._prose(prose, block.start)) for prose in block.prose))

    def _items(self, block: Block, source: str, element: str) -> Iterator[Html]:
        """The prose of a list or a quote, with the code and other lines that lie between it."""
        position = 0
        for prose in (each for each in block.prose if each.text):
            start, end = prose.source_span(0, len(prose.text), 0)
            *lines, lead = source[position:start].split("\n")
            yield _verbatim(lines[1:] if position else lines)
            content, number = self._prose(prose, block.start), _NUMBER.search(lead)
            yield tag("li.numbered", content, value=number[0]) if number else tag(element, content)
            position = end
        yield _verbatim(source[position:].split("\n")[1:])

    def _prose(self, prose: Prose, base: int) -> Html:
        if not prose.text:
            return Html()
        start, end = prose.source_span(0, len(prose.text), base)
        strokes = [*_within(self._telling, start, end), *_within(self._highlights, start, end)]
        spans = [np.searchsorted(prose.starts, (each.start - base, each.end - base)).tolist() for each in strokes]
        bold = prose.marks & Mark.BOLD
        cuts = sorted({0, len(prose.text), *(np.flatnonzero(bold[1:] != bold[:-1]) + 1).tolist()}.union(*spans))
        pieces = [prose.shown(left, right) for left, right in pairwise(cuts)]
        pieces = [tag("strong", piece) if bold[left] else piece for left, piece in zip(cuts, pieces, strict=False)]
        for stroke, (first, last) in zip(strokes, spans, strict=True):
            for index in range(bisect_left(cuts, first), bisect_left(cuts, last)):
                pieces[index] = tag(stroke.element, pieces[index], title=stroke.title)
        return join(*pieces)


def _verbatim(lines: list[str]) -> Html:
    text = "\n".join(line.rstrip() for line in lines).strip("\n")
    return tag("pre", text) if re.search(r"\w", text) else Html()


def _within(strokes: list[_Stroke], start: int, end: int) -> list[_Stroke]:
    first = bisect_right(strokes, start, key=lambda stroke: stroke.end)
    return strokes[first : bisect_right(strokes, end - 1, key=lambda stroke: stroke.start)]
