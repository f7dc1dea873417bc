"""What code actions do. Each command takes a document's URI, its revision's stamp and a span.

An action holds no edit of its own, since VS Code applies one however old it is.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from lsprotocol import types

from merihari.errors import MerihariError, RefusedError
from merihari.lsp import emphasising, fixing, moving, places
from merihari.lsp.editing import Action, find_target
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

ACTIONS: dict[str, Action] = {
    FIX: fixing.fix,
    DISMISS: fixing.dismiss,
    SWAP_WITH_PREVIOUS: partial(moving.step_at_cursor, direction=-1),
    SWAP_WITH_NEXT: partial(moving.step_at_cursor, direction=1),
    REORDER: moving.reorder,
    PLACE: places.ask,
    BREAK_PARAGRAPH: moving.break_paragraph,
    EMPHASIZE: emphasising.emphasize_highlights,
    EMPHASIZE_SELECTION: emphasising.emphasize_selection,
    MUTE_PHRASE: emphasising.mute,
}
WITHOUT_EDITS = frozenset({DISMISS, MUTE_PHRASE})


def register(ls: Session) -> None:
    for name, action in ACTIONS.items():
        ls.command(name)(_as_command(action))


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
