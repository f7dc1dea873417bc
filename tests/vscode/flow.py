"""The flow view of a window."""

import re

from playwright.sync_api import expect

from vscode.code_server import becomes

# A list draws its rows in any order, and only those in view.
_LABELS = """(rows) => rows
  .sort((a, b) => a.dataset.index - b.dataset.index)
  .map((row) => row.querySelector(".label-name").textContent)"""


def _any_sentence_of(block):
    """A row is named by one of them."""
    sentences = re.findall("[^。]+。?", block.lstrip("# ").partition("\n")[0])
    return re.compile(f"^(?:{'|'.join(map(re.escape, sentences))})")


def _names(rows, blocks):
    def named():
        labels = rows.evaluate_all(_LABELS)
        return [next((block for block in blocks if _any_sentence_of(block).match(label)), label) for label in labels]

    becomes(named, list(blocks))


class Flow:
    def __init__(self, window, command="Merihari: Show Flow"):
        window.run(command)
        self.page = window.page
        self.view = window.page.locator(".part.sidebar .pane:has(.tree-explorer-viewlet-tree-view)")
        self.rows = self.view.locator(".monaco-list-row")
        self.summary = self.view.locator(".message")
        expect(self.view).to_be_visible()

    def row(self, block):
        return self.rows.filter(has=self.page.locator(".label-name", has_text=_any_sentence_of(block)))

    def lists(self, *blocks):
        _names(self.rows, blocks)

    def selects(self, *blocks):
        _names(self.view.locator(".monaco-list-row.selected"), blocks)

    def click(self, block, *modifiers):
        self.row(block).locator(".label-name").click(modifiers=list(modifiers))

    def drag(self, block, onto):
        mouse = self.page.mouse
        self.row(block).locator(".label-name").hover()
        mouse.down()
        box = self.row(onto).bounding_box()
        # Near the row's start, which the tooltip of a row passed on the way never covers.
        x, y = box["x"] + 50, box["y"] + box["height"] / 2
        mouse.move(x, y, steps=8)
        mouse.move(x + 6, y, steps=3)
        expect(self.view.locator(".drop-target").first).to_be_visible()
        mouse.up()
