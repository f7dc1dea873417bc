"""The plain package in real VS Code: finding a server, in a folder that starts untrusted. One story, told in order."""

import shutil

import pytest
from playwright.sync_api import expect

from vscode.code_server import INSTALLED, becomes, code_server, eventually, plain_package, write_json
from vscode.sample import SAMPLE, phrases
from vscode.window import Window, chromium


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with code_server(tmp_path_factory.mktemp("vscode"), plain_package()) as host:
        yield host


@pytest.fixture(scope="module")
def window(host):
    folder = host.home / "cloned"
    paths = {"merihari.server.path": "${workspaceFolder}/merihari", "merihari.models": "missing"}
    write_json(folder / ".vscode/settings.json", paths)
    (folder / "merihari.toml").write_text('models = "missing"\n')
    (folder / "merihari").symlink_to(INSTALLED)
    with chromium() as browser:
        window = Window(browser, host, folder)
        window.open(folder / "draft.md", SAMPLE)
        yield window


def is_served_by(window, host, program):
    becomes(lambda: list(host.servers().values()), [program])
    eventually(window.underlined)
    becomes(window.highlighted, phrases(SAMPLE))


def test_without_a_server_it_says_what_to_do_and_then_finds_one_on_the_path(window, host):
    notice = window.notice("No server was found. Install the standalone package")
    expect(window.status).to_have_text("Merihari: error")
    (host.bin / "merihari").symlink_to(INSTALLED)
    notice.get_by_role("button", name="Restart").click()
    is_served_by(window, host, host.bin / "merihari")
    # Either of the folder's model paths would have made this an error.
    expect(window.status).to_have_text("Merihari: 1")
    expect(window.page.locator("[id='status.workspaceTrust']")).to_have_text("Restricted Mode")


def test_the_setting_comes_first_and_a_wrong_one_is_named(window, host):
    host.set_server_path("~/[a](command:b)")
    notice = window.notice(f"{host.home}/[a] (command:b) is not a program")
    expect(notice.locator(".notification-list-item-message a")).to_have_count(0)
    becomes(lambda: window.underlined() + window.highlighted(), "")
    (host.home / "own").symlink_to(INSTALLED)
    host.set_server_path("~/own")
    is_served_by(window, host, host.home / "own")


def test_a_server_that_cannot_start_is_reported(window, host):
    window.run("Notifications: Clear All Notifications")
    host.set_server_path(shutil.which("false"))
    window.notice("The server stopped")
    expect(window.status).to_have_text("Merihari: error")
    window.photograph("stopped")


def test_paths_into_the_folder_count_only_once_it_is_trusted(window, host):
    (host.bin / "merihari").unlink(missing_ok=True)
    window.run("Notifications: Clear All Notifications")
    host.set_server_path("${workspaceFolder}/merihari")
    window.notice("No server was found")
    window.run("Workspaces: Manage Workspace Trust")
    window.page.get_by_role("button", name="Trust", exact=True).click()
    becomes(lambda: list(host.servers().values()), [host.home / "cloned/merihari"])
    window.notice(f"{host.home}/cloned/missing: not a model folder")
