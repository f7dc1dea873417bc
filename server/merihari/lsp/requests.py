"""Requests of our own, for an editor with a client. Unlike a command, each answers with what came of it."""

from collections.abc import Awaitable
from typing import Any

from lsprotocol import types

from merihari.errors import RefusedError
from merihari.lsp import commands, emphasising, moving
from merihari.lsp.editing import Action, Outcome, find_target
from merihari.lsp.session import Session

_ACTIONS: dict[str, Action] = {
    "swapWithPrevious": commands.ACTIONS[commands.SWAP_WITH_PREVIOUS],
    "swapWithNext": commands.ACTIONS[commands.SWAP_WITH_NEXT],
    "reorder": moving.reorder,
    "breakParagraph": moving.break_paragraph,
    "emphasize": emphasising.emphasize_selection,
    "emphasizeAll": emphasising.emphasize_all,
}


def register(ls: Session) -> None:
    ls.feature("merihari/act")(_act)
    ls.feature("merihari/move")(_move)


async def _act(ls: Session, params: Any) -> dict[str, object]:
    async def act() -> Outcome:
        place = types.Range(
            *(types.Position(each.line, each.character) for each in (params.range.start, params.range.end))
        )
        return await _ACTIONS[params.action](ls, await find_target(ls, params.uri, None, place))

    return await _answer(ls, act())


async def _move(ls: Session, params: Any) -> dict[str, object]:
    async def move() -> Outcome:
        target = await find_target(ls, params.uri, params.stamp, (0, 0))
        if direction := getattr(params, "direction", None):
            return await moving.step_parts(ls, target, params.spans, direction)
        return await moving.move_parts(ls, target, params.spans, getattr(params, "target", None), params.side)

    return await _answer(ls, move())


async def _answer(ls: Session, work: Awaitable[Outcome]) -> dict[str, object]:
    try:
        message, selection = await work
    except RefusedError as refusal:
        return {"refused": refusal.reason, "message": None, "selection": None}
    return {"refused": None, "message": message, "selection": selection}
