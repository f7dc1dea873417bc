"""Where does this paragraph belong? The best few places in the whole document, with their neighbours."""

import asyncio
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from lsprotocol import types

from merihari.document.blocks import Document, Kind
from merihari.document.units import Unit, unit_at
from merihari.errors import CancelledError, RefusedError
from merihari.lsp.actions import STALE, Outcome, Target, find_target, move_parts
from merihari.lsp.session import Session, excerpt
from merihari.messages import _, translatable
from merihari.order.placement import Place

QUESTION = translatable("Where does this paragraph belong?")

_SHOWN = 3
_NEIGHBOUR_LENGTH = 24
_BEST_AS_IT_IS = translatable("Its present place is the best.")


class _Choice(NamedTuple):
    place: Place
    label: str
    neighbours: str


def register(ls: Session) -> None:
    ls.feature("merihari/places")(_places)


async def ask(ls: Session, target: Target) -> Outcome:
    """For an editor without a client of ours."""
    unit, choices = await _choices(target)
    heading = _(_BEST_AS_IT_IS) if choices[0].place.is_present else _(QUESTION)
    titles = [f"{number}. {choice.label}: {choice.neighbours}" for number, choice in enumerate(choices, 1)]
    if not ls.supports("window.show_message"):
        ls.tell(" ".join([heading, *titles]))
        return Outcome()
    items = list(map(types.MessageActionItem, titles))
    answer = await ls.window_show_message_request_async(
        types.ShowMessageRequestParams(types.MessageType.Info, f"Merihari: {heading}", items)
    )
    if not answer or answer.title not in titles or (place := choices[titles.index(answer.title)].place).is_present:
        return Outcome()
    return await move_parts(ls, target, [unit.span], _block_span(target.document, place), "before")


async def _places(ls: Session, params: Any) -> dict[str, object]:
    position = types.Position(params.position.line, params.position.character)
    try:
        target = await find_target(ls, params.uri, None, types.Range(position, position))
        unit, choices = await _choices(target)
    except RefusedError as refusal:
        return {"refused": refusal.reason, "places": []}
    return {
        "refused": None,
        "message": _(_BEST_AS_IT_IS) if choices[0].place.is_present else None,
        "stamp": target.snapshot.revision.stamp,
        "span": unit.span,
        "places": [
            {
                "label": label,
                "detail": neighbours,
                "isPresent": place.is_present,
                "target": _block_span(target.document, place),
                "side": "before",
            }
            for place, label, neighbours in choices
        ],
    }


async def _choices(target: Target) -> tuple[Unit, list[_Choice]]:
    document = target.document
    if not (unit := unit_at(document, target.span[0])):
        raise RefusedError(_("Put the cursor in a paragraph."))
    with suppress(CancelledError):
        places = await asyncio.to_thread(target.analysis.best_places, unit, _SHOWN, target.snapshot.checkpoint)
        if all(place.is_present for place in places):
            raise RefusedError(_("There is no other place that it can move to."))
        return unit, [_Choice(place, _label(document, place), _neighbours(document, unit, place)) for place in places]
    raise RefusedError(_(STALE))


def _block_span(document: Document, place: Place) -> tuple[int, int] | None:
    return document.blocks[place.before].span if place.before < len(document.blocks) else None


def _label(document: Document, place: Place) -> str:
    if place.is_present:
        return _("Where it is now")
    blocks = document.blocks
    line = document.line_at(blocks[place.before - 1].end if place.before else 0)
    where = _("After line {line}").format(line=line) if place.before else _("At the top")
    heading = next((index for index in range(place.before - 1, -1, -1) if blocks[index].kind is Kind.HEADING), None)
    if heading is None:
        return where
    section = excerpt(document.written(heading), _NEIGHBOUR_LENGTH)
    return _("{where} ({section})").format(where=where, section=section)


def _neighbours(document: Document, unit: Unit, place: Place) -> str:
    def nearest(indices: range) -> str:
        others = (index for index in indices if index not in unit.blocks)
        shown = (index for index in others if document.blocks[index].kind in (Kind.PARAGRAPH, Kind.HEADING))
        return "".join(excerpt(document.written(index), _NEIGHBOUR_LENGTH) for index in islice(shown, 1))

    above, below = nearest(range(place.before - 1, -1, -1)), nearest(range(place.before, len(document.blocks)))
    if above and below:
        return _("between “{above}” and “{below}”").format(above=above, below=below)
    return _("after “{above}”").format(above=above) if above else _("before “{below}”").format(below=below)
