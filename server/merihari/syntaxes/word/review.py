"""Comments, highlights and tracked changes, put into a Word file as an editor would. Nothing that it holds is lost."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, count

from docx.enum.text import WD_COLOR_INDEX
from docx.oxml.parser import OxmlElement

from merihari.document.blocks import Remark
from merihari.document.prose import Span
from merihari.messages import ngettext
from merihari.patterns import lazy_regex
from merihari.syntaxes.word.changes import Change, Move, TextChange
from merihari.syntaxes.word.elements import outermost, value_of
from merihari.syntaxes.word.notation import without_marks
from merihari.syntaxes.word.package import Element, W, WordFile
from merihari.syntaxes.word.paragraphs import comment_text
from merihari.syntaxes.word.planning import plan
from merihari.syntaxes.word.revisions import Reviser
from merihari.syntaxes.word.safety import is_sealed
from merihari.syntaxes.word.signature import AUTHOR, is_our_paragraph, our_comments, signature
from merihari.syntaxes.word.splitting import split_runs
from merihari.syntaxes.word.transcript import Anchor, Transcript, transcribe

_NOT_XML = lazy_regex("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_QUOTED = 24  # characters


class WordDraft:
    """A `TranscribedFile`. Reviewing it changes its XML, so it is done once."""

    def __init__(self, word_file: WordFile) -> None:
        self._file = word_file
        self._transcript = transcribe(word_file)
        self.text = self._transcript.text

    def can_highlight(self, span: Span) -> bool:
        return not any(is_sealed(anchor.nodes[0]) for anchor in self._transcript.within(span))

    def trackable(self, remarks: Sequence[Remark]) -> list[Remark]:
        return list(compress(remarks, self._plans(remarks)))

    def reviewed(self, remarks: Sequence[Remark], highlights: Sequence[Span]) -> bytes:
        parts = self._file.body, self._file.comments
        taken = chain.from_iterable(part.xpath("//@*[local-name()='id']") for part in parts)
        numbers = _unused({int(number) for number in taken if number.isdecimal()})
        plans = self._plans(remarks)
        changes = list(chain.from_iterable(plans))
        edited = (change.span for change in changes if isinstance(change, TextChange))
        edges = {edge for span in (*highlights, *(each.span for each in remarks), *edited) for edge in span}
        split_runs(self._transcript, edges, numbers)
        for span in highlights:
            self._add_highlight(span)
        self._add_comments(remarks, plans, numbers)
        # Last, so that text is moved with its highlights and comments.
        Reviser(self._file, self._transcript, numbers).track(changes)
        return self._file.saved()

    def _plans(self, remarks: Sequence[Remark]) -> list[list[Change]]:
        return plan(self._file, self._transcript, [each.edits for each in remarks])

    def _add_highlight(self, span: Span) -> None:
        for node in (node for anchor in self._transcript.within(span) for node in anchor.nodes if not is_sealed(node)):
            run = next(node.iterancestors(f"{W}r", f"{W}p"))
            if run.tag == f"{W}r" and value_of(run, "rPr/highlight") in (None, "none"):
                _highlight(run)

    def _add_comments(self, remarks: Sequence[Remark], plans: list[list[Change]], numbers: Iterator[str]) -> None:
        earlier = {each.get(f"{W}id"): each for each in our_comments(self._file)}
        for (span, text, _), changes in zip(remarks, plans, strict=True):
            anchors = self._transcript.within(span)
            if anchors and not any(map(_is_in_sealed_paragraph, (anchors[0], anchors[-1]))):
                first, last = (_child_of_paragraph(node) for node in (anchors[0].nodes[0], anchors[-1].nodes[-1]))
            else:
                first = last = _nearest_place(self._file, self._transcript, span[0])
                text = _with_quotation(self.text[slice(*span)], text) if anchors else text
            text = _NOT_XML.sub("\ufffd", without_marks(text))
            # The draft may be a copy that was reviewed before.
            nearby = (earlier.get(each.get(f"{W}id")) for each in last.getparent().iter(f"{W}commentReference"))
            comment = next((each for each in nearby if each is not None and _says(each, text)), None)
            if comment is None:
                comment = _comment(self._file, first, last, text, next(numbers))
            if changes and len(comment) == len(text.split("\n")):
                _add_line(comment, _tracked_note(changes))


def _says(comment: Element, text: str) -> bool:
    """With or without a last line about its tracked change."""
    lines = list(map(comment_text, comment))
    return text.replace("\n", "") in ("".join(lines), "".join(lines[:-1]))


def _tracked_note(changes: list[Change]) -> str:
    """The writer must know how many to accept."""
    places = sum(2 if isinstance(change, Move) else 1 for change in changes)
    return ngettext(
        "This suggestion is also a tracked change, in {count:,} place.",
        "This suggestion is also a tracked change, in {count:,} places.",
        places,
    ).format(count=places)


def _unused(taken: set[int]) -> Iterator[str]:
    """From the lowest: one past the highest may not fit in Word's 32 bits."""
    return (str(number) for number in count() if number not in taken)


def _is_in_sealed_paragraph(anchor: Anchor) -> bool:
    return is_sealed(_child_of_paragraph(anchor.nodes[0]))


def _highlight(run: Element) -> None:
    run.get_or_add_rPr().highlight_val = WD_COLOR_INDEX.YELLOW
    # The schema wants Word's later extensions, and then a tracked change, last. python-docx knows of neither.
    properties = run.find(f"{W}rPr")
    properties[:] = sorted(properties, key=lambda each: (each.tag == f"{W}rPrChange", not str(each.tag).startswith(W)))


def _child_of_paragraph(node: Element) -> Element:
    """A comment inside a tracked change or a content control would go when that does."""
    return next(each for each in (node, *node.iterancestors()) if each.getparent().tag == f"{W}p")


def _end_of_fields(element: Element) -> Element:
    """Itself, or the run that ends the fields around it. LibreOffice shows a comment inside one as the field's text."""
    end, depth = element, 0
    for run in element.itersiblings(f"{W}r"):
        for mark in run.iterchildren(f"{W}fldChar"):
            depth += {"begin": 1, "end": -1}.get(mark.get(f"{W}fldCharType"), 0)
            if depth < 0:
                end, depth = run, 0
    return end


def _nearest_place(word_file: WordFile, transcript: Transcript, offset: int) -> Element:
    """For a comment whose words cannot hold it, or are in no run, as a list's number is."""
    at = transcript.first_after(offset)
    for anchor in chain(transcript.anchors[at : at + 1], reversed(transcript.anchors[:at]), transcript.anchors[at:]):
        if not _is_in_sealed_paragraph(anchor):
            return _child_of_paragraph(anchor.nodes[0])
    paragraph = next((each for each in outermost(word_file.body, (f"{W}p",)) if not is_sealed(each)), None)
    if paragraph is None:
        word_file.body.insert(0, paragraph := OxmlElement("w:p"))
    paragraph.append(run := OxmlElement("w:r"))
    return run


def _with_quotation(words: str, text: str) -> str:
    shown = " ".join(without_marks(words).split())
    return f"「{shown[:_QUOTED]}{'…' * (len(shown) > _QUOTED)}」\n{text}"


def _comment(word_file: WordFile, first: Element, last: Element, text: str, number: str) -> Element:
    identity = {f"{W}id": number}
    comment: Element = OxmlElement("w:comment", signature(number) | {f"{W}initials": AUTHOR[0]})
    for line in text.split("\n"):
        _add_line(comment, line)
    word_file.comments.append(comment)
    reference = OxmlElement("w:r")
    reference.append(OxmlElement("w:commentReference", identity))
    if last.tag == f"{W}ins" and is_our_paragraph(
        last
    ):  # it must go if the move is rejected, or it would hold the paragraph open
        last.append(reference)
    else:
        first.addprevious(OxmlElement("w:commentRangeStart", identity))
        (last := _end_of_fields(last)).addnext(reference)
        last.addnext(OxmlElement("w:commentRangeEnd", identity))
    return comment


def _add_line(comment: Element, line: str) -> None:
    paragraph = comment.add_p()
    paragraph.style = "CommentText"
    if len(comment) == 1:
        paragraph.add_r().append(OxmlElement("w:annotationRef"))
    paragraph.add_r().text = line
