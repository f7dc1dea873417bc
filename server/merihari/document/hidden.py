"""The parts of a source that are not known to reach its readers, and so must stay out of a report."""

from collections.abc import Iterator

from merihari.document.blocks import Block, Document, Kind, Syntax, readable
from merihari.document.cache import cached_by_text
from merihari.document.enclosures import enclosures
from merihari.document.prose import Span
from merihari.patterns import lazy_regex

# A footnote that nothing cites is not printed, and a picture's source is full of notes on what to draw.
_ONLY_MARKUP = (Kind.MATTER, Kind.MARKUP, Kind.EDGE, Kind.NOTE, Kind.IMAGE)
_PROBE = "\n\nx"  # one more paragraph
_TEX_COMMENT = lazy_regex(r"(?<!\\)%.*")


def hidden_spans(document: Document, with_markup: bool = True) -> Iterator[Span]:
    """In no order, and they may overlap. Without `with_markup`, a block is not hidden merely for being markup."""
    for block in document.blocks:
        is_markup = block.kind in _ONLY_MARKUP and not block.prose and document.syntax.is_text
        yield from (
            [block.span] if with_markup and (is_markup or block.kind is Kind.MARKUP) else hidden_in(document, block)
        )
        if block.kind is Kind.MATH and document.syntax.is_text:  # every format's equations may be TeX
            yield from (each.span() for each in _TEX_COMMENT.finditer(document.source, *block.span))
    # The text after a comment that is never closed is still checked, but its tool would print none of it.
    if endless := next((block for block in document.blocks if _hides_all_the_rest(document, block)), None):
        yield endless.start, len(document.source)
    if hides := document.syntax.hides_passage_in(document):
        for _, last, _, offset in enclosures(document):
            if hides.match(document.source, offset):
                yield offset, document.blocks[last].end


def _hides_all_the_rest(document: Document, block: Block) -> bool:
    def hides_what_follows(source: str) -> bool:
        text = readable(source + _PROBE)
        start, end = next(iter(document.syntax.hidden(text, block.kind)), (0, 0))
        return start == 0 and end >= len(text.rstrip())

    # The block alone first, which is quick and seldom passes.
    ends = (block.end, len(document.source)) if block.kind is Kind.MARKUP else ()
    return bool(ends) and all(hides_what_follows(document.source[block.start : end]) for end in ends)


def is_in_comment(document: Document, offset: int) -> bool:
    """Or in markup that is hidden whole, as a passage that is switched off is."""
    index = document.block_at(offset)
    file, own = document.origin(index)
    block = file.blocks[own]
    offset += block.start - document.blocks[index].start
    is_markup = block.kind in (Kind.MARKUP, Kind.MATTER)
    return any(
        start <= offset < end and (file.opens_comment(start) or (is_markup and start == block.start))
        for start, end in hidden_in(file, block)
    )


def hidden_in(document: Document, block: Block) -> list[Span]:
    spans = _hidden(document.source[block.start : block.end], document.syntax, block.kind)
    return [(block.start + start, min(block.start + end, block.end)) for start, end in spans]


@cached_by_text
def _hidden(source: str, syntax: Syntax, kind: Kind) -> list[Span]:
    return list(syntax.hidden(readable(source), kind))
