"""The state of one connection, and its ways of speaking to the writer."""

import asyncio
import logging
import re
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from merihari import __version__
from merihari.llm.model import LanguageModel
from merihari.lsp import scope
from merihari.lsp.buffer import Buffer
from merihari.workspace.shelf import Shelf

log = logging.getLogger("merihari")

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Session(LanguageServer):
    def __init__(self, flags: dict[str, object], language_model: LanguageModel | None) -> None:
        super().__init__("merihari", __version__)
        self.buffers: dict[str, Buffer] = {}
        self.shelf = Shelf()
        self.starting_settings = flags  # from the command line and initializationOptions
        self.language_model = language_model  # from the command line alone
        self.pushed_settings: dict[str, object] = {}
        self.has_own_client = False
        self.storage: Path | None = None  # stands in for a workspace folder when none is open
        self.is_ready = False
        self._status: dict[str, str] = {}
        self._told: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def supports(self, capability: str) -> Any:
        """The client's value for a dotted capability, or None."""
        found: object = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def folder_of(self, path: Path | None) -> Path | None:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        folders = [folder for uri in uris if (folder := scope.folder_at(uri))]
        return scope.folder_of(path, folders) or (None if path else self.storage)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)  # the loop itself holds tasks only weakly
        task.add_done_callback(self._tasks.discard)
        return task

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # VS Code makes a link of [text](command:…) in a notification, and these may quote a file's name or contents.
        self.window_show_message(types.ShowMessageParams(kind, "Merihari: " + message.replace("](", "] (")))

    def warn_once(self, message: str, key: str) -> None:
        if key not in self._told:
            self._told.add(key)
            log.warning("%s", message)
            self.tell(message, types.MessageType.Warning)

    def refresh_highlights(self) -> None:
        if self.supports("workspace.semantic_tokens.refresh_support"):
            self.workspace_semantic_tokens_refresh(None)
        elif self.supports("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)

    def report_status(self) -> None:
        faults = (fault for buffer in self.buffers.values() for fault in (*buffer.faults, buffer.failure) if fault)
        status = {"state": "ready" if self.is_ready else "loading"}
        if fault := next(faults, None):
            status = {"state": "error", "message": fault}
        if self.has_own_client and status != self._status:
            self._status = status
            self.protocol.notify("merihari/status", status)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """To the log: pygls would put a notification in front of the writer on every keystroke."""
        if getattr(error, "code", None) != types.LSPErrorCodes.ContentModified:
            log.warning("%s", error)


def excerpt(text: str, length: int) -> str:
    """The writer's text for a title or a hover: on one line, and harmless to a terminal."""
    return _CONTROLS.sub(" ", text if len(text) <= length else text[: length - 1] + "…").strip()
