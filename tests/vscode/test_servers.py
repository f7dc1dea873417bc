"""The plain package in real VS Code: finding a server, in a folder that starts untrusted. One story, told in order."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from vscode.code_server import INSTALLED, becomes, code_server, eventually, plain_package, write_json
from vscode.drafts import DRAFT, MENDED, NEXT, SAMPLE, phrases, write_word
from vscode.window import Window


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    with code_server(tmp_path_factory.mktemp("vscode"), plain_package()) as host:
        yield host


@pytest.fixture(scope="module")
def window(browser, plain):
    folder = plain.home / "cloned"
    paths = {"merihari.server.path": "${workspaceFolder}/merihari", "merihari.models": "missing"}
    write_json(folder / ".vscode/settings.json", paths)
    (folder / "merihari.toml").write_text('models = "missing"\n')
    (folder / "merihari").symlink_to(INSTALLED)
    window = Window(browser, plain, folder)
    window.open(folder / "draft.md", DRAFT)
    yield window
    window.page.close()


def is_served_by(window, host, program):
    becomes(lambda: list(host.servers().values()), [program])
    window.shows_findings(DRAFT)


def write_script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def state_and_parent(pid):
    state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return state, int(parent)


def has_ended(pid):
    try:
        return state_and_parent(pid)[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_without_a_server_it_says_what_to_do_and_then_finds_one_on_the_path(window, plain):
    notice = window.notice("No server was found. Install the standalone package")
    expect(window.status).to_have_text("Merihari: error")
    (plain.bin / "merihari").symlink_to(INSTALLED)
    notice.get_by_role("link", name="Restart").click()
    is_served_by(window, plain, plain.bin / "merihari")
    # Either of the folder's model paths would have made this an error.
    expect(window.status).to_have_text("Merihari: 1")
    expect(window.page.locator("[id='status.workspaceTrust']")).to_have_text("Restricted Mode")


def test_the_first_run_offers_a_walkthrough_with_the_sample(window, plain):
    window.run("Notifications: Show Notifications")
    window.notice("Merihari is installed").get_by_role("button", name="Get Started").click()
    window.page.get_by_role("button", name="Open Sample", exact=True).click()
    eventually(window.highlighted, lambda text: text and phrases(SAMPLE).startswith(text))
    expect(window.page.locator(".tab", has_text="議事録")).to_have_count(1)
    window.photograph("walkthrough")
    window.tidy()
    window.open(plain.home / "cloned/draft.md", DRAFT)


def test_the_setting_comes_first_and_a_wrong_one_is_named_until_it_is_corrected(window, plain):
    plain.set_server_path("~/[a](command:b)")
    notice = window.notice(f"{plain.home}/[a] (command:b) is not a program")
    expect(notice.locator(".notification-list-item-message a")).to_have_text(["Show Log", "Open Settings", "Restart"])
    becomes(lambda: window.underlined() + window.highlighted(), "")
    notice.get_by_role("button", name="Cancel").click()
    expect(notice).to_have_count(0)
    window.run("Merihari: Swap with Next Paragraph")
    expect(notice).to_be_visible()
    (plain.home / "own").symlink_to(INSTALLED)
    plain.set_server_path("~/own")
    is_served_by(window, plain, plain.home / "own")
    window.run("Notifications: Show Notifications")
    expect(window.page.locator(".notifications-center.visible")).not_to_contain_text("is not a program")
    window.keys.press("Escape")


def test_a_hang_is_reported_and_after_a_restart_moves_and_highlights_work_again(window, plain):
    (hung,) = plain.servers()
    window.go_to(DRAFT, DRAFT.index(NEXT))
    os.kill(hung, signal.SIGSTOP)
    window.keys.type("x")  # so that the marker has a question open too
    window.keys.press("Backspace")
    for _ in range(2):
        window.run("Merihari: Swap with Previous Paragraph")
    notice = window.notice("The server has not answered yet.")
    window.photograph("hung")
    notice.get_by_role("link", name="Restart").click()
    eventually(plain.servers, lambda servers: servers and hung not in servers)
    expect(notice).to_have_count(0)
    window.shows_findings(DRAFT)
    window.go_to(DRAFT, DRAFT.index(NEXT))
    window.run("Merihari: Swap with Next Paragraph")
    window.holds(MENDED)
    becomes(window.highlighted, phrases(MENDED))
    window.undo()
    window.holds(DRAFT)


@pytest.mark.parametrize("is_quick_fix", [False, True])
def test_a_server_killed_during_a_move_is_reported_in_plain_words_and_in_the_log(window, plain, is_quick_fix):
    window.clear_notices()
    window.shows_findings(DRAFT)
    (server,) = plain.servers()
    (log,) = plain.home.glob("data/logs/*/exthost*/merihari.merihari/Merihari.log")
    logged = len(log.read_bytes())
    window.go_to(DRAFT, DRAFT.index(NEXT))
    if is_quick_fix:
        window.offer("Swap the two paragraphs")
    os.kill(server, signal.SIGSTOP)
    window.keys.press("Enter") if is_quick_fix else window.run("Merihari: Swap with Next Paragraph")
    window.notice("The server has not answered yet.")
    os.kill(server, signal.SIGKILL)
    notices = window.page.locator(".notification-list-item-message")
    expect(notices).to_have_text(["Merihari: The server stopped before it had answered. Try again."])
    eventually(log.read_bytes, lambda text: b"ended with exit code 137 (SIGKILL)" in text[logged:])
    eventually(plain.servers, lambda servers: servers and server not in servers)
    expect(window.status).to_have_text("Merihari: 1")
    window.holds(DRAFT)


def test_a_server_that_cannot_start_is_reported(window, plain):
    window.clear_notices()
    plain.set_server_path(shutil.which("false"))
    window.notice("The server stopped")
    expect(window.status).to_have_text("Merihari: error")
    window.photograph("stopped")


def test_a_server_that_never_answers_is_reported_and_restart_ends_it_behind_its_shim(window, plain):
    shim, record = plain.home / "shim", plain.home / "shim.pid"
    write_script(shim, f"sleep 600 & echo $! > {record}; wait")
    plain.set_server_path(str(shim))
    notice = window.notice("has not answered")
    expect(window.status).to_have_text("Merihari: error")
    write_script(shim, f'exec {plain.home}/own "$@"')
    notice.get_by_role("link", name="Restart").click()
    is_served_by(window, plain, plain.home / "own")
    eventually(lambda: has_ended(int(record.read_text())))


def test_a_warning_from_a_review_is_shown_as_one_and_stays_text(window, plain):
    write_script(plain.home / "shim", f'exec {plain.home}/own "$@"')
    window.review(write_word(plain.home / "cloned/[a](command:b).docx"))
    window.notice("wrote 1 comment, 0 tracked changes and 0 highlights")  # which says why there is no other
    notice = window.notice("[a] (command:b).docx: It has no Japanese prose")
    expect(notice.locator(".codicon-warning")).to_be_visible()
    window.photograph("review-warning")
    window.clear_notices()


def test_the_one_on_the_path_stands_in_for_a_bundled_server_that_cannot_start(window, plain):
    write_script(plain.bundled, f"touch {plain.home}/tried; exit 1")
    plain.set_server_path("")
    is_served_by(window, plain, plain.bin / "merihari")
    assert (plain.home / "tried").exists()
    expect(window.page.locator(".notification-list-item")).to_have_count(0)
    plain.bundled.unlink()


def test_paths_into_the_folder_count_only_once_it_is_trusted(window, plain):
    (plain.bin / "merihari").unlink(missing_ok=True)
    window.clear_notices()
    plain.set_server_path("${workspaceFolder}/merihari")
    window.notice("No server was found")
    window.run("Workspaces: Manage Workspace Trust")
    window.page.get_by_role("button", name="Trust", exact=True).click()
    becomes(lambda: list(plain.servers().values()), [plain.home / "cloned/merihari"])
    window.notice(f"{plain.home}/cloned/missing: not a model folder")


def test_no_server_outlives_a_window_that_dies_without_a_word(window, plain):
    (server,) = plain.servers()
    os.kill(state_and_parent(server)[1], signal.SIGKILL)
    eventually(lambda: has_ended(server))
