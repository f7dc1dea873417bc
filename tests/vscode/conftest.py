"""One editor and one window, on a workspace with two folders, shared by every test that needs no other."""

import os
import re

import pytest

from vscode.code_server import INSTALLED, code_server, plain_package, standalone_package, write_json
from vscode.drafts import DRAFT
from vscode.provider import provider_package
from vscode.window import Window, chromium

FOLDER = "原稿 $(x) & y"  # a shell would trip over it


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def host(tmp_path_factory):
    """MERIHARI_PLAIN=1 saves building the standalone package after each change."""
    package = plain_package() if os.environ.get("MERIHARI_PLAIN") else standalone_package()
    home = tmp_path_factory.mktemp("vscode")
    with code_server(home, package, "--disable-workspace-trust", beside=[provider_package(home)]) as host:
        if not host.bundled.exists():
            (host.bin / "merihari").symlink_to(INSTALLED)
        yield host


@pytest.fixture(scope="package")
def shared_window(browser, host):
    for name in (FOLDER, "other"):
        write_json(host.home / name / ".vscode/settings.json", {})
    write_json(host.home / "book.code-workspace", {"folders": [{"path": FOLDER}, {"path": "other"}]})
    return Window(browser, host, host.home / "book.code-workspace")


@pytest.fixture
def folder(host):
    folder = host.home / FOLDER
    yield folder
    for name in ("merihari.toml", ".merihari-dismissals.json"):
        (folder / name).unlink(missing_ok=True)
    write_json(folder / ".vscode/settings.json", {})


@pytest.fixture
def file(folder, request):
    """A Markdown file of the test's own."""
    return folder / f"{re.sub(r'[^a-z0-9]+', '-', request.node.name)}.md"


@pytest.fixture
def window(shared_window, file):
    yield shared_window
    shared_window.photograph(file.stem)
    shared_window.tidy()


@pytest.fixture
def draft(window, file):
    """The window with DRAFT open, and both its finding and its highlights showing."""
    window.open(file, DRAFT)
    window.shows_findings(DRAFT)
    return window
