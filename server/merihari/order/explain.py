"""What the writer is told of a slip, and which words are marked."""

from typing import NamedTuple

from merihari.discourse.paragraph import Paragraph
from merihari.document.blocks import Document, Kind
from merihari.document.prose import Span
from merihari.messages import _, ngettext
from merihari.order.quotes import quote
from merihari.order.review import Slip


class Explanation(NamedTuple):
    message: str
    span: Span  # the telling words
    counterpart: Span  # those of the other paragraph
    destination: Span  # the opening of the paragraph that it belongs beside


def explain(document: Document, slip: Slip) -> Explanation:
    violation, beside = slip.violation, slip.passed[0 if slip.goes_up else -1].first_block
    own_opening, own_span = _opening(document, slip.unit.first_block)
    opening, destination = _opening(document, beside)
    if given := violation.advice:
        advice = _("{reason}. Consider moving this paragraph {place}")
        message = advice.format(reason=given.reason, place=_place(document, slip, opening))
        return Explanation(given.signed(message), own_span, destination, destination)
    if not (reason := violation.reason):
        return Explanation(_statistical(document, slip, opening), own_span, destination, destination)
    message, is_about_later = reason.message, violation.astray == "later"
    if not slip.edits:
        refusal = slip.refusal or _("Several moves would mend it, so none is offered.")
        message = _("{reason}. {refusal}").format(reason=message, refusal=refusal)
    elif not slip.is_swap:
        # The reason may be about the other paragraph, or have quoted its neighbour already.
        if slip.unit.first_block == violation.subject or own_opening in message:
            advice = _("{reason}. Consider moving this paragraph {place}")
        else:
            advice = _("{reason}. Consider moving the paragraph “{own}” {place}")
        place = _distance(slip) if opening in message else _place(document, slip, opening)
        message, is_about_later = advice.format(reason=message, own=own_opening, place=place), slip.goes_up
    earlier = document.blocks[violation.earlier].source_span(*reason.earlier_words)
    later = document.blocks[violation.later].source_span(*reason.later_words)
    return Explanation(message, *((later, earlier) if is_about_later else (earlier, later)), destination)


def _statistical(document: Document, slip: Slip, opening: str) -> str:
    if slip.is_swap:
        return _(
            "This paragraph may read better after the next one (a statistical judgement; no single phrase shows it)"
        )
    message = _("This paragraph may read better {place} (a statistical judgement; no single phrase shows it)")
    return message.format(place=_place(document, slip, opening))


def _place(document: Document, slip: Slip, opening: str) -> str:
    if any(document.blocks[unit.first_block].kind is not Kind.PARAGRAPH for unit in slip.passed):
        # Past a heading, a count of paragraphs is no help in finding the place.
        place = _("up, before “{opening}” at {place}") if slip.goes_up else _("down, after “{opening}” at {place}")
        if not document.syntax.is_text:  # it has no lines, and names a place by its opening words
            place = _("up, before {place}") if slip.goes_up else _("down, after {place}")
        beside = slip.passed[0 if slip.goes_up else -1]
        return place.format(opening=opening, place=document.syntax.place(document, beside.span[0]))
    place = _("{distance}, before “{opening}”") if slip.goes_up else _("{distance}, after “{opening}”")
    return place.format(distance=_distance(slip), opening=opening)


def _distance(slip: Slip) -> str:
    count = len(slip.passed)
    if slip.goes_up:
        return ngettext("{count} paragraph up", "{count} paragraphs up", count).format(count=count)
    return ngettext("{count} paragraph down", "{count} paragraphs down", count).format(count=count)


def _opening(document: Document, index: int) -> tuple[str, Span]:
    block = document.blocks[index]
    paragraph = Paragraph(block.prose[0])
    words, span = quote(paragraph, paragraph.opening)
    return words, block.source_span(*span)
