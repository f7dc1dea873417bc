"""The outline panel of a window."""

from playwright.sync_api import expect


class Outline:
    def __init__(self, window, command="Merihari: Show Outline"):
        window.run(command)
        self.frame = window.page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")
        self.rows = self.frame.locator("li")
        self.words = self.frame.locator(".words")
        self.selected = self.frame.locator("[aria-selected] .words")
        self.notice = self.frame.get_by_role("status")
        self.skim = self.frame.get_by_role("switch")
        expect(self.skim).to_be_visible()

    def row(self, text):
        return self.rows.filter(has=self.frame.locator(".words", has_text=text))
