import pytest
from lsprotocol import types
from markdown_it import MarkdownIt

from lsp.harness import eventually
from lsp.texts import FIRST, LAST, MISORDERED, NEXT, NOTE, OPENING, ORDERED, paragraphs
from merihari.lsp.transport import UNKNOWN_BYTE
from merihari.workspace import dismissals

pytestmark = pytest.mark.asyncio(loop_scope="session")

IN_PAIR = MISORDERED.index(NEXT)


async def opened(editor, text, *details):
    tab = editor.open(text, *details)
    await tab.diagnostics()
    return tab


async def test_the_swap_is_offered_anywhere_in_either_paragraph(editor):
    tab = await opened(editor, MISORDERED)
    end = MISORDERED.index(FIRST) + len(FIRST)
    for offset, expected in [(IN_PAIR - 2, 0), (IN_PAIR, 1), (IN_PAIR + 15, 1), (end - 5, 1), (end, 1), (end + 2, 0)]:
        preferred = [action for action in await tab.actions(offset) if action.is_preferred]
        assert [action.kind for action in preferred] == ["quickfix"] * expected


async def test_a_swap_is_one_edit_that_changes_no_other_character(editor):
    tab = await opened(editor, f"{OPENING}\r\n\r\n{NEXT}\r\n \r\n\r\n{FIRST}")
    await editor.run(await tab.action("Swap the two", len(tab.text)))
    assert tab.text == f"{OPENING}\r\n\r\n{FIRST}\r\n \r\n\r\n{NEXT}"
    assert len(editor.edits) == 1
    assert await tab.diagnostics() == []


async def test_a_fix_for_an_older_version_is_not_applied(editor):
    tab = await opened(editor, MISORDERED)
    fix = await tab.action("Swap the two", IN_PAIR)
    tab.edit((0, 0, "ある"))
    await tab.diagnostics(1)
    await editor.run(fix)
    assert editor.edits == []
    assert "has changed" in editor.messages[0]


async def test_a_fix_does_not_outlive_its_document(editor):
    tab = await opened(editor, MISORDERED)
    fix = await tab.action("Swap the two", IN_PAIR)
    tab.close()
    await editor.run(fix)
    reopened = await opened(editor, MISORDERED.replace("少量", "多量"))
    assert reopened.version == tab.version
    await editor.run(fix)
    assert editor.edits == []


async def test_the_editor_can_refuse_an_edit_that_crosses_a_keystroke(editor):
    tab = await opened(editor, MISORDERED)
    fix = await tab.action("Swap the two", IN_PAIR)
    tab.version += 1  # typed, and not yet sent
    await editor.run(fix)
    assert (len(editor.edits), tab.text) == (1, MISORDERED)
    assert "has changed" in editor.messages[0]


async def test_actions_do_not_wait_for_an_analysis(editor):
    book = paragraphs(*(f"{number}番目の倉庫には、古い帳簿が残っていました。" for number in range(20_000)))
    tab = editor.open(book)
    assert await tab.actions(0) == []
    assert tab.published == []


async def test_only_the_kinds_asked_for_are_offered(editor):
    tab = await opened(editor, MISORDERED)
    assert await tab.actions(0, len(tab.text), only=["source.fixAll"]) == []
    moves = await tab.actions(IN_PAIR, only=["refactor.move"])
    assert [action.kind for action in moves] == ["refactor.move.previous", "refactor.move.next", "refactor.move.place"]


async def test_a_sound_paragraph_lights_no_bulb(editor):
    editor.configure({"emphasis": {"enabled": False}})
    tab = await opened(editor, ORDERED)
    assert await tab.actions(IN_PAIR, trigger_kind=types.CodeActionTriggerKind.Automatic) == []


async def test_a_lead_in_travels_with_its_code(editor):
    lead_in = "次のように書きます。\n\n```python\nbrew()\n```"
    tab = await opened(editor, paragraphs(OPENING, lead_in, LAST))
    moves = await tab.actions(0, only=["refactor.move"])
    assert [action.kind for action in moves] == [
        "refactor.move.next",
        "refactor.move.place",
    ]
    await editor.run(await tab.action("Swap with the next", 0))
    assert tab.text == paragraphs(lead_in, OPENING, LAST)
    await tab.diagnostics()
    await editor.run(await tab.action("Swap with the previous", tab.text.index(LAST)))
    assert tab.text == paragraphs(lead_in, LAST, OPENING)


async def test_a_passage_with_an_unknown_byte_is_not_moved(editor):
    tab = await opened(editor, MISORDERED.replace("少量", f"{UNKNOWN_BYTE}少量"))
    await editor.run(await tab.action("Swap the two", IN_PAIR))
    assert editor.edits == []
    assert "not text" in editor.messages[0]


async def test_a_selection_is_put_in_its_best_order_and_then_left_alone(editor):
    tab = await opened(editor, paragraphs(OPENING, LAST, NEXT, FIRST))
    selection = tab.text.index(LAST), len(tab.text)
    assert await tab.actions(selection[0], tab.text.index(FIRST) - 2, only=["refactor.move.passage"]) == []
    await editor.run(await tab.action("Put these 3", *selection))
    assert tab.text == ORDERED
    await tab.diagnostics()
    await editor.run(await tab.action("Put these 3", *selection))
    assert tab.text == ORDERED
    await eventually(lambda: len(editor.messages) == 2)
    assert "3 → 2 → 1" in editor.messages[0]
    assert "No better order" in editor.messages[1]


async def test_a_kept_order_survives_edits_and_reopening(editor):
    tab = await opened(editor, MISORDERED, "posts/draft.md")
    await editor.run(await tab.action("Keep this order", IN_PAIR))
    await tab.diagnostics(0)
    assert (editor.folder / dismissals.FILE_NAME).exists()
    tab.close()
    edited = "# 朝の習慣\n\n" + MISORDERED.replace("三十秒", "四十秒")
    assert await editor.open(edited, "posts/draft.md").diagnostics() == []


async def test_a_damaged_list_of_dismissals_is_reported_and_kept(editor):
    store = editor.folder / dismissals.FILE_NAME
    store.write_text("{<<<<<<<")
    tab = await opened(editor, MISORDERED)
    await editor.run(await tab.action("Keep this order", IN_PAIR))
    assert store.read_text() == "{<<<<<<<"
    assert ["damaged" in message for message in editor.messages] == [True, True]


async def test_one_phrase_is_made_bold(editor):
    tab = await opened(editor, NOTE)
    start, end = (await tab.highlights())[0]
    await editor.run(await tab.action("Emphasise “", start + 1))
    assert tab.text == f"{NOTE[:start]}**{NOTE[start:end]}**{NOTE[end:]}"


async def test_all_phrases_are_made_bold(editor):
    editor.configure({"emphasis": {"amount": "high"}})
    tab = await opened(editor, NOTE)
    highlights = await tab.highlights()
    await editor.run(await tab.action("Emphasise all", 0))
    assert MarkdownIt().render(tab.text).count("<strong>") == len(highlights) > 0
    assert tab.text.replace("**", "") == NOTE


@pytest.mark.parametrize(("notation", "marked"), [("kakuyomu", "《《{0}》》"), ("aozora", "{0}［＃「{0}」に傍点］")])
async def test_plain_text_gets_its_own_notation(editor, notation, marked):
    editor.configure({"emphasis": {"notation": notation}})
    text = NOTE.removeprefix("# ")
    tab = await opened(editor, text, "note.txt", "plaintext")
    start, end = (await tab.highlights())[0]
    await editor.run(await tab.action("Emphasise “", start + 1))
    assert tab.text == text[:start] + marked.format(text[start:end]) + text[end:]


async def test_a_muted_phrase_goes_from_every_document(editor):
    tab, other = await opened(editor, NOTE), await opened(editor, NOTE, "copy.md")
    start, end = (await tab.highlights())[0]
    await editor.run(await tab.action("Stop suggesting", start + 1))
    assert NOTE[start:end] not in [NOTE[slice(*span)] for span in await other.highlights()]
    assert editor.refreshes
    assert tab.text == NOTE
