"""A document in HTML, as its reader sees it, with the highlights and the telling words marked."""

from collections.abc import Iterator
from functools import partial

from merihari.cli.checked import Checked
from merihari.cli.formats.html.elements import Html, join, tag, without_invisible
from merihari.cli.formats.html.inline import Stroke, Strokes, inline
from merihari.cli.formats.html.lists import items
from merihari.document.blocks import Kind
from merihari.messages import Language, _, language

_BOXED = (Kind.CODE, Kind.MATH, Kind.TABLE)


class Manuscript:
    """`anchor` starts the id of everything in this document's part of the page."""

    def __init__(self, checked: Checked, anchor: str) -> None:
        self.checked, self.document, self.anchor = checked, checked.document, anchor
        self._strokes = Strokes(_strokes(checked, language()))
        self._numbers: dict[int, list[int]] = {}
        for number, finding in enumerate(checked.findings, 1):
            for block in finding.blocks:
                self._numbers.setdefault(block, []).append(number)

    def whole(self) -> Html:
        return tag("div.manuscript", *map(self._placed, range(len(self.document.blocks))), lang="ja")

    def link(self, index: int) -> str:
        return f"#{self.anchor}-b{index}"

    def place(self, offset: int) -> str:
        return self.document.syntax.place(self.document, offset).text(language())

    def badges(self, blocks: range) -> Html:
        """A link to each finding about these blocks."""
        numbers = sorted({number for block in blocks for number in self._numbers.get(block, ())})
        return join(*(tag("a.badge", str(number), href=f"#{self.anchor}-f{number}") for number in numbers))

    def block(self, index: int) -> Html:
        block, whole = self.document.blocks[index], self.document.source
        source = without_invisible(whole[block.start : block.end])
        show = partial(inline, source=whole, base=block.start, strokes=self._strokes)
        if block.kind is Kind.BREAK:
            return Html("<hr>")
        if block.kind is Kind.MATTER:
            return tag("details.markup", tag("summary", _("About this document")), source)
        if block.kind in (Kind.IMAGE, Kind.MATH) and not source.strip():
            return tag("p.markup", _("(picture)") if block.kind is Kind.IMAGE else _("(equation)"))
        if block.kind in _BOXED:
            return tag("pre", source)
        if not block.prose:
            return tag("p" if block.kind is Kind.FOREIGN else "p.markup", source) if source else Html()
        if block.kind is Kind.LIST:
            return tag("div.list", items(block, whole, show))
        if block.kind in (Kind.QUOTE, Kind.NOTE):
            return tag("blockquote", items(block, whole, show))
        element = "p"
        if block.kind is Kind.HEADING:
            element = f"h{min(max(self.document.syntax.heading_level(self.document, block), 1) + 2, 6)}"
        return join(*(tag(element, show(prose)) for prose in block.prose))

    def _placed(self, index: int) -> Html:
        badges = self.badges(range(index, index + 1))
        margin = tag("span.badges", badges) if badges else ""
        return tag("div.block.doubtful" if badges else "div.block", margin, self.block(index), id=self.link(index)[1:])


def _strokes(checked: Checked, language: Language) -> Iterator[Stroke]:
    for each in checked.highlights:
        yield Stroke(each.start, each.end, "mark", each.reason.text(language))
    for finding in checked.findings:
        yield Stroke(*finding.span, "u", finding.message.text(language))
        for related in finding.related:
            yield Stroke(*related.span, "u.counterpart", related.note.text(language))
