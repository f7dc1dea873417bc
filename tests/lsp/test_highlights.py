import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities

import merihari
from lsp.harness import started
from lsp.texts import AWKWARD, NOTE

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_tokens_do_not_wait_for_the_diagnostics(editor):
    tab = editor.open(NOTE)
    await tab.diagnostics()
    tab.edit((len(NOTE), len(NOTE), "\nおしまい。"))
    assert await tab.highlights() == list(merihari.analyze(tab.text).emphasis)
    assert tab.published[-1].version < tab.version


async def test_a_range_has_only_its_own_tokens(editor):
    tab = editor.open(NOTE)
    first = (await tab.highlights())[0]
    for place, expected in [(first, [first]), ((0, 1), [])]:
        params = types.SemanticTokensRangeParams(tab.identifier, tab.range(*place))
        assert tab.decode((await editor.client.text_document_semantic_tokens_range_async(params)).data) == expected


async def test_deltas_lead_to_the_same_tokens(editor):
    tab = editor.open(NOTE)
    tokens = await tab.tokens()
    data, result_id = list(tokens.data), tokens.result_id
    for text in ["\n" + NOTE, "\n" + NOTE, AWKWARD, "", NOTE]:
        tab.replace_all(text)
        params = types.SemanticTokensDeltaParams(tab.identifier, result_id)
        delta = await editor.client.text_document_semantic_tokens_full_delta_async(params)
        for edit in delta.edits:
            data[edit.start : edit.start + edit.delete_count] = edit.data or []
        assert tab.decode(data) == list(merihari.analyze(text).emphasis)
        result_id = delta.result_id
    params = types.SemanticTokensDeltaParams(tab.identifier, "forgotten")
    assert list((await editor.client.text_document_semantic_tokens_full_delta_async(params)).data) == data


async def test_a_phrase_across_a_line_break_is_a_token_on_each_line(editor):
    start, end = merihari.analyze(NOTE).emphasis[0]
    tab = editor.open(f"{NOTE[: start + 1]}\r\n{NOTE[start + 1 :]}")
    assert (await tab.highlights())[:2] == [(start, start + 1), (start + 3, end + 2)]


async def test_a_novel_has_highlights_only_on_request(editor):
    tab = editor.open(NOTE.removeprefix("# "), "story.txt", "novel")
    assert await tab.highlights() == []
    tab.close()
    (editor.folder / "merihari.toml").write_text("emphasis.enabled = true\n")
    assert await editor.open(tab.text, "story.txt", "novel").highlights()


async def test_only_an_editor_without_tokens_gets_inlay_hints(editor, tmp_path):
    assert editor.offered.inlay_hint_provider is None
    capabilities = client_capabilities("visual-studio-code")
    capabilities.text_document.semantic_tokens = None
    async with started(tmp_path, capabilities=capabilities, encoding="utf-8") as other:
        tab = other.open(AWKWARD)
        params = types.InlayHintParams(tab.identifier, tab.range(0, len(AWKWARD)))
        hints = await other.client.text_document_inlay_hint_async(params)
    expected = [pair for span in merihari.analyze(AWKWARD).emphasis for pair in zip(span, "⟦⟧", strict=True)]
    assert [(tab.offset(hint.position), hint.label) for hint in hints] == expected != []
