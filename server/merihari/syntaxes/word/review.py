"""Comments and highlights, put into a Word file as an editor would. Nothing that it holds is changed or lost."""

import io
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count
from typing import NamedTuple

from docx.document import Document as WordFile
from docx.enum.text import WD_COLOR_INDEX
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml.parser import OxmlElement
from docx.parts.comments import CommentsPart
from docx.text.run import Run

from merihari.document.prose import Span
from merihari.syntaxes.word.notation import without_marks
from merihari.syntaxes.word.package import Element, W, related, value_of
from merihari.syntaxes.word.paragraphs import comment_text
from merihari.syntaxes.word.transcript import Transcript, transcribe

AUTHOR = "Merihari"

_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Remark(NamedTuple):
    span: Span  # of the transcript
    text: str


def reviewed(word_file: WordFile, remarks: Sequence[Remark], highlights: Sequence[Span]) -> bytes:
    _split_runs(word_file, {edge for span in (*highlights, *(each.span for each in remarks)) for edge in span})
    transcript = transcribe(word_file)
    for span in highlights:
        for run in (node.getparent() for anchor in transcript.within(span) for node in anchor.nodes):
            if run.tag == f"{W}r" and value_of(run, "rPr/highlight") in (None, "none"):
                _highlight(word_file, run)
    comments = related(word_file, RELATIONSHIP_TYPE.COMMENTS)
    earlier = {each.get(f"{W}id"): comment_text(each) for each in comments if each.get(f"{W}author") == AUTHOR}
    for span, text in remarks:
        first, last = _ends(transcript, span)
        text = _NOT_XML.sub("\ufffd", without_marks(text))
        said = (earlier.get(each.get(f"{W}id")) for each in last.getparent().iter(f"{W}commentReference"))
        if text.replace("\n", "") not in said:  # the draft may be a copy that was reviewed before
            _comment(word_file, first, last, text)
    word_file.save(saved := io.BytesIO())
    return saved.getvalue()


def _highlight(word_file: WordFile, run: Element) -> None:
    Run(run, word_file).font.highlight_color = WD_COLOR_INDEX.YELLOW
    # The schema wants Word's later extensions, and then a tracked change, last. python-docx knows of neither.
    properties = run.find(f"{W}rPr")
    properties[:] = sorted(properties, key=lambda each: (each.tag == f"{W}rPrChange", not str(each.tag).startswith(W)))


def _split_runs(word_file: WordFile, offsets: set[int]) -> None:
    transcript = transcribe(word_file)
    taken = [int(number) for number in word_file.element.xpath("//@w:id") if number.isdecimal()]
    numbers = count(max(taken, default=0) + 1)
    # From the end, so that each anchor still holds the start of its text.
    for offset in sorted(offsets, reverse=True):
        for start, _, (node, *_) in transcript.within((offset, offset + 1)):
            if node.tag == f"{W}t" and offset > start:
                node = _split_text(node, offset - start)
            _split_before(node, numbers)


def _split_text(node: Element, length: int) -> Element:
    node.set(_KEEP_SPACES, "preserve")
    node.addnext(rest := deepcopy(node))
    node.text, rest.text = node.text[:length], node.text[length:]
    return rest


def _split_before(node: Element, numbers: Iterator[int]) -> None:
    run, previous = node.getparent(), node.getprevious()
    if run.tag != f"{W}r" or previous is None or previous.tag == f"{W}rPr":
        return
    rest = run.makeelement(run.tag, run.attrib)
    run.addnext(rest)
    rest.extend([*map(deepcopy, run.findall(f"{W}rPr")), node, *node.itersiblings()])
    for change in rest.iterfind(f"{W}rPr/{W}rPrChange"):
        change.set(f"{W}id", str(next(numbers)))


def _ends(transcript: Transcript, span: Span) -> tuple[Element, Element]:
    """Children of paragraphs: a comment inside a tracked change or a content control would go when that does."""
    # A list's number is in no run, so the words after it stand in.
    following = transcript.anchors[min(transcript.first_after(span[0]), len(transcript.anchors) - 1)]
    anchors = transcript.within(span) or [following]
    first, last = (_child_of_paragraph(node) for node in (anchors[0].nodes[0], anchors[-1].nodes[-1]))
    return first, last


def _child_of_paragraph(node: Element) -> Element:
    return next(each for each in (node, *node.iterancestors()) if each.getparent().tag == f"{W}p")


def _comment(word_file: WordFile, first: Element, last: Element, text: str) -> None:
    part = word_file.part
    if not any(link.reltype == RELATIONSHIP_TYPE.COMMENTS for link in part.rels.values()):
        # python-docx would read this from a template, by a path that a frozen program does not have.
        empty: Element = OxmlElement("w:comments")
        new = CommentsPart(PackURI("/word/comments.xml"), CONTENT_TYPE.WML_COMMENTS, empty, part.package)
        part.relate_to(new, RELATIONSHIP_TYPE.COMMENTS)
    number = {f"{W}id": str(word_file.comments.add_comment(text, AUTHOR, AUTHOR[0]).comment_id)}
    reference = OxmlElement("w:r")
    reference.append(OxmlElement("w:commentReference", number))
    first.addprevious(OxmlElement("w:commentRangeStart", number))
    last.addnext(reference)
    last.addnext(OxmlElement("w:commentRangeEnd", number))
