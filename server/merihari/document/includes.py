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
    is_hidden, is_comment = bytearray(len(document.source)), bytearray(len(document.source))
    for low, high in hidden_spans(document, with_markup=False):
        marked = is_comment if document.opens_comment(low) else is_hidden
        marked[low + 1 : high] = b"\1" * (high - low - 1)
    silenced = {index for passage in silenced_passages(document) for index in passage.blocks}
    for include in found:
        start, index = include.span[0], document.block_at(include.span[0])
        if (block := document.blocks[index]).kind is Kind.CODE:
            # A directive may be fenced as code is.
            if document.source[block.start : start].lstrip("`:").startswith(document.syntax.include_words):
                yield include._replace(may_be_hidden=index in silenced)
        elif not is_comment[start]:
            yield include._replace(may_be_hidden=bool(is_hidden[start]) or index in silenced)
