"""What stands around a pair. It holds nothing of the pair itself, so it is the same for both orders."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from merihari.order.cues.lexicon import pattern
from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph, paragraph_of
from merihari.text.document import Document, Kind
from merihari.text.words import Words

_NEARBY_BLOCKS = 24
_SHORT_TEXT = 12
_UNSEEN = frozenset({Kind.MATTER, Kind.MARKUP, Kind.NOTE})


class Clash(NamedTuple):
    """Why one paragraph should not stand before another: words in the earlier, and words in the later."""

    cue: str
    earlier: Mark
    later: Mark
    sure: bool  # the cue's strict form holds, and not only its loose one


class Scene:
    def __init__(self, document: Document, words: Sequence[tuple[Words, ...]], block: int) -> None:
        self._blocks, self._words = document.blocks, words
        self._behind = range(block - 1, max(block - 1 - _NEARBY_BLOCKS, -1), -1)
        self._ahead = range(block + 2, min(block + 2 + _NEARBY_BLOCKS, len(words)))
        self.previous = self._paragraph(block - 1)
        self.next = self._paragraph(block + 2)

    def before(self) -> Iterator[Paragraph]:
        """The section's earlier paragraphs, nearest first."""
        return self._section(self._behind)

    def after(self) -> Iterator[Paragraph]:
        return self._section(self._ahead)

    @cached_property
    def opens(self) -> str:
        """`document` or `section` if only titles, addresses and greetings come before the pair in it."""
        return self._edge(self._behind, lambda paragraph: paragraph.is_front)

    @cached_property
    def closes(self) -> str:
        return self._edge(self._ahead, lambda paragraph: paragraph.is_back)

    @cached_property
    def short(self) -> bool:
        """The whole text is a few brief paragraphs, so all that a word can lean on is in plain sight."""
        if len(self._blocks) > _SHORT_TEXT:
            return False
        body = [index for index, block in enumerate(self._blocks) if block.kind not in _UNSEEN]
        body = body[self._blocks[body[0]].kind is Kind.HEADING :]
        return all((paragraph := self._paragraph(index)) and paragraph.brief for index in body)

    def has_said(self, text: str) -> bool:
        """Headings do not count: a title names the topic without introducing it."""
        return any(text in run for run in self._runs(headings=False))

    def has_titled(self, text: str) -> bool:
        return any(text in run for run in self._runs(headings=True))

    def _runs(self, headings: bool) -> Iterator[str]:
        for index in self._behind:
            paragraph = self._paragraph(index) if index == 0 else None
            if headings == (self._blocks[index].kind is Kind.HEADING or bool(paragraph and paragraph.part == "label")):
                yield from (run.text for run in self._words[index])

    def _edge(self, indices: range, is_frame: Callable[[Paragraph], bool]) -> str:
        inside = ""
        for index in indices:
            kind, paragraph = self._blocks[index].kind, self._paragraph(index)
            if kind is Kind.HEADING:
                inside = "section"
                # A numbered title means that the reader has come from an earlier part.
                if any(pattern("words", "chapter").search(run.text) for run in self._words[index]):
                    return inside
            elif kind not in _UNSEEN and not (paragraph and is_frame(paragraph)):
                return inside
        return "document" if len(indices) < _NEARBY_BLOCKS else inside

    def _paragraph(self, index: int) -> Paragraph | None:
        is_prose = 0 <= index < len(self._blocks) and self._blocks[index].kind is Kind.PARAGRAPH
        return paragraph_of(self._words[index][0]) if is_prose else None

    def _section(self, indices: range) -> Iterator[Paragraph]:
        for index in indices:
            if self._blocks[index].kind is Kind.HEADING:
                return
            if paragraph := self._paragraph(index):
                yield paragraph
