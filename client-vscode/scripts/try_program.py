"""Fails unless the given `merihari` program does a writer's work. A module that the freezer missed shows only so."""

import asyncio
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
from lsprotocol import types
from pygls.lsp.client import LanguageClient

SAMPLE = (Path(__file__).parents[1] / "media/sample.md").read_text("utf-8")
RULE = "paragraph-order"
PATIENCE = 300  # seconds; a first start under a virus scanner is slow


class Editor(LanguageClient):
    def __init__(self) -> None:
        super().__init__("build", "1")
        self.codes: asyncio.Future[list[object]] = asyncio.get_running_loop().create_future()

        @self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: types.PublishDiagnosticsParams) -> None:
            if not self.codes.done():
                self.codes.set_result([each.code for each in params.diagnostics])

        @self.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params: types.ShowMessageParams) -> None:
            print(params.message, file=sys.stderr)

    async def server_exit(self, server: asyncio.subprocess.Process) -> None:
        if server.stderr:
            sys.stderr.buffer.write(await server.stderr.read())
        if not self.codes.done():
            self.codes.set_result([])


async def try_server(program: str, draft: Path) -> None:
    editor = Editor()
    await editor.start_io(program, "serve")
    async with asyncio.timeout(PATIENCE):
        await editor.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        editor.initialized(types.InitializedParams())
        item = types.TextDocumentItem(draft.as_uri(), "markdown", 1, SAMPLE)
        editor.text_document_did_open(types.DidOpenTextDocumentParams(item))
        codes = await editor.codes
        question = types.SemanticTokensParams(types.TextDocumentIdentifier(item.uri))
        tokens = await editor.text_document_semantic_tokens_full_async(question)
        await editor.shutdown_async(None)
        editor.exit(None)
        await editor.stop()
    require(RULE in codes, "`serve` gave no finding")
    require(tokens and tokens.data, "`serve` gave no highlight")


def try_commands(program: str, draft: Path) -> None:
    def run(*arguments: str | Path) -> bytes:
        return subprocess.run([program, *arguments], stdout=subprocess.PIPE, check=True, timeout=PATIENCE).stdout

    draft.write_text(SAMPLE, "utf-8")
    require(RULE.encode() in run("check", draft), "`check` gave no finding")
    require(run("emphasize", draft).count(b"**") > SAMPLE.count("**"), "`emphasize` marked nothing")
    run("learn", "--help")

    original, copy = draft.with_name("draft.docx"), draft.with_name("copy.docx")
    document = docx.Document()
    for paragraph in SAMPLE.split("\n\n"):
        document.add_paragraph(paragraph.strip())
    document.save(str(original))
    run("annotate", original, "--out", copy)
    require(any(RULE in each.text for each in docx.Document(str(copy)).comments), "`annotate` wrote no comment")


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"{fault} on the sample")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(try_server(sys.argv[1], Path(folder, "draft.md")))
        try_commands(sys.argv[1], Path(folder, "draft.md"))
