"""What a paragraph or a run is, from its own properties and from the styles that it inherits."""

from collections import defaultdict
from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.patterns import lazy_regex
from merihari.syntaxes.word.elements import OFF, children, value_of
from merihari.syntaxes.word.notation import BOLD, STRUCK, STYLED, VERBATIM
from merihari.syntaxes.word.package import Element, W, WordFile

# Word stores its own styles' names in English, whatever it shows. Their ids vary.
_HEADING = lazy_regex(r"(?:heading|見出し) ?([1-9１-９])|title|表題")
_KINDS = {
    Kind.MARKUP: lazy_regex(r"subtitle|副題|author|date|toc .*|目次.*|table of figures|index \d|bibliography"),
    Kind.IMAGE: lazy_regex(r"(?:.* )?caption|図表の?番号|キャプション"),
    Kind.QUOTE: lazy_regex(r"(?:intense )?quote|quotations|block text|引用.*"),
    Kind.CODE: lazy_regex(r"(?:source )?code(?: block)?|.*preformatted.*|verbatim char|html code|(?:ソース)?コード"),
}
_PROPERTIES = {BOLD: ("b", "em"), STYLED: ("i", "strike", "dstrike"), STRUCK: ("strike", "dstrike")}  # em is 傍点
_LEVELS = 9


class Styles:
    def __init__(self, word_file: WordFile) -> None:
        styles, numbering = word_file.styles.findall(f"{W}style"), word_file.numbering.findall("*")
        self._styles = {style.get(f"{W}styleId"): style for style in styles}
        self._defaults = {each.get(f"{W}type"): each for each in styles if each.get(f"{W}default") not in OFF}
        self._hides_by_default = value_of(word_file.styles, "docDefaults/rPrDefault/rPr/vanish") not in OFF
        self._lineages: dict[str | None, list[Element]] = {None: []}
        self._inherited: dict[tuple[str | None, str | None], dict[str, str]] = {}
        shapes = {each.get(f"{W}abstractNumId"): each for each in numbering if each.tag == f"{W}abstractNum"}
        self._lists = {each.get(f"{W}numId"): shapes.get(value_of(each, "abstractNumId")) for each in numbering}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def kind(self, paragraph: Element) -> Kind | None:
        names = self._names(value_of(paragraph, "pPr/pStyle"))
        return next((kind for name in names for kind, pattern in _KINDS.items() if pattern.fullmatch(name)), None)

    def heading_level(self, paragraph: Element) -> int | None:
        """The title's is 1. A style that is based on a heading's is one too, unless it says that it is body text."""
        for each in self._with_styles(paragraph):
            if named := _named_level(each):
                return named
            if (level := value_of(each, "pPr/outlineLvl") or "").isdecimal():
                return int(level) + 2 if int(level) < _LEVELS else None
        return None

    def heading_style(self, level: int) -> str | None:
        """The id of Word's own style for headings of this level, if the document has it."""
        styles = (each for each in self._styles.values() if each.get(f"{W}type") == "paragraph")
        return next((each.get(f"{W}styleId") for each in styles if _named_level(each) == level), None)

    def next_item(self, paragraph: Element) -> str | None:
        """The marker of a list's item, as Markdown writes it. Word counts for the writer, so no number is skipped."""
        sources = self._with_styles(paragraph)
        number = _first(sources, "pPr/numPr/numId")
        if number is None or (shape := self._lists.get(number)) is None:
            return None
        written = _first(sources, "pPr/numPr/ilvl") or ""
        depth = min(int(written), _LEVELS) if written.isdecimal() else 0
        style = value_of(shape.find(f"{W}lvl[@{W}ilvl='{depth}']"), "numFmt")
        if style == "none":
            return None
        counts = self._counts[number] = {at: count for at, count in self._counts[number].items() if at <= depth}
        counts[depth] = counts.get(depth, 0) + 1
        return "    " * depth + ("- " if style in ("bullet", None) else f"{counts[depth]}. ")

    def toggles(self, run: Element, paragraph_style: str | None, is_hidden: bool) -> str | None:
        """None for a run that is not read: hidden text, or a raised reference mark. `is_hidden` is its table's say."""
        own = _run_properties(run)
        style = own.get("rStyle")
        if (style, paragraph_style) not in self._inherited:
            self._inherited[style, paragraph_style] = self._inherit(style, paragraph_style)
        shown = self._inherited[style, paragraph_style] | ({"vanish": ""} if is_hidden else {}) | own
        if shown.get("vanish") not in OFF or shown.get("vertAlign") == "superscript":
            return None
        toggles = (toggle for toggle, names in _PROPERTIES.items() if any(shown.get(at) not in OFF for at in names))
        return "".join(toggles) + VERBATIM * any(map(_KINDS[Kind.CODE].fullmatch, self._names(style)))

    def hides(self, table: Element) -> bool:
        """A style that hides only some rows or columns is taken to hide them all."""
        styles = self._applied(value_of(table, "tblPr/tblStyle"), "table")
        return any(each.get(f"{W}val", "") not in OFF for style in styles for each in style.iter(f"{W}vanish"))

    def _inherit(self, run_style: str | None, paragraph_style: str | None) -> dict[str, str]:
        of_run, of_paragraph = (
            {name: value for style in reversed(styles) for name, value in _run_properties(style).items()}
            for styles in (self._applied(run_style, "character"), self._applied(paragraph_style, "paragraph"))
        )
        # Only a run's own setting is trusted to show what any style hides.
        is_hidden = self._hides_by_default or any(each.get("vanish") not in OFF for each in (of_run, of_paragraph))
        return of_paragraph | of_run | ({"vanish": ""} if is_hidden else {})

    def _applied(self, identifier: str | None, style_type: str) -> list[Element]:
        if identifier not in self._styles and style_type in self._defaults:
            identifier = self._defaults[style_type].get(f"{W}styleId")
        return self._lineage(identifier)

    def _with_styles(self, paragraph: Element) -> list[Element]:
        return [paragraph, *self._lineage(value_of(paragraph, "pPr/pStyle"))]

    def _names(self, identifier: str | None) -> Iterator[str]:
        return ((value_of(style, "name") or "").lower() for style in self._lineage(identifier))

    def _lineage(self, identifier: str | None) -> list[Element]:
        if identifier not in self._lineages:
            found: dict[str, Element] = {}
            name = identifier
            while name is not None and name in self._styles and name not in found:
                found[name] = self._styles[name]
                name = value_of(found[name], "basedOn")
            self._lineages[identifier] = list(found.values())
        return self._lineages[identifier]


def _named_level(style: Element) -> int | None:
    named = _HEADING.fullmatch((value_of(style, "name") or "").lower())
    return int(named[1] or 0) + 1 if named else None


def _run_properties(owner: Element) -> dict[str, str]:
    found = {}
    for properties in owner.iterchildren(f"{W}rPr"):
        for each in children(properties):
            found[each.tag.removeprefix(W)] = each.get(f"{W}val", "")
    return found


def _first(sources: list[Element], path: str) -> str | None:
    return next((value for source in sources if (value := value_of(source, path)) is not None), None)
