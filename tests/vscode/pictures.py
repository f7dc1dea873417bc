"""Retakes the pictures of the README, the marketplace page and the walkthrough. docs/vscode.md has the command."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

import merihari
from vscode.code_server import CLIENT, INSTALLED, becomes, code_server, plain_package
from vscode.drafts import FIRST, NEXT, SAMPLE, phrases, swapped
from vscode.flow import Flow
from vscode.outline import Outline
from vscode.window import EDITOR, Window, chromium

SETTINGS = {
    "editor.folding": False,
    "editor.fontFamily": "Noto Sans CJK JP",
    "editor.fontSize": 15,
    "editor.hideCursorInOverviewRuler": True,
    "editor.lightbulb.enabled": "off",
    "editor.lineHeight": 24,
    "editor.lineNumbers": "off",
    "editor.padding.top": 8,
    "editor.renderLineHighlight": "none",
    "editor.scrollBeyondLastLine": False,
    "editor.stickyScroll.enabled": False,
    "editor.wrappingStrategy": "advanced",
}
MEDIA = CLIENT / "media"
VIEWPORT = {"width": 1080, "height": 700}
MENDED = swapped(SAMPLE, 3).replace("三つ", "二つ").replace("**「保留」**", "「**保留**」")


def take(window, path, with_side_bar=True):
    top = window.page.locator(".part.editor").bounding_box()["y"]
    left = 0 if with_side_bar else window.page.locator(EDITOR).bounding_box()["x"]
    clip = {"x": left, "y": top, "width": VIEWPORT["width"] - left, "height": VIEWPORT["height"] - top}
    window.page.screenshot(path=path, clip=clip, animations="disabled")
    window.keys.press("Escape")


def show(window, path, text, findings):
    window.tidy()
    window.open(path, text)
    expect(window.status).to_have_text(f"Merihari: {findings}")
    becomes(window.highlighted, phrases(text))


def take_all(window, folder, name):
    show(window, folder / "議事録.md", SAMPLE, 3)
    flow = Flow(window)
    window.go_to(SAMPLE, SAMPLE.index("次に"))
    flow.selects(NEXT)
    window.page.mouse.move(0, 0)
    window.offer("Swap the two")
    take(window, MEDIA / f"order-{name}.png")

    flow.row(FIRST).locator(".label-name").hover()
    expect(window.page.locator(".monaco-hover", has_text="belongs after")).to_be_visible()
    take(window, MEDIA / f"flow-{name}.png")

    window.keys.press("Control+b")
    outline = Outline(window)
    expect(outline.frame.locator(".finding")).to_have_count(3)
    window.go_to(SAMPLE, SAMPLE.index("次に"))
    window.page.mouse.move(0, 0)
    expect(outline.selected).not_to_have_text("伝わる議事録の書き方")
    if name == "light":
        take(window, CLIENT.parent / "docs/images/vscode-light.png")
    window.keys.press("Control+b")

    show(window, folder / "清書.md", MENDED, 0)
    window.go_to(MENDED, merihari.analyze(MENDED).emphasis[0][0] + 1)
    window.page.mouse.move(0, 0)
    window.offer("Emphasise “")
    take(window, MEDIA / f"emphasis-{name}.png", with_side_bar=False)


def main():
    with (
        TemporaryDirectory() as home,
        code_server(Path(home), plain_package(), "--disable-workspace-trust") as host,
        chromium() as browser,
    ):
        (host.bin / "merihari").symlink_to(INSTALLED)
        (folder := host.home / "posts").mkdir()
        window = Window(browser, host, folder, viewport=VIEWPORT, device_scale_factor=1.5)
        window.run("Merihari: Open Sample")  # or the first run's notice would come later, over a picture
        expect(window.status).to_have_text("Merihari: 3")
        window.tidy()
        for name, theme, kind in (("dark", "Dark Modern", "vs-dark"), ("light", "Light Modern", "vs")):
            window.wear(theme, kind, SETTINGS)
            take_all(window, folder, name)


if __name__ == "__main__":
    main()
