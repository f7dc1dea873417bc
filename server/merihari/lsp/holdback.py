"""While a sentence is being typed, the findings on its paragraph neither come nor go.

The scheduler ends that at a pause, a save or an Undo, since a sentence may never get its 。.
"""

import re
import unicodedata
from collections.abc import Sequence

from merihari.document.blocks import Document
from merihari.document.edits import Edit, narrowed
from merihari.document.prose import Span
from merihari.rules.finding import Finding

# The point of 3.5 ends nothing.
_FINISHED = re.compile(
    r"(?:[。！？!?…‥:：]|(?<![0-9A-Za-z０-９])\.)[」』）)]*\Z|\A[「『].*[」』]\Z|\A(?:拝啓|前略|敬具|草々|記|以上)\Z"
)


def steadied(
    document: Document, fresh: Sequence[Finding], shown: Sequence[Finding], cursor: int | None
) -> list[Finding]:
    """`shown` were on screen, and have been carried through the edits since. `cursor` is where the last one ended."""
    if cursor is None or (typed := _unfinished_block(document, cursor)) is None:
        return list(fresh)
    stay = {
        (finding.code, finding.span): finding
        for finding in shown
        if typed in finding.blocks and document.block_at(finding.span[0]) in finding.blocks
    }
    kept = [each for each in fresh if stay.pop((each.code, each.span), None) or typed not in each.blocks]
    return sorted([*kept, *stay.values()], key=lambda finding: finding.span)


def carried(shown: Sequence[Finding], source: str, edit: Edit) -> list[Finding]:
    """Those whose telling words the edit leaves alone, at their new offsets. Their fixes are out of date."""
    start, end, text = narrowed(source, edit)
    growth = len(text) - (end - start)

    def shifted(span: Span) -> Span:
        return (span[0] + growth, span[1] + growth) if end <= span[0] else span

    return [
        finding._replace(
            span=shifted(finding.span),
            related=tuple(related._replace(span=shifted(related.span)) for related in finding.related),
            fixes=(),
            swap=None,
        )
        for finding in shown
        if all(end <= low or high <= start for low, high in (finding.span, *(each.span for each in finding.related)))
    ]


def _unfinished_block(document: Document, cursor: int) -> int | None:
    index = document.block_at(cursor)
    if index < 0 or not (block := document.blocks[index]).prose or not (text := block.prose[-1].text):
        return None
    after = document.source[block.end : cursor]
    has_left = after.strip() or after.count("\n") > (not document.syntax.line_break_ends_paragraph)
    is_finished = _FINISHED.search(text) or unicodedata.category(text[-1]) == "So"  # ♪ or an emoji ends one too
    return None if has_left or is_finished else index
