"""Asks a stock CommonMark parser where `**` would render as bold and change nothing else."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

import pyromark

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.edits import Edit, apply
from merihari.document.prose import Span
from merihari.patterns import lazy_regex

_INLINE = {"Emphasis", "Strong", "Link", "Image"}
_LITERAL = {"CodeBlock", "HtmlBlock", "Heading"}
_FENCE = lazy_regex("```|~~~")
_NOT_ASCII = lazy_regex(r"[^\x01-\x7f]+")
# The parser refuses surrogates, and takes the rest for spaces where CommonMark does not.
_MISREAD = lazy_regex("[\ud800-\udfff\x85\u2028\u2029]")


@per_document
def paragraphs(document: Document) -> list[Span]:
    """Each span that the parser reads as inline text, from the start of its line."""
    # MyST's directives are fenced like code, but hold prose.
    edges = (block for block in document.blocks if block.kind is Kind.EDGE)
    fences = [
        Edit(start, end, "#".ljust(end - start))
        for _, start, end, _ in edges
        if _FENCE.match(document.source, start, end)
    ]
    shadow = _NOT_ASCII.sub(
        lambda run: "," * len(run[0]), apply(document.source, fences)
    )  # so that byte offsets are code points
    spans: list[Span] = []
    for is_inline, run in groupby(_inline_spans(shadow), bool):
        if is_inline:
            starts, ends = zip(*filter(None, run), strict=True)
            line = max(shadow.rfind(line_end, spans[-1][1] if spans else 0, starts[0]) for line_end in "\r\n") + 1
            spans.append((line, max(ends)))
    return spans


def _inline_spans(shadow: str) -> Iterator[Span | None]:
    """None stands for a block's edge."""
    is_literal = False
    for event, place in pyromark.events_with_range(shadow):
        name, detail = (event, "") if isinstance(event, str) else next(iter(event.items()))
        tag = next(iter(detail)) if isinstance(detail, dict) else detail
        if name in ("Start", "End") and tag not in _INLINE:
            is_literal = name == "Start" and tag in _LITERAL
            yield None
        else:
            yield None if is_literal or name == "Rule" else (place["start"], place["end"])


def can_flank(text: str, span: Span) -> bool:
    """Whether `**` opens and closes here in every version of CommonMark; they disagree about symbols such as ★."""
    start, end = span
    before, after = text[start - 1] if start else " ", text[end : end + 1] or " "
    return _flanks(text[start], before) and _flanks(text[end - 1], after) and before not in "\\!"


def _flanks(inner: str, outer: str) -> bool:
    if inner.isspace() or not {inner, outer}.isdisjoint("*_~$"):
        return False
    if unicodedata.category(inner)[0] not in "PS":
        return True
    category = unicodedata.category(outer)
    return outer in "\t\r\n" or category == "Zs" or category[0] == "P"


def markers(spans: Sequence[Span]) -> list[Edit]:
    return [Edit(edge, edge, "**") for span in spans for edge in span]


def renders(paragraph: str, spans: Sequence[Span]) -> bool:
    """Whether bold around these spans adds just that many `<strong>` elements."""
    paragraph = _MISREAD.sub("あ", paragraph)
    tagged = apply(
        paragraph, [Edit(edge, edge, "\ue000\ue001"[side]) for span in spans for side, edge in enumerate(span)]
    )
    html = pyromark.html(tagged.lstrip(" \t"))
    plain = html.replace("\ue000", "").replace("\ue001", "")
    bold = html.replace("\ue000", "<strong>").replace("\ue001", "</strong>")
    return (plain, bold) == (_html(paragraph), _html(apply(paragraph, markers(spans))))


def _html(paragraph: str) -> str:
    return pyromark.html(paragraph.lstrip(" \t"))
