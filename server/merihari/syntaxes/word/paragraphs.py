"""The body of a Word file as a row of paragraphs, each known for what it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from merihari.document.blocks import Kind
from merihari.patterns import lazy_regex
from merihari.syntaxes.word.elements import outermost, value_of
from merihari.syntaxes.word.notation import BREAK, CLOSES, ELSEWHERE, LEADS, OPENS, VERBATIM, literal
from merihari.syntaxes.word.package import Element, W, WordFile
from merihari.syntaxes.word.runs import PAGE_BREAK, ParagraphReader, Piece, ShownParagraph
from merihari.syntaxes.word.styles import Styles
from merihari.syntaxes.word.tables import Cell, Table, is_covered, shown_cells

_BLOCKS = (f"{W}p", f"{W}tbl", f"{W}altChunk")
_DIRECTIVE = lazy_regex(r"merihari-(?:disable|enable)[a-z, -]*")
_CAPTION = lazy_regex(r"\s*(?:図|表|図表|写真)\s?[0-9０-９][-.－．0-9０-９]*+[\s:：][^。．]*")
_SENTENCE_END = lazy_regex("。|[ぁ-ゖ]．")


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
    styles, body = Styles(word_file), word_file.body
    return _paragraphs(_read(body, ParagraphReader(styles, body), styles, False), styles, _directives(word_file))


def _read(parent: Element, reader: ParagraphReader, styles: Styles, is_hidden: bool) -> list[ShownParagraph | Table]:
    """What the body, a cell or a text box shows."""
    content: list[ShownParagraph | Table] = []
    for element in outermost(parent, _BLOCKS):
        if element.tag == f"{W}tbl":
            content.append(_read_table(element, reader, styles, is_hidden or styles.hides(element)))
        elif element.tag == f"{W}altChunk":
            content.append(ShownParagraph(element, includes_file=True))
        else:
            if content and isinstance(shown := content[-1], ShownParagraph) and _joins_next(shown.element):
                shown.element = element
            else:
                content.append(shown := ShownParagraph(element))
            reader.read(shown, is_hidden)
            while shown.boxes:
                box = shown.boxes.pop(0)
                shown.boxed_text += " " + Cell(box, _read(box, ParagraphReader(styles, box), styles, is_hidden)).text
    return content


def _joins_next(paragraph: Element) -> bool:
    return any(value_of(paragraph, f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))


def _read_table(table: Element, reader: ParagraphReader, styles: Styles, is_hidden: bool) -> Table:
    def read_cell(cell: Element) -> Cell:
        return Cell(cell, [] if is_covered(cell) else _read(cell, reader, styles, is_hidden))

    return Table([list(map(read_cell, row)) for row in shown_cells(table)])


def _paragraphs(
    content: list[ShownParagraph | Table], styles: Styles, directives: dict[str, str]
) -> Iterator[Paragraph]:
    follows_space = False
    for shown in content:
        if isinstance(shown, Table):
            yield from _layout(shown, styles, directives) if shown.is_layout else _rows(shown.rows)
            continue
        for number in shown.comments:
            if directive := directives.get(number):
                yield Paragraph(Kind.MARKUP, f"{LEADS[Kind.MARKUP]}<!-- {directive} -->", [])
        text, boxed = shown.text.strip(" \t\n\u3000"), shown.boxed_text.strip()
        if text.startswith(PAGE_BREAK):
            yield Paragraph(Kind.BREAK, BREAK, [])
        if text.strip() or (shown.has_picture and not boxed):
            yield Paragraph(*_kind_and_lead(shown, styles), shown.pieces, follows_space)
        if boxed:  # not read, but there to be counted as passed over
            yield Paragraph(Kind.IMAGE, LEADS[Kind.IMAGE] + boxed, [])
        if shown.includes_file:
            yield Paragraph(Kind.MARKUP, ELSEWHERE, [])
        if (text.strip() and text.endswith(PAGE_BREAK)) or value_of(shown.element, "pPr/sectPr") is not None:
            yield Paragraph(Kind.BREAK, BREAK, [])
        follows_space = not text


def _layout(table: Table, styles: Styles, directives: dict[str, str]) -> Iterator[Paragraph]:
    """Each cell of prose is a text of its own. Labels and short answers stay a table."""
    parts = []
    for row in table.rows:
        for is_prose, cells in groupby((cell for cell in row if cell.text), lambda cell: cell.is_prose):
            if is_prose:
                parts += [_enclosed(_paragraphs(cell.content, styles, directives)) for cell in cells]
            else:
                parts.append(_rows([list(cells)]))
    return parts[0] if len(parts) == 1 else _enclosed(chain(*parts))


def _enclosed(paragraphs: Iterator[Paragraph]) -> Iterator[Paragraph]:
    yield Paragraph(Kind.EDGE, OPENS, [])
    yield from paragraphs
    yield Paragraph(Kind.EDGE, CLOSES, [])


def _rows(rows: list[list[Cell]]) -> Iterator[Paragraph]:
    if rows:
        yield Paragraph(Kind.TABLE, "\n".join(f"| {' | '.join(cell.text for cell in row)} |" for row in rows), [])


def _kind_and_lead(shown: ShownParagraph, styles: Styles) -> tuple[Kind, str]:
    element = shown.element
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


def _is_only_math(shown: ShownParagraph) -> bool:
    """Its number may stand beside it."""
    return not any(any(map(str.isalpha, piece.text)) for piece in shown.pieces if VERBATIM not in piece.toggles)


def _directives(word_file: WordFile) -> dict[str, str]:
    """The writer silences a passage with Word's own comments."""
    comments = word_file.comments.iterchildren(f"{W}comment")
    texts = {comment.get(f"{W}id"): comment_text(comment).strip() for comment in comments}
    return {number: text for number, text in texts.items() if _DIRECTIVE.fullmatch(text)}


def comment_text(comment: Element) -> str:
    return literal("".join(text.text or "" for text in comment.iter(f"{W}t")))
