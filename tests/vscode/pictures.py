"""Retakes the pictures of the README, the marketplace page and the walkthrough. docs/vscode.md has the command."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

import merihari
from vscode.code_server import CLIENT, INSTALLED, becomes, code_server, eventually, plain_package
from vscode.sample import MENDED, SAMPLE, TELLING, phrases
from vscode.window import EDITOR, Window, chromium

SETTINGS = {
    "editor.folding": False,
    "editor.fontFamily": "Noto Sans CJK JP",
    "editor.fontSize": 16,
    "editor.hideCursorInOverviewRuler": True,
    "editor.lineHeight": 27,
    "editor.padding.top": 12,
    "editor.renderLineHighlight": "none",
    "editor.wrappingStrategy": "advanced",
    "workbench.activityBar.location": "hidden",
}
HEIGHT = 400


def take(window, name):
    window.page.mouse.move(0, 0)
    box = window.page.locator(EDITOR).bounding_box()
    window.page.screenshot(path=CLIENT / f"media/{name}.png", clip=box | {"height": HEIGHT}, animations="disabled")
    window.keys.press("Escape")


def take_both(window, folder, name):
    window.open(folder / f"order-{name}.md", SAMPLE)
    eventually(window.underlined)
    becomes(window.highlighted, phrases(SAMPLE))
    window.go_to(SAMPLE, TELLING)
    window.offer("Swap the two")
    take(window, f"order-{name}")

    window.open(folder / f"emphasis-{name}.md", MENDED)
    becomes(window.highlighted, phrases(MENDED))
    window.go_to(MENDED, merihari.analyze(MENDED).emphasis[0][0])
    window.offer("Emphasise “")
    take(window, f"emphasis-{name}")


def main():
    with (
        TemporaryDirectory() as home,
        code_server(Path(home), plain_package(), "--disable-workspace-trust") as host,
        chromium(viewport={"width": 820, "height": 760}, device_scale_factor=1.5) as browser,
    ):
        (host.bin / "merihari").symlink_to(INSTALLED)
        (folder := host.home / "posts").mkdir()
        window = Window(browser, host, folder)
        window.keys.press("Control+b")
        expect(window.page.locator(".explorer-folders-view")).to_be_hidden()
        for name, theme, kind in (("dark", "Dark Modern", "vs-dark"), ("light", "Light Modern", "vs")):
            window.wear(theme, kind, SETTINGS)
            take_both(window, folder, name)
    shutil.copy(CLIENT / "media/order-light.png", CLIENT.parent / "docs/images/vscode-light.png")


if __name__ == "__main__":
    main()
