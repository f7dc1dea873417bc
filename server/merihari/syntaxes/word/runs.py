"""The text that a paragraph shows, with tracked changes accepted. python-docx's own `text` leaves much of it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from merihari.syntaxes.word.notation import LINK, VERBATIM, literal
from merihari.syntaxes.word.package import Element, W, value_of
from merihari.syntaxes.word.styles import Styles

PAGE_BREAK = "\f"

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_GONE = {f"{W}{name}" for name in ("del", "moveFrom", "pPr", "sdtPr", "sdtEndPr")}
_PICTURES = {f"{W}drawing", f"{W}pict", f"{W}object", _ALTERNATIVES}  # text boxes too
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
# Older versions of Word write ruby as an equation field.
_RUBY_FIELD = re.compile(r"\s*EQ\b.{0,200}?\\s\\(?:up|do) ?\d+ ?\((.{0,60}?)\)[,;](.{1,50})\)\s*", re.IGNORECASE)
_GENERATED = ("TOC", "INDEX", "BIBLIOGRAPHY")


class Piece(NamedTuple):
    text: str
    toggles: str = ""
    nodes: tuple[Element, ...] = ()  # that show it, in order: children of runs, or an equation


@dataclass
class Shown:
    pieces: list[Piece] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)  # the names of those that it lies in or holds
    has_picture: bool = False
    has_math: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def is_generated(self) -> bool:
        return not self.fields.isdisjoint(_GENERATED)


@dataclass
class _Field:
    nodes: list[Element]
    instruction: str = ""
    shows_result: bool = False

    @property
    def name(self) -> str:
        return _name(self.instruction)


class RunReader:
    """Takes the paragraphs in order, since a field may run over several."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[_Field] = []

    def read(self, paragraph: Element, shown: Shown) -> None:
        # One that never reaches its result must not hide the rest of the document.
        self._fields = [each for each in self._fields if each.shows_result]
        for element, is_link in _content(paragraph, False):
            if element.tag == f"{W}fldSimple":
                shown.fields.add(_name(element.get(f"{W}instr", "")))
            elif element.tag != f"{W}r":
                shown.has_math = True
                formula = literal("".join(each.text or "" for each in element.iter(f"{_MATH}t")))
                shown.pieces.append(Piece(formula, VERBATIM, (element,)))
            else:
                toggles = self._styles.toggles(element, paragraph)
                for node in element:
                    piece = self._piece(node, shown)
                    if piece and toggles is not None and all(each.shows_result for each in self._fields):
                        names = {each.name for each in self._fields}
                        shown.fields |= names
                        shown.pieces.append(piece._replace(toggles=LINK * (is_link or "HYPERLINK" in names) + toggles))

    def _piece(self, node: Element, shown: Shown) -> Piece | None:
        if node.tag == f"{W}t":
            return Piece(literal(node.text), nodes=(node,)) if node.text else None
        if node.tag in _CHARACTERS:
            return Piece(PAGE_BREAK if node.get(f"{W}type") == "page" else _CHARACTERS[node.tag], nodes=(node,))
        if node.tag == f"{W}ruby":
            base, reading = (_texts(node.find(f"{W}{name}")) for name in ("rubyBase", "rt"))
            base_text, reading_text = ("".join(each.text or "" for each in part) for part in (base, reading))
            return _ruby(base_text, reading_text, [node, *base])
        if node.tag == f"{W}instrText" and self._fields:
            self._fields[-1].instruction += node.text or ""
            self._fields[-1].nodes.append(node)
        elif node.tag == f"{W}fldChar":
            return self._field_mark(node)
        shown.has_picture |= node.tag in _PICTURES
        return None

    def _field_mark(self, node: Element) -> Piece | None:
        step = node.get(f"{W}fldCharType")
        if step == "begin":
            self._fields.append(_Field([node]))
        elif self._fields and step == "separate":
            self._fields[-1].shows_result = True
        elif self._fields:
            ended = self._fields.pop()
            if ruby := _RUBY_FIELD.fullmatch(ended.instruction):
                return _ruby(ruby[2], ruby[1], [*ended.nodes, node])
        return None


def is_placeholder(control: Element) -> bool:
    """A content control that still shows its prompt."""
    return bool(control.tag == f"{W}sdt") and value_of(control, "sdtPr/showingPlcHdr") not in (None, "0", "false")


def _content(parent: Element, is_link: bool) -> Iterator[tuple[Element, bool]]:
    """Runs, equations and simple fields, through whatever wraps them."""
    for child in parent:
        if child.tag in (f"{W}r", f"{W}fldSimple", f"{_MATH}oMath"):
            yield child, is_link
        if child.tag == _ALTERNATIVES:
            yield from _content(child[:1], is_link)
        elif child.tag not in (f"{W}r", f"{_MATH}oMath") and child.tag not in _GONE and not is_placeholder(child):
            opens_link = child.tag == f"{W}hyperlink" or _name(child.get(f"{W}instr") or "") == "HYPERLINK"
            yield from _content(child, is_link or opens_link)


def _texts(parent: Element | None) -> list[Element]:
    return [] if parent is None else [text for run, _ in _content(parent, False) for text in run.iterfind(f"{W}t")]


def _ruby(base: str, reading: str, nodes: list[Element]) -> Piece | None:
    fits = 0 < len(base) <= 50 and 0 < len(reading) <= 60 and not re.search("[｜|《》]", base + reading)
    return Piece(literal(f"｜{base}《{reading}》" if fits else base), nodes=tuple(nodes)) if base else None


def _name(instruction: str) -> str:
    return instruction.lstrip()[:20].partition(" ")[0].upper()
