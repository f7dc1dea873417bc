"""What stands around a pair. It holds nothing of the pair itself, so it is the same for both orders."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph, paragraph_of
from merihari.text.document import Document, Kind
from merihari.text.words import Words

_NEARBY_BLOCKS = 24


class Clash(NamedTuple):
    """Why one paragraph should not stand before another: words in the earlier, and words in the later."""

    cue: str
    earlier: Mark
    later: Mark


class Scene:
    def __init__(self, document: Document, words: Sequence[tuple[Words, ...]], block: int) -> None:
        self._blocks, self._words, self._block = document.blocks, words, block

    def before(self) -> Iterator[Paragraph]:
        """The section's earlier paragraphs, nearest first."""
        return self._paragraphs(range(self._block - 1, max(self._block - _NEARBY_BLOCKS, -1), -1))

    def after(self) -> Iterator[Paragraph]:
        return self._paragraphs(range(self._block + 2, min(self._block + 1 + _NEARBY_BLOCKS, len(self._blocks))))

    def _paragraphs(self, indices: range) -> Iterator[Paragraph]:
        for index in indices:
            if self._blocks[index].kind is Kind.HEADING:
                return
            if self._blocks[index].kind is Kind.PARAGRAPH:
                yield paragraph_of(self._words[index][0])
