"""The files that a document brings in. One that is only quoted, in code or in a comment, does not count."""

from collections.abc import Iterator

from merihari.document.blocks import Document, Include, Kind, per_document, readable
from merihari.document.hidden import hidden_spans
from merihari.document.silence import silenced_passages


@per_document
def includes(document: Document) -> list[Include]:
    found = list(document.syntax.includes(document, readable(document.source)))
    return list(_that_count(document, found)) if found and document.blocks else []


def _that_count(document: Document, found: list[Include]) -> Iterator[Include]:
    comments = tuple(opener for opener, _closer in document.syntax.comments)
    hidden = list(hidden_spans(document, with_markup=False))
    silenced = {index for passage in silenced_passages(document) for index in passage.blocks}
    for include in found:
        start, index = include.span[0], document.block_at(include.span[0])
        block, hiders = document.blocks[index], [low for low, high in hidden if low < start < high]
        if block.kind is Kind.CODE:
            # A directive may be fenced as code is.
            if document.source[block.start : start].lstrip("`:").startswith(document.syntax.include_words):
                yield include._replace(may_be_hidden=index in silenced)
        elif not any(document.source.startswith(comments, low) for low in hiders):
            yield include._replace(may_be_hidden=bool(hiders) or index in silenced)
