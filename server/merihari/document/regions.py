"""Passages that comments mark out for another tool: `// tag::a[]`, `<!-- ANCHOR: a -->`, `%<*a>`, `lint-disable`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Syntax, nonempty, per_block, per_document
from merihari.document.enclosures import Enclosure
from merihari.document.hidden import hidden_in

_OPENS = r"tag(?=::)|ANCHOR(?=:)|(?i:region|begin|start|disable|off|range_begin)"
_CLOSES = r"ANCHOR_END|(?i:endregion|end|stop|enable|on|range_end)"
# All in ASCII but its name, as a note to oneself seldom is.
_MARKER = (
    rf"(?!merihari-)(?:\#|[\w.-]{{1,40}}?[-_ ]??)??(?<![A-Za-z])(?:(?P<closes>{_CLOSES})|{_OPENS})(?![A-Za-z{{])"
    r"(?!-(?:next-)?line|-next)(?:[:(]++[ ]?(?P<name>[^\s\[\]()]{1,60}))?|<(?:\*|(?P<slash>/))(?P<guard>[\w-]++)>"
)


class _Edge(NamedTuple):
    name: str
    opens: bool
    start: int
    end: int


@per_document
def regions(document: Document) -> list[Enclosure]:
    """One that is never opened starts at block -1, and one that is never closed ends past the last block."""
    return list(_regions(document))


def _regions(document: Document) -> Iterator[Enclosure]:
    still_open: dict[str, list[Enclosure]] = {}
    for index, edges in nonempty(_edges(document)):
        base = document.blocks[index].start
        for name, opens, start, end in edges:
            region = Enclosure(index, len(document.blocks), document.source[base + start : base + end], base + start)
            if opens:
                still_open.setdefault(name, []).append(region)
            elif opened := still_open.get(name) or still_open.get(""):
                yield opened.pop()._replace(last_block=index)
            else:
                yield region._replace(first_block=-1, last_block=index)
    yield from (region for unclosed in still_open.values() for region in unclosed)


@per_block
def _edges(document: Document, block: Block) -> list[_Edge]:
    found = list(_marker(type(document.syntax)).finditer(document.source, block.start, block.end))
    comments = hidden_in(document, block) if found else []
    return [
        _Edge(
            name=each["name"] or each["guard"] or "",
            opens=not (each["closes"] or each["slash"]),
            start=each.start() - block.start,
            end=each.end() - block.start,
        )
        for each in found
        if any(low <= each.start() < high for low, high in comments)
    ]


@cache
def _marker(syntax: type[Syntax]) -> re.Pattern[str]:
    openers = "|".join(re.escape(opener) for opener, _ in syntax.comments)
    return re.compile(rf"(?:{openers})[ \t]{{0,9}}+(?:{_MARKER})", re.ASCII)
