"""Which fixes can be tracked, and as what changes. It only looks: a fix is tracked whole or not at all."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import pairwise

from merihari.document.blocks import Kind
from merihari.document.edits import Edit, apply
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.word.changes import Change, StyleChange, TextChange, UntrackableError, require
from merihari.syntaxes.word.elements import value_of
from merihari.syntaxes.word.notation import TOGGLES, without_marks
from merihari.syntaxes.word.package import Element, W, WordFile
from merihari.syntaxes.word.paragraph_changes import ParagraphChanges
from merihari.syntaxes.word.safety import Safety, has_revisions, is_pinned
from merihari.syntaxes.word.signature import is_our_paragraph
from merihari.syntaxes.word.styles import Styles
from merihari.syntaxes.word.transcript import Anchor, Entry, Transcript

_HEADING = lazy_regex("(#+) (.*)")
_BREAK = lazy_regex(r"\n\n[ \t]*+")
# What a run's text cannot hold, and how the transcript spells ruby and a line break in a list.
_NOT_TEXT = lazy_regex("[\x00-\x1f\u2028\ud800-\udfff\ufffe\uffff]|｜.*《")


def plan(word_file: WordFile, transcript: Transcript, fixes: Sequence[Sequence[Edit]]) -> list[list[Change]]:
    """For each fix, its changes or none. Of two that reach into each other, the first is tracked."""
    if not any(fixes):
        return [[] for _ in fixes]
    planner, taken = _Planner(word_file, transcript), _pending_moves(word_file, transcript)
    plans = []
    for edits in fixes:
        try:
            changes = planner.changes(sorted(edits))
            require(all(one.extent[1] < other.extent[0] for one, other in pairwise(changes)))
            require(all(_has_room(taken, change.extent) for change in changes))
        except UntrackableError:
            changes = []
        for change in changes:
            insort(taken, change.extent)
        plans.append(changes)
    return plans


def _has_room(taken: list[Span], extent: Span) -> bool:
    return all(high < extent[0] for _, high in taken[: bisect_left(taken, (extent[1] + 1, 0))])


def _pending_moves(word_file: WordFile, transcript: Transcript) -> list[Span]:
    """The extents of those that an earlier review left, which the writer may yet reject."""
    starts = {anchor.nodes[0]: anchor.start for anchor in transcript.anchors}
    places: dict[str, dict[str, int]] = {}  # where a text is deleted, and where it is inserted
    offset = 0
    for element in word_file.body.iter(f"{W}t", f"{W}del", f"{W}ins"):
        if element in starts:
            offset = starts[element] + len(element.text)
        elif is_our_paragraph(element):
            text = "".join(each.text or "" for each in element.getparent().iter(f"{W}t", f"{W}delText"))
            places.setdefault(text, {})[element.tag] = offset
    return sorted((min(each.values()), max(each.values())) for text, each in places.items() if text and len(each) == 2)


class _Planner:
    def __init__(self, word_file: WordFile, transcript: Transcript) -> None:
        self._transcript, self._styles, self._safety = transcript, Styles(word_file), Safety(word_file)
        self._paragraphs = ParagraphChanges(transcript, self._safety)

    def changes(self, edits: Sequence[Edit]) -> list[Change]:
        text = self._transcript.text
        require(all(0 <= edit.start <= edit.end <= len(text) > 0 for edit in edits))
        edits = [edit for edit in edits if edit.text != text[edit.start : edit.end]]
        move = self._paragraphs.move(edits)
        return [move] if move else list(map(self._change, edits))

    def _change(self, edit: Edit) -> Change:
        text = self._transcript.text
        if not edit.text and (deleted := self._paragraphs.covered(edit)):
            # With one of the gaps beside them. With both, it would join their neighbours.
            require(text[edit.start : edit.end].count("\n\n") <= self._gaps_within(deleted) + 1)
            return self._paragraphs.deletion(deleted)
        entry = self._transcript.entries[self._transcript.entry_at(edit.start)]
        require(edit.end <= entry.end)
        if entry.kind is Kind.HEADING and edit.start <= text.index(" ", entry.start):
            return self._style_change(entry, edit)
        if opening := _BREAK.match(edit.text):
            return self._paragraph_break(entry, edit._replace(text=edit.text[opening.end() :]))
        return self._text_change(edit)

    def _gaps_within(self, entries: range) -> int:
        first, last = (self._transcript.entries[index] for index in (entries[0], entries[-1]))
        return self._transcript.text.count("\n\n", first.start, last.end)

    def _style_change(self, entry: Entry, edit: Edit) -> StyleChange:
        line = self._transcript.text[entry.start : entry.end]
        edited = apply(line, [Edit(edit.start - entry.start, edit.end - entry.start, edit.text)])
        old, new = _HEADING.fullmatch(line), _HEADING.fullmatch(edited)
        anchors = self._transcript.within((entry.start, entry.end))
        if not (old and new and old[2] == new[2] and anchors and (style := self._styles.heading_style(len(new[1])))):
            raise UntrackableError
        paragraph = anchors[0].paragraph
        # A heading that was typed has no style to change, and a level or a number of its own would outlast the change.
        require(self._styles.heading_level(paragraph) == len(old[1]))
        require(all(value_of(paragraph, f"pPr/{name}") is None for name in ("outlineLvl", "numPr")))
        require(self._safety.can_edit(paragraph) and not has_revisions(paragraph))
        return StyleChange((entry.start, entry.end), paragraph, style)

    def _paragraph_break(self, entry: Entry, edit: Edit) -> TextChange:
        """It comes just before the next words, so that a footnote's mark stays with the sentence above."""
        above = self._transcript.within((entry.start, edit.start))
        below = self._transcript.within((edit.end, entry.end))
        require(entry.kind is Kind.PARAGRAPH and above and below and _is_text(edit.text))
        paragraph = below[0].paragraph
        require(above[-1].paragraph is paragraph and not is_pinned(paragraph))
        require(below[0].start <= self._extent(edit)[1] and self._can_write_beside(below[0]))
        if edit.start < edit.end:
            self._require_deletable(edit)
        return TextChange(
            self._extent(edit), (edit.start, edit.end), edit.text, False, _properties(below[0]), starts_paragraph=True
        )

    def _text_change(self, edit: Edit) -> TextChange:
        require(_is_text(edit.text))
        if edit.start < edit.end:
            self._require_deletable(edit)
            return TextChange(self._extent(edit), (edit.start, edit.end), edit.text)
        for follows, anchor in self._anchors_beside(edit.start):
            if self._can_write_beside(anchor) and self._is_as_typed(
                anchor, (edit.start - follows, edit.start + 1 - follows)
            ):
                return TextChange(self._extent(edit), (edit.start, edit.end), edit.text, follows, _properties(anchor))
        raise UntrackableError

    def _extent(self, edit: Edit) -> Span:
        """With the toggles around it, which are nothing in the file."""
        text, start, end = self._transcript.text, edit.start, edit.end
        while text.endswith(TOGGLES, 0, start):
            start -= 1
        while text.startswith(TOGGLES, end):
            end += 1
        return start, end

    def _anchors_beside(self, offset: int) -> Iterator[tuple[bool, Anchor]]:
        """With no toggle between, so that new text is as bold as the transcript has it."""
        yield from ((True, anchor) for anchor in self._transcript.within((offset - 1, offset)))
        yield from ((False, anchor) for anchor in self._transcript.within((offset, offset + 1)))

    def _can_write_beside(self, anchor: Anchor) -> bool:
        return self._safety.can_edit_run(anchor.nodes[0].getparent())

    def _require_deletable(self, edit: Edit) -> None:
        span = edit.start, edit.end
        anchors = self._transcript.within(span)
        require(sum(min(each.end, edit.end) - max(each.start, edit.start) for each in anchors) == edit.end - edit.start)
        require(all(self._is_as_typed(anchor, span) for anchor in anchors))
        runs = [anchor.nodes[0].getparent() for anchor in anchors]
        is_partial = anchors[0].start < edit.start or edit.end < anchors[-1].end
        require(self._safety.can_delete(runs, leaves_text=bool(edit.text) or is_partial))

    def _is_as_typed(self, anchor: Anchor, span: Span) -> bool:
        """Whether the transcript has this part of an anchor as the file does. A typed bullet it has as a space."""
        node, start, end = anchor.nodes[0], max(anchor.start, span[0]), min(anchor.end, span[1])
        if node.tag != f"{W}t":
            return (start, end) == anchor[:2] and node.get(f"{W}type") in (None, "textWrapping")
        return bool(node.text[start - anchor.start : end - anchor.start] == self._transcript.text[start:end])


def _is_text(text: str) -> bool:
    return text == without_marks(text) and not _NOT_TEXT.search(text)


def _properties(anchor: Anchor) -> Element | None:
    return deepcopy(anchor.nodes[0].getparent().find(f"{W}rPr"))
