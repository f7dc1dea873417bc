"""All of a document that may be sent, in the pieces that a question numbers, and the way back from a quotation."""

from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Document, Kind
from merihari.document.excerpts import Excerpt
from merihari.document.prose import ATOM, Mark, Prose, Span
from merihari.document.redaction import Redaction, without_invisible
from merihari.document.silence import silenced_passages
from merihari.document.units import is_aside, unit_from, units

_OMITTED = "(omitted)"
_LABELS = {
    Kind.LIST: "-",
    Kind.QUOTE: ">",
    Kind.TABLE: "(table)",
    Kind.CODE: "(code)",
    Kind.MATH: "(equation)",
    Kind.IMAGE: "(picture)",
    Kind.LINK: "(link)",
    Kind.MARKUP: "(markup)",
    Kind.EDGE: "(markup)",
    Kind.BREAK: "(divider)",
    Kind.NOTE: "(footnote)",
}
# Characters. The opening of a listing or a table is enough to show what it is.
_LONGEST_SOURCE, _LONGEST_ATOM = 160, 60


class Piece(NamedTuple):
    """A unit, a heading, or a block that belongs to neither."""

    blocks: range
    text: str
    is_movable: bool
    depth: int  # of a heading, from 1


class Draft:
    """Without comments, front matter, hidden text, silenced passages, or the blocks outside a selection."""

    def __init__(self, document: Document, selection: Span | None = None) -> None:
        self.document, self.is_excerpt = document, selection is not None
        self._redacted = Redaction(document).document
        self._withheld = _silenced_units(document)
        start, end = selection or (0, len(document.source))
        self._chosen = {at for at, block in enumerate(document.blocks) if block.start < end and start < block.end}
        self._levels = sorted(set(document.levels.values()))
        self.pieces = list(self._pieces())

    def runs(self, piece: Piece) -> Iterator[tuple[int, Prose]]:
        """Its prose that is sent, with the block of each."""
        sent = filter(self._is_sent, piece.blocks)
        return ((index, prose) for index in sent for prose in self._redacted.blocks[index].prose)

    def find(self, piece: Piece, quote: str) -> Excerpt | None:
        """Where these words first stand in its prose. Spaces do not count."""
        wanted = "".join(quote.split())
        for index, prose in self.runs(piece) if wanted else ():
            letters = [(at, letter) for at, shown in _shown(prose) for letter in shown if not letter.isspace()]
            if (start := "".join(letter for _at, letter in letters).find(wanted)) >= 0:
                return Excerpt(index, prose, letters[start][0], letters[start + len(wanted) - 1][0] + 1)
        return None

    def _is_sent(self, index: int) -> bool:
        return index in self._chosen and index not in self._withheld

    def _pieces(self) -> Iterator[Piece]:
        document, stop, was_omitted = self.document, 0, False
        for index in sorted(self._chosen):
            if index < stop or not (lines := self._lines(index)):
                continue
            block, is_omitted = document.blocks[index], lines == [_OMITTED]
            is_movable = block.kind is Kind.PARAGRAPH and not is_omitted
            stop = unit_from(document, index).last_block + 1 if is_movable else index + 1
            lines += [line for attached in range(index + 1, stop) for line in self._lines(attached)]
            depth = 0
            if block.kind is Kind.HEADING and not is_omitted:
                depth = self._levels.index(document.levels[index]) + 1
                lines[0] = f"{'#' * depth} {lines[0]}"
            if not (is_omitted and was_omitted):
                yield Piece(range(index, stop), "\n    ".join(lines), is_movable, depth)
            was_omitted = is_omitted

    def _lines(self, index: int) -> list[str]:
        """The draft's own line breaks are gone, so that no text of its own can pass for a number."""
        block = self._redacted.blocks[index]
        if block.kind is Kind.MATTER or (is_aside(self.document, index) and not block.prose):
            return []
        if not self._is_sent(index):
            return [_OMITTED]
        texts = ["".join(shown for _at, shown in _shown(prose)) for prose in block.prose]
        if not block.prose:
            texts = [shortened(without_invisible(self._redacted.source[block.start : block.end]), _LONGEST_SOURCE)]
        label = _LABELS.get(block.kind, "")
        return [" ".join(f"{label} {text}".split()) or _OMITTED for text in texts]


def _silenced_units(document: Document) -> set[int]:
    """Their blocks. A list or a listing would give away the paragraph that introduces it."""
    silenced = {index for passage in silenced_passages(document) for index in passage.blocks}
    return silenced.union(*(unit.blocks for unit in units(document) if unit.first_block in silenced))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def _shown(prose: Prose) -> Iterator[tuple[int, str]]:
    """What a reader sees for each character. Struck-out words would read as part of the sentence."""
    atoms = iter(prose.atoms)
    for at, (letter, marks) in enumerate(zip(prose.text, prose.marks.tolist(), strict=True)):
        shown = shortened(next(atoms), _LONGEST_ATOM) if letter == ATOM else letter
        if not marks & Mark.STRUCK.value:
            yield at, without_invisible(shown)
