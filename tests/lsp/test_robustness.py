import asyncio
import json
import random
import subprocess
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

import merihari
from lsp.harness import PATIENCE, SERVE, started
from lsp.texts import AWKWARD, FIRST, LAST, MISORDERED, NEXT, NOTE, ORDERED
from merihari.analysis import Version
from merihari.document.blocks import MAX_CHARACTERS
from merihari.document.coverage import unread
from merihari.syntaxes import read

in_session = pytest.mark.asyncio(loop_scope="session")

TYPED = [
    "あ",
    "。",
    "😀",
    "𠮷",
    "\n",
    "\r\n",
    "\n\n",
    "\u2028",
    "\x0c",
    "**",
    "「",
    "```",
    "",
    f"\n\n{FIRST}\n\n",
    NEXT,
]


@in_session
async def test_past_a_limit_the_editor_hears_once_and_goes_on(editor):
    huge, deep = editor.open("a" * (MAX_CHARACTERS + 1), "huge.md"), editor.open(">" * 5000 + "深い。", "deep.md")
    for tab in (huge, deep):
        assert await tab.diagnostics() == []
        tab.edit((0, 0, ">"))
        assert (await tab.highlights(), await tab.diagnostics(), await tab.actions(0)) == ([], [], [])
    assert sorted(message.split()[1] for message in editor.messages) == ["deep.md", "huge.md"]
    assert len(await editor.open(MISORDERED).diagnostics()) == 1
    huge.replace_all(MISORDERED)
    assert len(await huge.diagnostics()) == 1


@in_session
async def test_a_fault_of_our_own_in_one_document_leaves_the_others(tmp_path):
    faulty = (
        "from merihari.document.blocks import Syntax; import merihari.cli; read = Syntax.read;"
        "Syntax.read = lambda syntax, text: 1 / 0 if '故障' in text else read(syntax, text); merihari.cli.main()"
    )
    async with started(tmp_path, command=[sys.executable, "-c", faulty, "serve"]) as editor:
        broken, sound = editor.open("故障" + MISORDERED, "broken.md"), editor.open(MISORDERED)
        assert (await broken.highlights(), await broken.diagnostics()) == ([], [])
        assert len(await sound.diagnostics()) == 1
        broken.edit((0, 2, ""))
        assert len(await broken.diagnostics()) == 1
        [message] = editor.messages
        assert "broken.md" in message and "ZeroDivisionError" in message


@in_session
async def test_a_lone_surrogate_is_carried_through_a_swap(editor):
    tab = editor.open(MISORDERED.replace("少量", "\ud83d少量"))
    await tab.diagnostics(1)
    assert await tab.hover(tab.text.index("次に"))
    await editor.run(await tab.action("Swap the two", tab.text.index("次に")))
    assert tab.text == ORDERED.replace("少量", "\ud83d少量")


@in_session
async def test_random_work_on_several_documents_ends_as_a_fresh_analysis_would(tmp_path):
    # The real server, with one more request that shows its copy of a document.
    revealing = """
from merihari.lsp import lifecycle, server
def create(*arguments, create=lifecycle.create):
    session = create(*arguments)
    session.feature("test/text")(lambda params: session.buffers[params.uri].snapshot.revision.lines.text)
    return session
lifecycle.create = create
server.serve(None, None)
"""
    async with started(tmp_path, command=[sys.executable, "-c", revealing]) as editor:
        await work_at_random(editor)


async def work_at_random(editor):
    chance = random.Random(5)
    tabs = {name: editor.open(text, name) for name, text in {"a.md": AWKWARD, "b.md": NOTE, "c.md": MISORDERED}.items()}
    protocol, requests = editor.client.protocol, []
    for _ in range(6):
        for _ in range(60):
            name = chance.choice(sorted(tabs))
            tab, roll = tabs[name], chance.random()
            if roll < 0.6:
                start = chance.randrange(len(tab.text) + 1)
                edges = (start, min(start + chance.choice([0, 0, 1, 5]), len(tab.text)))
                # No position lies between CR and LF.
                tab.edit((*(at - (tab.text[at - 1 : at + 1] == "\r\n") for at in edges), chance.choice(TYPED)))
            elif roll < 0.9:
                params, number = types.SemanticTokensParams(tab.identifier), f"random-{len(requests)}"
                sent = protocol.send_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, params, msg_id=number)
                requests.append(asyncio.wrap_future(sent))
                if chance.random() < 0.5:
                    protocol.notify(types.CANCEL_REQUEST, types.CancelParams(number))
            elif roll < 0.95:
                tab.close()
                tabs[name] = editor.open(tab.text, name)
            else:
                await asyncio.sleep(0.01)
        for tab in tabs.values():
            # Ending on a finished pair puts the cursor where nothing is held back.
            tab.edit((0, 0, f"{NEXT}\n\n{FIRST}\n\n# {LAST}\n\n"))
        for tab in tabs.values():
            await assert_fresh(editor, tab)
    answers = await asyncio.gather(*requests, return_exceptions=True)
    assert {each.code for each in answers if isinstance(each, JsonRpcException)} <= {-32800, -32801}
    assert editor.messages == []


async def assert_fresh(editor, tab):
    assert await editor.client.protocol.send_request_async("test/text", {"uri": tab.uri}) == tab.text
    expected = merihari.analyze(tab.text)
    covered = [at for span in expected.emphasis for at in range(*span) if tab.text[at] not in "\r\n"]
    assert [at for span in await tab.highlights() for at in range(*span)] == covered
    document = read(tab.text, "markdown")
    findings = [(each.code, each.span[0]) for each in Version.of(document).findings()]
    # This one waits while the writer types in the block that it is about.
    warnings = [("not-checked", passed_over.offset)] if (passed_over := unread(document)) else []
    shown = [(each.code, tab.offset(each.range.start)) for each in await tab.diagnostics()]
    assert shown in (findings, findings + warnings)


def framed(method, params, number=None):
    message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": number} if number else {})
    body = json.dumps(message, ensure_ascii=False).encode("utf-8", "surrogateescape")
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def test_the_server_outlives_bad_messages_but_not_its_input():
    def opening(name, text):
        item = {"uri": f"untitled:{name}", "languageId": "markdown", "version": 1, "text": text}
        return framed("textDocument/didOpen", {"textDocument": item})

    book = "".join(f"{number}番目の倉庫には、古い帳簿が残っていました。\n\n" for number in range(50_000))
    with subprocess.Popen(SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        server.stdin.write(framed("initialize", {"capabilities": {}}, 1) + framed("initialized", {}))
        server.stdin.write(b"Content-Length: 5\r\n\r\n{oops" + framed("textDocument/didOpen", {}))
        server.stdin.write(opening("stray-byte", MISORDERED + "\udcff") + opening("book", book))
        server.stdin.flush()
        output = b""
        while b"paragraph-order" not in output:
            more = server.stdout.read1()
            assert more
            output += more
        _, log = server.communicate(timeout=PATIENCE)
    assert server.returncode == 0
    assert b"Traceback" not in log
