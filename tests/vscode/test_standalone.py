"""The standalone package in real VS Code. The tests share one window on a workspace with two folders."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

import merihari
from vscode.code_server import VERSION, becomes, code_server, eventually, standalone_package, write_json
from vscode.sample import MENDED, SAMPLE, TELLING, phrases, swapped
from vscode.window import MARKER, Window, chromium


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with code_server(tmp_path_factory.mktemp("vscode"), standalone_package(), "--disable-workspace-trust") as host:
        yield host


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_window(browser, host):
    # A shell would trip over these names.
    for name in ("原稿 $(x) & y", "other"):
        write_json(host.home / name / ".vscode/settings.json", {})
    write_json(host.home / "book.code-workspace", {"folders": [{"path": "原稿 $(x) & y"}, {"path": "other"}]})
    return Window(browser, host, host.home / "book.code-workspace")


@pytest.fixture
def folder(host):
    folder = host.home / "原稿 $(x) & y"
    yield folder
    for name in ("merihari.toml", ".merihari-dismissals.json"):
        (folder / name).unlink(missing_ok=True)
    write_json(folder / ".vscode/settings.json", {})


@pytest.fixture
def window(shared_window, folder, request):
    """With the sample open in a file of the test's own, and both features showing."""
    shared_window.open(folder / f"{request.node.name}.md".replace("[", "-").replace("]", ""), SAMPLE)
    shows_sample(shared_window)
    yield shared_window
    shared_window.photograph(request.node.name)
    shared_window.keys.press("Escape")
    shared_window.run("View: Revert and Close Editor")


def shows_sample(window):
    eventually(window.underlined, lambda text: text.startswith("次に"))
    becomes(window.highlighted, phrases(SAMPLE))


def test_first_run_offers_a_walkthrough_whose_sample_shows_both_features(shared_window, folder, host):
    window = shared_window
    window.open(folder / "first.md", "はじめての原稿です。\n")
    window.notice("Merihari is installed").get_by_role("button", name="Get Started").click()
    window.page.get_by_role("button", name="Open Sample", exact=True).click()
    shows_sample(window)
    assert window.highlighted()
    expect(window.status).to_have_text("Merihari: 1")
    window.photograph("walkthrough")
    assert list(host.servers().values()) == [host.extension / "server/merihari"]
    window.run("View: Revert and Close Editor")
    window.run("View: Close All Editor Groups")


def test_the_fix_swaps_the_paragraphs_and_one_undo_restores_them(window):
    window.go_to(SAMPLE, TELLING)
    window.act("Swap the two paragraphs")
    window.holds(MENDED)
    expect(window.status).to_have_text("Merihari: 0")
    becomes(window.underlined, "")
    becomes(window.highlighted, phrases(MENDED))
    window.keys.press("Control+z")
    window.holds(SAMPLE)
    shows_sample(window)


def test_a_fix_gone_stale_is_refused(window):
    window.go_to(SAMPLE, TELLING)
    window.offer("Swap the two paragraphs")
    # Another program saves the file while the menu is open.
    changed = SAMPLE.replace("の書き方", "を書くための三つの手順")
    window.path.write_bytes(changed.encode())
    eventually(window.text, lambda text: "三つの手順" in text)
    window.keys.press("Enter")
    window.notice("The document has changed")
    window.holds(changed)


def test_one_key_makes_a_phrase_bold(window):
    start, end = merihari.analyze(SAMPLE).emphasis[0]
    window.go_to(SAMPLE, start + 1)
    window.keys.press("Shift+Alt+B")
    bold = f"{SAMPLE[:start]}**{SAMPLE[start:end]}**{SAMPLE[end:]}"
    window.holds(bold)
    becomes(window.highlighted, phrases(bold))


def test_palette_commands_move_any_paragraph(window):
    window.go_to(SAMPLE, SAMPLE.index("最後に"))
    window.run("Merihari: Swap with Previous Paragraph")
    window.holds(moved := swapped(SAMPLE, 3))
    becomes(window.highlighted, phrases(moved))
    window.go_to(moved, moved.index("最後に"))
    window.run("Merihari: Swap with Next Paragraph")
    window.holds(SAMPLE)


def test_a_dismissal_survives_a_restart(window, host):
    window.go_to(SAMPLE, TELLING)
    window.act("Keep this order")
    becomes(window.underlined, "")
    before = host.servers()
    window.run("Merihari: Restart Server")
    eventually(host.servers, lambda now: len(now) == 1 and now != before)
    # A second pair shows that the new server has reported, and left the first alone.
    longer = SAMPLE + "\n## 配り方\n\n第二に、共有フォルダーにも保存します。\n\n第一に、メールで全員に送ります。\n"
    window.path.write_bytes(longer.encode())
    eventually(window.underlined, lambda text: text.startswith("第二"))
    expect(window.status).to_have_text("Merihari: 1")


def test_typing_through_an_ime_keeps_the_server_in_step(window):
    place = SAMPLE.index("議事録は、会議")
    window.go_to(SAMPLE, place)
    ime = window.page.context.new_cdp_session(window.page)
    for candidates in (["ｙ", "よ", "よしだ", "吉田", "𠮷田"], ["さ", "さん", "さんの"]):
        for candidate in candidates:
            end = len(candidate.encode("utf-16-le")) // 2
            ime.send("Input.imeSetComposition", {"text": candidate, "selectionStart": end, "selectionEnd": end})
            eventually(window.text, lambda text, typed=f"{candidate}議事録は": typed in text)
        ime.send("Input.insertText", {"text": candidate})
    typed = f"{SAMPLE[:place]}𠮷田さんの{SAMPLE[place:]}"
    window.holds(typed)
    becomes(window.highlighted, phrases(typed))
    window.go_to(typed, typed.index("次に"))
    window.act("Swap the two paragraphs")
    window.holds(swapped(typed, 2))


def test_the_status_bar_switches_highlights(window):
    window.status.click()
    becomes(window.highlighted, "")
    expect(window.status.locator(".codicon-eye-closed")).to_be_visible()
    window.status.click()
    shows_sample(window)
    window.configure({})


def test_settings_apply_by_folder_without_a_restart_and_only_explicit_ones_win(window, folder, host):
    servers = host.servers()
    (folder / "merihari.toml").write_text("order.enabled = false\nemphasis.enabled = false\n")
    becomes(lambda: window.underlined() + window.highlighted(), "")
    expect(window.status.locator(".codicon-eye-closed")).to_be_visible()
    write_json(folder / ".vscode/settings.json", {"merihari.order.enabled": True})
    eventually(window.underlined)
    assert window.highlighted() == ""
    write_json(folder / ".vscode/settings.json", {"merihari.order.enabled": False})
    becomes(window.underlined, "")
    window.open(host.home / "other/elsewhere.md", SAMPLE)
    shows_sample(window)
    assert host.servers() == servers


def test_a_bad_setting_shows_in_the_status_bar_until_it_is_mended(window, folder):
    (folder / "merihari.toml").write_text('order.sensitivity = "loud"\n')
    expect(window.status).to_have_text("Merihari: error")
    assert "low, normal, high" in window.status.get_attribute("aria-label")
    (folder / "merihari.toml").unlink()
    expect(window.status).to_have_text("Merihari: 1")
    window.run("Notifications: Clear All Notifications")


def test_mdx_plain_text_and_novels_are_served(window, folder):
    window.open(folder / "page.mdx", SAMPLE)
    expect(window.page.locator("[id='status.editor.mode']")).to_have_text("MDX")
    shows_sample(window)
    plain = SAMPLE.removeprefix("# ").replace("\n\n", "\n")
    window.open(folder / "note.txt", plain)
    eventually(window.underlined)
    becomes(window.highlighted, phrases(plain, "plain"))
    window.run("Change Language Mode")
    window.page.locator(".quick-input-box input").fill("novel")
    window.choose("Novel")
    expect(window.status.locator(".codicon-eye-closed")).to_be_visible()
    becomes(lambda: (bool(window.underlined()), window.highlighted()), (True, ""))
    window.status.click()
    becomes(window.highlighted, phrases(plain, "plain"))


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
def test_the_marker_shows_in_every_theme(window, theme, kind):
    window.wear(theme, kind)
    # An edit proves that this theme is sent new highlights, rather than keeping the last one's.
    window.path.write_bytes(MENDED.encode())
    becomes(window.underlined, "")
    window.path.write_bytes(SAMPLE.encode())
    shows_sample(window)
    colour = window.page.locator(f".view-overlays {MARKER}").first.evaluate("e => getComputedStyle(e).backgroundColor")
    red, green, blue, opacity = json.loads(f"[{colour.removeprefix('rgba(').removesuffix(')')}]")
    assert min(red, green) > 3 * blue
    assert 0.2 < opacity < 0.6


def test_learning_refuses_too_few_posts_then_selects_what_it_learnt(window, folder):
    def learn():
        window.run("Merihari: Learn My Emphasis from This Workspace")
        window.choose("原稿", exact=False)

    settings = folder / ".vscode/settings.json"
    learn()
    window.notice("learning needs at least 30")
    assert json.loads(settings.read_bytes()) == {}
    for number in range(30):
        post = MENDED.replace("議事録", f"第{number + 1}回の記録")
        (folder / f"post{number}.md").write_bytes(re.sub("担当者と期限|箇条書き", r"**\g<0>**", post).encode())
    learn()
    window.notice("follow your style")
    assert json.loads(settings.read_bytes()) == {"merihari.models": "${workspaceFolder}/.merihari-models"}
    eventually(window.highlighted, lambda text: "担当者と期限" in text or "箇条書き" in text)


def test_the_bundled_program_runs_every_command_with_an_empty_path(host, tmp_path):
    def run(*arguments):
        program = host.extension / "server/merihari"
        return subprocess.run([program, *arguments], env={"PATH": ""}, cwd=tmp_path, capture_output=True, check=True)

    # Enough bytes for `check` to start its worker processes.
    for number in range(40):
        (tmp_path / f"{number}.md").write_bytes(f"{SAMPLE}\n```\n{'x' * 20_000}\n```\n".encode())
    assert run("--version").stdout.split() == [b"merihari", VERSION.encode()]
    assert run("check", ".").stdout.count(b".md:5:1") == 40
    assert b"<html" in run("check", "--format", "html", "0.md").stdout
    assert b"**" in run("emphasize", "0.md").stdout
    expected = merihari.analyze((tmp_path / "0.md").read_text("utf-8")).emphasis
    assert json.loads(run("score", "0.md").stdout)["emphasis"] == list(map(list, expected))
    libraries = {path.name for path in (host.extension / "server/_internal").iterdir()}
    assert libraries & {"numpy", "torch", "transformers", "matplotlib"} == {"numpy"}


def test_no_server_outlives_its_window(shared_window, browser, host):
    shared_window.page.goto("about:blank")
    becomes(host.servers, {})
    # Nor a window that dies without a word.
    window = Window(browser, host, host.home / "other")
    window.open(host.home / "other/last.md", SAMPLE)
    shows_sample(window)
    (server,) = host.servers()
    extension_host = int(Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()[1])
    os.kill(extension_host, signal.SIGKILL)
    eventually(host.servers, lambda now: server not in now)
