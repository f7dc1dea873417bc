import asyncio

import pytest
from lsprotocol import types

import merihari
from lsp.harness import eventually, started
from lsp.texts import AWKWARD, FIRST, LAST, MISORDERED, NEXT, OPENING, ORDERED, paragraphs

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(("encoding", "locale"), [("utf-8", "ja"), ("utf-16", "ja-JP"), ("utf-32", "en-GB")])
async def test_results_equal_the_scores_in_every_encoding(tmp_path, encoding, locale):
    expected = merihari.analyze(AWKWARD)
    flagged = [pair for pair in expected.pairs if pair.flagged]
    assert flagged and expected.emphasis
    async with started(tmp_path, encoding=encoding, locale=locale) as editor:
        assert editor.offered.position_encoding == encoding
        tab = editor.open(AWKWARD)
        assert await tab.highlights() == list(expected.emphasis)
        for diagnostic, pair in zip(await tab.diagnostics(), flagged, strict=True):
            start, end = tab.span(diagnostic.range)
            assert pair.first[0] <= start < end <= pair.second[1]
        assert ("の後に置きます" in diagnostic.message) == locale.startswith("ja")

        [fix] = [action for action in await tab.actions(start) if action.is_preferred]
        assert fix.title.isascii() != locale.startswith("ja")
        await editor.run(fix)
        first, second = AWKWARD[slice(*pair.first)], AWKWARD[slice(*pair.second)]
        assert tab.text == AWKWARD.replace(f"{first}\r\n\r\n{second}", f"{second}\r\n\r\n{first}") != AWKWARD


async def test_the_telling_words_are_underlined(editor):
    tab = editor.open(MISORDERED)
    [diagnostic] = await tab.diagnostics()
    assert (diagnostic.source, diagnostic.code) == ("merihari", "paragraph-order")
    assert diagnostic.severity == types.DiagnosticSeverity.Information
    [related] = diagnostic.related_information
    assert (tab.shown(diagnostic.range), tab.shown(related.location.range)) == ("次に", "まず")


@pytest.mark.parametrize("text", [ORDERED, "", "\n\n", "Next, pour the water.\n\nFirst, grind the beans.\n"])
async def test_nothing_is_found_in(editor, text):
    assert await editor.open(text).diagnostics() == []
    assert editor.messages == []


async def test_a_finding_waits_until_the_sentence_is_finished(editor):
    tab = editor.open(paragraphs(OPENING, NEXT) + "\n")
    tab.edit((len(tab.text), len(tab.text), FIRST[:-4]))
    assert await tab.diagnostics() == []
    tab.edit((len(tab.text), len(tab.text), FIRST[-4:]))
    assert len(await tab.diagnostics()) == 1


async def test_an_unfinished_paragraph_is_judged_once_the_writer_is_elsewhere(editor):
    tab = editor.open(MISORDERED)
    tab.replace_all(paragraphs(OPENING, NEXT, FIRST[:-1], LAST))
    assert await tab.diagnostics() == []
    tab.edit((0, 0, "よく晴れた"))
    assert len(await tab.diagnostics()) == 1


async def test_an_unfinished_paragraph_is_judged_after_a_pause_and_can_then_be_fixed(editor):
    tab = editor.open(paragraphs(OPENING, NEXT) + "\n")
    tab.edit((len(tab.text), len(tab.text), FIRST[:-1]))
    assert await tab.diagnostics() == []
    await tab.diagnostics(1)
    await editor.run(await tab.action("Swap the two", tab.text.index(NEXT)))
    assert tab.text.split() == [OPENING, FIRST[:-1], NEXT]


@pytest.mark.parametrize("is_judged_first", [True, False])
async def test_a_save_shows_what_was_held_back_at_once(editor, is_judged_first):
    assert editor.offered.text_document_sync.save
    tab = editor.open(paragraphs(OPENING, NEXT) + "\n")
    tab.edit((len(tab.text), len(tab.text), FIRST[:-1]))
    if is_judged_first:
        assert await tab.diagnostics() == []
    tab.save()
    await tab.hover(0)  # whose answer comes after anything that the save sends
    assert len(await tab.diagnostics()) == 1


@pytest.mark.parametrize("sends_whole_text", [True, False])
async def test_undoing_a_fix_in_paragraphs_without_full_stops_shows_the_finding_at_once(editor, sends_whole_text):
    tab = editor.open(text := MISORDERED.replace("。", ""))
    await tab.diagnostics(1)
    await editor.run(await tab.action("Swap the two", text.index(NEXT[:-1])))
    assert await tab.diagnostics() == []
    tab.published.clear()
    if sends_whole_text:
        tab.replace_all(text)
    else:
        start, end = text.index(NEXT[:-1]), text.index(LAST[:-1]) - 2
        tab.edit((start, end, text[start:end]))
    await tab.diagnostics()
    assert [len(params.diagnostics) for params in tab.published] == [1]


async def test_a_burst_of_edits_is_judged_once(editor):
    tab = editor.open(MISORDERED)
    await tab.diagnostics()
    tab.published.clear()
    for _ in range(20):
        tab.edit((0, 0, "あ"))
    await tab.diagnostics()
    assert [params.version for params in tab.published] == [tab.version]


async def test_closing_clears_diagnostics_for_good(editor):
    tab = editor.open(MISORDERED)
    await tab.diagnostics(1)
    tab.edit((0, 0, "ある"))
    tab.close()
    await eventually(lambda: not editor.client.diagnostics[tab.uri])
    await asyncio.sleep(0.5)  # past the pause after which the edit would have been judged
    assert not editor.client.diagnostics[tab.uri]


@pytest.mark.parametrize(
    "uri",
    [
        "untitled:Untitled-1",
        "file:///c%3A/Users/%E5%8E%9F%E7%A8%BF/my%20draft.md",
        "file:///C:/Users/原稿/draft.md",
        "vscode-notebook-cell:/nowhere/book.ipynb#W1sZmlsZQ%3D%3D",
    ],
)
async def test_any_uri_is_answered_as_it_was_spelt(editor, uri):
    tab = editor.open(MISORDERED, uri=uri)
    await tab.diagnostics(1)
    await editor.run(await tab.action("Swap the two", MISORDERED.index(NEXT)))
    assert tab.text == ORDERED
    assert editor.messages == []


async def test_old_revisions_and_files_for_programs_are_left_alone(editor):
    old = editor.open(MISORDERED, uri="git:/post.md?%7B%22ref%22%3A%22HEAD%22%7D")
    old.edit((0, 0, "あ"))
    assert await editor.open(MISORDERED, "requirements.txt", "plaintext").diagnostics() == []
    assert len(await editor.open(MISORDERED, "letter.txt", "plaintext").diagnostics()) == 1
    assert (await old.highlights(), await old.actions(0), await old.hover(0), old.published) == ([], [], None, [])
