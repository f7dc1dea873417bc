import asyncio
import json

import pytest
import pytest_asyncio
from lsprotocol import types

from chat_server import IN_ORDER, MISPLACED, PHRASE, STEPS, ChatServer, Reply, answer, capable, units_in
from command_line import write
from llm_runs import remark
from lsp.harness import SERVE, eventually, started

pytestmark = pytest.mark.asyncio(loop_scope="module")

START = "Close reading: send"


def with_a_remark(question):
    remarks = [remark(question, "琥珀色")] if "琥珀色" in question else []
    return json.dumps(json.loads(capable(question)) | {"remarks": remarks})


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    with ChatServer() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(write(folder / "no cache", "")))
        async with started(folder, command=[*SERVE, "--llm", "sage", "--llm-url", server.url]) as editor:
            yield editor, server


@pytest_asyncio.fixture(loop_scope="module")
async def server(running):
    _editor, server = running
    server.model = with_a_remark
    server.requests.clear()
    yield server
    server.hold.clear()


@pytest_asyncio.fixture(loop_scope="module")
async def tab(running, tmp_path):
    editor, _server = running
    editor.folder = tmp_path
    editor.client.messages.clear()
    tab = editor.open(MISPLACED)
    await tab.diagnostics(0)
    yield tab
    tab.close()


async def start(tab, *selection):
    await tab.editor.run(await tab.action(START, *selection or [0]))


async def found(tab, count):
    return {each.code: tab.shown(each.range) for each in await tab.diagnostics(count)}


async def test_the_action_names_the_model_and_sends_only_when_chosen(tab, server):
    assert (await tab.action(START, 0)).title == f"Close reading: send this document to sage at {server.url}"
    automatic = await tab.actions(0, trigger_kind=types.CodeActionTriggerKind.Automatic)
    assert not [each for each in (*automatic, *await tab.actions(0, only=["source"])) if START in each.title]
    assert server.requests == []
    await start(tab)
    await eventually(lambda: "Merihari: sage has 2 findings." in tab.editor.messages)
    asked = len(server.requests)
    tab.edit((0, 0, "\n"))
    tab.save()
    await tab.diagnostics(2)
    assert len(server.requests) == asked


async def test_a_move_is_previewed_and_applied(tab, server):
    await start(tab)
    move, _remark = await tab.diagnostics(2)
    assert move.message.endswith("(according to sage)")
    assert [tab.text[slice(*span)] for span in await tab.highlights()] == [PHRASE]
    offset = tab.offset(move.range.start)
    assert "After the fix" in (await tab.hover(offset)).contents.value
    await tab.editor.run(await tab.action("Move the paragraph", offset))
    assert tab.text == IN_ORDER
    assert await found(tab, 1) == {"editor-remark": "琥珀色"}


async def test_results_follow_edits_made_meanwhile_and_lapse_with_their_paragraph(tab, server):
    server.hold.set()
    await start(tab)
    await eventually(lambda: server.requests)
    tab.edit((tab.text.index("青梅"),) * 2 + ("🍶よく太った",))
    await tab.diagnostics(0)  # typing does not wait
    server.hold.clear()
    assert await found(tab, 2) == {"paragraph-place": STEPS[3][:24].partition("、")[0], "editor-remark": "琥珀色"}
    before = tab.text
    tab.replace_all(before.replace("半年", "一年").replace("水で洗い", "よく洗い"))
    assert list(await found(tab, 1)) == ["paragraph-place"]
    assert PHRASE not in [tab.text[slice(*span)] for span in await tab.highlights()]
    tab.replace_all(before)
    await tab.diagnostics(2)


async def test_a_finding_never_jumps_to_a_copy_of_its_paragraph(tab, server):
    await start(tab)
    await tab.diagnostics(2)
    tab.edit((0, 0, f"{STEPS[4]}\n\n"))
    assert "editor-remark" not in [each.code for each in await tab.diagnostics()]


async def test_results_can_be_dismissed_and_cleared(tab, server):
    await start(tab)
    await tab.diagnostics(2)
    await tab.editor.run(await tab.action("Keep this as it is", tab.text.index("琥珀色")))
    assert list(await found(tab, 1)) == ["paragraph-place"]
    await tab.editor.run(await tab.action("Clear the close reading", 0))
    await tab.diagnostics(0)


async def test_a_selection_alone_is_sent_and_earlier_results_stand(tab, server):
    await start(tab)
    await tab.diagnostics(2)
    server.model = capable
    await start(tab, tab.text.index("氷砂糖"), len(tab.text))
    assert list(await found(tab, 1)) == ["paragraph-place"]
    assert list(units_in(server.questions[-1])) == [STEPS[2], STEPS[4]]


@pytest.mark.parametrize("way", ["action", "progress bar"])
async def test_it_can_be_cancelled(tab, server, way):
    server.hold.set()
    await start(tab)
    await eventually(lambda: server.requests)
    client = tab.editor.client
    token, reports = list(client.progress_reports.items())[-1]
    assert reports[0].cancellable
    if way == "action":
        await tab.editor.run(await tab.action("Cancel the close reading", 0))
    else:
        client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    await eventually(lambda: reports[-1].kind == "end")
    server.hold.clear()
    assert await tab.action(START, 0) and len(server.requests) == 1 and await tab.diagnostics() == []


async def test_a_dropped_move_is_no_all_clear(tab, server):
    server.model = lambda question: answer(question, moves=[{"unit": 3, "after": 0, "reason": "So"}])
    await start(tab)
    await eventually(lambda: len(tab.editor.messages) == 2)
    assert tab.editor.messages[1] == "Merihari: sage proposed 1 move that cannot be made safely, and it is not shown."


async def test_a_failure_is_one_message(tab, server):
    server.model = lambda question: Reply(404, {})
    await start(tab)
    await eventually(lambda: len(tab.editor.messages) == 2)
    assert "has no model named sage" in tab.editor.messages[1]


@pytest.mark.parametrize("settings", ['exclude = ["draft.md"]', 'exclude = ["draft.md"'])
async def test_a_file_that_is_excluded_or_may_be_is_not_sent(tab, server, settings):
    action = await tab.action(START, 0)
    write(tab.editor.folder / "merihari.toml", settings)
    await tab.editor.run(action)
    await eventually(lambda: any("Nothing was sent" in message for message in tab.editor.messages))
    assert server.requests == []


async def test_settings_cannot_name_a_model(tmp_path):
    with ChatServer() as server:
        named = {"llm": {"model": "sage", "url": server.url}, "llm-url": server.url}
        async with started(tmp_path, options={"status": True, **named}) as editor:
            editor.configure(named | {"llm": "sage"})
            tab = editor.open(MISPLACED)
            await tab.diagnostics(0)
            assert not [each for each in await tab.actions(0) if START in each.title]
        assert server.requests == []


async def test_our_own_client_relays_the_editors_model(tmp_path):
    async with started(tmp_path, options={"status": True}) as editor:
        editor.client.feature("merihari/ask")(lambda params: {"answer": capable(params.question), "failure": None})
        editor.client.feature("merihari/readingProgress")(lambda params: None)
        tab = editor.open(MISPLACED)
        request = {"uri": tab.uri, "range": None, "model": "own", "url": None, "key": None, "maxInputTokens": 8000}
        result = await asyncio.wait_for(editor.client.protocol.send_request_async("merihari/closeReading", request), 60)
        assert (result.failure, result.message) == (None, "own has 1 finding.")
        assert (await tab.diagnostics(1))[0].message.endswith("(according to own)")
