"""From a doubt and its cure to what the writer is told, and the edits that make the move."""

import re

from merihari.document.blocks import Block, Document, Kind
from merihari.document.moves import move_blocks, reorder_units
from merihari.document.prose import Span
from merihari.document.units import Unit, are_neighbours, unit_from
from merihari.messages import _, in_language, translatable
from merihari.order.cues.objection import Objection
from merihari.order.cues.reason import NESTED, Explanation, quoted
from merihari.order.cures import Cure
from merihari.order.doubts import Doubt
from merihari.order.report import MisplacedUnit, SwappedUnits

_OPENING = re.compile(r".{8,20}?(?=[、。！？])|[^。]{1,16}", re.DOTALL)
_TELLING = 8  # characters of an opening
_SWAP = translatable(
    "This paragraph may read better after the next one (a statistical judgement; no single phrase shows it)"
)
_MOVE = translatable("This paragraph may read better {place} (a statistical judgement; no single phrase shows it)")
_REASON_AND_PLACE = translatable("{reason}. Move this paragraph {place}")
_REASON_AND_DISTANCE = translatable("{reason} ({place})")
_REASON_AND_REFUSAL = translatable("{reason}. {refusal}")
_UP = translatable("{count} up")
_DOWN = translatable("{count} down")
_ABOVE = translatable("before “{opening}”, {count} up")
_BELOW = translatable("after “{opening}”, {count} down")


def with_cure(document: Document, doubt: Doubt, cure: Cure, margin: float) -> SwappedUnits | MisplacedUnit:
    """Raises RefusedError if the move is not safe."""
    start, middle, stop = cure.exchange
    unit = unit_from(document, cure.moved.start)
    passed = _units(document, range(middle, stop) if cure.before > middle else range(start, middle))
    pair = sorted((unit, *passed))
    is_whole = pair[-1].last_block + 1 >= stop and unit.last_block + 1 >= cure.moved.stop
    if len(passed) == 1 and is_whole and are_neighbours(document, pair):
        reason = _reason(document, doubt, cure)
        first, second = pair
        edits = reorder_units(document, pair, (1, 0))
        told = (
            reason[1]
            if reason
            else Explanation(_(_SWAP), *(_opening(document.blocks[each.first_block]) for each in pair))
        )
        return SwappedUnits(first, second, edits, margin, reason[0].cue if reason else None, *told)
    edits = move_blocks(document, cure.moved, cure.before)
    goes_up = cure.before < middle
    beside = document.blocks[passed[0 if goes_up else -1].first_block]
    place = _place(beside, len(passed), goes_up)
    destination = _opening(beside)
    # A loose cue only compares two neighbours, so it does not explain a longer move.
    if not (doubt.is_plain and (reason := _reason(document, doubt, cure))):
        own = _opening(document.blocks[unit.first_block])
        return MisplacedUnit(unit, passed, edits, None, _(_MOVE).format(place=place), own, destination, destination)
    objection, (why, *spans) = reason
    underline, counterpart = sorted(spans, reverse=goes_up)
    message = _(_REASON_AND_PLACE).format(reason=why, place=place)
    with in_language("ja"):
        in_japanese = _reason(document, doubt, cure)
    if (
        in_japanese and f"「{beside.prose[0].shown()[:_TELLING]}" in in_japanese[1].message
    ):  # it names the place already
        distance = (_(_UP) if goes_up else _(_DOWN)).format(count=len(passed))
        message = _(_REASON_AND_DISTANCE).format(reason=why, place=distance)
    return MisplacedUnit(unit, passed, edits, objection.cue, message, underline, counterpart, destination)


def without_cure(document: Document, doubt: Doubt, refusal: str | None) -> MisplacedUnit:
    later, objection = doubt.later[0], doubt.objections[0]
    message, underline, counterpart = objection.explain(document.blocks[doubt.earlier], document.blocks[later])
    message = _(_REASON_AND_REFUSAL).format(reason=message, refusal=refusal) if refusal else message
    unit, *passed = _units(document, range(doubt.earlier, later + 1))
    if underline > counterpart:
        *passed, unit = unit, *passed
    return MisplacedUnit(unit, tuple(passed), (), objection.cue, message, underline, counterpart, counterpart)


def _reason(document: Document, doubt: Doubt, cure: Cure) -> tuple[Objection, Explanation] | None:
    """Of the paragraphs that it might follow, the last that it will."""
    choices = [choice for choice in zip(doubt.later, doubt.objections, strict=False) if choice[0] < cure.exchange[2]]
    if not choices:
        return None
    later, objection = max(choices)
    return objection, objection.explain(document.blocks[doubt.earlier], document.blocks[later])


def _units(document: Document, part: range) -> tuple[Unit, ...]:
    """Where a paragraph has come between a lead-in and its block, `part` ends before that block."""
    blocks = document.blocks
    found = (unit_from(document, index) for index in part if blocks[index].kind is Kind.PARAGRAPH)
    return tuple(
        unit if unit.last_block in part else Unit(unit.first_block, unit.first_block, blocks[unit.first_block].span)
        for unit in found
    )


def _opening(block: Block) -> Span:
    opening = _OPENING.match(block.prose[0].text)
    return block.source_span(*opening.span()) if opening else block.span


def _place(beside: Block, count: int, goes_up: bool) -> str:
    prose = beside.prose[0]
    end = opening.end() if (opening := _OPENING.match(prose.text)) else 1
    quote = quoted(prose.shown(0, end)).translate(NESTED) + ("…" if prose.text[end:].strip("。」") else "")
    return (_(_ABOVE) if goes_up else _(_BELOW)).format(count=count, opening=quote)
