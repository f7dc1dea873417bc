"""Every format in real VS Code, with no other extension to give it a language."""

import re
from zipfile import ZipFile

import docx
import pytest
from playwright.sync_api import expect

from vscode.code_server import becomes, eventually, write_json
from vscode.drafts import DRAFT, FIRST, LAST, LEAD, NEXT, joined, phrases, write_word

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
    draft, copy = host.home / "other/報告 (1).docx", host.home / "other/報告 (1)-reviewed.docx"
    original = write_word(draft, LEAD, NEXT, FIRST, LAST).read_bytes()
    window.open(host.home / "other/beside.md", "")
    window.run("File: Reveal Active File in Explorer View")
    window.review(draft)
    window.notice(copy.name)
    with ZipFile(copy) as parts:
        assert "paragraph-order" in parts.read("word/comments.xml").decode()
        assert "w:highlight" in parts.read("word/document.xml").decode()
    assert draft.read_bytes() == original
    copy.write_bytes(b"mine")
    window.review(draft)
    dialog = window.page.locator(".monaco-dialog-box")
    expect(dialog).to_contain_text("already exists")
    assert copy.read_bytes() == b"mine"
    dialog.get_by_role("button", name="Replace").click()
    eventually(copy.read_bytes, lambda data: data.startswith(b"PK"))


def test_a_review_obeys_the_settings_over_merihari_toml_and_says_what_it_wrote(window, folder, file):
    slips = "理由は三つあります。", "第一に、速く読めます。", "第二に、探しやすくなります。"
    draft = write_word(folder / "settings.docx", LEAD, NEXT, FIRST, LAST, "■理由", *slips, "■付録", LEAD)

    def codes_and_highlights(notice):
        window.review(draft)
        window.notice(notice)
        window.clear_notices()
        document = docx.Document(copy := folder / "settings-reviewed.docx")
        copy.unlink()
        codes = {code for comment in document.comments for code in re.findall(r"\[(.+)\]", comment.text)}
        return codes, "w:highlight" in document.element.xml

    def configure(settings):
        write_json(folder / ".vscode/settings.json", {f"merihari.{key}": value for key, value in settings.items()})

    window.open(file, DRAFT)
    window.run("File: Reveal Active File in Explorer View")
    (folder / "merihari.toml").write_text("rules.promised-count = false\nrules.repeated-paragraph = false\n")
    configure({"order.enabled": False, "emphasis.enabled": False, "rules.promised-count": True})
    expect(window.status).to_have_text("Merihari: 0")
    assert codes_and_highlights("wrote 1 comment, 1 tracked change and 0 highlights") == ({"promised-count"}, False)
    (folder / "merihari.toml").write_text("emphasis.enabled = false\n")
    configure({"emphasis.enabled": True, "rules.promised-count": False, "word.trackChanges": False})
    expect(window.status).to_have_text("Merihari: 1")
    assert codes_and_highlights("wrote 2 comments and") == ({"paragraph-order", "repeated-paragraph"}, True)
