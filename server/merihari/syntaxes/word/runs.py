"""The text that a paragraph shows, with tracked changes accepted. python-docx's own `text` leaves much of it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from merihari.patterns import lazy_regex
from merihari.syntaxes.word.elements import OFF, children, outermost, value_of
from merihari.syntaxes.word.notation import ELSEWHERE, LINK, VERBATIM, literal
from merihari.syntaxes.word.package import Element, W
from merihari.syntaxes.word.styles import Styles

PAGE_BREAK = "\f"

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_EMOJI = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}"
_CONTENT = {f"{W}r", f"{W}fldSimple", f"{W}subDoc", f"{_MATH}oMath"}
_PICTURES = {f"{W}drawing", f"{W}pict", f"{W}object"}  # text boxes too
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
# Older versions of Word write ruby as an equation field.
_RUBY_FIELD = lazy_regex(r"\s*EQ\b.{0,200}?\\s\\(?:up|do) ?\d+ ?\((.{0,60}?)\)[,;](.{1,50})\)\s*", re.IGNORECASE)
_GENERATED = ("TOC", "INDEX", "BIBLIOGRAPHY")
_UNSHOWN = ("SET", "ASK")  # their result is only stored
_HIDDEN_SHAPE = lazy_regex(r"visibility\s*:\s*hidden")


class Piece(NamedTuple):
    text: str
    toggles: str = ""
    nodes: tuple[Element, ...] = ()  # that show it, in order: what runs hold, or an equation


@dataclass
class ShownParagraph:
    element: Element  # the paragraph; the last, where tracked changes join several
    pieces: list[Piece] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)  # the names of those that it lies in or holds
    boxes: list[Element] = field(default_factory=list)  # the content of the text boxes that are anchored in it
    boxed_text: str = ""
    comments: list[str] = field(default_factory=list)  # their ids
    includes_file: bool = False
    has_picture: bool = False
    has_math: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def all_text(self) -> str:
        return f"{self.text} {self.boxed_text} {ELSEWHERE * self.includes_file}"

    @property
    def is_generated(self) -> bool:
        return not self.fields.isdisjoint(_GENERATED)


@dataclass
class _Field:
    nodes: list[Element]
    instruction: str = ""
    shows_text: bool = False
    is_hidden: bool = False

    @property
    def name(self) -> str:
        return _name(self.instruction)


class ParagraphReader:
    """Takes the paragraphs in order, since a field may run over several."""

    def __init__(self, styles: Styles, story: Element) -> None:
        self._styles = styles
        self._fields: list[_Field] = []
        self._never_ended = _never_ended(story)
        self._style: str | None = None
        self._is_hidden = False

    def read(self, shown: ShownParagraph, is_hidden: bool) -> None:
        """Adds what its element shows. `is_hidden` says that a table's style hides it."""
        # One that never ends must not hide the rest of the document.
        self._fields = [each for each in self._fields if each.nodes[0] not in self._never_ended or each.shows_text]
        self._style, self._is_hidden = value_of(shown.element, "pPr/pStyle"), is_hidden
        for element, is_link in _content(shown.element, False):
            if element.tag == f"{W}r":
                self._read_run(element, is_link, shown)
            elif element.tag == f"{W}fldSimple":
                shown.fields.add(_name(element.get(f"{W}instr", "")))
            elif element.tag == f"{W}subDoc":
                shown.includes_file = True
            elif self._is_in_view():
                shown.has_math = True
                formula = "".join(each.text or "" for each in self._texts(element, _MATH))
                shown.pieces.append(Piece(literal(formula), VERBATIM, (element,)))

    def _read_run(self, run: Element, is_link: bool, shown: ShownParagraph) -> None:
        toggles = self._toggles(run)
        for node in children(run):
            piece = self._piece(node, toggles is None)
            if node.tag == f"{W}commentReference":
                shown.comments.append(node.get(f"{W}id"))
            if toggles is None or not self._is_in_view():
                continue
            if piece:
                names = {each.name for each in self._fields}
                shown.fields |= names
                shown.pieces.append(Piece(piece.text, LINK * (is_link or "HYPERLINK" in names) + toggles, piece.nodes))
            elif node.tag in _PICTURES:
                shown.has_picture = True
                shown.boxes += _text_boxes(node)

    def _toggles(self, run: Element) -> str | None:
        return self._styles.toggles(run, self._style, self._is_hidden)

    def _is_in_view(self) -> bool:
        return all(each.shows_text for each in self._fields)

    def _piece(self, node: Element, is_hidden: bool) -> Piece | None:
        if node.tag == f"{W}t":
            return Piece(literal(node.text), nodes=(node,)) if node.text else None
        if node.tag in _CHARACTERS:
            return Piece(PAGE_BREAK if node.get(f"{W}type") == "page" else _CHARACTERS[node.tag], nodes=(node,))
        if node.tag == f"{W}ruby":
            base, reading = (self._texts(next(node.iterchildren(W + name), ()), W) for name in ("rubyBase", "rt"))
            base_text, reading_text = ("".join(each.text or "" for each in part) for part in (base, reading))
            return _ruby(base_text, reading_text, [node, *base])
        if node.tag == f"{_EMOJI}symEx":  # Word spells it out only in the fallback
            return Piece(literal("".join(each.text or "" for each in node.getparent().getparent().iter(f"{W}t"))))
        if node.tag == f"{W}instrText" and self._fields:
            self._fields[-1].instruction += node.text or ""
            self._fields[-1].nodes.append(node)
            self._fields[-1].is_hidden |= is_hidden
        elif node.tag == f"{W}fldChar":
            return self._field_mark(node)
        return None

    def _field_mark(self, node: Element) -> Piece | None:
        step = node.get(f"{W}fldCharType")
        if step == "begin":
            self._fields.append(_Field([node]))
        elif self._fields and step == "separate":
            self._fields[-1].shows_text = self._fields[-1].name not in _UNSHOWN
        elif self._fields:
            ended = self._fields.pop()
            if not ended.is_hidden and (ruby := _RUBY_FIELD.fullmatch(ended.instruction)):
                return _ruby(ruby[2], ruby[1], [*ended.nodes, node])
        return None

    def _texts(self, parent: Element, namespace: str) -> list[Element]:
        runs = (run for run in outermost(parent, (f"{W}r", f"{namespace}r")) if self._toggles(run) is not None)
        return [text for run in runs for text in outermost(run, (f"{namespace}t",))]


def _content(parent: Element, is_link: bool) -> Iterator[tuple[Element, bool]]:
    """Runs, equations, simple fields and subdocuments, through whatever wraps them."""
    for child in children(parent):
        if child.tag in _CONTENT:
            yield child, is_link
        if child.tag not in (f"{W}r", f"{_MATH}oMath") and (name := _name(child.get(f"{W}instr", ""))) not in _UNSHOWN:
            yield from _content(child, is_link or child.tag == f"{W}hyperlink" or name == "HYPERLINK")


def _never_ended(story: Element) -> set[Element]:
    """The marks that begin such fields."""
    begun = []
    for mark in story.iter(f"{W}fldChar"):
        if mark.get(f"{W}fldCharType") == "begin":
            begun.append(mark)
        elif mark.get(f"{W}fldCharType") == "end" and begun:
            begun.pop()
    return set(begun)


def _text_boxes(shape: Element) -> Iterator[Element]:
    names = shape.iterchildren("{*}docPr", "{*}cNvPr")
    if _HIDDEN_SHAPE.search(shape.get("style", "")) or any(each.get("hidden") not in OFF for each in names):
        return
    for child in children(shape):
        if child.tag.endswith("}txbxContent"):
            yield child
        else:
            yield from _text_boxes(child)


def _ruby(base: str, reading: str, nodes: list[Element]) -> Piece | None:
    fits = 0 < len(base) <= 50 and 0 < len(reading) <= 60 and not re.search("[｜|《》]", base + reading)
    return Piece(literal(f"｜{base}《{reading}》" if fits else base), nodes=tuple(nodes)) if base else None


def _name(instruction: str) -> str:
    return instruction.lstrip()[:20].partition(" ")[0].upper()
