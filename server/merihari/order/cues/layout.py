"""A document as the cues read it, in its own order or in one that a move would give."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, takewhile
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind
from merihari.document.prose import Prose
from merihari.document.units import ATTACHED
from merihari.document.words import Words, words_of
from merihari.order.cues.paragraph import Paragraph, paragraph_of

REACH = 200  # blocks that a cue looks over, which keeps the time linear

Entry = tuple[int, Paragraph]

_TITLES = frozenset({Kind.HEADING, Kind.MATTER})


class _Read(NamedTuple):
    kind: Kind
    runs: tuple[Prose, ...]
    words: tuple[Words, ...]
    text: str  # a paragraph as it is shown, or any other block's source
    paragraph: Paragraph | None


def _read(document: Document, block: Block, words: tuple[Words, ...]) -> _Read:
    if block.kind is not Kind.PARAGRAPH:
        return _Read(block.kind, block.prose, words, document.source[block.start : block.end], None)
    run = block.prose[0]
    return _Read(block.kind, block.prose, words, run.shown() if run.atoms else run.text, paragraph_of(words[0]))


class Layout:
    def __init__(self, blocks: list[_Read], is_opening: bool) -> None:
        self._blocks = blocks
        self.is_opening = is_opening  # and not an excerpt from further on
        self.kinds = [block.kind for block in blocks]
        self.words = [block.words for block in blocks]
        self.texts = [block.text for block in blocks]
        self.prose = {index: block.paragraph for index, block in enumerate(blocks) if block.paragraph}
        self.paragraph = self.prose.get

    @classmethod
    def of(cls, document: Document, part: range, words: Sequence[tuple[Words, ...]] = ()) -> "Layout":
        """Block `part.start` becomes 0. `words` are those of its blocks, if the caller has them already."""
        blocks = document.blocks[part.start : part.stop]
        words = words or [tuple(map(words_of, block.prose)) for block in blocks]
        return cls([_read(document, *each) for each in zip(blocks, words, strict=True)], part.start == 0)

    def select(self, indices: Iterable[int]) -> "Layout":
        return Layout([self._blocks[at] for at in indices], self.is_opening)

    def shown(self, index: int, start: int, end: int) -> str:
        """Part of a paragraph, with its code written out."""
        return self._blocks[index].runs[0].shown(start, end)

    @cached_property
    def section_of(self) -> list[int]:
        return list(accumulate(int(kind is Kind.HEADING) for kind in self.kinds))

    @cached_property
    def sections(self) -> list[list[Entry]]:
        """The paragraphs under each heading that has any."""
        found: dict[int, list[Entry]] = {}
        for entry in self.prose.items():
            found.setdefault(self.section_of[entry[0]], []).append(entry)
        return list(found.values())

    def in_one_section(self, one: int, other: int) -> bool:
        return self.section_of[one] == self.section_of[other]

    def opens_section(self, index: int) -> bool:
        return index == 0 or self.kinds[index - 1] in _TITLES

    def unit_stop(self, index: int) -> int:
        """The block after the paragraph at `index` and all that is attached to it."""
        index += 1
        while index < len(self.kinds) and self.kinds[index] in ATTACHED:
            index += 1
        return index

    def has_exhibit(self, index: int) -> bool:
        return index + 1 < len(self.kinds) and self.kinds[index + 1] in ATTACHED

    def following(self, index: int, reach: int = REACH) -> Iterator[Entry]:
        return self._entries(range(index + 1, min(index + reach, len(self.kinds))))

    def preceding(self, index: int, reach: int = REACH) -> Iterator[Entry]:
        """Nearest first."""
        return self._entries(range(index - 1, max(index - reach, -1), -1))

    def within_section(self, index: int, entries: Iterable[Entry]) -> list[Entry]:
        return list(takewhile(lambda entry: self.in_one_section(index, entry[0]), entries))

    def _entries(self, indices: range) -> Iterator[Entry]:
        return ((at, self.prose[at]) for at in indices if at in self.prose)

    def mentions(self, text: str, start: int, stop: int) -> Iterator[int]:
        """Those of blocks `start:stop` that hold `text`. A title names a topic without introducing it, so not those."""
        whole, starts = self._joined
        position, end = starts[max(start, 0)], starts[min(stop, len(self.kinds))]
        while (position := whole.find(text, position, end)) >= 0:
            index = bisect_right(starts, position) - 1
            if self.kinds[index] not in _TITLES:
                yield index
            position = starts[index + 1]

    def has_said(self, text: str, index: int, reach: int = REACH) -> bool:
        return next(self.mentions(text, index - reach, index), None) is not None

    def has_titled(self, text: str, index: int) -> bool:
        return any(text in self.texts[at] for at in range(max(index - REACH, 0), index) if self.kinds[at] in _TITLES)

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        return "\n".join(self.texts), list(accumulate((len(text) + 1 for text in self.texts), initial=0))
