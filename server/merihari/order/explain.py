"""What the writer is told of a slip, and which words are marked."""

from typing import NamedTuple

from merihari.discourse.paragraph import Paragraph
from merihari.document.blocks import Document
from merihari.document.prose import Span
from merihari.messages import _
from merihari.order.quotes import quote
from merihari.order.review import Slip


class Explanation(NamedTuple):
    message: str
    span: Span  # the telling words
    counterpart: Span  # those of the other paragraph
    destination: Span  # the opening of the paragraph that it belongs beside


def explain(document: Document, slip: Slip) -> Explanation:
    violation, beside = slip.violation, slip.passed[0 if slip.goes_up else -1].first_block
    opening, destination = _opening(document, beside)
    if slip.goes_up:
        place = _("before “{opening}”, {count} up").format(opening=opening, count=len(slip.passed))
    else:
        place = _("after “{opening}”, {count} down").format(opening=opening, count=len(slip.passed))
    if not (reason := violation.reason):
        if slip.is_swap:
            message = _(
                "This paragraph may read better after the next one (a statistical judgement; no single phrase shows it)"
            )
        else:
            message = _("This paragraph may read better {place} (a statistical judgement; no single phrase shows it)")
        return Explanation(
            message.format(place=place), _opening(document, slip.unit.first_block)[1], destination, destination
        )
    span = document.blocks[violation.earlier].source_span(*reason.earlier_words)
    counterpart = document.blocks[violation.later].source_span(*reason.later_words)
    if slip.is_swap:
        message, is_about_later = reason.message, violation.astray == "later"
    elif not slip.edits:
        refusal = slip.refusal or _("Several moves would mend it, so none is offered.")
        message = _("{reason}. {refusal}").format(reason=reason.message, refusal=refusal)
        is_about_later = violation.astray == "later"
    else:
        message = _("{reason}. This paragraph could move {place}").format(reason=reason.message, place=place)
        is_about_later = slip.goes_up
    if is_about_later:
        span, counterpart = counterpart, span
    return Explanation(message, span, counterpart, destination)


def _opening(document: Document, index: int) -> tuple[str, Span]:
    block = document.blocks[index]
    paragraph = Paragraph(block.prose[0])
    words, span = quote(paragraph, paragraph.opening)
    return words, block.source_span(*span)
