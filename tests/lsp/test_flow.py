"""The outline, and the moves that a writer asks for."""

import pytest
from lsprotocol import types

from lsp.harness import eventually, started
from lsp.texts import FIRST, LAST, MISORDERED, NEXT, NOTE, OPENING, ORDERED, paragraphs

pytestmark = pytest.mark.asyncio(loop_scope="session")

CODE = "```sh\nbrew\n```"
TEA = "紅茶は、沸かしたての湯で三分ほど蒸らします。"
SECTIONS = paragraphs("## コーヒー", OPENING, NEXT, FIRST, CODE, "## 紅茶", TEA)


def ask(editor, method, **params):
    return editor.client.protocol.send_request_async(f"merihari/{method}", params)


def act(tab, action, start, end=None):
    return ask(tab.editor, "act", uri=tab.uri, action=action, range=tab.range(start, end or start))


async def test_the_outline_marks_findings_and_what_was_not_checked(editor):
    coffee, tea = (await ask(editor, "outline", uri=editor.open(SECTIONS).uri)).items
    assert (coffee.label, [unit.label for unit in coffee.children]) == ("コーヒー", [OPENING, NEXT, FIRST])
    assert [bool(unit.finding) for unit in coffee.children] == [False, True, True]
    assert [unit.isUnchecked for unit in (*coffee.children, *tea.children)] == [False, False, False, True]


async def test_rows_and_symbols_are_named_by_whole_key_sentences(editor):
    point = "大切なのは，挽きたての豆を使って，沸かしたての湯を少し冷ましてから，中心へ静かに注ぐことである．"
    tab = editor.open(paragraphs(f"昨日は駅前の店に寄った．{point}"))
    symbols = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(tab.identifier))
    assert (await ask(editor, "outline", uri=tab.uri)).items[0].label == symbols[0].name == point


async def test_the_points_come_whole_and_then_only_as_they_change(editor):
    tab = editor.open(SECTIONS)
    await tab.diagnostics()
    first = await ask(editor, "points", uri=tab.uri, skim=False, since=None)
    shown = ["".join(text for text, _ in row.pieces) for row in first.rows]
    assert (shown[0], shown[-2:], first.lengths[1]) == ("コーヒー", ["紅茶", TEA], len(TEA))
    assert sum(len(row.findings) for row in first.rows) == 1
    assert first.keys[-2:] == [SECTIONS[: SECTIONS.index(TEA)].count("\n"), 0]
    tab.edit((SECTIONS.index("紅茶"), SECTIONS.index("紅茶"), "熱い"))
    second = await ask(editor, "points", uri=tab.uri, skim=False, since=first.id)
    assert (second.head, second.tail, [row.pieces for row in second.rows]) == (len(shown) - 2, 1, [[["熱い紅茶", ""]]])
    lost = await ask(editor, "points", uri=tab.uri, skim=False, since=first.id)
    assert (lost.head, lost.tail, len(lost.rows)) == (0, 0, len(shown))


async def test_a_mails_greeting_and_signature_are_no_weak_joins(editor):
    opening = ("営業部の皆様", "お疲れさまです。総務部です。", "いつもお世話になっております。")
    mail = paragraphs(*opening, OPENING, FIRST, NEXT, LAST, "よろしくお願いいたします。", "総務部")
    items = (await ask(editor, "outline", uri=editor.open(mail).uri)).items
    assert len(items) == 9
    assert [item.label for item in items if item.isWeakJoin] == []


async def test_other_editors_get_the_outline_as_symbols(editor):
    tab = editor.open(SECTIONS)
    symbols = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(tab.identifier))
    assert [(symbol.name, len(symbol.children)) for symbol in symbols] == [("コーヒー", 3), ("紅茶", 1)]


async def test_a_section_and_several_units_each_move_in_one_edit(editor):
    tab = editor.open(SECTIONS)
    outline = await ask(editor, "outline", uri=tab.uri)
    coffee, tea = outline.items
    await ask(editor, "move", uri=tab.uri, stamp=outline.stamp, spans=[tea.span], target=coffee.span, side="before")
    assert tab.text == paragraphs("## 紅茶", TEA, "## コーヒー", OPENING, NEXT, FIRST, CODE)
    stale = await ask(editor, "move", uri=tab.uri, stamp=outline.stamp, spans=[tea.span], direction=-1)
    assert stale.refused
    outline = await ask(editor, "outline", uri=tab.uri)
    tea, coffee = outline.items
    spans = [coffee.children[0].span, coffee.children[2].span]
    await ask(editor, "move", uri=tab.uri, stamp=outline.stamp, spans=spans, target=tea.span, side="inside")
    assert tab.text == paragraphs("## 紅茶", OPENING, FIRST, CODE, TEA, "## コーヒー", NEXT)
    assert len(editor.edits) == 2


async def test_the_cursor_travels_so_that_a_step_up_and_down_changes_nothing(editor):
    tab = editor.open(ORDERED)
    up = await act(tab, "swapWithPrevious", ORDERED.index(NEXT) + 3)
    cursor = tab.offset(up.selection.start)
    assert (tab.text, cursor) == (MISORDERED, MISORDERED.index(NEXT) + 3)
    await act(tab, "swapWithNext", cursor)
    assert tab.text == ORDERED


async def test_a_unit_moves_from_inside_its_code_and_past_a_heading(editor):
    tab = editor.open(SECTIONS)
    await act(tab, "swapWithNext", SECTIONS.index("brew"))
    assert tab.text == paragraphs("## コーヒー", OPENING, NEXT, "## 紅茶", FIRST, CODE, TEA)


@pytest.mark.parametrize("action", ["swapWithPrevious", "reorder", "breakParagraph", "emphasize"])
async def test_a_command_that_cannot_act_says_why(editor, action):
    tab = editor.open(paragraphs("はい。", "どうも。"))
    assert (await act(tab, action, 0)).refused
    assert editor.edits == []


async def test_a_selection_is_emphasised_in_the_files_notation(editor):
    tab = editor.open(ORDERED, "draft.tex", "latex")
    await act(tab, "emphasize", start := ORDERED.index("中細挽き"), start + 4)
    assert tab.text == ORDERED.replace("中細挽き", "\\textbf{中細挽き}")


async def test_the_best_places_reach_into_other_sections(editor):
    stray = "紅茶の葉は、湿気を避けて缶に入れておきます。"
    text = paragraphs("## コーヒー", OPENING, FIRST, stray, NEXT, LAST, "## 紅茶", TEA)
    tab = editor.open(text)
    answer = await ask(editor, "places", uri=tab.uri, position=tab.position(text.index(stray)))
    assert len(answer.places) == 3 and any("紅茶" in place.label for place in answer.places)
    answer = await ask(editor, "places", uri=(tab := editor.open(ORDERED, "b.md")).uri, position=tab.position(0))
    assert answer.places[0].isPresent and "present place" in answer.message


async def test_another_editor_is_asked_to_choose_a_place(tmp_path):
    async with started(tmp_path) as editor:
        editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: params.actions[0])
        tab = editor.open(paragraphs(FIRST, NEXT, LAST, OPENING))
        await tab.diagnostics()
        await editor.run(await tab.action("Where does", tab.text.index(OPENING)))
        await eventually(lambda: tab.text == ORDERED)


async def test_the_first_highlights_of_a_book_come_before_the_rest_and_end_as_a_fresh_analysis(editor):
    tab = editor.open(
        NOTE + "".join(f"\n{number}番目の倉庫には、古い帳簿が残っていました。\n" for number in range(1500))
    )
    params = types.SemanticTokensRangeParams(tab.identifier, tab.range(0, len(NOTE)))
    assert (await editor.client.text_document_semantic_tokens_range_async(params)).data
    whole = [span for span in await tab.highlights() if span[0] < len(NOTE)]
    assert tab.decode((await editor.client.text_document_semantic_tokens_range_async(params)).data) == whole


async def test_a_section_dropped_on_a_paragraph_takes_none_of_its_subsections(editor):
    tab = editor.open(paragraphs("# 飲み物", "## コーヒー", OPENING, "### 手順", FIRST, "## 紅茶", TEA))
    outline = await ask(editor, "outline", uri=tab.uri)
    coffee, tea = outline.items[0].children
    onto = coffee.children[0].span
    await ask(editor, "move", uri=tab.uri, stamp=outline.stamp, spans=[tea.span], target=onto, side="before")
    assert tab.text == paragraphs("# 飲み物", "## 紅茶", TEA, "## コーヒー", OPENING, "### 手順", FIRST)


@pytest.mark.parametrize(("encoding", "mark"), [("cp932", "・"), ("utf-8", "﹅"), (None, "・")])
async def test_side_dots_use_a_mark_that_the_saved_file_can_hold(editor, encoding, mark):
    text, name = f"[newpage]\n{TEA}\n", f"{encoding}.txt"
    if encoding:
        (editor.folder / name).write_bytes(text.encode(encoding))
    tab = editor.open(text, name, "plaintext")
    await act(tab, "emphasize", text.index("紅茶"), text.index("は"))
    assert tab.text == text.replace("紅茶", f"[[emphasismark:紅茶>{mark}]]")
