"""The names by which an editor runs an action: commands, and the requests of our own client.

Each command takes a document's URI, its revision's stamp and a span. A code action holds no edit of its own, since
VS Code applies one however old it is.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from lsprotocol import types

from merihari.errors import MerihariError, RefusedError
from merihari.lsp import actions, best_places, close_reading
from merihari.lsp.actions import Action, Outcome, find_target
from merihari.lsp.session import Session

FIX = "merihari.fix"  # then a rule's code, and which of its fixes
DISMISS = "merihari.dismiss"  # then a rule's code
SWAP_WITH_PREVIOUS = "merihari.swapWithPrevious"
SWAP_WITH_NEXT = "merihari.swapWithNext"
REORDER = "merihari.reorder"
BREAK_PARAGRAPH = "merihari.breakParagraphAt"
PLACE = "merihari.place"
EMPHASIZE = "merihari.emphasize"
EMPHASIZE_SELECTION = "merihari.emphasizeSelection"
MUTE_PHRASE = "merihari.mutePhrase"
READ_CLOSELY = "merihari.readClosely"  # an empty span is the whole document
CANCEL_READING = "merihari.cancelReading"
CLEAR_READING = "merihari.clearReading"

_COMMANDS: dict[str, Action] = {
    FIX: actions.fix,
    DISMISS: actions.dismiss,
    SWAP_WITH_PREVIOUS: partial(actions.step_at_cursor, direction=-1),
    SWAP_WITH_NEXT: partial(actions.step_at_cursor, direction=1),
    REORDER: actions.reorder,
    PLACE: best_places.ask,
    BREAK_PARAGRAPH: actions.break_paragraph,
    EMPHASIZE: actions.emphasize_highlights,
    EMPHASIZE_SELECTION: actions.emphasize_selection,
    MUTE_PHRASE: actions.mute,
    READ_CLOSELY: close_reading.start,
    CANCEL_READING: close_reading.cancel,
    CLEAR_READING: close_reading.clear,
}
WITHOUT_EDITS = frozenset({DISMISS, MUTE_PHRASE, READ_CLOSELY, CANCEL_READING, CLEAR_READING})

_CLIENT_ACTIONS: dict[str, Action] = {
    "swapWithPrevious": _COMMANDS[SWAP_WITH_PREVIOUS],
    "swapWithNext": _COMMANDS[SWAP_WITH_NEXT],
    "reorder": actions.reorder,
    "breakParagraph": actions.break_paragraph,
    "emphasize": actions.emphasize_selection,
    "emphasizeAll": actions.emphasize_all,
}


def register(ls: Session) -> None:
    for name, action in _COMMANDS.items():
        ls.command(name)(_as_command(action))
    ls.feature("merihari/act")(_act)
    ls.feature("merihari/move")(_move)


def _as_command(action: Action) -> Callable[..., Awaitable[None]]:
    async def command(ls: Session, uri: str, stamp: str, start: int, end: int, *further: Any) -> None:
        try:
            message, selection = await action(ls, await find_target(ls, uri, stamp, (start, end)), *further)
        except RefusedError as refusal:
            message, selection = refusal.reason, None
        except MerihariError as error:
            ls.tell(str(error), types.MessageType.Error)
            return
        if message:
            ls.tell(message)
        if selection and ls.supports("window.show_document.support"):
            ls.window_show_document(types.ShowDocumentParams(uri, take_focus=True, selection=selection))

    return command


async def _act(ls: Session, params: Any) -> dict[str, object]:
    async def act() -> Outcome:
        place = types.Range(
            *(types.Position(each.line, each.character) for each in (params.range.start, params.range.end))
        )
        return await _CLIENT_ACTIONS[params.action](ls, await find_target(ls, params.uri, None, place))

    return await _answer(act())


async def _move(ls: Session, params: Any) -> dict[str, object]:
    async def move() -> Outcome:
        target = await find_target(ls, params.uri, params.stamp, (0, 0))
        if direction := getattr(params, "direction", None):
            return await actions.step_parts(ls, target, params.spans, direction)
        return await actions.move_parts(ls, target, params.spans, getattr(params, "target", None), params.side)

    return await _answer(move())


async def _answer(work: Awaitable[Outcome]) -> dict[str, object]:
    """Unlike a command, a request of our own client answers with what came of it."""
    try:
        message, selection = await work
    except RefusedError as refusal:
        return {"refused": refusal.reason, "message": None, "selection": None}
    return {"refused": None, "message": message, "selection": selection}
