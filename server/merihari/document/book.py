"""Several files as one document, in reading order, with the way back to each."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Result, shifted
from merihari.document.cache import Caches
from merihari.document.prose import Span
from merihari.messages import _

_SEAM = "\n\0\n"  # not blank, so that no block is attached to one in another file


class Chapter(NamedTuple):
    path: Path
    name: str  # from the main file's folder
    document: Document

    def place(self, offset: int) -> str:
        """As a message about another chapter names it."""
        return _("{place} of {file}").format(place=self.document.syntax.place(self.document, offset), file=self.name)


class Stretch(NamedTuple):
    """Some blocks of a chapter. A file that includes others has a stretch on each side of them."""

    chapter: Chapter
    blocks: range
    level_offset: int
    opens_page: bool


@dataclass(frozen=True, eq=False)
class Book(Document):
    """It is only ever read. An edit is worked out and checked in the chapter that it changes."""

    stretches: Sequence[Stretch] = ()
    first_blocks: Sequence[int] = ()  # of each stretch, in the book
    shifts: Sequence[int] = ()  # from offsets in each stretch's file to those in the book
    is_whole: bool = False
    caches: Caches = field(default_factory=Caches)

    @classmethod
    def of(cls, stretches: Sequence[Stretch], is_whole: bool, caches: Caches) -> "Book":
        texts, first_blocks, shifts, length = [], [], [], 0
        blocks: list[Block] = []
        for chapter, own, *_rest in stretches:
            document = chapter.document
            start = document.blocks[own.start - 1].end if own.start else 0
            end = document.blocks[own.stop - 1].end if own.stop < len(document.blocks) else len(document.source)
            first_blocks.append(len(blocks))
            shifts.append(length - start)
            blocks += shifted(document.blocks[own.start : own.stop], length - start)
            texts.append(document.source[start:end])
            length += end - start + len(_SEAM)
        source, first = _SEAM.join(texts), stretches[0].chapter.document
        caches.make_room_for(source)
        parts = stretches, first_blocks, shifts, is_whole, caches
        return cls(source, first.syntax, tuple(blocks), first.title, False, *parts)

    @cached_property
    def chapters(self) -> dict[Path, Chapter]:
        return {stretch.chapter.path: stretch.chapter for stretch in self.stretches}

    def parts(self) -> Iterable[tuple[Document, range]]:
        for first, stretch in zip(self.first_blocks, self.stretches, strict=True):
            yield stretch.chapter.document, range(first, first + len(stretch.blocks))

    def gather(self, function: Callable[[Document], list[Result]]) -> list[Result]:
        parts = (function(each.chapter.document)[each.blocks.start : each.blocks.stop] for each in self.stretches)
        return list(chain.from_iterable(parts))

    def origin(self, index: int) -> tuple[Document, int]:
        at = self._stretch_of(index)
        stretch = self.stretches[at]
        return stretch.chapter.document, stretch.blocks[index - self.first_blocks[at]]

    def locate(self, span: Span) -> tuple[Chapter, Span]:
        """The file that it lies in, and where. It may reach into the blank space around a block."""
        at = self._stretch_of(max(self.block_at(span[1]), 0))
        return self.stretches[at].chapter, (span[0] - self.shifts[at], span[1] - self.shifts[at])

    @cached_property
    def levels(self) -> dict[int, int]:
        return {
            first + index - own.start: max(level + offset, 1) if offset else level
            for first, (chapter, own, offset, _page) in zip(self.first_blocks, self.stretches, strict=True)
            for index, level in chapter.document.levels.items()
            if index in own
        }

    def page_starts(self) -> Sequence[int]:
        return [first for first, stretch in zip(self.first_blocks, self.stretches, strict=True) if stretch.opens_page]

    def place(self, offset: int, seen_from: int) -> str:
        chapter, (own, _end) = self.locate((offset, offset))
        is_near = chapter.document is self.origin(seen_from)[0]
        return chapter.document.syntax.place(chapter.document, own) if is_near else chapter.place(own)

    def _stretch_of(self, index: int) -> int:
        return bisect_right(self.first_blocks, index) - 1
