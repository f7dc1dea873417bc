"""Every rule through the real server."""

import pytest
from lsprotocol import types

from lsp.texts import FIRST, LAST, MISORDERED, NEXT, OPENING, paragraphs
from rule_texts import KEEP_THE_WORDS, OVEN, SLIPS, WALK

pytestmark = pytest.mark.asyncio(loop_scope="session")


def ask(editor, method, **params):
    return editor.client.protocol.send_request_async(f"merihari/{method}", params)


async def quick_fixes(tab):
    (diagnostic,) = await tab.diagnostics(1)
    return diagnostic, await tab.actions(tab.offset(diagnostic.range.start), only=[types.CodeActionKind.QuickFix])


@pytest.mark.parametrize("code", SLIPS)
async def test_a_finding_is_shown_and_its_fix_cures_it(editor, code):
    tab = editor.open(SLIPS[code][0])
    diagnostic, (fix, *_) = await quick_fixes(tab)
    assert diagnostic.code == code
    assert bool(fix.is_preferred) == (code in KEEP_THE_WORDS)
    await editor.run(fix)
    assert tab.text != SLIPS[code][0]
    await tab.diagnostics(0)


@pytest.mark.parametrize("code", SLIPS)
async def test_a_dismissal_is_listed_and_restored(editor, code):
    tab = editor.open(SLIPS[code][0])
    _, actions = await quick_fixes(tab)
    await editor.run(next(action for action in actions if action.command.command == "merihari.dismiss"))
    await tab.diagnostics(0)
    (listed,) = await ask(editor, "dismissals", uri=tab.uri)
    await ask(editor, "restore", entry=listed["entry"])
    await tab.diagnostics(1)


async def test_a_dismissal_leaves_other_documents_alone(editor):
    tab, other = editor.open(MISORDERED), editor.open(SLIPS["numbering"][0], "other.md")
    await other.diagnostics(1)
    _, actions = await quick_fixes(tab)
    published = len(other.published)
    await editor.run(actions[-1])
    await tab.diagnostics(0)
    assert len(other.published) == published


async def test_all_broken_bold_is_mended_at_once(editor):
    tab = editor.open(paragraphs("湯の温度が**「重要」**です。", "**大切です。**次に進みます。"))
    await tab.diagnostics(2)
    await editor.run(await tab.action("Mend all", 8))
    assert tab.text == paragraphs("湯の温度が「**重要**」です。", "**大切です**。次に進みます。")


async def test_a_long_paragraph_is_broken_on_request(editor):
    tab = editor.open(paragraphs(WALK + OVEN.removeprefix("ところで、")))
    await tab.diagnostics()
    await editor.run(await tab.action("Break this paragraph", 5))
    assert tab.text.count("\n\n") == 1 and tab.text.replace("\n", "") == WALK + OVEN.removeprefix("ところで、")


async def test_a_move_is_previewed_and_a_kept_order_silences_it(editor):
    done = "以上で作業は完了です。"
    tab = editor.open(paragraphs(OPENING, FIRST, done, NEXT, LAST))
    diagnostic, actions = await quick_fixes(tab)
    assert diagnostic.code == "paragraph-place" and diagnostic.related_information
    preview = (await tab.hover(tab.offset(diagnostic.range.start))).contents.value
    assert preview.rindex(LAST[:8]) < preview.rindex(done[:8])
    await editor.run(actions[-1])
    await tab.diagnostics(0)


async def test_a_shown_finding_holds_still_while_a_sentence_is_typed(editor):
    tab = editor.open(MISORDERED)
    await tab.diagnostics(1)
    cursor = MISORDERED.index(NEXT) + len(NEXT)
    for offset, character in enumerate("重さは3.5キロです。", cursor):
        tab.edit((offset, offset, character))
        assert len(await tab.diagnostics()) == 1
