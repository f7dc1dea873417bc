"""Findings, fixes and commands in real VS Code."""

import re

from playwright.sync_api import expect

import merihari
from vscode.code_server import becomes, eventually
from vscode.drafts import (
    AGENDA,
    DRAFT,
    FIRST,
    GUIDE,
    LAST,
    LEAD,
    MAIL,
    MENDED,
    NEXT,
    PREPARE,
    ROOM,
    SEND,
    SHELF,
    TEMPLATE,
    TITLE,
    joined,
    phrases,
    swapped,
)

# Counts the frames in which the status bar does not say "Merihari: 1".
WATCH_THE_COUNT = """(status) => {
  window.blinks = 0;
  const watcher = new MutationObserver(() => (window.blinks += !status.textContent.includes("Merihari: 1")));
  watcher.observe(status, { subtree: true, childList: true, characterData: true });
}"""
# Longer than the server waits for the typing to stop, so that every half-typed text is judged.
PAUSE_MS = 600


def test_the_fix_swaps_the_paragraphs_and_one_undo_restores_them(window, draft):
    window.go_to(DRAFT, DRAFT.index(NEXT))
    window.act("Swap the two paragraphs")
    window.holds(MENDED)
    expect(window.status).to_have_text("Merihari: 0")
    becomes(window.underlined, "")
    becomes(window.highlighted, phrases(MENDED))
    window.keys.press("Control+z")
    window.holds(DRAFT)
    window.shows_findings(DRAFT)


def test_without_full_stops_a_finding_returns_after_undo_and_comes_after_a_pause(window, file):
    window.open(file, text := joined(TITLE, LEAD, NEXT[:-1], FIRST[:-1], LAST))
    expect(window.status).to_have_text("Merihari: 1")
    window.go_to(text, text.index("次に"))
    window.act("Swap the two paragraphs")
    expect(window.status).to_have_text("Merihari: 0")
    window.undo()
    window.shows_findings(text)
    window.go_to(text, len(text))
    window.keys.insert_text("\n決まらなかった議題には**「保留」**と書く")
    expect(window.status).to_have_text("Merihari: 2")


def test_a_fix_gone_stale_is_refused(window, draft):
    window.go_to(DRAFT, DRAFT.index(NEXT))
    window.offer("Swap the two paragraphs")
    # Another program saves the file while the menu is open.
    changed = DRAFT.replace("の書き方", "を書くための三つの手順")
    window.path.write_bytes(changed.encode())
    eventually(window.text, lambda text: "三つの手順" in text)
    window.keys.press("Enter")
    window.notice("The document has changed")
    window.holds(changed)


def test_a_paragraph_that_belongs_further_away_is_moved_there_by_one_fix(window, file):
    steps = [FIRST, NEXT, "続いて、次回の日程と議題の候補を書き足します。"]
    window.open(file, text := joined(TITLE, LEAD, LAST, *steps))
    eventually(window.underlined, lambda underlined: underlined.startswith("最後に"))
    window.go_to(text, text.index(LAST))
    window.act("Move the paragraph")
    window.holds(cured := joined(TITLE, LEAD, *steps, LAST))
    expect(window.status).to_have_text("Merihari: 0")
    window.has_cursor(cured, cured.index(LAST))


def test_the_command_and_the_code_action_rank_the_places_where_a_paragraph_belongs_and_move_it(window, file):
    blocks = [TITLE, LEAD, FIRST, LAST, SEND, MAIL, SHELF, NEXT]
    window.open(file, text := joined(*blocks))
    for ask, title in (
        (window.run, "Merihari: Where Does This Paragraph Belong?"),
        (window.act, "Where does this paragraph belong?"),
    ):
        window.go_to(text, text.index(NEXT))
        ask(title)
        expect(window.page.locator(".quick-input-title")).to_have_text("Where does this paragraph belong?")
        places = window.page.locator(".quick-input-list .monaco-list-row")
        expect(places).to_have_count(3)
        # Which places rank best is the model's affair. The paragraph must go where the chosen one says.
        place = places.filter(has_text="After line").first
        above = text.splitlines()[int(re.search(r"After line (\d+)", place.inner_text())[1]) - 1]
        expect(place).to_contain_text(above.lstrip("# ")[:5])
        place.click()
        blocks.remove(NEXT)
        blocks.insert(blocks.index(above) + 1, NEXT)
        window.holds(text := joined(*blocks))
        window.has_cursor(text, text.index(NEXT))


def test_broken_bold_is_mended_one_at_a_time_or_all_at_once(window, file):
    broken, mended = "**「{}」**", "「**{}**」"
    lines = [
        "決まらなかった議題には{}と書きます。",
        "取りやめた議題には{}と添えます。",
        "済んだ議題は{}の欄に移します。",
    ]

    def draft(*forms):
        words = [form.format(word) for form, word in zip(forms, ("保留", "中止", "完了"), strict=True)]
        return joined(TITLE, "".join(map(str.format, lines, words)))

    window.open(file, text := draft(broken, broken, broken))
    expect(window.status).to_have_text("Merihari: 3")
    window.go_to(text, text.index("中止"))
    window.act("Mend the bold")
    window.holds(text := draft(broken, mended, broken))
    expect(window.status).to_have_text("Merihari: 2")
    window.go_to(text, text.index("完了"))
    window.act("Mend all broken bold")
    window.holds(draft(mended, mended, mended))
    expect(window.status).to_have_text("Merihari: 0")
    window.undo()
    window.holds(text)


def test_a_long_paragraph_is_broken_on_request_and_a_short_one_says_why_not(window, file):
    before = LEAD + FIRST + NEXT
    after = f"ところで、会議室の予約にも工夫が要ります。{AGENDA}{ROOM}大きな部屋は月初めに埋まります。"
    window.open(file, text := joined(TITLE, before + after, MAIL))
    window.go_to(text, text.index(MAIL))
    window.run("Merihari: Break This Paragraph")
    window.notice("no paragraph here long enough")
    window.go_to(text, text.index(LEAD))
    window.run("Merihari: Break This Paragraph")
    window.holds(joined(TITLE, before, after, MAIL))


def test_the_cursor_travels_with_a_paragraph_from_inside_its_code_and_past_a_heading(window, file):
    def swap(direction, *blocks):
        window.run(f"Merihari: Swap with {direction} Paragraph")
        window.holds(text := joined(*blocks))
        window.has_cursor(text, text.index("today.md"))

    window.open(file, GUIDE)
    window.go_to(GUIDE, GUIDE.index("today.md"))
    swap("Previous", TITLE, PREPARE, TEMPLATE, AGENDA, ROOM, SEND, MAIL, SHELF)
    swap("Next", TITLE, PREPARE, AGENDA, TEMPLATE, ROOM, SEND, MAIL, SHELF)
    swap("Next", TITLE, PREPARE, AGENDA, ROOM, TEMPLATE, SEND, MAIL, SHELF)
    swap("Next", TITLE, PREPARE, AGENDA, ROOM, SEND, TEMPLATE, MAIL, SHELF)


def test_a_command_that_cannot_act_says_why(window, file):
    window.open(file, GUIDE)
    window.go_to(GUIDE, GUIDE.index(SHELF))
    window.run("Merihari: Swap with Next Paragraph")
    window.notice("It cannot go any later.")
    window.run("Merihari: Reorder Selected Paragraphs")
    window.notice("Select 3 to 8 paragraphs")
    window.go_to(GUIDE, GUIDE.index("today.md"))
    window.keys.press("Shift+Alt+B")
    window.notice("No phrase is highlighted here.")
    window.holds(GUIDE)


def test_one_key_makes_a_phrase_or_the_selection_bold(window, draft):
    start, end = merihari.analyze(DRAFT).emphasis[0]
    window.go_to(DRAFT, start + 1)
    window.keys.press("Shift+Alt+B")
    bold = f"{DRAFT[:start]}**{DRAFT[start:end]}**{DRAFT[end:]}"
    window.holds(bold)
    becomes(window.highlighted, phrases(bold))
    window.select(bold, "思い違い")
    window.keys.press("Shift+Alt+B")
    window.holds(bold.replace("思い違い", "**思い違い**"))


def test_emphasise_all_marks_every_highlight(window, draft):
    window.run("Merihari: Emphasise All Highlighted Phrases")
    bold = DRAFT
    for start, end in reversed(merihari.analyze(DRAFT).emphasis):
        bold = f"{bold[:start]}**{bold[start:end]}**{bold[end:]}"
    window.holds(bold)


def test_a_finding_holds_still_while_a_sentence_is_typed_and_composed(window, draft):
    window.go_to(DRAFT, DRAFT.index(NEXT) + len(NEXT))
    expect(window.status).to_have_text("Merihari: 1")
    window.status.evaluate(WATCH_THE_COUNT)
    for piece in (["おもさ", "重さは"], "3", ".", "5", ["きろ", "キロです"], "。"):
        if isinstance(piece, str):
            window.keys.type(piece)
        for _ in [piece] if isinstance(piece, str) else window.compose(*piece):
            window.page.wait_for_timeout(PAUSE_MS)
    window.holds(typed := DRAFT.replace(NEXT, f"{NEXT}重さは3.5キロです。"))
    window.shows_findings(typed)
    assert window.page.evaluate("window.blinks") == 0


def test_typing_through_an_ime_keeps_the_server_in_step(window, draft):
    window.go_to(DRAFT, DRAFT.index(LEAD))
    for candidates in (["ｙ", "よ", "よしだ", "吉田", "𠮷田"], ["さ", "さん", "さんの"]):
        for candidate in window.compose(*candidates):
            eventually(window.text, lambda text, typed=f"{candidate}議事録は": typed in text)
    window.holds(typed := DRAFT.replace(LEAD, f"𠮷田さんの{LEAD}"))
    becomes(window.highlighted, phrases(typed))
    window.go_to(typed, typed.index(NEXT))
    window.act("Swap the two paragraphs")
    window.holds(swapped(typed, 2))


def test_a_dismissal_survives_a_restart_and_is_restored_from_a_list(window, draft, host):
    window.go_to(DRAFT, DRAFT.index(NEXT))
    window.act("Keep this order")
    becomes(window.underlined, "")
    before = host.servers()
    window.run("Merihari: Restart Server")
    eventually(host.servers, lambda now: len(now) == len(before) and now != before)
    # A second pair shows that the new server has reported, and left the first alone.
    second = joined(SEND, "第二に、共有フォルダーにも保存します。", "第一に、メールで全員に送ります。")
    window.path.write_bytes(f"{DRAFT}\n{second}".encode())
    eventually(window.underlined, lambda text: text.startswith("第二"))
    expect(window.status).to_have_text("Merihari: 1")
    window.run("Merihari: Restore a Dismissed Suggestion…")
    window.choose(NEXT[:10], exact=False)
    expect(window.status).to_have_text("Merihari: 2")
