"""Comments and highlights, put into a Word file as an editor would. Nothing that it holds is changed or lost."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import chain, count

from docx.enum.text import WD_COLOR_INDEX
from docx.oxml.parser import OxmlElement

from merihari.document.blocks import Remark
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.word.elements import outermost, value_of
from merihari.syntaxes.word.notation import without_marks
from merihari.syntaxes.word.package import Element, W, WordFile
from merihari.syntaxes.word.paragraphs import comment_text
from merihari.syntaxes.word.transcript import Anchor, Transcript, transcribe

AUTHOR = "Merihari"

_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = lazy_regex("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Content controls that may hold only one run, and those whose content Word replaces from elsewhere in the file.
_SEALED = [
    f"{{*}}{name}" for name in ("text", "comboBox", "dropDownList", "date", "picture", "checkbox", "dataBinding")
]
_QUOTED = 24  # characters


class WordDraft:
    """A `TranscribedFile`. Reviewing it changes its XML, and leaves its text as it is."""

    def __init__(self, word_file: WordFile) -> None:
        self._file = word_file
        self._transcript = transcribe(word_file)
        self.text = self._transcript.text

    def can_highlight(self, span: Span) -> bool:
        return not any(_is_sealed(anchor.nodes[0]) for anchor in self._transcript.within(span))

    def reviewed(self, remarks: Sequence[Remark], highlights: Sequence[Span]) -> bytes:
        parts = self._file.body, self._file.comments
        taken = chain.from_iterable(part.xpath("//@*[local-name()='id']") for part in parts)
        numbers = _unused({int(number) for number in taken if number.isdecimal()})
        edges = {edge for span in (*highlights, *(each.span for each in remarks)) for edge in span}
        _split_runs(self._transcript, edges, numbers)
        for span in highlights:
            self._add_highlight(span)
        self._add_comments(remarks, numbers)
        return self._file.saved()

    def _add_highlight(self, span: Span) -> None:
        for node in (node for anchor in self._transcript.within(span) for node in anchor.nodes if not _is_sealed(node)):
            run = next(node.iterancestors(f"{W}r", f"{W}p"))
            if run.tag == f"{W}r" and value_of(run, "rPr/highlight") in (None, "none"):
                _highlight(run)

    def _add_comments(self, remarks: Sequence[Remark], numbers: Iterator[str]) -> None:
        ours = self._file.comments.iterfind(f"*[@{W}author='{AUTHOR}']")
        earlier = {each.get(f"{W}id"): comment_text(each) for each in ours}
        for span, text in remarks:
            anchors = self._transcript.within(span)
            if anchors and not any(map(_is_in_sealed_paragraph, (anchors[0], anchors[-1]))):
                first, last = (_child_of_paragraph(node) for node in (anchors[0].nodes[0], anchors[-1].nodes[-1]))
            else:
                first = last = _nearest_place(self._file, self._transcript, span[0])
                text = _with_quotation(self.text[slice(*span)], text) if anchors else text
            text = _NOT_XML.sub("\ufffd", without_marks(text))
            said = (earlier.get(each.get(f"{W}id")) for each in last.getparent().iter(f"{W}commentReference"))
            if text.replace("\n", "") not in said:  # the draft may be a copy that was reviewed before
                _comment(self._file, first, last, text, next(numbers))


def _unused(taken: set[int]) -> Iterator[str]:
    """From the lowest: one past the highest may not fit in Word's 32 bits."""
    return (str(number) for number in count() if number not in taken)


def _is_sealed(node: Element) -> bool:
    properties = (each for control in node.iterancestors(f"{W}sdt") for each in control.iterchildren(f"{W}sdtPr"))
    return any(next(each.iterchildren(*_SEALED), None) is not None and not _repeats(each) for each in properties)


def _repeats(properties: Element) -> bool:
    """A repeating section is bound to a list of records, and not to text."""
    return properties.find("{*}repeatingSection") is not None


def _is_in_sealed_paragraph(anchor: Anchor) -> bool:
    return _is_sealed(_child_of_paragraph(anchor.nodes[0]))


def _highlight(run: Element) -> None:
    run.get_or_add_rPr().highlight_val = WD_COLOR_INDEX.YELLOW
    # The schema wants Word's later extensions, and then a tracked change, last. python-docx knows of neither.
    properties = run.find(f"{W}rPr")
    properties[:] = sorted(properties, key=lambda each: (each.tag == f"{W}rPrChange", not str(each.tag).startswith(W)))


def _split_runs(transcript: Transcript, offsets: set[int], numbers: Iterator[str]) -> None:
    """The transcript's anchors are split with them."""
    for offset in sorted(offsets, reverse=True):
        for start, end, (node, *_) in transcript.within((offset, offset + 1)):
            if _is_sealed(node):
                continue
            if node.tag == f"{W}t" and offset > start:
                rest = _split_text(node, offset - start)
                at = transcript.first_after(offset)
                transcript.anchors[at : at + 1] = Anchor(start, offset, (node,)), Anchor(offset, end, (rest,))
                node = rest
            _split_before(node, numbers)


def _split_text(node: Element, length: int) -> Element:
    node.set(_KEEP_SPACES, "preserve")
    node.addnext(rest := deepcopy(node))
    node.text, rest.text = node.text[:length], node.text[length:]
    return rest


def _split_before(node: Element, numbers: Iterator[str]) -> None:
    run, previous = node.getparent(), node.getprevious()
    if run.tag != f"{W}r" or previous is None or previous.tag == f"{W}rPr":
        return
    rest = run.makeelement(run.tag, run.attrib)
    run.addnext(rest)
    rest.extend([*map(deepcopy, run.findall(f"{W}rPr")), node, *node.itersiblings()])
    for change in rest.iterfind(f"{W}rPr/{W}rPrChange"):
        change.set(f"{W}id", next(numbers))


def _child_of_paragraph(node: Element) -> Element:
    """A comment inside a tracked change or a content control would go when that does."""
    return next(each for each in (node, *node.iterancestors()) if each.getparent().tag == f"{W}p")


def _nearest_place(word_file: WordFile, transcript: Transcript, offset: int) -> Element:
    """For a comment whose words cannot hold it, or are in no run, as a list's number is."""
    at = transcript.first_after(offset)
    for anchor in chain(transcript.anchors[at : at + 1], reversed(transcript.anchors[:at]), transcript.anchors[at:]):
        if not _is_in_sealed_paragraph(anchor):
            return _child_of_paragraph(anchor.nodes[0])
    paragraph = next((each for each in outermost(word_file.body, (f"{W}p",)) if not _is_sealed(each)), None)
    if paragraph is None:
        word_file.body.insert(0, paragraph := OxmlElement("w:p"))
    paragraph.append(run := OxmlElement("w:r"))
    return run


def _with_quotation(words: str, text: str) -> str:
    shown = " ".join(without_marks(words).split())
    return f"「{shown[:_QUOTED]}{'…' * (len(shown) > _QUOTED)}」\n{text}"


def _comment(word_file: WordFile, first: Element, last: Element, text: str, number: str) -> None:
    identity = {f"{W}id": number}
    signature = {f"{W}author": AUTHOR, f"{W}initials": AUTHOR[0], f"{W}date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
    comment: Element = OxmlElement("w:comment", identity | signature)
    for line in text.split("\n"):
        paragraph = comment.add_p()
        paragraph.style = "CommentText"
        if len(comment) == 1:
            paragraph.add_r().append(OxmlElement("w:annotationRef"))
        paragraph.add_r().text = line
    word_file.comments.append(comment)
    reference = OxmlElement("w:r")
    reference.append(OxmlElement("w:commentReference", identity))
    first.addprevious(OxmlElement("w:commentRangeStart", identity))
    last.addnext(reference)
    last.addnext(OxmlElement("w:commentRangeEnd", identity))
