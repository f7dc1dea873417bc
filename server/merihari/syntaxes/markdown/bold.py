"""Where `**` goes."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from merihari.document.blocks import Document, Markers
from merihari.document.enclosures import enclosures
from merihari.document.phrase_spans import widened
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.markdown import commonmark
from merihari.syntaxes.ruby import NOTATION
from merihari.syntaxes.urls import URL

# What a dialect reads as one thing, though CommonMark would let a marker into it.
_WHOLE = lazy_regex(
    rf"{NOTATION.pattern}|<ruby>.{{0,300}}?</ruby>|!?\[\[[^\[\]]{{1,300}}\]\]"
    r"|\[[^\[\]]{1,1000}\](?:\[[^\[\]]{0,200}\]|(?!\())|(?<=\^)\[[^\[\]]{1,500}\]"
)
_LONGEST_URL = 1000
_PARSING_BUDGET = 2_000_000  # characters for one paragraph, so that a giant one takes no longer than a book


def mark_phrases(
    document: Document, phrases: Sequence[Span], options: Callable[[Span], Iterable[Span]]
) -> Iterator[Markers]:
    """Each phrase gets the first of its options that renders."""
    paragraphs = commonmark.paragraphs(document) if phrases else []
    phrases = [phrase for phrase in phrases if not _is_in_expression(document, phrase[0])]
    for index, group in groupby(phrases, lambda span: bisect_right(paragraphs, span[0], key=lambda found: found[0])):
        if not index:
            continue
        base, end = paragraphs[index - 1]
        paragraph, own = document.source[base:end], list(group)
        chosen = _choose(document.source, map(options, own), paragraph, base, checks=None)
        if chosen and not commonmark.renders(paragraph, chosen):
            chosen = _choose(document.source, map(options, own), paragraph, base, _PARSING_BUDGET // len(paragraph))
        yield from (tuple(commonmark.markers([(start + base, end + base)])) for start, end in chosen)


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
            if not commonmark.can_flank(paragraph, (start, end)) or _touches_url(paragraph, (start, end)):
                continue
            if checks == 0:
                return chosen
            if checks is not None:
                checks -= 1
                if not commonmark.renders(paragraph, [*chosen, (start, end)]):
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
