"""The handshake, and the features that the server offers in it."""

import asyncio
from pathlib import Path

from lsprotocol import types

from merihari.llm.model import LanguageModel
from merihari.lsp import (
    best_places,
    close_reading,
    code_actions,
    commands,
    configuration,
    dismissal_list,
    highlights,
    hover,
    outline,
    points,
    preferences,
    process,
    synchronization,
)
from merihari.lsp.session import Session
from merihari.messages import use_editor_locale


def create(flags: dict[str, object], language_model: LanguageModel | None) -> Session:
    ls = Session(flags, language_model)
    ls.feature(types.INITIALIZE)(_initialize)
    ls.feature(types.INITIALIZED)(_initialized)
    ls.feature(types.SHUTDOWN)(_shutdown)
    for feature in (synchronization, configuration, highlights, hover, code_actions, commands):
        feature.register(ls)
    for feature in (outline, points, best_places, dismissal_list, close_reading):  # for our own client
        feature.register(ls)
    return ls


def _initialize(ls: Session, params: types.InitializeParams) -> None:
    options = params.initialization_options
    use_editor_locale(params.locale)
    process.exit_with_editor(params.process_id or 0)
    ls.starting_settings = ls.starting_settings | preferences.explicit(options)
    if isinstance(options, dict):
        ls.has_own_client = options.get("status") is True
        ls.storage = Path(options["storage"]) if isinstance(options.get("storage"), str) else None
    if not ls.has_own_client:  # which has the flow view, beside the editor's own outline
        outline.register_symbols(ls)
    if not ls.supports("text_document.semantic_tokens"):
        highlights.register_inlay_hints(ls)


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
