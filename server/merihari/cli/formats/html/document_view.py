"""A document in HTML, as its reader sees it, with the highlights and the telling words marked."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby, pairwise
from textwrap import dedent
from typing import NamedTuple

import numpy as np

from merihari.cli.formats.html.elements import Html, join, tag
from merihari.cli.results import FileResult
from merihari.document.blocks import Block, Document, Kind
from merihari.document.coverage import passed_over
from merihari.document.prose import ATOM, Mark, Prose, Span
from merihari.document.redaction import redaction_of, without_invisible
from merihari.document.ruby import rubies
from merihari.messages import _, translatable
from merihari.rules import RULES
from merihari.rules.finding import Finding

_BOXED = (Kind.CODE, Kind.MATH, Kind.TABLE)
_STAND_INS = {
    Kind.IMAGE: translatable("(picture)"),
    Kind.MATH: translatable("(equation)"),
    Kind.CODE: translatable("(code)"),
}
_NOT_READ = translatable("(markup that was not read)")

_ELEMENTS = {Mark.BOLD.value: "strong", Mark.STRUCK.value: "s"}

# Syntaxes nest a list by indenting it, by repeating its marker, or by a command, which `plain_list_line` reads.
_MARKER = re.compile(r"[\s>]*+(?:(?P<number>[0-9]{1,9})[.)]\s|(?P<run>[-+*.]++)\s|(?P<other>#\.\s|[:/]\s))")
_FENCE = re.compile(r"[\s>]*+(?:```|~~~|----)")


class _Annotation(NamedTuple):
    """A highlight or an underline over part of the source."""

    start: int
    end: int
    element: str
    title: str


class _Annotations:
    def __init__(self, annotations: Iterable[_Annotation]) -> None:
        self._annotations = sorted(annotations)
        self._reach = list(accumulate((annotation.end for annotation in self._annotations), max))

    def within(self, start: int, end: int) -> list[_Annotation]:
        last = bisect_left(self._annotations, end, key=lambda annotation: annotation.start)
        first = bisect_right(self._reach, start)
        return [each for each in self._annotations[first:last] if each.end > start]


class DocumentView:
    """`anchor` starts the id of everything in this document's part of the page."""

    def __init__(self, result: FileResult, anchor: str) -> None:
        self.redaction = redaction_of(result.document)
        self.result, self.document, self.anchor = result, self.redaction.document, anchor
        self._annotations = _Annotations(self._all_annotations())
        self._numbers: dict[int, list[int]] = {}
        for number, finding in enumerate(result.findings, 1):
            for block in finding.blocks:
                self._numbers.setdefault(block, []).append(number)

    def whole(self) -> Html:
        return tag("div.manuscript", *map(self._placed, range(len(self.document.blocks))), lang="ja")

    def link(self, index: int) -> str:
        return f"#{self.anchor}-b{index}"

    def place(self, offset: int) -> str:
        return self.document.syntax.place(self.document, offset)

    def message(self, finding: Finding) -> str:
        """Its rule's own words stand in for a reason that would quote hidden text."""
        spans = [finding.span, *(each.span for each in finding.related_here)]
        blocks = {*finding.blocks, *(self.document.block_at(start) for start, _end in spans)}
        is_private = any(map(self.redaction.is_hidden, spans)) or self.redaction.is_revealed_by(finding.message, blocks)
        elsewhere = (redaction_of(other.document).is_hidden(span) for span, _note, other in finding.related if other)
        return _(RULES[finding.code].summary) if is_private or any(elsewhere) else finding.message

    def badges(self, blocks: range) -> Html:
        """A link to each finding about these blocks."""
        numbers = sorted({number for block in blocks for number in self._numbers.get(block, ())})
        return join(*(tag("a.badge", str(number), href=f"#{self.anchor}-f{number}") for number in numbers))

    def block(self, index: int) -> Html:
        block, whole = self.document.blocks[index], self.document.source
        source = without_invisible(whole[block.start : block.end])
        show = partial(_inline, source=whole, base=block.start, annotations=self._annotations)
        if block.kind is Kind.BREAK:
            return Html("<hr>")
        if not source.strip():
            is_missed = block.kind in (Kind.MARKUP, Kind.QUOTE) and passed_over(self.result.document)[index]
            label = _NOT_READ if is_missed else _STAND_INS.get(block.kind)
            return tag("p.markup", _(label)) if label else Html()
        if block.kind in _BOXED:
            return tag("pre", source)
        if not block.prose:
            return tag("p" if block.kind is Kind.FOREIGN else "p.markup", source)
        if block.kind is Kind.LIST:
            return tag("div.list", _list_or_quote(self.document, block, show))
        if block.kind in (Kind.QUOTE, Kind.NOTE):
            return tag("blockquote", _list_or_quote(self.document, block, show))
        element = "p"
        if block.kind is Kind.HEADING:
            element = f"h{min(max(self.document.levels[index], 1) + 2, 6)}"
        return join(*(tag(element, show(prose)) for prose in block.prose))

    def words(self, index: int, span: Span) -> Html:
        """Part of a run of prose. `span` counts from the block's start."""
        block = self.document.blocks[index]
        prose = next(prose for prose in block.prose if prose.ends[-1] > span[0])
        return _inline(
            prose.part(*prose.starts.searchsorted(span).tolist()), self.document.source, block.start, self._annotations
        )

    def _placed(self, index: int) -> Html:
        badges = self.badges(range(index, index + 1))
        margin = tag("span.badges", badges) if badges else ""
        return tag("div.block.doubtful" if badges else "div.block", margin, self.block(index), id=self.link(index)[1:])

    def _all_annotations(self) -> Iterator[_Annotation]:
        for each in self.result.highlights:
            is_private = self.redaction.is_revealed_by(each.reason, [self.document.block_at(each.start)])
            if not self.redaction.is_hidden((each.start, each.end)):
                yield _Annotation(each.start, each.end, "mark", "" if is_private else each.reason)
        for finding in self.result.findings:
            yield _Annotation(*finding.span, "u", self.message(finding))
            for related in finding.related_here:
                yield _Annotation(*related.span, "u.counterpart", related.note)


def _inline(prose: Prose, source: str, base: int, annotations: _Annotations) -> Html:
    """One run of prose with its bold, ruby and struck-out text. `base` is where its block starts in `source`."""
    if not prose.text:
        return Html()
    inside = annotations.within(*prose.source_span(0, len(prose.text), base))
    spans = [np.searchsorted(prose.starts, (each.start - base, each.end - base)).tolist() for each in inside]
    ruby = list(rubies(prose, source, base))
    letters, atoms = prose.written_letters(), [at for at, each in enumerate(prose.text) if each == ATOM]
    styles = prose.marks & sum(_ELEMENTS)
    changes = (np.flatnonzero(styles[1:] != styles[:-1]) + 1).tolist()
    edges = (*spans, *(each[:2] for each in ruby), *((at, at + 1) for at in atoms))
    cuts = sorted({0, len(prose.text), *changes}.union(*edges))

    pieces = []
    for left, right in pairwise(cuts):
        piece = tag("code", letters[left]) if prose.text[left] == ATOM else "".join(letters[left:right])
        for mark, element in _ELEMENTS.items():
            piece = tag(element, piece) if styles[left] & mark else piece
        pieces.append(piece)
    for annotation, (start, end) in zip(inside, spans, strict=True):
        for index in range(bisect_left(cuts, start), bisect_left(cuts, end)):
            pieces[index] = tag(annotation.element, pieces[index], title=annotation.title)
    for start, end, reading in reversed(ruby):
        under = slice(bisect_left(cuts, start), bisect_left(cuts, end))
        pieces[under] = [tag("ruby", *pieces[under], tag("rt", reading))]
    return join(*pieces)


class _Row(NamedTuple):
    lead: str  # its indent and marker
    content: Html
    open_lists: tuple[bool, ...]  # whether each is numbered


class _Depth(NamedTuple):
    open_lists: int
    column: int
    repeats: int


@dataclass
class _Level:
    depth: _Depth
    number: int = 0


def _list_or_quote(document: Document, block: Block, show: Callable[[Prose], Html]) -> Html:
    """Its block holds only the Japanese prose, so the rest is read from the lines between the runs."""
    return join(*_nested(_rows(document, block, show), kept=int(block.kind is Kind.LIST)))


def _rows(document: Document, block: Block, show: Callable[[Prose], Html]) -> Iterator[_Row | str]:
    """Each item and paragraph. A string is any other line."""
    open_lists: tuple[bool, ...] = ()
    source, position = document.source, block.start
    while position and source[position - 1] in " \t":
        position -= 1
    for order, prose in enumerate([*(each for each in block.prose if each.text), None]):
        start, end = prose.source_span(0, len(prose.text), block.start) if prose else (block.end, block.end)
        lines, position, is_code = re.split(r"\r\n?|\n", source[position:start]), end, False
        for index, line in enumerate(lines):
            line, open_lists = document.syntax.plain_list_line(without_invisible(line), open_lists)
            line = line.expandtabs(4)
            is_code ^= bool(_FENCE.match(line))
            if prose and index == len(lines) - 1:
                yield _Row(line, show(prose), open_lists)
            elif order and not index:
                continue  # the markup that closes the last run
            elif not is_code and (marker := _MARKER.match(line)):
                yield _Row(marker[0], join(line[marker.end() :].strip()), open_lists)
            else:
                yield line


def _nested(rows: Iterator[_Row | str], kept: int) -> Iterator[Html]:
    """`kept` is how many levels stay open round a paragraph that is not indented."""
    levels: list[_Level] = []
    for is_verbatim, group in groupby(rows, lambda row: isinstance(row, str)):
        if is_verbatim:
            yield _verbatim(list(map(str, group)))
            continue
        for row in group:
            if isinstance(row, _Row):
                marker = _MARKER.match(row.lead)
                yield from _item(row, marker, levels) if marker else _paragraph(row, levels, kept)
    yield Html("</li></ul>" * len(levels))


def _paragraph(row: _Row, levels: list[_Level], kept: int) -> Iterator[Html]:
    """It belongs to the last item that it is indented under."""
    indent = len(row.lead) - len(row.lead.lstrip(" >"))
    while levels[kept:] and not row.open_lists and levels[-1].depth.column >= indent:
        levels.pop()
        yield Html("</li></ul>")
    yield tag("p", row.content)


def _item(row: _Row, marker: re.Match[str], levels: list[_Level]) -> Iterator[Html]:
    bullet, column = marker["run"] or "", marker.start(marker.lastindex or 0)
    depth = _Depth(len(row.open_lists), 0 if row.open_lists else column, max(len(bullet), 1))
    while levels and levels[-1].depth > depth:
        levels.pop()
        yield Html("</li></ul>")
    if levels and levels[-1].depth == depth:
        yield Html("</li>")
    else:
        levels.append(_Level(depth))
        yield Html("<ul>")
    # `1.` on every line counts up, as it does when rendered.
    level = levels[-1]
    level.number = max(int(marker["number"] or 0), level.number + 1)
    is_counted = marker["number"] or "." in bullet + (marker["other"] or "") or row.open_lists[-1:] == (True,)
    yield Html(f'<li class="numbered" value="{level.number}">' if is_counted else "<li>")
    yield row.content


def _verbatim(lines: Sequence[str]) -> Html:
    text = dedent("\n".join(map(str.rstrip, lines))).strip("\n")
    return tag("pre", text) if re.search(r"\w", text) else Html()
