"""A document in HTML, as its reader sees it, with the highlights and the telling words marked."""

from collections.abc import Iterator
from functools import partial

from merihari.cli.checked import Checked
from merihari.cli.formats.html.elements import Html, join, tag, without_invisible
from merihari.cli.formats.html.inline import Stroke, Strokes, inline
from merihari.cli.formats.html.lists import items
from merihari.cli.formats.html.published import Published
from merihari.document.blocks import Kind
from merihari.document.coverage import passed_over
from merihari.messages import _, translatable
from merihari.rules import RULES
from merihari.rules.finding import Finding

_BOXED = (Kind.CODE, Kind.MATH, Kind.TABLE)
_STAND_INS = {
    Kind.IMAGE: translatable("(picture)"),
    Kind.MATH: translatable("(equation)"),
    Kind.CODE: translatable("(code)"),
}
_NOT_READ = translatable("(markup that was not read)")


class Manuscript:
    """`anchor` starts the id of everything in this document's part of the page."""

    def __init__(self, checked: Checked, anchor: str) -> None:
        self.published = Published(checked.document)
        self.checked, self.document, self.anchor = checked, self.published.document, anchor
        self._strokes = Strokes(self._drawn())
        self._numbers: dict[int, list[int]] = {}
        for number, finding in enumerate(checked.findings, 1):
            for block in finding.blocks:
                self._numbers.setdefault(block, []).append(number)

    def whole(self) -> Html:
        return tag("div.manuscript", *map(self._placed, range(len(self.document.blocks))), lang="ja")

    def link(self, index: int) -> str:
        return f"#{self.anchor}-b{index}"

    def place(self, offset: int) -> str:
        return self.document.syntax.place(self.document, offset)

    def message(self, finding: Finding) -> str:
        """Its rule's own words stand in for a reason that would quote hidden text."""
        spans = [finding.span, *(each.span for each in finding.related)]
        blocks = {*finding.blocks, *(self.document.block_at(start) for start, _end in spans)}
        is_private = any(map(self.published.is_hidden, spans)) or self.published.is_given_away_by(
            finding.message, blocks
        )
        return _(RULES[finding.code].summary) if is_private else finding.message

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
        if not source.strip():
            is_missed = block.kind in (Kind.MARKUP, Kind.QUOTE) and passed_over(self.checked.document)[index]
            label = _NOT_READ if is_missed else _STAND_INS.get(block.kind)
            return tag("p.markup", _(label)) if label else Html()
        if block.kind in _BOXED:
            return tag("pre", source)
        if not block.prose:
            return tag("p" if block.kind is Kind.FOREIGN else "p.markup", source)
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

    def _drawn(self) -> Iterator[Stroke]:
        for each in self.checked.highlights:
            is_private = self.published.is_given_away_by(each.reason, [self.document.block_at(each.start)])
            if not self.published.is_hidden((each.start, each.end)):
                yield Stroke(each.start, each.end, "mark", "" if is_private else each.reason)
        for finding in self.checked.findings:
            yield Stroke(*finding.span, "u", self.message(finding))
            for related in finding.related:
                yield Stroke(*related.span, "u.counterpart", related.note)
