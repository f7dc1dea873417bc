"""A Word file's body as text, with the way back to its XML."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Kind
from merihari.document.prose import Span
from merihari.syntaxes.word.notation import BOLD, LINK, STRUCK, STYLED, VERBATIM
from merihari.syntaxes.word.package import Element, W, WordFile
from merihari.syntaxes.word.paragraphs import Paragraph, paragraphs_of
from merihari.syntaxes.word.runs import PAGE_BREAK, Piece
from merihari.syntaxes.word.typed import with_typed_structure

_PROSE = (Kind.PARAGRAPH, Kind.HEADING, Kind.LIST, Kind.QUOTE)


class Anchor(NamedTuple):
    start: int
    end: int
    nodes: tuple[Element, ...]

    @property
    def paragraph(self) -> Element:
        return next(self.nodes[0].iterancestors(f"{W}p"))


class Entry(NamedTuple):
    """Where a paragraph stands in the transcript, from its lead on."""

    start: int
    end: int
    kind: Kind


class Transcript(NamedTuple):
    text: str
    anchors: list[Anchor]
    entries: list[Entry]

    def first_after(self, offset: int) -> int:
        """The index of the anchor that holds the offset, or else of the next."""
        return bisect_right(self.anchors, offset, key=lambda anchor: anchor.end)

    def within(self, span: Span) -> list[Anchor]:
        stop = bisect_left(self.anchors, span[1], key=lambda anchor: anchor.start)
        return self.anchors[self.first_after(span[0]) : stop]

    def entry_at(self, offset: int) -> int:
        """The index of the last entry that starts at or before the offset."""
        return bisect_right(self.entries, offset, key=lambda entry: entry.start) - 1


def transcribe(word_file: WordFile) -> Transcript:
    texts, anchors, entries, offset = [], [], [], 0
    for paragraph in with_typed_structure(paragraphs_of(word_file)):
        start = offset
        for text, _, nodes in (Piece(paragraph.lead), *_marked(paragraph), Piece("\n\n")):
            if nodes and text:
                anchors.append(Anchor(offset, offset + len(text), nodes))
            texts.append(text)
            offset += len(text)
        entries.append(Entry(start, offset - len("\n\n"), paragraph.kind))
    return Transcript("".join(texts), anchors, entries)


def _marked(paragraph: Paragraph) -> Iterator[Piece]:
    """The pieces, and the toggles where they change. Word cuts text into runs at will, which must change nothing."""
    opened, pieces = "", paragraph.pieces
    for piece, following in zip(pieces, [*pieces[1:], Piece("")], strict=False):
        toggles = piece.toggles if paragraph.kind in _PROSE else ""
        if paragraph.kind is Kind.HEADING:
            toggles = toggles.replace(BOLD, "")
        if piece.text in ("\n", PAGE_BREAK):
            piece, toggles = piece._replace(text=_line_break(paragraph.kind, piece, following)), ""
        if toggles != opened:
            yield Piece(_change(opened, toggles))
            opened = toggles
        yield piece
    yield Piece(_change(opened, ""))


def _change(old: str, new: str) -> str:
    """No other toggle may stand inside verbatim text."""
    changed = "".join(each for each in (BOLD, LINK, STYLED, STRUCK) if (each in old) != (each in new))
    return VERBATIM * (VERBATIM in old) + changed + VERBATIM * (VERBATIM in new)


def _line_break(kind: Kind, piece: Piece, following: Piece) -> str:
    """In body text, a blank line or an indent after one starts a paragraph, as the reader of the page sees it."""
    if kind is not Kind.PARAGRAPH:
        return "\u2028" if kind in (Kind.LIST, Kind.QUOTE) else " "
    return "\n\n" if piece.nodes and following.text.startswith("\u3000") else "\n"
