"""All that a document says, code and tables too, in one string that is quick to search."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, per_block, per_document


class RunningText(NamedTuple):
    whole: str
    starts: list[int]  # of each block, and then the end
    parts: list[tuple[int, int, Callable[[str], bool]]]  # each stretch of a file, and whether that file has a term

    def block_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def positions_of(self, term: str, start: int, stop: int) -> Iterator[int]:
        for low, high, has in self.parts:
            if start < high and low < stop and has(term):
                position = max(start, low)
                while (position := self.whole.find(term, position, min(stop, high))) >= 0:
                    yield position
                    position += len(term)


@per_document
def running_text(document: Document) -> RunningText:
    pieces = _pieces(document)
    starts = [0, *accumulate(map(len, pieces))]
    parts = [(starts[blocks.start], starts[blocks.stop], _has(file)) for file, blocks in document.parts()]
    return RunningText("".join(pieces), starts, parts)


@per_document
def _has(document: Document) -> Callable[[str], bool]:
    """Remembered, so that an edit to one chapter searches no other again."""
    return cache("".join(_pieces(document)).__contains__)


@per_block
def _pieces(document: Document, block: Block) -> str:
    """A paragraph's source may break a word across lines."""
    if block.kind is Kind.PARAGRAPH:
        return "\n".join((block.prose[0].text, *block.prose[0].atoms, ""))
    return document.source[block.start : block.end] + "\n"
