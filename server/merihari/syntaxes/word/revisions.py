"""Writing planned changes into a Word file, as tracked changes."""

from collections.abc import Iterator, Sequence
from copy import deepcopy

from docx.oxml.parser import OxmlElement

from merihari.syntaxes.word.changes import Change, Move, Removal, StyleChange, TextChange
from merihari.syntaxes.word.package import Element, W, WordFile
from merihari.syntaxes.word.signature import our_comments, signature
from merihari.syntaxes.word.splitting import KEEP_SPACES, own_run
from merihari.syntaxes.word.transcript import Transcript

_OPENERS = (f"{W}commentRangeStart", f"{W}bookmarkStart")
_NOT_COPIED = (f"{W}bookmarkStart", f"{W}bookmarkEnd", f"{W}proofErr", f"{W}lastRenderedPageBreak")
_COMMENT_RANGE = (f"{W}commentRangeStart", f"{W}commentRangeEnd")


class Reviser:
    """The runs must have been split at the edges of each change of text."""

    def __init__(self, word_file: WordFile, transcript: Transcript, numbers: Iterator[str]) -> None:
        self._file, self._transcript, self._numbers = word_file, transcript, numbers

    def track(self, changes: Sequence[Change]) -> None:
        self._drop_comment_ranges({mark.get(f"{W}id") for change in changes for mark in _ranges_in_the_way(change)})
        # Text first, and from the top: a break copies its paragraph's mark, which must be as the writer left it.
        for change in sorted(changes, key=lambda change: (not isinstance(change, TextChange), change.extent)):
            if isinstance(change, TextChange):
                self._change_text(change)
            elif isinstance(change, StyleChange):
                self._change_style(change)
            elif isinstance(change, Removal):
                self._track_paragraphs(change.paragraphs, change.above, "del")
            else:
                self._move(change)

    def _drop_comment_ranges(self, numbers: set[str]) -> None:
        """Each comment stays, at the end of its words."""
        numbers &= {comment.get(f"{W}id") for comment in our_comments(self._file)}
        for mark in list(self._file.body.iter(*_COMMENT_RANGE)):
            if mark.get(f"{W}id") in numbers:
                mark.getparent().remove(mark)

    def _revision(self, kind: str) -> Element:
        return OxmlElement(f"w:{kind}", signature(next(self._numbers)))

    def _change_text(self, change: TextChange) -> None:
        transcript, (start, end) = self._transcript, change.span
        anchors = transcript.within(change.span) if start < end else []
        runs = [own_run(anchor.nodes[0], self._numbers) for anchor in anchors]
        self._wrap(runs, "del")
        if runs and not change.starts_paragraph:
            if change.text:
                runs[-1].getparent().addnext(self._insertion(change.text, deepcopy(runs[0].find(f"{W}rPr"))))
            return
        anchor = transcript.anchors[transcript.first_after(end) - change.follows]
        beside = own_run(anchor.nodes[0], self._numbers)
        if change.starts_paragraph:
            self._break_before(beside)
        if change.text:
            insertion = self._insertion(change.text, change.properties)
            (beside.addnext if change.follows else beside.addprevious)(insertion)

    def _insertion(self, text: str, properties: Element | None) -> Element:
        insertion, run, node = self._revision("ins"), OxmlElement("w:r"), OxmlElement("w:t", {KEEP_SPACES: "preserve"})
        node.text = text
        run.extend([node] if properties is None else [properties, node])
        insertion.append(run)
        return insertion

    def _break_before(self, run: Element) -> None:
        """The first half gets the new mark. The paragraph's own stays at its end."""
        paragraph, first = run.getparent(), run
        while first.getprevious().tag in _OPENERS:
            first = first.getprevious()
        above = OxmlElement("w:p")
        paragraph.addprevious(above)
        for each in paragraph[: paragraph.index(first)]:
            above.append(deepcopy(each) if each.tag == f"{W}pPr" else each)
        self._mark(above, "ins")

    def _change_style(self, change: StyleChange) -> None:
        properties, earlier = change.paragraph.get_or_add_pPr(), OxmlElement("w:pPr")
        earlier.extend(deepcopy(each) for each in properties if each.tag not in (f"{W}rPr", f"{W}sectPr"))
        properties.style = change.style
        properties.append(revision := self._revision("pPrChange"))
        revision.append(earlier)

    def _move(self, move: Move) -> None:
        copies = list(map(_copy, move.arriving))
        self._copy_comments(copies)
        for copy in reversed(copies) if move.follows else copies:
            (move.beside.addnext if move.follows else move.beside.addprevious)(copy)
        if move.above is not None:  # rejected, it ends in the last copy's mark
            copies[-1].get_or_add_pPr()[:] = map(deepcopy, move.above.get_or_add_pPr())
        # Not `moveFrom` and `moveTo`: with those, LibreOffice leaves empty paragraphs behind, and crashes in a cell.
        self._track_paragraphs(move.removal.paragraphs, move.removal.above, "del")
        self._track_paragraphs(copies, move.above, "ins")

    def _track_paragraphs(self, paragraphs: list[Element], above: Element | None, kind: str) -> None:
        """With a paragraph `above`, its mark comes or goes in place of the last one's."""
        for paragraph in paragraphs:
            self._wrap(paragraph.findall(f"{W}r"), kind)
        for paragraph in paragraphs if above is None else [above, *paragraphs[:-1]]:
            self._mark(paragraph, kind)

    def _wrap(self, elements: list[Element], kind: str) -> None:
        revision = None
        for element in elements:
            if revision is None or element.getprevious() is not revision:
                element.addprevious(revision := self._revision(kind))
            revision.append(element)
            if kind == "del":
                for text in element.findall(f"{W}t"):
                    text.addnext(deleted := OxmlElement("w:delText", dict(text.attrib)))
                    deleted.text = text.text
                    element.remove(text)

    def _mark(self, paragraph: Element, kind: str) -> None:
        properties = paragraph.get_or_add_pPr()
        if (mark := properties.find(f"{W}rPr")) is None:
            properties.append(mark := OxmlElement("w:rPr"))
        mark.insert(0, self._revision(kind))

    def _copy_comments(self, copies: list[Element]) -> None:
        """A comment goes with the text that it is in. So each end of a move has it, and one of the two remains."""
        for reference in (each for paragraph in copies for each in paragraph.iter(f"{W}commentReference")):
            number = reference.get(f"{W}id")
            comment = _copy(next(each for each in self._file.comments if each.get(f"{W}id") == number))
            comment.set(f"{W}id", next(self._numbers))
            reference.set(f"{W}id", comment.get(f"{W}id"))
            self._file.comments.append(comment)


def _ranges_in_the_way(change: Change) -> list[Element]:
    """The edges of comments that LibreOffice cannot bear in a tracked paragraph.

    It keeps such a comment when its paragraph goes, and the next paragraph then loses its style.
    And it cuts a change of style in two where one lies between words.
    """
    if isinstance(change, TextChange):
        return []
    if isinstance(change, StyleChange):
        parts = list(change.paragraph.iter(f"{W}t", *_COMMENT_RANGE))
        words = [index for index, each in enumerate(parts) if each.tag == f"{W}t"] or [0]
        return [each for each in parts[words[0] : words[-1]] if each.tag in _COMMENT_RANGE]
    removal = change.removal if isinstance(change, Move) else change
    return [mark for paragraph in removal.paragraphs for mark in paragraph.iter(*_COMMENT_RANGE)]


def _copy(element: Element) -> Element:
    """Without what may stand only once in a file: bookmarks, and the ids that Word gives to paragraphs."""
    copy = deepcopy(element)
    copy.tail = None
    for each in list(copy.iter(*_NOT_COPIED)):
        each.getparent().remove(each)
    for paragraph in copy.iter(f"{W}p"):
        paragraph.attrib.clear()
    return copy
