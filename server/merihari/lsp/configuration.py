"""Settings, dismissals and models take effect without a restart."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from merihari.analysis import Setup
from merihari.lsp import preferences, scheduler
from merihari.lsp.buffer import Buffer
from merihari.lsp.session import Session
from merihari.messages import _

# Files are polled, since Neovim on Linux watches none, and no editor watches above its workspace.
_POLL_SECONDS = 2
_ANSWER_SECONDS = 3


def register(ls: Session) -> None:
    ls.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_did_change_configuration)
    ls.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(_did_change_workspace)
    ls.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_workspace)


async def watch(ls: Session) -> None:
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        await refresh(ls, ls.buffers.values())
        await scheduler.follow_books(ls)


async def refresh(ls: Session, buffers: Iterable[Buffer], *, ask_editor: bool = False) -> None:
    """Analyse again each document whose preferences have changed."""
    changed = [await _configure(ls, buffer, ask_editor) for buffer in list(buffers)]
    if any(changed):
        ls.refresh_highlights()


def _did_change_configuration(ls: Session, params: types.DidChangeConfigurationParams) -> None:
    # The payload may hold other servers' sections too.
    if isinstance(settings := params.settings, dict):
        bare = {key: value for key, value in settings.items() if key.partition(".")[0] in preferences.NAMES}
        ls.pushed_settings = preferences.explicit(settings.get("merihari", bare))
    ls.spawn(refresh(ls, ls.buffers.values(), ask_editor=True))


def _did_change_workspace(ls: Session, params: object) -> None:
    ls.spawn(refresh(ls, ls.buffers.values(), ask_editor=True))


async def _configure(ls: Session, buffer: Buffer, ask_editor: bool) -> bool:
    """Whether results that the editor already has are out of date."""
    async with buffer.configuring:
        if ask_editor:
            await _ask_editor(ls, buffer)
        before = buffer.preferences
        overrides = ls.starting_settings | ls.pushed_settings | buffer.editor_settings
        found = await asyncio.to_thread(
            preferences.find, buffer.path, ls.folder_of(buffer.path), buffer.language_id, overrides
        )
        if found == before:
            return False
        if before and found == replace(before, setup=found.setup) and await _is_unaffected(buffer, found.setup):
            buffer.preferences, buffer.setup = found, found.setup
            return False
        setup, faults = await asyncio.to_thread(preferences.load, found)
        if ls.buffers.get(buffer.uri) is not buffer:
            return False
        buffer.preferences, buffer.setup, buffer.faults = found, setup, faults
        buffer.shown = ()  # one may just have been dismissed
        if setup:
            buffer.text.configure(setup)
        else:
            buffer.stop_close_reading()  # it may just have been excluded
        for fault in faults:
            message = _("{fault} (going on without it)").format(fault=fault)
            ls.warn_once(message, key=fault)
        scheduler.analyse(ls, buffer, buffer.snapshot.revision)
        buffer.configured.set()
        return before is not None


async def _is_unaffected(buffer: Buffer, setup: Setup) -> bool:
    """If it is, only its next text needs the new setup. A dismissal seldom concerns any document but one."""
    snapshot = buffer.snapshot
    if not await asyncio.to_thread(snapshot.analysis.is_unaffected_by, setup) or buffer.snapshot is not snapshot:
        return False
    buffer.text.configure(setup)
    return True


async def _ask_editor(ls: Session, buffer: Buffer) -> None:
    async def ask() -> None:
        question = types.ConfigurationParams([types.ConfigurationItem(buffer.uri, "merihari")])
        with suppress(JsonRpcException):
            answer = await ls.workspace_configuration_async(question)
            buffer.editor_settings = preferences.explicit(answer[0] if answer else None)

    if ls.supports("workspace.configuration"):
        # A busy editor is not waited for. Its answer still counts, from the next poll on.
        await asyncio.wait([ls.spawn(ask())], timeout=_ANSWER_SECONDS)
