"""Whether a span of source is plain prose at both ends, clear of any notation that the reader does not know."""

from bisect import bisect_right

from merihari.document.blocks import Document, Kind
from merihari.document.cache import cached_by_text
from merihari.document.prose import Mark, Prose, Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.unknown_notation import KNOWN, unknown_notation
from merihari.syntaxes.urls import URL

_BLANK_LINE = lazy_regex(r"(?:\r\n?+|\n)[ \t]*+[\r\n]")


def is_markable(document: Document, span: Span) -> bool:
    block = document.blocks[document.block_at(span[0])]
    start, end = span[0] - block.start, span[1] - block.start
    index = bisect_right(block.prose, start, key=lambda run: int(run.ends[-1]))
    if index == len(block.prose) or end > block.prose[index].ends[-1] or _BLANK_LINE.search(document.source, *span):
        return False
    if block.kind is Kind.HEADING or document.source[span[0]].isspace() or document.source[span[1] - 1].isspace():
        return False
    prose = block.prose[index]
    first, stop = prose.ends.searchsorted(start, "right"), prose.starts.searchsorted(end)
    # Few formats let bold stand inside a link, a ruby or italics.
    if prose.source_span(int(first), int(stop), 0) != (start, end) or prose.marks[first:stop].any():
        return False
    unknown = _unknown(document.source[slice(*prose.source_span(0, len(prose.text), block.start))], prose)
    return not any(start < closes and opens < end for opens, closes in unknown)


def opens_bold(document: Document, offset: int) -> bool:
    """Whether bold prose starts here."""
    if (index := document.block_at(offset)) < 0:
        return False
    _, base, _, runs = document.blocks[index]
    run = bisect_right(runs, offset - base, key=lambda prose: int(prose.ends[-1]))
    return any((prose.marks[prose.starts == offset - base] & Mark.BOLD).any() for prose in runs[run : run + 1])


@cached_by_text
def _unknown(source: str, prose: Prose) -> list[Span]:
    """`source` runs from the first character of the prose to its last."""
    base = int(prose.starts[0])
    shown = [KNOWN] * len(source)
    for letter, start, end in zip(prose.text, prose.starts.tolist(), prose.ends.tolist(), strict=True):
        if end - start == 1 and (letter == source[start - base] or not letter.isascii()):
            shown[start - base] = source[start - base]
    # A marker that touched a bare URL would become part of it.
    urls = [(url.start() - 1, url.end() + 1) for url in URL.finditer(source)]
    return [(start + base, end + base) for start, end in (*unknown_notation("".join(shown)), *urls)]
