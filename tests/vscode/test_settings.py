"""Settings, themes and learning in real VS Code."""

import json
import re

import pytest
from playwright.sync_api import expect

from lsp.texts import NOTE
from vscode.code_server import becomes, eventually, write_json
from vscode.drafts import DRAFT, MENDED, phrases
from vscode.window import MARKER


def test_the_status_bar_switches_highlights(window, draft):
    window.status.click()
    becomes(window.highlighted, "")
    expect(window.status.locator(".codicon-eye-closed")).to_be_visible()
    window.status.click()
    window.shows_findings(DRAFT)
    window.configure({})


def test_settings_apply_by_folder_without_a_restart_and_only_explicit_ones_win(window, draft, folder, host):
    servers = host.servers()
    (folder / "merihari.toml").write_text("order.enabled = false\nemphasis.enabled = false\n")
    becomes(lambda: window.underlined() + window.highlighted(), "")
    expect(window.status.locator(".codicon-eye-closed")).to_be_visible()
    write_json(folder / ".vscode/settings.json", {"merihari.order.enabled": True})
    eventually(window.underlined)
    assert window.highlighted() == ""
    write_json(folder / ".vscode/settings.json", {"merihari.order.enabled": False})
    becomes(window.underlined, "")
    window.open(host.home / "other/elsewhere.md", DRAFT)
    window.shows_findings(DRAFT)
    assert host.servers() == servers


def test_choosing_the_default_in_the_settings_editor_outranks_the_file(window, file, folder):
    window.open(file, NOTE)
    becomes(window.highlighted, phrases(NOTE))
    (folder / "merihari.toml").write_text('emphasis.amount = "low"\n')
    eventually(window.highlighted, lambda text: 0 < len(text) < len(phrases(NOTE)))
    window.run("Preferences: Open Settings (UI)")
    expect(window.page.locator(".settings-editor .suggest-input-container .monaco-editor.focused")).to_be_visible()
    window.keys.insert_text("@id:merihari.emphasis.amount")
    choice = window.page.locator("[data-key='merihari.emphasis.amount'] select")
    expect(choice).to_have_value("As in merihari.toml, or normal")
    choice.select_option("normal")
    expect(window.page.locator(".setting-item-contents.is-configured")).to_have_count(1)
    window.keys.press("Control+w")
    becomes(window.highlighted, phrases(NOTE))
    window.configure({})


def test_a_rule_is_switched_off_by_its_code(window, draft, folder):
    write_json(folder / ".vscode/settings.json", {"merihari.rules.paragraph-order": False})
    becomes(window.underlined, "")


def test_highlights_show_where_semantic_highlighting_is_off(window, file):
    window.configure(
        {"editor.semanticHighlighting.enabled": False, "[markdown]": {"editor.semanticHighlighting.enabled": False}}
    )
    window.open(file, DRAFT)
    window.shows_findings(DRAFT)
    window.configure({})


def test_a_bad_setting_shows_in_the_status_bar_until_it_is_mended(window, draft, folder):
    (folder / "merihari.toml").write_text('order.sensitivity = "loud"\n')
    expect(window.status).to_have_text("Merihari: error")
    assert "low, normal, high" in window.status.get_attribute("aria-label")
    (folder / "merihari.toml").unlink()
    expect(window.status).to_have_text("Merihari: 1")


@pytest.mark.parametrize(
    ("theme", "kind"),
    [
        ("Dark Modern", "vs-dark"),
        ("Default High Contrast", "hc-black"),
        ("Default High Contrast Light", "hc-light"),
        ("Light Modern", "vs"),
    ],
    ids=["dark", "contrast-dark", "contrast-light", "light"],
)
def test_the_marker_shows_in_every_theme(window, draft, theme, kind):
    window.wear(theme, kind)
    # An edit proves that this theme is sent new highlights, rather than keeping the last one's.
    window.path.write_bytes(MENDED.encode())
    becomes(window.underlined, "")
    window.path.write_bytes(DRAFT.encode())
    window.shows_findings(DRAFT)
    colour = window.page.locator(f".view-overlays {MARKER}").first.evaluate("e => getComputedStyle(e).backgroundColor")
    red, green, blue, opacity = json.loads(f"[{colour.removeprefix('rgba(').removesuffix(')')}]")
    assert min(red, green) > 3 * blue
    assert 0.2 < opacity < 0.6


def test_learning_refuses_too_few_posts_then_says_what_it_found_and_can_be_taken_back(window, draft, folder):
    def learn():
        window.run("Merihari: Learn My Emphasis from This Workspace")
        window.choose("原稿", exact=False)

    settings = folder / ".vscode/settings.json"
    learn()
    window.notice("learning needs at least 30")
    assert json.loads(settings.read_bytes()) == {}
    for number in range(30):
        post = MENDED.replace("議事録", f"第{number + 1}回の記録")
        (folder / f"post{number}.md").write_bytes(re.sub("担当者|箇条書き", r"**\g<0>**", post).encode())
    learn()
    notice = window.notice("Use the Shipped Model")
    expect(notice).to_contain_text("Learnt what you make bold")
    assert json.loads(settings.read_bytes()) == {"merihari.models": "${workspaceFolder}/.merihari-models"}
    eventually(window.highlighted, lambda text: "担当者" in text and "箇条書き" in text)
    notice.get_by_role("button", name="Use the Shipped Model").click()
    window.shows_findings(DRAFT)
    assert json.loads(settings.read_bytes()) == {"merihari.models": ""}

    # What was learnt is still there, and the command goes back from it when merihari.toml is what names it.
    write_json(settings, {})
    (folder / "merihari.toml").write_text('models = ".merihari-models"\n')
    eventually(window.highlighted, lambda text: "箇条書き" in text)
    window.run("Merihari: Use the Shipped Model")
    window.choose("原稿", exact=False)
    window.notice("Highlights now come from the shipped model.")
    window.shows_findings(DRAFT)
