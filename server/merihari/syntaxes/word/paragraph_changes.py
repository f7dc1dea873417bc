"""Edits that take whole paragraphs out of the transcript, or elsewhere in it, as changes to Word's paragraphs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from merihari.document.blocks import Kind
from merihari.document.edits import Edit
from merihari.document.prose import Span
from merihari.syntaxes.word.changes import Move, Removal, UntrackableError, require
from merihari.syntaxes.word.package import Element, W
from merihari.syntaxes.word.safety import Safety, is_paragraph, neighbour, parts_pages, siblings
from merihari.syntaxes.word.transcript import Transcript

_BLANK = " \t\n"
_NO_TEXT = (Kind.HEADING, Kind.BREAK, Kind.EDGE)


class ParagraphChanges:
    """A `range` here is of the transcript's entries."""

    def __init__(self, transcript: Transcript, safety: Safety) -> None:
        self._transcript, self._entries, self._safety = transcript, transcript.entries, safety

    def move(self, edits: Sequence[Edit]) -> Move | None:
        """None unless the edits are a swap, or a cut and its paste."""
        if len(edits) != 2:
            return None
        text = self._transcript.text
        old = [text[edit.start : edit.end].strip(_BLANK) for edit in edits]
        if old[::-1] != [edit.text.strip(_BLANK) for edit in edits]:
            return None
        first, second = map(self.covered, edits)
        if first and second:
            return self._swap(first, second)
        moved, paste = (first, edits[1]) if first else (second, edits[0])
        if not moved or "\n\n" not in paste.text:
            return None
        follows = paste.text.startswith("\n")
        index = self._transcript.entry_at(paste.start)
        entry = self._entries[index]
        require(not text[slice(*((paste.end, entry.end) if follows else (entry.start, paste.start)))].strip(_BLANK))
        return self._move(moved, index + follows, follows=follows, is_spaced_above=self._is_spaced_above(moved))

    def covered(self, edit: Edit) -> range:
        """The entries that an edit replaces, if it replaces whole ones and nothing else."""
        text = self._transcript.text
        old = text[edit.start : edit.end]
        start, end = edit.end - len(old.lstrip(_BLANK)), edit.start + len(old.rstrip(_BLANK))
        if start >= end:
            return range(0)
        first, last = self._transcript.entry_at(start), self._transcript.entry_at(end - 1)
        left = text[self._entries[first].start : start] + text[end : self._entries[last].end]
        return range(0) if left.strip(_BLANK) else range(first, last + 1)

    def deletion(self, deleted: range) -> Removal:
        return self._removal(deleted, self._is_spaced_above(deleted), is_moved=False)[0]

    def _swap(self, first: range, second: range) -> Move:
        """Either may move past the other. A comment is on the first as a rule, and is best left where it is."""
        require(first.stop == second.start)
        with suppress(UntrackableError):
            return self._move(second, first.start, follows=False, is_spaced_above=True)
        return self._move(first, second.stop, follows=True, is_spaced_above=False)

    def _move(self, moved: range, before: int, *, follows: bool, is_spaced_above: bool) -> Move:
        require(not moved.start <= before <= moved.stop)
        removal, spacing = self._removal(moved, is_spaced_above, is_moved=True)
        beside, follows = self._destination(before, follows)
        require(beside.getparent() is removal.paragraphs[0].getparent())
        text = [each for each in removal.paragraphs if each not in spacing]
        arriving = [*spacing, *text] if follows else [*text, *spacing]
        beyond = self._paragraph_beside(beside, before=not follows)
        require(beside not in removal.paragraphs and beyond not in removal.paragraphs)
        above, below = (beside, beyond) if follows else (beyond, beside)
        extent = self._extent(range(min(moved.start, before), max(moved.stop, before)))
        return Move(extent, removal, arriving, beside, follows, _lender(above, arriving, below, is_moved=True))

    def _removal(self, removed: range, is_spaced_above: bool, *, is_moved: bool) -> tuple[Removal, list[Element]]:
        """And the empty paragraphs that go too, so that those which stay are spaced as they were."""
        first, last = self._ends(removed)
        spacing = list(self._empty_beside(first if is_spaced_above else last, before=is_spaced_above))
        if spacing:
            first, last = (spacing[-1], last) if is_spaced_above else (first, spacing[-1])
        elements = list(siblings(first, last))
        require(all(map(self._safety.can_carry, elements)))
        above, below = self._paragraph_beside(first, before=True), self._paragraph_beside(last, before=False)
        paragraphs = list(filter(is_paragraph, elements))
        removal = Removal(self._extent(removed), paragraphs, _lender(above, paragraphs, below, is_moved=is_moved))
        return removal, [each for each in paragraphs if each in spacing]

    def _destination(self, before: int, follows: bool) -> tuple[Element, bool]:
        """A table or a picture has no text to stand beside, so the other side of the same gap is tried too."""
        for is_after in (follows, not follows):
            index = before - is_after
            with suppress(UntrackableError):
                require(0 <= index < len(self._entries))
                paragraph = self._edge(index, is_last=is_after)
                require(self._safety.can_adjoin(paragraph) and not parts_pages(paragraph))
                return paragraph, is_after
        raise UntrackableError

    def _ends(self, entries: range) -> tuple[Element, Element]:
        first, last = self._edge(entries[0], is_last=False), self._edge(entries[-1], is_last=True)
        require(first.getparent() is last.getparent())
        return first, last

    def _edge(self, index: int, *, is_last: bool) -> Element:
        """The paragraph of Word's that an entry begins or ends. Shift+Enter makes several entries of one."""
        entry, anchors = self._entries[index], self._transcript.anchors
        own = range(self._transcript.first_after(entry.start), self._transcript.first_after(entry.end))
        require(own)
        at, beyond = (own[-1], own.stop) if is_last else (own[0], own.start - 1)
        paragraph = anchors[at].paragraph
        require(not 0 <= beyond < len(anchors) or anchors[beyond].paragraph is not paragraph)
        return paragraph

    def _paragraph_beside(self, paragraph: Element, *, before: bool) -> Element | None:
        found = neighbour(paragraph, before=before)
        if not is_paragraph(found):
            return None
        require(self._safety.can_adjoin(found))
        return found

    def _is_spaced_above(self, entries: range) -> bool:
        """Whether the space to take along is above them: that beside other text, or else the narrower."""

        def rank(index: int, edge: Element, before: bool) -> tuple[bool, int]:
            is_text = 0 <= index < len(self._entries) and self._entries[index].kind not in _NO_TEXT
            return not is_text, len(list(self._empty_beside(edge, before=before)))

        first, last = self._ends(entries)
        return rank(entries.start - 1, first, True) < rank(entries.stop, last, False)

    def _empty_beside(self, paragraph: Element, *, before: bool) -> Iterator[Element]:
        found = neighbour(paragraph, before=before)
        while found is not None and _is_spacing(found) and self._safety.can_carry(found):
            yield found
            found = neighbour(found, before=before)

    def _extent(self, entries: range) -> Span:
        """Up to the words on both sides, since LibreOffice makes one change of two that touch."""
        transcript, anchors = self._transcript, self._transcript.anchors
        above = transcript.first_after(self._entries[entries[0]].start) - 1
        below = transcript.first_after(self._entries[entries[-1]].end)
        return anchors[above].end if above >= 0 else 0, anchors[below].start if below < len(anchors) else len(
            transcript.text
        )


def _lender(
    above: Element | None, paragraphs: list[Element], below: Element | None, *, is_moved: bool
) -> Element | None:
    """None if the paragraphs can come or go with their own marks. Else the one above, which lends its mark.

    The last mark of a body or a cell, or before a table, must stay. And LibreOffice may hand their layout on to the
    paragraph below: if that is empty, or if it knows them for a move, as it does when they have a space.
    """
    if below is not None:
        may_pass_on = not below.text or (is_moved and any(" " in each.text for each in paragraphs))
        if not may_pass_on or all(_layout(each) == _layout(below) for each in paragraphs):
            return None
    # Word gives joined paragraphs the layout of the last, and LibreOffice that of the first.
    require(above is not None and not parts_pages(above) and _layout(above) == _layout(paragraphs[-1]))
    return above


def _is_spacing(element: Element) -> bool:
    """With a border, an empty paragraph is a rule."""
    return is_paragraph(element) and not element.text.strip() and element.find(f"{W}pPr/{W}pBdr") is None


def _layout(paragraph: Element) -> list[tuple[str, dict[str, str]]]:
    """Its properties, without the font of its mark."""
    properties = (each for each in paragraph.iterfind(f"{W}pPr/*") if each.tag != f"{W}rPr")
    return [(part.tag, dict(part.attrib)) for each in properties for part in each.iter()]
