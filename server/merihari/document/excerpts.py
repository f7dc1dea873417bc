"""Words of a document's prose, as the rules point at them and replace them."""

from typing import NamedTuple

from merihari.document.blocks import Document
from merihari.document.edits import Edit
from merihari.document.prose import Mark, Prose, Span

_KEPT_WHOLE = (Mark.RUBY | Mark.OPAQUE).value


class Excerpt(NamedTuple):
    """`prose.text[start:end]`, in one run of a block."""

    block: int
    prose: Prose
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.prose.shown(self.start, self.end)

    @property
    def written(self) -> str:
        return self.prose.written(self.start, self.end)

    def span(self, document: Document) -> Span:
        return self.prose.source_span(self.start, self.end, document.blocks[self.block].start)

    def sentence(self) -> str:
        """The one that holds these words."""
        text = self.prose.text
        return self.prose.shown(text.rfind("。", 0, self.start) + 1, text.find("。", self.end) + 1 or None)

    def replacement(self, document: Document, text: str) -> Edit | None:
        """None if markup runs through the words, or they may mean more than they show, as in a link or under ruby."""
        start, end = self.span(document)
        marks = self.prose.marks[self.start : self.end]
        if document.source[start:end] != self.text or (marks & (_KEPT_WHOLE | Mark.LINK.value)).any():
            return None
        # Aozora's notes quote the words that they mark.
        return None if (marks.any() and "［＃" in document.source[end : end + 40]) else Edit(start, end, text)
