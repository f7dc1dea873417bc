"""What stands around a pair. It holds nothing of the pair itself, so it is the same for both orders."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from merihari.order.cues.lexicon import pattern
from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph, paragraph_of
from merihari.text.document import Document, Kind
from merihari.text.words import Words

Edge = Literal["document", "section", ""]

LOOSE = "-loose"
UNSEEN = frozenset({Kind.MATTER, Kind.MARKUP, Kind.NOTE})

_NEARBY_BLOCKS = 24
_FRAME_BLOCKS = 8  # the most addresses, greetings or signatures that stand together
_SHORT_BLOCKS, _SHORT_CHARACTERS, _SHORT_MEAN = 14, 900, 130
_EXHIBITS = frozenset({Kind.LIST, Kind.QUOTE, Kind.TABLE, Kind.CODE, Kind.MATH, Kind.IMAGE})
_EVERYDAY = UNSEEN | {Kind.PARAGRAPH, Kind.HEADING, Kind.LIST, Kind.BREAK}


class Clash(NamedTuple):
    """Why one paragraph should not stand before another: words in the earlier, and words in the later."""

    cue: str
    earlier: Mark
    later: Mark
    sure: bool  # the cue's strict form holds, and not only its loose one

    @property
    def name(self) -> str:
        return self.cue if self.sure else self.cue + LOOSE


def is_short(document: Document) -> bool:
    blocks = document.blocks
    if len(blocks) > _SHORT_BLOCKS or any(block.kind not in _EVERYDAY for block in blocks):
        return False
    lengths = [len(block.prose[0].text) for block in blocks if block.kind is Kind.PARAGRAPH]
    return sum(lengths) <= min(_SHORT_CHARACTERS, _SHORT_MEAN * len(lengths))


class Layout:
    """The document as the cues read it."""

    def __init__(self, document: Document, words: Sequence[tuple[Words, ...]]) -> None:
        self.words = words
        self.kinds = [block.kind for block in document.blocks]
        self.is_prose = [kind is Kind.PARAGRAPH for kind in self.kinds]
        self._read: dict[int, Paragraph] = {}
        self.short = is_short(document)

    def paragraph(self, index: int) -> Paragraph | None:
        if index not in self._read and 0 <= index < len(self.words) and self.is_prose[index]:
            self._read[index] = paragraph_of(self.words[index][0])
        return self._read.get(index)


class Scene:
    def __init__(self, layout: Layout, block: int) -> None:
        self._layout = layout
        self._behind = range(block - 1, max(block - 1 - _NEARBY_BLOCKS, -1), -1)
        self._ahead = range(block + 2, min(block + 2 + _NEARBY_BLOCKS, len(layout.kinds)))
        self.previous = layout.paragraph(block - 1)
        self.next = layout.paragraph(block + 2)
        self.before_exhibit = block + 2 < len(layout.kinds) and layout.kinds[block + 2] in _EXHIBITS
        # In a few brief paragraphs, all that a word could lean on is in plain sight.
        self.short = layout.short
        # What the pair begins or ends, apart from titles, addresses, greetings and sign-offs.
        self.opens = self._edge(self._behind, Paragraph.is_front)
        self.closes = self._edge(self._ahead, Paragraph.is_back)

    def before(self) -> Iterator[Paragraph]:
        """The section's earlier paragraphs, nearest first."""
        return self._section(self._behind)

    def after(self) -> Iterator[Paragraph]:
        return self._section(self._ahead)

    def has_said(self, text: str) -> bool:
        """Headings do not count: a title names the topic without introducing it."""
        return any(text in run.text for run in self._runs(headings=False))

    def has_titled(self, text: str) -> bool:
        return any(text in run.text for run in self._runs(headings=True))

    @cached_property
    def title_nouns(self) -> frozenset[int]:
        return frozenset().union(*(paragraph_of(run).nouns for run in self._runs(headings=True)))

    def _runs(self, headings: bool) -> Iterator[Words]:
        layout, heading = self._layout, Kind.HEADING
        for index in self._behind:
            first_line = None if index else layout.paragraph(0)
            if headings == (layout.kinds[index] is heading or bool(first_line and first_line.part == "label")):
                yield from layout.words[index]

    def _edge(self, indices: range, is_frame: Callable[[Paragraph], bool]) -> Edge:
        kinds, near = self._layout.kinds, indices[:_FRAME_BLOCKS]
        if len(indices) > _FRAME_BLOCKS and Kind.HEADING not in kinds[near.start : near.stop : near.step]:
            return ""
        inside: Edge = ""
        for index in indices:
            if paragraph := self._layout.paragraph(index):
                if not is_frame(paragraph):
                    return inside
            elif kinds[index] is Kind.HEADING:
                inside = "section"
                # A numbered title means that the reader has come from an earlier part.
                if any(pattern("words", "chapter").search(run.text) for run in self._layout.words[index]):
                    return inside
            elif kinds[index] not in UNSEEN:
                return inside
        return "document" if len(indices) < _NEARBY_BLOCKS else inside

    def _section(self, indices: range) -> Iterator[Paragraph]:
        for index in indices:
            if paragraph := self._layout.paragraph(index):
                yield paragraph
            elif self._layout.kinds[index] is Kind.HEADING:
                return
