"""What stands around a pair. It holds nothing of the pair itself, so it is the same for both orders."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Literal

from merihari.document.blocks import Document, Kind
from merihari.document.words import Words
from merihari.order.cues.layout import Layout
from merihari.order.cues.lexicon import CUE_WORDS
from merihari.order.cues.paragraph import Paragraph, paragraph_of

Edge = Literal["document", "section", ""]

UNSEEN = frozenset({Kind.MATTER, Kind.MARKUP, Kind.NOTE})

_NEARBY_BLOCKS = 24
_FRAME_BLOCKS = 8  # the most addresses, greetings or signatures that stand together
_SHORT_BLOCKS, _SHORT_CHARACTERS, _SHORT_MEAN = 14, 900, 130
_EXHIBITS = frozenset({Kind.LIST, Kind.QUOTE, Kind.TABLE, Kind.CODE, Kind.MATH, Kind.IMAGE})
_EVERYDAY = UNSEEN | {Kind.PARAGRAPH, Kind.HEADING, Kind.LIST, Kind.BREAK}


def is_short(document: Document) -> bool:
    blocks = document.blocks
    return len(blocks) <= _SHORT_BLOCKS and _are_brief(
        [block.kind for block in blocks], [len(block.prose[0].text) for block in blocks if block.kind is Kind.PARAGRAPH]
    )


def _are_brief(kinds: Sequence[Kind], lengths: Sequence[int]) -> bool:
    return _EVERYDAY.issuperset(kinds) and sum(lengths) <= min(_SHORT_CHARACTERS, _SHORT_MEAN * len(lengths))


class Surroundings:
    """Of the pair that takes up blocks `start:stop`."""

    def __init__(self, layout: Layout, start: int, stop: int) -> None:
        self._layout, self._pair = layout, range(start, stop)
        self._behind = range(start - 1, max(start - 1 - _NEARBY_BLOCKS, -1), -1)
        self._ahead = range(stop, min(stop + _NEARBY_BLOCKS, len(layout.kinds)))
        self.previous = layout.paragraph(start - 1)
        self.next = layout.paragraph(stop)
        self.before_exhibit = stop < len(layout.kinds) and layout.kinds[stop] in _EXHIBITS
        # What the pair begins or ends, apart from titles, addresses, greetings and sign-offs.
        self.opens = self._edge(self._behind, Paragraph.is_front)
        self.closes = self._edge(self._ahead, Paragraph.is_back)

    @cached_property
    def short(self) -> bool:
        """Among brief paragraphs, all that a word could lean on is in plain sight. What follows never changes that."""
        layout, near = self._layout, range(self._pair.stop)
        return len(near) <= _SHORT_BLOCKS and _are_brief(
            [layout.kinds[at] for at in near], [len(layout.texts[at]) for at in near if layout.paragraph(at)]
        )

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
                if any(CUE_WORDS.pattern("words", "chapter").search(run.text) for run in self._layout.words[index]):
                    return inside
            elif kinds[index] not in UNSEEN:
                return inside
        return "document" if len(indices) < _NEARBY_BLOCKS and (indices.step > 0 or self._layout.is_opening) else inside

    def _section(self, indices: range) -> Iterator[Paragraph]:
        for index in indices:
            if paragraph := self._layout.paragraph(index):
                yield paragraph
            elif self._layout.kinds[index] is Kind.HEADING:
                return
