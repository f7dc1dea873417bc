"""Tags that open and close by name, in any dialect: <a>, [b], {{< c >}}, {% d %}, {{#e}}, \\begin{f}, ［＃太字］."""

from collections.abc import Iterator
from typing import NamedTuple

from merihari.patterns import lazy_regex

_TAG = lazy_regex(
    r"<<?(?P<html>/?[A-Za-z][\w.:-]*+)(?=[\s>])(?>=>|[^<>]){0,2000}+(?<!/)>"
    r"|\[(?P<square>/?[A-Za-z][\w-]*+)(?:[\s=][^\[\]]{0,500}+)?\](?!\()"
    r"|\{\{?[<%#]? *+(?P<brace>/? ?[A-Za-z][\w-]*+)[^{}]{0,2000}+\}"
    r"|\\(?P<tex>(?:begin|end)\{[^{}]{1,40})\}"
    r"|［＃(?P<aozora>[^「［］\d][^「［］]{0,60}+)］"
)
_CLOSES = lazy_regex(r"\A(?:/ ?|end\{?)|終わり\Z")


class MarkupTag(NamedTuple):
    name: str
    opens: bool
    start: int
    end: int


def tags_in(source: str) -> Iterator[MarkupTag]:
    """Many that open are never closed, as <br> and [note] are not. Only a closer shows that one encloses anything."""
    for match in _TAG.finditer(source):
        dialect = match.lastgroup or ""
        name, closes = _CLOSES.subn("", match[dialect].removeprefix("begin{"))
        # Aozora closes ここから２字下げ with ここで字下げ終わり.
        yield MarkupTag(f"{dialect} {name[-2:] if dialect == 'aozora' else name.lower()}", not closes, *match.span())
