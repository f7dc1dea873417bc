import pytest
from lsprotocol import types
from markdown_it import MarkdownIt
from pytest_lsp import client_capabilities

from lsp.harness import started
from lsp.texts import FIRST, MISORDERED, NEXT, NOTE, OPENING, paragraphs

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_finding_previews_the_new_order(editor):
    tab = editor.open(MISORDERED)
    await tab.diagnostics(1)
    assert f"1. {FIRST}\n2. {NEXT}" in (await tab.hover(MISORDERED.index(NEXT) + 1)).contents.value


async def test_a_highlight_gives_its_reason_in_a_line(editor):
    tab = editor.open(NOTE)
    span = (await tab.highlights())[0]
    hover = await tab.hover(span[0] + 1)
    assert tab.span(hover.range) == span
    assert len(hover.contents.value.splitlines()) == 1
    assert await tab.hover(0) is None


async def test_the_documents_text_stays_text(editor):
    markup = "`<script>x</script> [a](command:quit) ![](https://example.com/b.png) **c** \x1b[31m`"
    tab = editor.open(paragraphs(OPENING, NEXT.replace("少量のお湯", f"\n{markup}という少量のお湯"), FIRST))
    await tab.diagnostics(1)
    value = (await tab.hover(tab.text.index("次に") + 1)).contents.value
    inline = [child for token in MarkdownIt().parse(value) for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert "<script>x</script> [a](command:quit)" in "".join(child.content for child in inline)
    assert "\x1b" not in value


@pytest.mark.parametrize(
    ("formats", "kind", "shown"),
    [
        (["plaintext", "markdown"], "plaintext", "3.5分"),
        (["markdown", "plaintext"], "markdown", "3\\.5分"),
        (None, "plaintext", "3.5分"),
    ],
)
async def test_it_comes_in_the_format_that_the_editor_lists_first(tmp_path, formats, kind, shown):
    capabilities = client_capabilities("visual-studio-code")
    capabilities.text_document.hover.content_format = formats and list(map(types.MarkupKind, formats))
    async with started(tmp_path, capabilities=capabilities) as editor:
        tab = editor.open(MISORDERED.replace("三十秒", "3.5分"))
        await tab.diagnostics(1)
        contents = (await tab.hover(tab.text.index("次に") + 1)).contents
        assert contents.kind == kind
        assert shown in contents.value
