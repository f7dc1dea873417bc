"""Lists and quotes. A block holds only their Japanese prose, so the rest is read from the lines between its runs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent
from typing import NamedTuple

from merihari.cli.formats.html.elements import Html, join, tag, without_invisible
from merihari.document.blocks import Block, Kind
from merihari.document.prose import Prose

# Syntaxes nest a list by indenting it, by repeating its marker, or by opening an environment.
_MARKER = re.compile(r"[\s>]*+(?:(?P<number>[0-9]{1,9})[.)]\s|(?P<run>[-+*.]++)\s|(?P<other>\\item\b|#\.\s|[:/]\s))")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(itemize|enumerate|description)\}")
_FENCE = re.compile(r"[\s>]*+(?:```|~~~|----)")


class _Row(NamedTuple):
    lead: str  # its indent and marker
    content: Html
    environments: tuple[str, ...]


class _Depth(NamedTuple):
    environments: int
    column: int
    repeats: int


@dataclass
class _Level:
    depth: _Depth
    number: int = 0


def items(block: Block, source: str, show: Callable[[Prose], Html]) -> Html:
    """The prose of a list or a quote, with the code and other lines that lie between it."""
    return join(*_nested(_rows(block, source, show), kept=int(block.kind is Kind.LIST)))


def _rows(block: Block, source: str, show: Callable[[Prose], Html]) -> Iterator[_Row | str]:
    """Each item and paragraph. A string is any other line."""
    environments: tuple[str, ...] = ()
    position = block.start
    while position and source[position - 1] in " \t":
        position -= 1
    for order, prose in enumerate([*(each for each in block.prose if each.text), None]):
        start, end = prose.source_span(0, len(prose.text), block.start) if prose else (block.end, block.end)
        lines, position, is_code = re.split(r"\r\n?|\n", source[position:start]), end, False
        for index, line in enumerate(lines):
            for edge, name in _ENVIRONMENT.findall(line):
                environments = (*environments, name) if edge == "begin" else environments[:-1]
            line = _ENVIRONMENT.sub("", without_invisible(line)).expandtabs(4)
            is_code ^= bool(_FENCE.match(line))
            if prose and index == len(lines) - 1:
                yield _Row(line, show(prose), environments)
            elif order and not index:
                continue  # the markup that closes the last run
            elif not is_code and (marker := _MARKER.match(line)):
                yield _Row(marker[0], join(line[marker.end() :].strip()), environments)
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
    while levels[kept:] and not row.environments and levels[-1].depth.column >= indent:
        levels.pop()
        yield Html("</li></ul>")
    yield tag("p", row.content)


def _item(row: _Row, marker: re.Match[str], levels: list[_Level]) -> Iterator[Html]:
    bullet, column = marker["run"] or "", marker.start(marker.lastindex or 0)
    depth = _Depth(len(row.environments), 0 if row.environments else column, max(len(bullet), 1))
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
    is_counted = marker["number"] or "." in bullet + (marker["other"] or "") or row.environments[-1:] == ("enumerate",)
    yield Html(f'<li class="numbered" value="{level.number}">' if is_counted else "<li>")
    yield row.content


def _verbatim(lines: Sequence[str]) -> Html:
    text = dedent("\n".join(map(str.rstrip, lines))).strip("\n")
    return tag("pre", text) if re.search(r"\w", text) else Html()
