"""An editor for the tests: pytest-lsp's client, with documents and position arithmetic of its own."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

SERVE = [sys.executable, "-m", "merihari", "serve", "--stdio"]
PATIENCE = 60  # seconds; only a failing test waits so long


def _converter():
    # lsprotocol takes any action that has a command for a bare command.
    converter = default_converter()
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda data, _: converter.structure(data, types.CodeAction)
    )
    return converter


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not (result := condition()):
            await asyncio.sleep(0.01)
    return result


@dataclass
class Tab:
    """One open document."""

    editor: "Editor"
    uri: str
    text: str
    version: int = 1
    published: list = field(default_factory=list)

    @property
    def identifier(self):
        return types.TextDocumentIdentifier(self.uri)

    def position(self, offset):
        *above, line = re.split(r"\r\n|\r|\n", self.text[:offset])
        return types.Position(len(above), self.editor.width(line))

    def range(self, start, end):
        return types.Range(self.position(start), self.position(end))

    def offset(self, position):
        offset = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", self.text))][position.line]
        passed = 0
        while passed < position.character:
            passed, offset = passed + self.editor.width(self.text[offset]), offset + 1
        assert passed == position.character, "a position inside a character"
        return offset

    def span(self, place):
        return self.offset(place.start), self.offset(place.end)

    def shown(self, place):
        return self.text[slice(*self.span(place))]

    def edit(self, *edits):
        """Each (start, end, text) refers to the text that the one before left."""
        changes = []
        for start, end, text in edits:
            changes.append(types.TextDocumentContentChangePartial(self.range(start, end), text))
            self.text = self.text[:start] + text + self.text[end:]
        self._send(changes)

    def replace_all(self, text):
        self.text = text
        self._send([types.TextDocumentContentChangeWholeDocument(text)])

    def _send(self, changes):
        self.version += 1
        identifier = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.editor.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, changes))

    def save(self):
        self.editor.client.text_document_did_save(types.DidSaveTextDocumentParams(self.identifier))

    def close(self):
        del self.editor.tabs[self.uri]
        self.editor.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier))

    async def diagnostics(self, count=None):
        """The latest for this version, once they number `count` if that is given."""

        def arrived():
            last = self.published[-1] if self.published else None
            return last and last.version == self.version and count in (None, len(last.diagnostics))

        await eventually(arrived)
        return list(self.published[-1].diagnostics)

    async def tokens(self):
        return await self.editor.client.text_document_semantic_tokens_full_async(
            types.SemanticTokensParams(self.identifier)
        )

    def decode(self, data):
        spans, line, start = [], 0, 0
        for index in range(0, len(data), 5):
            down, along, length, *look = data[index : index + 5]
            assert look == [0, 1]
            line, start = line + down, along if down else start + along
            spans.append(self.span(types.Range(types.Position(line, start), types.Position(line, start + length))))
        return spans

    async def highlights(self):
        return self.decode((await self.tokens()).data)

    async def actions(self, start, end=None, **context):
        params = types.CodeActionParams(
            self.identifier, self.range(start, end or start), types.CodeActionContext([], **context)
        )
        return list(await self.editor.client.text_document_code_action_async(params))

    async def action(self, title, start, end=None):
        [found] = [action for action in await self.actions(start, end) if action.title.startswith(title)]
        return found

    async def hover(self, offset):
        return await self.editor.client.text_document_hover_async(
            types.HoverParams(self.identifier, self.position(offset))
        )


class Editor:
    def __init__(self, folder: Path, encoding: str):
        self.folder, self.encoding = folder, encoding
        self.tabs: dict[str, Tab] = {}
        self.edits, self.statuses, self.refreshes = [], [], []
        self.why_not_checked = {}
        self.client = LanguageClient(converter_factory=_converter)
        features = {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self._published(params),
            types.WORKSPACE_APPLY_EDIT: lambda params: self._apply(params),
            types.WORKSPACE_SEMANTIC_TOKENS_REFRESH: lambda params: self.refreshes.append(params),
            types.WORKSPACE_INLAY_HINT_REFRESH: lambda params: self.refreshes.append(params),
            "merihari/status": lambda params: self.statuses.append(params),
            "merihari/checked": lambda params: self.why_not_checked.update({params.uri: params.whyNot}),
        }
        register_lsp_features(self.client, DEFAULT_CLIENT_FEATURES | features)

    def width(self, text):
        codec, unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // unit

    def open(self, text, name="draft.md", language="markdown", uri=None):
        uri = uri or (self.folder / name).as_uri()
        self.tabs[uri] = Tab(self, uri, text)
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 1, text))
        )
        return self.tabs[uri]

    def configure(self, settings, folder=None):
        self.client.set_configuration(settings, section="merihari", scope_uri=(folder or self.folder).as_uri() + "/")
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    def change_folders(self, added=(), removed=()):
        event = types.WorkspaceFoldersChangeEvent(
            *([types.WorkspaceFolder(path.as_uri(), path.name) for path in paths] for paths in (added, removed))
        )
        self.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    async def run(self, action):
        assert action.edit is None
        await self.client.workspace_execute_command_async(
            types.ExecuteCommandParams(action.command.command, action.command.arguments)
        )

    @property
    def messages(self):
        return [message.message for message in self.client.messages]

    def _published(self, params):
        self.client.diagnostics[params.uri] = params.diagnostics
        if params.uri in self.tabs:
            self.tabs[params.uri].published.append(params)

    def _apply(self, params):
        self.edits.append(params.edit)
        [change] = params.edit.document_changes
        tab = self.tabs[change.text_document.uri]
        if change.text_document.version != tab.version:
            return types.ApplyWorkspaceEditResult(applied=False)
        tab.edit(*sorted(((*tab.span(edit.range), edit.new_text) for edit in change.edits), reverse=True))
        return types.ApplyWorkspaceEditResult(applied=True)


@asynccontextmanager
async def started(folder, *, command=SERVE, encoding="utf-16", capabilities=None, locale="en", options=None):
    editor = Editor(folder, encoding)
    capabilities = capabilities or client_capabilities("visual-studio-code")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    await editor.client.start_io(*command)
    try:
        params = types.InitializeParams(
            capabilities, root_uri=folder.as_uri(), locale=locale, initialization_options=options
        )
        editor.offered = (await editor.client.initialize_session(params)).capabilities
        yield editor
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()
