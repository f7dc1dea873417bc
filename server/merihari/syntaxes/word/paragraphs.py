"""The body of a Word file as a row of paragraphs, each known for what it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from docx.document import Document as WordFile
from docx.opc.constants import RELATIONSHIP_TYPE

from merihari.document.blocks import Kind
from merihari.syntaxes.word.notation import BREAK, LEADS, VERBATIM, literal
from merihari.syntaxes.word.package import Element, W, related, value_of
from merihari.syntaxes.word.runs import PAGE_BREAK, Piece, RunReader, Shown, is_placeholder
from merihari.syntaxes.word.styles import Styles

_DIRECTIVE = re.compile(r"merihari-(?:disable|enable)[a-z, -]*")
_CAPTION = re.compile(r"\s*(?:図|表|図表|写真)\s?[0-9０-９][-.－．0-9０-９]*+[\s:：][^。．]*")
_SENTENCE_END = re.compile("。|[ぁ-ゖ]．")


@dataclass
class Paragraph:
    kind: Kind
    lead: str  # how the transcript says so
    pieces: list[Piece]
    follows_space: bool = False  # an empty paragraph

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def paragraphs_of(word_file: WordFile) -> Iterator[Paragraph]:
    styles = Styles(word_file)
    reader, directives = RunReader(styles), _directives(word_file)
    shown, follows_space = Shown(), False
    elements = list(_children(word_file.element.body, ("p", "tbl")))
    for element, following in zip(elements, [*elements[1:], None], strict=False):
        if element.tag == f"{W}tbl":
            yield from _table(element, RunReader(styles))
            continue
        for reference in element.iter(f"{W}commentReference"):
            if directive := directives.get(reference.get(f"{W}id")):
                yield Paragraph(Kind.MARKUP, f"{LEADS[Kind.MARKUP]}<!-- {directive} -->", [])
        reader.read(element, shown)
        is_joined = any(value_of(element, f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
        if is_joined and following is not None and following.tag == f"{W}p":
            continue
        text = shown.text.strip(" \t\n\u3000")
        if text.startswith(PAGE_BREAK):
            yield Paragraph(Kind.BREAK, BREAK, [])
        if text.strip() or shown.has_picture:
            yield Paragraph(*_kind_and_lead(element, shown, styles), shown.pieces, follows_space)
        if (text.strip() and text.endswith(PAGE_BREAK)) or value_of(element, "pPr/sectPr") is not None:
            yield Paragraph(Kind.BREAK, BREAK, [])
        shown, follows_space = Shown(), not text


def _kind_and_lead(element: Element, shown: Shown, styles: Styles) -> tuple[Kind, str]:
    text, styled = shown.text, styles.kind(element)
    is_caption = styled is Kind.IMAGE or _CAPTION.fullmatch(text)
    if shown.is_generated:
        kind = Kind.MARKUP
    elif is_caption or ((shown.has_picture or "SEQ" in shown.fields) and not text.strip()):
        kind = Kind.IMAGE
    elif styled:
        kind = styled
    elif level := styles.heading_level(element):
        return Kind.HEADING, "#" * level + " "
    elif item := styles.next_item(element):
        return Kind.LIST, item
    elif shown.has_math and _is_only_math(shown):
        kind = Kind.MATH
    elif "SEQ" in shown.fields and not _SENTENCE_END.search(text):
        kind = Kind.IMAGE
    else:
        return Kind.PARAGRAPH, ""
    return kind, "> " if kind is Kind.QUOTE else LEADS[kind]


def _is_only_math(shown: Shown) -> bool:
    """Its number may stand beside it."""
    return not any(any(map(str.isalpha, piece.text)) for piece in shown.pieces if VERBATIM not in piece.toggles)


def _table(table: Element, reader: RunReader) -> Iterator[Paragraph]:
    rows = []
    for row in _children(table, ("tr",)):
        if value_of(row, "trPr/del") is None:
            cells = (" ".join(_cell(cell, reader)) for cell in _children(row, ("tc",)))
            rows.append(f"| {' | '.join(cells)} |")
    if rows:
        yield Paragraph(Kind.TABLE, "\n".join(rows), [])


def _cell(cell: Element, reader: RunReader) -> Iterator[str]:
    for paragraph in _children(cell, ("p",)):
        reader.read(paragraph, shown := Shown())
        yield from shown.text.split()


def _children(parent: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """Through content controls and whatever else wraps them."""
    for child in parent:
        if isinstance(child.tag, str) and child.tag.removeprefix(W) in names:
            yield child
        elif child.tag not in (f"{W}del", f"{W}moveFrom") and not is_placeholder(child):
            yield from _children(child, names)


def _directives(word_file: WordFile) -> dict[str, str]:
    """The writer silences a passage with Word's own comments."""
    comments = related(word_file, RELATIONSHIP_TYPE.COMMENTS)
    texts = {comment.get(f"{W}id"): comment_text(comment).strip() for comment in comments}
    return {number: text for number, text in texts.items() if _DIRECTIVE.fullmatch(text)}


def comment_text(comment: Element) -> str:
    return literal("".join(text.text or "" for text in comment.iter(f"{W}t")))
