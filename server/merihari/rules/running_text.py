"""All that a document says, code and tables too, in one string that is quick to search."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, per_block, per_document


class RunningText(NamedTuple):
    whole: str
    starts: list[int]  # of each block, and then the end

    def block_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1


@per_document
def running_text(document: Document) -> RunningText:
    pieces = _pieces(document)
    return RunningText("".join(pieces), [0, *accumulate(map(len, pieces))])


@per_block
def _pieces(document: Document, block: Block) -> str:
    """A paragraph's source may break a word across lines."""
    if block.kind is Kind.PARAGRAPH:
        return "\n".join((block.prose[0].text, *block.prose[0].atoms, ""))
    return document.source[block.start : block.end] + "\n"
