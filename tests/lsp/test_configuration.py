import json
import shutil

import pytest
from lsprotocol import types

from editing import keep_order
from lsp.harness import SERVE, eventually, started
from lsp.texts import MISORDERED, NOTE
from merihari.syntaxes import read
from merihari.workspace import model_files

pytestmark = pytest.mark.asyncio(loop_scope="session")

BOTH = NOTE + "\n## コーヒー\n\n" + MISORDERED


async def test_each_feature_is_switched_off_without_a_restart(editor):
    tab = editor.open(BOTH)
    await tab.diagnostics(1)
    editor.configure({"order": {"enabled": False}, "emphasis": {"enabled": None}})
    await tab.diagnostics(0)
    assert await tab.highlights()
    editor.configure({"emphasis": {"enabled": False}})
    await tab.diagnostics(1)
    assert await tab.highlights() == []
    assert editor.refreshes


async def test_files_are_picked_up_unannounced(editor):
    tab, kept = editor.open(MISORDERED, "a/draft.md"), editor.open(MISORDERED, "b/draft.md")
    await tab.diagnostics(1)
    await kept.diagnostics(1)
    for name in "ab":
        (editor.folder / name).mkdir()
    (editor.folder / "a/merihari.toml").write_text("[order]\nenabled = false\n")
    keep_order(editor.folder / "b/draft.md", None, read(MISORDERED, "markdown"), 1)
    await tab.diagnostics(0)
    await kept.diagnostics(0)


async def test_the_editor_wins_over_the_file(editor):
    (editor.folder / "merihari.toml").write_text("order.enabled = false\nemphasis.enabled = false\n")
    editor.configure({"order": {"enabled": True}, "trace": {"server": "off"}})
    tab = editor.open(BOTH)
    assert (len(await tab.diagnostics()), await tab.highlights(), editor.messages) == (1, [], [])


async def test_each_root_has_its_own_settings(editor):
    blog, book = editor.folder / "blog", editor.folder / "book"
    editor.change_folders(added=[blog, book])
    editor.configure({"exclude": ["/drafts/"]}, blog)
    excluded = editor.open(BOTH, "blog/drafts/1.md")
    assert (await excluded.diagnostics(), await excluded.highlights(), await excluded.actions(0)) == ([], [], [])
    for name in ["blog/1.md", "book/drafts/1.md"]:
        assert len(await editor.open(BOTH, name).diagnostics()) == 1


async def test_a_bad_setting_is_named_once_and_the_others_apply(editor):
    editor.configure({"order": {"sensitivity": "loud"}, "emphasis": {"enabled": False}})
    for name in ["a.md", "b.md"]:
        tab = editor.open(BOTH, name)
        assert (len(await tab.diagnostics()), await tab.highlights()) == (1, [])
    [message] = editor.messages
    assert "order.sensitivity" in message and "low, normal, high" in message


async def test_a_broken_settings_file_is_named_once(editor):
    (editor.folder / "merihari.toml").write_text("[order\n")
    for name in ["a.md", "b.md"]:
        await editor.open(MISORDERED, name).diagnostics(1)
    [message] = editor.messages
    assert "merihari.toml" in message


@pytest.mark.parametrize(("models", "cause"), [("missing", "not a model"), ("damaged", "damaged"), ("newer", "newer")])
async def test_the_shipped_models_stand_in_for_bad_ones(editor, models, cause):
    for name, number in [("damaged", model_files.FORMAT), ("newer", model_files.FORMAT + 1)]:
        (editor.folder / name).mkdir()
        (editor.folder / name / "emphasis.npz").write_bytes(b"PK")
        (editor.folder / name / model_files.MANIFEST).write_text(json.dumps({"format": number, "models": ["emphasis"]}))
    editor.configure({"models": "${workspaceFolder}/" + models})
    for name in ["a.md", "b.md"]:
        tab = editor.open(BOTH, name)
        assert await tab.diagnostics() and await tab.highlights()
    [message] = editor.messages
    assert cause in message and str(editor.folder / models) in message


async def test_a_bare_client_starts_with_its_options_and_hears_the_status(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    command, options = [*SERVE, "--models", "~/mine"], {"status": True, "emphasis": {"enabled": False}}
    async with started(tmp_path, command=command, capabilities=types.ClientCapabilities(), options=options) as editor:
        tab = editor.open(BOTH)
        await tab.diagnostics(1)
        assert await tab.tokens() is None
        await eventually(lambda: editor.statuses[-1].state == "error")
        assert editor.statuses[0].state == "loading"
        assert str(tmp_path / "mine") in editor.statuses[-1].message

        shutil.copytree(model_files.SHIPPED, tmp_path / "mine")
        settings = {"merihari": {"order": {"enabled": False}}, "python": {}}
        editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
        await tab.diagnostics(0)
        await eventually(lambda: editor.statuses[-1].state == "ready")
