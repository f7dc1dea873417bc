"""The parts of a source that are not known to reach its readers, and so must stay out of a report."""

from collections.abc import Iterator

from merihari.document.blocks import Block, Document, Kind
from merihari.document.enclosures import enclosures
from merihari.document.prose import Span
from merihari.document.syntax import readable

_ONLY_MARKUP = (Kind.MATTER, Kind.MARKUP, Kind.EDGE)


def hidden_spans(document: Document) -> Iterator[Span]:
    """In no order, and they may overlap."""
    for block in document.blocks:
        yield from [block.span] if block.kind in _ONLY_MARKUP and not block.prose else hidden_in(document, block)
    if hides := document.syntax.hides_passage:
        for _, last, _, offset in enclosures(document):
            if hides.match(document.source, offset):
                yield offset, document.blocks[last].end


def hidden_in(document: Document, block: Block) -> list[Span]:
    spans = document.syntax.hidden(readable(document.source[block.start : block.end]), block.kind)
    return [(block.start + start, min(block.start + end, block.end)) for start, end in spans]
