"""Whether a span of source is plain prose at both ends, clear of any notation that the reader does not know."""

from merihari.document.blocks import Document, Kind
from merihari.document.cache import cached_by_text
from merihari.document.prose import Mark, Prose, Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.unknown_notation import KNOWN, unknown_notation
from merihari.syntaxes.urls import URL

_BLANK_LINE = lazy_regex(r"(?:\r\n?+|\n)[ \t]*+[\r\n]")


def is_markable(document: Document, span: Span) -> bool:
    if not (found := document.prose_at(span[0])):
        return False
    prose, base = found
    start, end = span[0] - base, span[1] - base
    if end > prose.ends[-1] or _BLANK_LINE.search(document.source, *span):
        return False
    is_heading = document.blocks[document.block_at(span[0])].kind is Kind.HEADING
    if is_heading or document.source[span[0]].isspace() or document.source[span[1] - 1].isspace():
        return False
    first, stop = prose.ends.searchsorted(start, "right"), prose.starts.searchsorted(end)
    # Few formats let bold stand inside a link, a ruby or italics.
    if prose.source_span(int(first), int(stop), 0) != (start, end) or prose.marks[first:stop].any():
        return False
    unknown = _unknown(document.source[slice(*prose.source_span(0, len(prose.text), base))], prose)
    return not any(start < closes and opens < end for opens, closes in unknown)


def opens_bold(document: Document, offset: int) -> bool:
    """Whether bold prose starts here."""
    if not (found := document.prose_at(offset)):
        return False
    prose, base = found
    return bool((prose.marks[prose.starts == offset - base] & Mark.BOLD).any())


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
