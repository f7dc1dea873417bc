"""Every format in real VS Code, with no other extension to give it a language."""

from zipfile import ZipFile

import docx
import pytest
from playwright.sync_api import expect

from vscode.code_server import becomes, eventually
from vscode.drafts import DRAFT, FIRST, LAST, LEAD, NEXT, joined, phrases

BODY = joined(LEAD, NEXT, FIRST, LAST)


@pytest.mark.parametrize(
    ("suffix", "bold"),
    [
        (".mdx", "**思い違い**"),
        (".qmd", "**思い違い**"),
        (".Rmd", "**思い違い**"),
        (".myst", "**思い違い**"),
        (".tex", "\\textbf{思い違い}"),
        (".re", "@<b>{思い違い}"),
        (".rst", "**思い違い**\\ "),
        (".adoc", "**思い違い**"),
        (".typ", "*思い違い*"),
    ],
    ids=lambda value: value if value.startswith(".") else "",
)
def test_it_is_checked_and_gets_its_own_bold(window, file, suffix, bold):
    window.open(file.with_suffix(suffix), BODY)
    eventually(window.underlined, lambda text: text.startswith("次に"))
    eventually(window.highlighted)
    window.select(BODY, "思い違い")
    window.keys.press("Shift+Alt+B")
    window.holds(BODY.replace("思い違い", bold))


def test_plain_text_is_served_and_a_novel_is_highlighted_only_on_request(window, folder):
    plain = DRAFT.removeprefix("# ").replace("\n\n", "\n")
    window.open(folder / "note.txt", plain)
    window.shows_findings(plain, "plain")
    window.run("Change Language Mode")
    window.page.locator(".quick-input-box input").fill("novel")
    window.choose("Novel")
    expect(window.status.locator(".codicon-eye-closed")).to_be_visible()
    becomes(lambda: (bool(window.underlined()), window.highlighted()), (True, ""))
    window.status.click()
    becomes(window.highlighted, phrases(plain, "plain"))
    window.configure({})


def test_a_word_document_is_reviewed_from_the_explorer_and_its_copy_is_not_replaced_unasked(window, host):
    def review():
        window.page.locator(".explorer-item", has_text="報告 (1).docx").click(button="right")
        item = window.page.get_by_role("menuitem", name="Review Word Document")
        # A menu ignores the mouse for a moment after it opens.
        eventually(lambda: not item.is_visible() or item.click())

    draft, copy = host.home / "other/報告 (1).docx", host.home / "other/報告 (1)-reviewed.docx"
    document = docx.Document()
    for paragraph in (LEAD, NEXT, FIRST, LAST):
        document.add_paragraph(paragraph)
    document.save(draft)
    original = draft.read_bytes()
    window.open(host.home / "other/beside.md", "")
    window.run("File: Reveal Active File in Explorer View")
    review()
    window.notice(copy.name)
    with ZipFile(copy) as parts:
        assert "paragraph-order" in parts.read("word/comments.xml").decode()
        assert "w:highlight" in parts.read("word/document.xml").decode()
    assert draft.read_bytes() == original
    copy.write_bytes(b"mine")
    review()
    dialog = window.page.locator(".monaco-dialog-box")
    expect(dialog).to_contain_text("already exists")
    assert copy.read_bytes() == b"mine"
    dialog.get_by_role("button", name="Replace").click()
    eventually(copy.read_bytes, lambda data: data.startswith(b"PK"))
