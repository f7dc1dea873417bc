"""The handshake, and the features that the server offers in it."""

import asyncio
import os

from lsprotocol import types

from merihari.lsp import (
    code_actions,
    commands,
    configuration,
    hover,
    inlay_hints,
    preferences,
    semantic_tokens,
    synchronization,
)
from merihari.lsp.session import Session
from merihari.messages import language_of


def create(flags: dict[str, object]) -> Session:
    ls = Session(flags)
    ls.feature(types.INITIALIZE)(_initialize)
    ls.feature(types.INITIALIZED)(_initialized)
    ls.feature(types.SHUTDOWN)(_shutdown)
    for feature in (synchronization, configuration, semantic_tokens, hover, code_actions, commands):
        feature.register(ls)
    return ls


def _initialize(ls: Session, params: types.InitializeParams) -> None:
    options = params.initialization_options
    # Terminal editors send no locale, but pass on their environment.
    locales = (params.locale, *map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    ls.language = language_of(next(filter(None, locales), None))
    ls.starting_settings = ls.starting_settings | preferences.explicit(options)
    ls.wants_status = isinstance(options, dict) and options.get("status") is True
    if not ls.supports("text_document.semantic_tokens"):
        inlay_hints.register(ls)


def _initialized(ls: Session, params: types.InitializedParams) -> None:
    ls.report_status()
    ls.spawn(_load(ls))
    ls.spawn(configuration.watch(ls))


def _shutdown(ls: Session, params: None) -> None:
    while ls.buffers:
        ls.buffers.popitem()[1].snapshot.supersede()


async def _load(ls: Session) -> None:
    await asyncio.to_thread(preferences.warm_up, ls.starting_settings)
    ls.is_ready = True
    ls.report_status()
