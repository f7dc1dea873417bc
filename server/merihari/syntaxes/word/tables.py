"""Whether a table holds data or only lays out prose, as a frame around a page or an application form does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from merihari.patterns import lazy_regex
from merihari.syntaxes.word.elements import OFF, outermost, value_of
from merihari.syntaxes.word.notation import BOLD
from merihari.syntaxes.word.package import Element, W
from merihari.syntaxes.word.runs import ShownParagraph

_SENTENCE_END = lazy_regex(r"[。！？]|[ぁ-ゖ][．!?]|(?:[ぁ-ゖ]\.|[でま]す|ません|[でま]した|ください)$", re.MULTILINE)
_ITEM = lazy_regex(r"\s*[・･•●○〇※]")
_COLUMN_NAME = lazy_regex(".{0,6}(?:説明|内容|意味|定義|概要|詳細|解説|備考|特徴|回答)")
_SHORTEST_PASSAGE = 60  # characters
_SURELY_A_TEXT = 3  # paragraphs in one cell


class Sentences(NamedTuple):
    """The paragraphs of a cell that have any."""

    characters: int
    paragraphs: int  # not counting a list's items
    is_passage: bool  # several sentences, and more than a note on a datum


@dataclass
class Cell:
    element: Element
    content: "list[ShownParagraph | Table]"

    @cached_property
    def text(self) -> str:
        return " ".join(word for each in self.content for word in each.all_text.split())

    @cached_property
    def sentences(self) -> Sentences:
        found = [each for each in self._paragraphs() if _SENTENCE_END.search(each.text)]
        body = [each.text for each in found if not _is_item(each)]
        ends = sum(len(_SENTENCE_END.findall(text)) for text in body)
        is_passage = ends > 1 and sum(map(len, body)) >= _SHORTEST_PASSAGE
        return Sentences(sum(len(each.text) for each in found), len(body), is_passage)

    @property
    def is_prose(self) -> bool:
        """In a table that is known to be for layout."""
        sentences = self.sentences
        return sentences.is_passage or 0 < len(self.text) <= 2 * sentences.characters

    def _paragraphs(self) -> Iterator[ShownParagraph]:
        for each in self.content:
            if isinstance(each, ShownParagraph):
                yield each
            elif each.is_layout:
                yield from (shown for row in each.rows for cell in row for shown in cell._paragraphs())


@dataclass
class Table:
    rows: list[list[Cell]]

    @property
    def all_text(self) -> str:
        return " ".join(cell.text for row in self.rows for cell in row)

    @cached_property
    def is_layout(self) -> bool:
        """In doubt it is data, which gets no findings."""
        rows = [filled for row in self.rows if (filled := [cell for cell in row if cell.text])]
        cells = [cell for row in rows for cell in row]
        if len(cells) <= 1:
            return any(cell.is_prose for cell in cells)
        passages = [cell for cell in cells if cell.sentences.is_passage]
        if 2 * sum(len(cell.text) for cell in passages) < sum(len(cell.text) for cell in cells):
            return False
        records = sum(map(_is_record, rows))
        if _names_columns(rows[0]):
            return not records and any(cell.sentences.paragraphs >= _SURELY_A_TEXT for cell in passages)
        return records <= 1


def shown_cells(table: Element) -> Iterator[list[Element]]:
    """Row by row."""
    for row in outermost(table, (f"{W}tr",)):
        if value_of(row, "trPr/del") is None and value_of(row, "trPr/hidden") in OFF:
            yield [cell for cell in outermost(row, (f"{W}tc",)) if value_of(cell, "tcPr/cellDel") is None]


def is_covered(cell: Element) -> bool:
    """By the cell that it was merged into. What it still holds is not shown."""
    return any(value_of(cell, f"tcPr/{merge}") in ("", "continue") for merge in ("vMerge", "hMerge"))


def _is_item(paragraph: ShownParagraph) -> bool:
    return bool(_ITEM.match(paragraph.text)) or value_of(paragraph.element, "pPr/numPr/numId") not in OFF


def _is_record(row: list[Cell]) -> bool:
    """A passage with more than a label beside it."""
    passages = sum(cell.sentences.is_passage for cell in row)
    return passages > 1 or (passages == 1 and len(row) > 2)


def _names_columns(row: list[Cell]) -> bool:
    """A form's first row is a label and its answer, which look unlike each other."""
    if len(row) == 1 or any(cell.sentences.characters for cell in row):
        return False
    repeats = value_of(next(row[0].element.iterancestors(f"{W}tr")), "trPr/tblHeader") not in OFF
    return repeats or bool(_COLUMN_NAME.fullmatch(row[-1].text)) or all(map(_stands_out, row))


def _stands_out(cell: Cell) -> bool:
    shading = cell.element.find(f"{W}tcPr/{W}shd")
    is_shaded = shading is not None and shading.get(f"{W}fill", "auto").lower() not in ("auto", "ffffff")
    pieces = (piece for each in cell.content if isinstance(each, ShownParagraph) for piece in each.pieces)
    return is_shaded or all(BOLD in piece.toggles for piece in pieces)
