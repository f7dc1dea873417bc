"""The report's outline: each heading with its section's length, and each paragraph's key sentence."""

from merihari.cli.formats.html.document_view import DocumentView
from merihari.cli.formats.html.elements import Html, tag
from merihari.document.redaction import without_invisible
from merihari.emphasis.points import Point


def outline(view: DocumentView) -> Html:
    """Empty for a document that has neither headings nor paragraphs."""
    points, document = view.result.outline, view.document
    # A row answers for the lists and code that follow it, up to the next.
    ends = [*(point.blocks.start for point in points[1:]), len(document.blocks)]
    rows = [
        _row(view, point, range(point.blocks.start, end))
        for point, end in zip(points, ends, strict=False)
        if not view.redaction.is_hidden(point.key(document))
    ]
    return tag("nav.outline", tag("ul", *rows), lang="ja") if rows else Html()


def _row(view: DocumentView, point: Point, blocks: range) -> Html:
    link, depth, document = view.link(point.block), f"--depth:{point.depth}", view.document
    if not point.level:
        words = view.words(point.block, point.extract.span)
        return tag("li", tag("a", words, href=link), view.badges(blocks), style=depth)
    heading = without_invisible(document.written(point.block)) if document.blocks[point.block].prose else "…"
    length = tag("span.length", point.length(), style=f"--share:{point.share:.1%}")
    return tag("li.section", tag("a", heading, href=link), view.badges(blocks), length, style=depth)
