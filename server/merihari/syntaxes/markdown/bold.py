"""Where `**` goes: only where a stock CommonMark parser would render it as bold and change nothing else."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import pyromark

from merihari.document.blocks import Document, Kind, Markers, per_document
from merihari.document.builder import URL
from merihari.document.edits import Edit, apply
from merihari.document.enclosures import enclosures
from merihari.document.phrase_spans import widened
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.ruby import NOTATION

# What a dialect reads as one thing, though CommonMark would let a marker into it.
_WHOLE = lazy_regex(
    rf"{NOTATION.pattern}|<ruby>.{{0,300}}?</ruby>|!?\[\[[^\[\]]{{1,300}}\]\]"
    r"|\[[^\[\]]{1,1000}\](?:\[[^\[\]]{0,200}\]|(?!\())|(?<=\^)\[[^\[\]]{1,500}\]"
)
_LONGEST_URL = 1000
_PARSING_BUDGET = 2_000_000  # characters for one paragraph, so that a giant one takes no longer than a book

_INLINE = {"Emphasis", "Strong", "Link", "Image"}
_LITERAL = {"CodeBlock", "HtmlBlock", "Heading"}
_FENCE = lazy_regex("```|~~~")
_NOT_ASCII = lazy_regex(r"[^\x01-\x7f]+")
# The parser refuses surrogates, and takes the rest for spaces where CommonMark does not.
_MISREAD = lazy_regex("[\ud800-\udfff\x85\u2028\u2029]")


def mark_phrases(
    document: Document, phrases: Sequence[Span], options: Callable[[Span], Iterable[Span]]
) -> Iterator[Markers]:
    """Each phrase gets the first of its options that renders."""
    paragraphs = _paragraphs(document) if phrases else []
    phrases = [phrase for phrase in phrases if not _is_in_expression(document, phrase[0])]
    for index, group in groupby(phrases, lambda span: bisect_right(paragraphs, span[0], key=lambda found: found[0])):
        if not index:
            continue
        base, end = paragraphs[index - 1]
        paragraph, own = document.source[base:end], list(group)
        chosen = _choose(document.source, map(options, own), paragraph, base, checks=None)
        if chosen and not _renders(paragraph, chosen):
            chosen = _choose(document.source, map(options, own), paragraph, base, _PARSING_BUDGET // len(paragraph))
        yield from (tuple(_markers([(start + base, end + base)])) for start, end in chosen)


def _choose(
    source: str, phrases: Iterable[Iterable[Span]], paragraph: str, base: int, checks: int | None
) -> list[Span]:
    """The best span of `paragraph` for each phrase, asking the parser up to `checks` times, or never."""
    chosen: list[Span] = []
    for options in phrases:
        for option in options:
            start, end = (edge - base for edge in widened(source, option, _WHOLE))
            if start <= (chosen[-1][1] if chosen else -1) or end > len(paragraph):
                continue
            if not _can_flank(paragraph, (start, end)) or _touches_url(paragraph, (start, end)):
                continue
            if checks == 0:
                return chosen
            if checks is not None:
                checks -= 1
                if not _renders(paragraph, [*chosen, (start, end)]):
                    continue
            chosen.append((start, end))
            break
    return chosen


def _is_in_expression(document: Document, offset: int) -> bool:
    """MDX lets one run on past blank lines, and what looks like a paragraph there is JavaScript."""
    block = document.block_at(offset)
    return any(each.opener == "{" and each.first_block < block <= each.last_block for each in enclosures(document))


def _touches_url(text: str, span: Span) -> bool:
    """Sites that link bare URLs would take the marker for part of one."""
    nearby = URL.finditer(text, max(span[0] - _LONGEST_URL, 0), span[1] + _LONGEST_URL)
    return any(url.start() <= edge <= url.end() for url in nearby for edge in span)


@per_document
def _paragraphs(document: Document) -> list[Span]:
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


def _can_flank(text: str, span: Span) -> bool:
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


def _markers(spans: Sequence[Span]) -> list[Edit]:
    return [Edit(edge, edge, "**") for span in spans for edge in span]


def _renders(paragraph: str, spans: Sequence[Span]) -> bool:
    """Whether bold around these spans adds just that many `<strong>` elements."""
    paragraph = _MISREAD.sub("あ", paragraph)
    tagged = apply(
        paragraph, [Edit(edge, edge, "\ue000\ue001"[side]) for span in spans for side, edge in enumerate(span)]
    )
    html = pyromark.html(tagged.lstrip(" \t"))
    plain = html.replace("\ue000", "").replace("\ue001", "")
    bold = html.replace("\ue000", "<strong>").replace("\ue001", "</strong>")
    return (plain, bold) == (_html(paragraph), _html(apply(paragraph, _markers(spans))))


def _html(paragraph: str) -> str:
    return pyromark.html(paragraph.lstrip(" \t"))
