"""Having no findings must not pass for approval."""

import pytest

from lsp.harness import eventually, started
from lsp.texts import MISORDERED, OPENING, ORDERED

pytestmark = pytest.mark.asyncio(loop_scope="session")

OPEN_FENCE = f"{OPENING}\n\n```sh\n{ORDERED}"


async def test_the_place_that_hides_the_text_has_a_diagnostic_until_it_is_mended(editor):
    tab = editor.open(OPEN_FENCE)
    [diagnostic] = await tab.diagnostics()
    assert (diagnostic.code, tab.shown(diagnostic.range)) == ("not-checked", "```sh")
    assert "line 3, and was not checked" in diagnostic.message
    end = OPEN_FENCE.index(ORDERED)
    tab.edit((end, end, "ls\n"))
    assert [each.code for each in await tab.diagnostics()] == ["not-checked"]
    tab.edit((end, end, "```\n\n"))
    assert "not-checked" not in [each.code for each in await tab.diagnostics()]
    assert editor.messages == []


@pytest.mark.parametrize("leave", [lambda tab: tab.save(), lambda tab: tab.edit((0, 0, "ある"))], ids=["save", "edit"])
async def test_a_fence_that_is_being_typed_is_reported_only_once_the_writer_leaves_it(editor, leave):
    tab = editor.open(f"# 手順\n\n\n{ORDERED}")
    assert await tab.diagnostics() == []
    for offset, letter in enumerate("```sh", len("# 手順\n\n")):
        tab.edit((offset, offset, letter))
        assert await tab.diagnostics() == []
    leave(tab)
    assert [each.code for each in await tab.diagnostics(1)] == ["not-checked"]


async def test_our_own_client_is_told_why_for_each_document_and_gets_no_diagnostic(tmp_path):
    (tmp_path / "merihari.toml").write_text('exclude = ["old.md"]')
    async with started(tmp_path, options={"status": True}) as editor:
        reasons = editor.why_not_checked
        for name, language, text, reason in [
            ("fence.md", "markdown", OPEN_FENCE, "line 3, and was not checked"),
            ("README.md", "markdown", "Grind the beans.\n", "no Japanese prose"),
            ("new.md", "markdown", "", "no Japanese prose"),
            ("film.srt", "plaintext", MISORDERED, "does not read this kind of file"),
            ("old.md", "markdown", MISORDERED, "excluded"),
        ]:
            tab = editor.open(text, name, language)
            assert reason in await eventually(lambda uri=tab.uri: reasons.get(uri))
        assert not any(editor.client.diagnostics.values())
        (tmp_path / "merihari.toml").unlink()
        await tab.diagnostics(1)
        assert reasons[tab.uri] is None
        assert editor.messages == []
