"""What a reader yields: a document of blocks, each holding the prose that it shows."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, wraps
from itertools import compress, count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from merihari.document.prose import Prose, Span
from merihari.patterns import lazy_regex

if TYPE_CHECKING:
    from merihari.document.syntax import Syntax

Result = TypeVar("Result")

_LINE_END = lazy_regex(r"\r\n?|\n")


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
    syntax: "Syntax"
    blocks: tuple[Block, ...]
    title: str
    is_garbled: bool = False  # then it has no blocks
    derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)  # see `per_document`
    by_block: dict[object, "_Kept"] = field(default_factory=dict, init=False, repr=False)  # see `per_block`

    def pairs(self) -> Iterator[int]:
        """The index of each paragraph that has another after it, with nothing but blank space between."""
        for index, (first, second) in enumerate(zip(self.blocks, self.blocks[1:], strict=False)):
            if first.kind is second.kind is Kind.PARAGRAPH and self.touches_next(index):
                yield index

    def touches_next(self, index: int) -> bool:
        """Whether only blank space, or a backslash for a hard line break, lies between this block and the next."""
        return self.source[self.blocks[index].end : self.blocks[index + 1].start].strip() in ("", "\\")

    def block_at(self, offset: int) -> int:
        """The index of the last block that starts at or before `offset`, or -1."""
        return bisect_right(self.blocks, offset, key=lambda block: block.start) - 1

    def span_of(self, blocks: range) -> Span:
        return self.blocks[blocks.start].start, self.blocks[blocks.stop - 1].end

    def end_of_text(self) -> int:
        """The number of blocks, without any back matter."""
        return len(self.blocks) - (bool(self.blocks) and self.blocks[-1].kind is Kind.MATTER)

    def line_at(self, offset: int) -> int:
        """Counting from 1."""
        return bisect_right(self.line_starts, offset)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self.source))]

    def shown(self, index: int) -> str:
        """A block for a message: its prose, or its source if it has none."""
        block = self.blocks[index]
        return " ".join(run.shown() for run in block.prose) or self.source[block.start : block.end]

    def inherit(self, earlier: "Document", head: int, tail: int) -> None:
        """Its first `head` and last `tail` blocks are those of `earlier`, though they may have shifted."""
        for function, kept in earlier.by_block.copy().items():
            self.by_block[function] = _Kept(kept.results, min(kept.head, head), min(kept.tail, tail))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"derived": {}, "by_block": {}}


class _Kept(NamedTuple):
    results: list[Any]
    head: int  # how many of the first still hold
    tail: int


def per_block(function: Callable[[Document, Block], Result]) -> Callable[[Document], list[Result]]:
    """A result for each block, which after an edit is worked out again only for the blocks that it touched.

    So it must depend on nothing but the block's own kind, source and prose, and count offsets from the block's start.
    """

    @per_document
    @wraps(function)
    def every(document: Document) -> list[Result]:
        blocks = document.blocks
        old, head, tail = document.by_block.get(function, ([], 0, 0))
        results = old[:head] + [function(document, block) for block in blocks[head : len(blocks) - tail]]
        results += old[len(old) - tail :]
        document.by_block[function] = _Kept(results, len(blocks), len(blocks))
        return results

    return every


def nonempty(results: Sequence[Result | None]) -> Iterator[tuple[int, Result]]:
    """With their indices. Quick enough to run over a book's blocks, where most have nothing to say."""
    return zip(compress(count(), results), filter(None, results), strict=True)


def per_document(function: Callable[[Document], Result]) -> Callable[[Document], Result]:
    """Works it out once for each version of a text, and lets it go with that version."""

    @wraps(function)
    def once(document: Document) -> Result:
        if once not in document.derived:
            document.derived[once] = function(document)
        result: Result = document.derived[once]
        return result

    return once
