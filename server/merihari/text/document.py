"""What a reader yields: a document of blocks, each holding the prose that it shows."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from merihari.text.prose import Prose, Span

Syntax = Literal["markdown", "plain"]


class Kind(IntEnum):
    """Models store these numbers, so a new kind needs new models."""

    PARAGRAPH = 0  # Japanese prose: the only kind that is swapped
    HEADING = 1
    LIST = 2
    QUOTE = 3
    TABLE = 4
    CODE = 5
    MATH = 6
    IMAGE = 7
    LINK = 8  # a link card, or a link or URL on its own
    MARKUP = 9  # HTML, comments, imports and definitions
    EDGE = 10  # where a container or a template tag opens or closes
    BREAK = 11  # a rule or a scene break
    NOTE = 12  # a footnote's definition
    MATTER = 13  # front matter, or Aozora's legend and footer
    FOREIGN = 14  # a paragraph that is not Japanese


class Block(NamedTuple):
    """`source[start:end]`, without the ASCII spaces and line ends around it.

    A paragraph or a heading has one run of prose; a list or a quote has one for each paragraph in it.
    Their offsets count from `start`, so a block that only moved keeps its prose, and all that is cached on it.
    """

    kind: Kind
    start: int
    end: int
    prose: tuple[Prose, ...] = ()

    @property
    def span(self) -> Span:
        return self.start, self.end

    def source_span(self, start: int, end: int) -> Span:
        """Where characters `start:end` of the first run's text lie in the document."""
        return self.prose[0].source_span(start, end, self.start)


@dataclass(frozen=True, eq=False)
class Document:
    source: str = field(repr=False)
    syntax: Syntax
    blocks: tuple[Block, ...]
    title: str

    def pairs(self) -> Iterator[int]:
        """The index of each paragraph that has another after it, with nothing but blank space between."""
        for index, (first, second) in enumerate(zip(self.blocks, self.blocks[1:], strict=False)):
            if first.kind is second.kind is Kind.PARAGRAPH and self.touches_next(index):
                yield index

    def touches_next(self, index: int) -> bool:
        """Whether only blank space, or Markdown's hard line break, lies between this block and the next."""
        return self.source[self.blocks[index].end : self.blocks[index + 1].start].strip() in ("", "\\")

    def block_at(self, offset: int) -> int:
        """The index of the last block that starts at or before `offset`, or -1."""
        return bisect_right(self.blocks, offset, key=lambda block: block.start) - 1
