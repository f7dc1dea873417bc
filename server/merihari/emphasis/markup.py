"""Edits that apply emphasis: bold in Markdown, 傍点 in plain text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from merihari.settings import Notation
from merihari.text import bold
from merihari.text.document import Document
from merihari.text.edits import Edit
from merihari.text.inline import TEMPLATE_TAG, URL
from merihari.text.prose import Span
from merihari.text.ruby import NOTATION, PLAIN_NOTATION, without_ruby
from merihari.text.stretches import stretches

# What a dialect reads as one thing, though CommonMark would let a marker into it.
_WHOLE = re.compile(
    rf"{NOTATION.pattern}|{TEMPLATE_TAG.pattern}|<ruby>.{{0,300}}?</ruby>|!?\[\[[^\[\]]{{1,300}}\]\]"
    r"|\[[^\[\]]{1,1000}\](?:\[[^\[\]]{0,200}\]|(?!\())|(?<=\^)\[[^\[\]]{1,500}\]"
)
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_NOTATION_MARKS = re.compile("[《》［］｜|]|<!--")
_CONTEXT = 1000  # no notation reaches further from a phrase
_PARSING_BUDGET = 2_000_000  # characters for one paragraph, so that a giant one takes no longer than a book


def emphasize(document: Document, spans: Iterable[Span], notation: Notation = "kakuyomu") -> tuple[Edit, ...]:
    """Insertions that stress these phrases. One that cannot be marked as it is gets widened, shortened or left out."""
    ordered = sorted({(span[0], span[1]) for span in spans})
    if not ordered:
        return ()
    return tuple(_bold(document, ordered) if document.syntax == "markdown" else _side_dots(document, ordered, notation))


def _bold(document: Document, spans: Sequence[Span]) -> Iterator[Edit]:
    paragraphs = bold.paragraphs(document.source)
    for index, group in groupby(spans, lambda span: bisect_right(paragraphs, span[0], key=lambda found: found[0])):
        if not index:
            continue
        base, end = paragraphs[index - 1]
        paragraph, phrases = document.source[base:end], list(group)
        chosen = _choose(document, phrases, paragraph, base, checks=None)
        if chosen and not bold.renders(paragraph, chosen):
            chosen = _choose(document, phrases, paragraph, base, checks=_PARSING_BUDGET // len(paragraph))
        yield from bold.markers([(start + base, end + base) for start, end in chosen])


def _choose(document: Document, phrases: Sequence[Span], paragraph: str, base: int, checks: int | None) -> list[Span]:
    """The best stretch of `paragraph` for each phrase, asking the parser up to `checks` times, or never."""
    chosen: list[Span] = []
    for phrase in phrases:
        for stretch in stretches(document, phrase):
            start, end = (edge - base for edge in _widened(document.source, stretch, _WHOLE))
            if start <= (chosen[-1][1] if chosen else -1) or end > len(paragraph):
                continue
            if not bold.can_flank(paragraph, (start, end)) or _touches_url(paragraph, (start, end)):
                continue
            if checks == 0:
                return chosen
            if checks is not None:
                checks -= 1
                if not bold.renders(paragraph, [*chosen, (start, end)]):
                    continue
            chosen.append((start, end))
            break
    return chosen


def _side_dots(document: Document, spans: Sequence[Span], notation: Notation) -> Iterator[Edit]:
    source, marked_to = document.source, -1
    for span in spans:
        for stretch in stretches(document, span):
            start, end = _widened(source, stretch, PLAIN_NOTATION)
            # Neither notation reaches across a line end.
            marks = [_dots(source, line.span(), notation) for line in _LINE.finditer(source, start, end)]
            if start > marked_to and all(marks):
                yield from (edit for mark in marks for edit in mark)
                marked_to = end
                break


def _dots(source: str, span: Span, notation: Notation) -> tuple[Edit, ...]:
    """Kakuyomu cannot set 傍点 and ruby on the same text. Aozora can, and quotes the text without its ruby."""
    start, end = span
    text = without_ruby(source[start:end]) if notation == "aozora" else source[start:end]
    if len(text) > 200 or _NOTATION_MARKS.search(text) or source.startswith(("《", "》"), end):
        return ()
    if notation == "aozora":
        return () if source.endswith("※", 0, end) else (Edit(end, end, f"［＃「{text}」に傍点］"),)
    if PLAIN_NOTATION.search(text) or source.endswith(("《", "｜", "|"), 0, start):
        return ()
    return Edit(start, start, "《《"), Edit(end, end, "》》")


def _widened(source: str, span: Span, whole: re.Pattern[str]) -> Span:
    start, end = span
    for match in whole.finditer(source, max(start - _CONTEXT, 0), end + _CONTEXT):
        if match.start() < end and start < match.end():
            start, end = min(start, match.start()), max(end, match.end())
    return start, end


def _touches_url(text: str, span: Span) -> bool:
    """Sites that link bare URLs would take the marker for part of one."""
    nearby = URL.finditer(text, max(span[0] - _CONTEXT, 0), span[1] + _CONTEXT)
    return any(url.start() <= edge <= url.end() for url in nearby for edge in span)
