"""The outline of key sentences in real VS Code."""

import json

import pytest
from playwright.sync_api import expect

from command_line import merihari
from vscode.drafts import DRAFT, LEAD, MAIL, SAMPLE, SEND, joined, phrases
from vscode.outline import Outline

POINT = "大切なのは、決まったことを最初に書くことです。"
# The luminance of the words, and of what lies behind them.
_LUMINANCES = """(words) =>
  [getComputedStyle(words).color, getComputedStyle(document.querySelector("header")).backgroundColor]
  .map((colour) => colour.match(/\\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0))"""


def printed(path, *options):
    (file,) = json.loads(merihari("outline", "--format", "json", *options, path).stdout)["files"]
    return [row["text"] for row in file["outline"]]


@pytest.fixture
def outline(window, file):
    window.open(file, SAMPLE)
    outline = Outline(window)
    expect(outline.words).to_have_text(printed(file))
    return outline


def test_it_shows_whole_sentences_with_highlights_lengths_and_findings(outline):
    expect(outline.row(POINT).locator("mark")).to_contain_text("最初に書く")
    assert "".join(outline.frame.locator("mark").all_inner_texts()) in phrases(SAMPLE)
    expect(outline.rows.first.locator(".length")).to_contain_text("characters, 100%")
    expect(outline.frame.locator(".finding")).to_have_count(3)
    assert outline.frame.locator("html").evaluate("page => page.scrollWidth <= page.clientWidth")


def test_a_click_goes_there_and_it_follows_the_cursor_and_the_typing(window, outline):
    outline.row(POINT).click()
    window.has_cursor(SAMPLE, SAMPLE.index(POINT))
    window.keys.press("Control+End")
    window.keys.insert_text(
        "\n" + (added := "欠席した人には、決まったことと次の予定を、その日のうちに口頭でも伝えなければなりません。")
    )
    expect(outline.words.last).to_have_text(added)
    expect(outline.selected).to_have_text(added)
    window.keys.press("Control+Home")
    expect(outline.selected).to_have_text("伝わる議事録の書き方")


def test_it_opens_at_the_cursor(window, file):
    window.open(file, SAMPLE)
    window.go_to(SAMPLE, SAMPLE.index(POINT))
    expect(Outline(window).selected).to_have_text(POINT)


def test_the_keyboard_walks_the_rows_turns_to_skim_and_returns_to_the_text(window, file, outline):
    expect(outline.frame.get_by_role("listbox")).to_be_focused()
    window.keys.press("s")
    expect(outline.skim).to_be_checked()
    expect(outline.words).to_have_text(printed(file, "--skim"))
    outline.skim.press("Space")
    expect(outline.words).to_have_text(printed(file))
    window.keys.press("End")
    for shown in (printed(file, "--skim"), printed(file)):
        window.keys.press("s")
        expect(outline.selected).to_have_text(shown[-1])
    window.keys.press("Home")
    window.keys.press("ArrowDown")
    expect(outline.selected).to_have_text(POINT)
    window.keys.press("Enter")
    window.has_cursor(SAMPLE, SAMPLE.index(POINT))


def test_it_turns_to_the_active_draft_and_shows_its_text_as_text(window, folder, outline):
    window.leave_panel()
    window.open(folder / "tags.md", "画像は`<img src=x onerror=alert(1)>`で貼ります。\n")
    expect(outline.words).to_have_text(["画像は<img src=x onerror=alert(1)>で貼ります。"])
    expect(outline.frame.locator("img")).to_have_count(0)
    window.open(folder / "english.md", "Send the minutes on the same day.\n")
    expect(outline.notice).to_contain_text("It has no Japanese prose")
    expect(outline.rows).to_have_count(0)


def test_it_is_legible_in_every_kind_of_theme(window, file):
    themes = {
        "Default High Contrast": "hc-black",
        "Default High Contrast Light": "hc-light",
        "Dark Modern": "vs-dark",
        "Light Modern": "vs",
    }
    for theme, kind in themes.items():
        window.wear(theme, kind)
        window.open(file, DRAFT)
        words, behind = Outline(window).row(POINT).locator("mark").evaluate(_LUMINANCES)
        assert abs(words - behind) > 0.6, theme
        window.photograph(f"outline-{kind}")
        window.tidy()


def test_a_million_characters_are_shown_followed_and_typed_in(window, file):
    blocks = []
    for number in range(5000):
        blocks += [f"## {number}番からの記録"] * (number % 50 == 0) + [
            f"{number}号室を点検しました。" + LEAD * 2 + MAIL * 2
        ]
    window.open(file, book := joined(*blocks, SEND))
    assert len(book) > 1_000_000
    outline = Outline(window)
    expect(outline.rows).to_have_count(5101, timeout=120_000)
    window.leave_panel()
    window.keys.press("Control+End")
    window.keys.insert_text(MAIL)
    expect(outline.selected).to_have_text(MAIL, timeout=120_000)
    expect(outline.selected).to_be_in_viewport()
