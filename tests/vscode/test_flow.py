"""The flow view in real VS Code."""

import re

import pytest
from playwright.sync_api import expect

import merihari
from vscode.code_server import eventually
from vscode.drafts import (
    AGENDA,
    DRAFT,
    FIRST,
    GUIDE,
    LAST,
    LEAD,
    MAIL,
    NEXT,
    PREPARE,
    ROOM,
    SEND,
    SHELF,
    TEMPLATE,
    TITLE,
    joined,
)
from vscode.flow import Flow


@pytest.fixture
def flow(window, file):
    window.open(file, GUIDE)
    flow = Flow(window)
    flow.lists(TITLE, PREPARE, AGENDA, TEMPLATE, ROOM, SEND, MAIL, SHELF)
    return flow


def test_it_marks_findings_and_what_was_not_checked_and_shows_the_phrases(window, file):
    window.open(file, text := DRAFT + "\n" + joined(SEND, MAIL))
    flow = Flow(window)
    flow.lists(TITLE, LEAD, NEXT, FIRST, LAST, SEND, MAIL)
    expect(flow.row(NEXT).locator(".codicon-info")).to_be_visible()
    expect(flow.row(MAIL).locator(".codicon-circle-slash")).to_be_visible()
    expect(flow.row(TITLE)).to_have_attribute("aria-label", re.compile("Findings: 1."))
    expect(flow.view.locator(".label-description")).to_have_count(0)
    expect(flow.summary).to_have_text("Findings: 1. Not checked: 1 of 5.")
    start, end = merihari.analyze(text).emphasis[0]
    flow.row(text[text.rindex("\n", 0, start) + 1 :]).locator(".label-name").hover()
    expect(window.page.locator(".monaco-hover", has_text=f"Highlighted: {text[start:end]}")).to_be_visible()


def test_it_and_the_status_bar_say_when_and_why_a_document_was_not_checked(window, folder, file):
    def says(reason):
        expect(window.status).to_have_text("Merihari: not checked")
        expect(window.status).to_have_attribute("aria-label", re.compile(reason))
        expect(flow.summary).to_contain_text(reason)
        expect(flow.summary).not_to_contain_text("Findings")

    window.open(file, text := joined(TITLE, "```", LEAD, NEXT, FIRST, LAST))
    flow = Flow(window)
    says("as at line 3, and was not checked")
    window.photograph("not-checked")
    window.select(text, "```")
    window.keys.press("Delete")
    expect(window.status).to_have_text("Merihari: 1")
    expect(flow.summary).to_have_text("Findings: 1. Not checked: 0 of 4.")
    (folder / "merihari.toml").write_text(f'exclude = ["{file.name}"]')
    says("This file is excluded")
    window.open(folder / "README.md", "Send the minutes on the same day.\n")
    says("It has no Japanese prose")
    window.open(folder / "film.srt", DRAFT)
    says("does not read this kind of file")
    expect(window.page.locator(".notification-list-item", has_text="checked")).to_have_count(0)


def test_a_click_goes_there_and_it_follows_the_cursor_and_the_typing(window, flow):
    flow.click(MAIL)
    window.has_cursor(GUIDE, GUIDE.index(MAIL))
    window.go_to(GUIDE, GUIDE.index("template.md"))
    flow.selects(TEMPLATE)
    window.go_to(GUIDE, len(GUIDE))
    window.keys.insert_text("\n" + (added := "欠席した人には、要点を口頭でも伝えます。"))
    flow.lists(TITLE, PREPARE, AGENDA, TEMPLATE, ROOM, SEND, MAIL, SHELF, added)
    flow.selects(added)


def test_a_dragged_paragraph_takes_its_code_to_another_section_in_one_undo_step(window, flow):
    flow.drag(TEMPLATE, onto=MAIL)
    window.holds(moved := joined(TITLE, PREPARE, AGENDA, ROOM, SEND, MAIL, TEMPLATE, SHELF))
    flow.lists(TITLE, PREPARE, AGENDA, ROOM, SEND, MAIL, TEMPLATE, SHELF)
    window.has_cursor(moved, moved.index(TEMPLATE))
    window.undo()
    window.holds(GUIDE)


def test_several_paragraphs_are_dragged_into_a_section_in_one_undo_step(window, flow):
    flow.click(AGENDA)
    flow.click(ROOM, "Control")
    flow.selects(AGENDA, ROOM)
    flow.drag(ROOM, onto=SEND)
    window.holds(joined(TITLE, PREPARE, TEMPLATE, SEND, AGENDA, ROOM, MAIL, SHELF))
    window.undo()
    window.holds(GUIDE)


def test_a_dragged_heading_takes_its_section(window, flow):
    flow.drag(SEND, onto=PREPARE)
    window.holds(joined(TITLE, SEND, MAIL, SHELF, PREPARE, AGENDA, TEMPLATE, ROOM))


def test_the_keyboard_moves_by_a_step_past_a_heading_and_to_anywhere(window, flow):
    flow.click(ROOM)
    window.keys.press("Alt+ArrowDown")
    window.keys.press("Alt+ArrowDown")
    window.holds(joined(TITLE, PREPARE, AGENDA, TEMPLATE, SEND, MAIL, ROOM, SHELF))
    flow.lists(TITLE, PREPARE, AGENDA, TEMPLATE, SEND, MAIL, ROOM, SHELF)
    flow.selects(ROOM)
    window.keys.press("Alt+m")
    window.choose(AGENDA)
    window.holds(joined(TITLE, PREPARE, AGENDA, ROOM, TEMPLATE, SEND, MAIL, SHELF))


def test_an_unsafe_drag_is_refused_with_its_reason(window, file):
    opens, closes = "部長はこう言いました。「議事録は短いほどよい。", "ただし、決定は省いてはいけない。」と続けました。"
    window.open(file, text := joined(AGENDA, opens, closes, MAIL))
    flow = Flow(window)
    flow.lists(AGENDA, opens, closes, MAIL)
    flow.drag(opens, onto=MAIL)
    window.notice("would tear the passage that opens with 「")
    window.holds(text)


def test_a_book_of_5000_paragraphs_is_highlighted_followed_and_rearranged_at_its_end(window, file):
    blocks = []
    for number in range(5000):
        blocks += [f"## {number}番からの記録"] * (number % 50 == 0) + [f"{number}号室を点検しました。"]
    window.open(file, book := joined(*blocks, SEND, LEAD, FIRST, MAIL))
    flow = Flow(window)
    expect(flow.summary).to_contain_text("of 5003.")
    window.go_to(book, book.index(MAIL))
    flow.selects(MAIL)
    eventually(window.highlighted)
    flow.drag(MAIL, onto=LEAD)
    eventually(window.text, lambda text: MAIL + LEAD in text)
    window.saves(joined(*blocks, SEND, MAIL, LEAD, FIRST))
