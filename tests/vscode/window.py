"""One VS Code window, used as a writer uses it: by keys and clicks, reading only what is on screen."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

from vscode.code_server import CLIENT, PATIENCE, QUIET_SETTINGS, becomes, eventually, require

SCREENSHOTS = CLIENT / "build/screenshots"
EDITOR = ".editor-group-container.active .editor-instance > .monaco-editor"
MARKER = "[class*=TextEditorDecorationType]"

# Squiggles and highlights are empty boxes in a layer of their own, so their text is what lies over them.
TEXT_OVER = """([editor, selector]) => {
  const top = (element) => element.getBoundingClientRect().top;
  const all = (query) => [...document.querySelectorAll(`${editor} ${query}`)];
  const boxes = all(selector).map((element) => element.getBoundingClientRect());
  const range = document.createRange();
  let text = "";
  for (const line of all(".view-line").sort((a, b) => top(a) - top(b))) {
    const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode()) {
      let offset = 0;
      for (const character of nodes.currentNode.data) {
        range.setStart(nodes.currentNode, offset);
        range.setEnd(nodes.currentNode, (offset += character.length));
        const { x, y, width, height } = range.getBoundingClientRect();
        const [across, down] = [x + width / 2, y + height / 2];
        if (boxes.some((box) => box.left < across && across < box.right && box.top < down && down < box.bottom)) {
          text += character;
        }
      }
    }
  }
  return text.replaceAll("\\u00a0", " ");
}"""


@contextmanager
def chromium(**options):
    program = require(shutil.which("chromium"), "chromium on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        context = browser.new_context(**{"viewport": {"width": 1200, "height": 760}, "locale": "en-US"} | options)
        context.set_default_timeout(PATIENCE * 1000)
        yield context


class Window:
    def __init__(self, browser, host, workspace: Path):
        self.page = browser.new_page()
        self.keys = self.page.keyboard
        kind = "folder" if workspace.is_dir() else "workspace"
        self.page.goto(f"{host.url}?{urlencode({kind: workspace})}")
        expect(self.page.locator(".explorer-folders-view")).to_be_visible()
        self.status = self.page.locator("[id='merihari.merihari.status']")
        self.actions = self.page.locator(".action-widget .monaco-list-row.action")
        self.path = None

    def open(self, path, text):
        path.write_bytes(text.encode())
        self.pick(str(path), path.name)
        expect(self.page.locator(f"{EDITOR}.focused[data-uri$='/{path.name}']")).to_be_visible()
        self.path = path

    def run(self, command):
        self.pick(f">{command}", command)

    def pick(self, typed, label):
        self.keys.press("Control+p")
        self.page.locator(".quick-input-box input").fill(typed)
        self.choose(label)

    def choose(self, label, exact=True):
        self.page.locator(".quick-input-list .label-name").get_by_text(label, exact=exact).first.click()

    def go_to(self, text, offset):
        """Put the cursor at a code point of `text`, which the editor holds."""
        before = text[:offset]
        self.keys.press("Control+g")
        self.page.locator(".quick-input-box input").fill(f"::{len(before.encode('utf-16-le')) // 2 + 1}")
        self.keys.press("Enter")
        lines = before.split("\n")
        place = f"Ln {len(lines)}, Col {len(lines[-1]) + 1}"
        expect(self.page.locator("[id='status.editor.selection']")).to_have_text(place)

    def offer(self, title):
        """Open the code actions with `title` selected. Just after an edit it may not be among them yet."""

        def titles():
            self.keys.press("Escape")
            self.keys.press("Control+.")
            expect(self.actions.or_(self.page.locator(".monaco-editor-overlaymessage")).first).to_be_visible()
            return "\n".join(self.actions.all_inner_texts())

        eventually(titles, lambda text: title in text)
        focused = self.page.locator(".action-widget .monaco-list-row.focused")
        eventually(focused.inner_text, lambda text: title in text or self.keys.press("ArrowDown"))

    def act(self, title):
        self.offer(title)
        self.keys.press("Enter")

    def configure(self, settings):
        """Set the user's settings in VS Code's own editor, since code-server does not watch that file."""
        self.run("Preferences: Open User Settings (JSON)")
        editor = self.page.locator(".monaco-editor.focused[data-uri$='/settings.json']")
        expect(editor).to_be_visible()
        self.keys.press("Control+a")
        self.keys.press("Delete")  # or the quotes would be typed around the selection
        self.keys.insert_text(json.dumps(QUIET_SETTINGS | settings))
        expect(self.page.locator(".tab.dirty")).to_have_count(1)
        self.keys.press("Control+s")
        expect(self.page.locator(".tab.dirty")).to_have_count(0)
        self.keys.press("Control+w")
        expect(editor).to_have_count(0)

    def text(self):
        return self._text_over(".view-line")

    def underlined(self):
        return self._text_over(".squiggly-info")

    def highlighted(self):
        return self._text_over(f".view-overlays {MARKER}")

    def holds(self, text):
        """The editor comes to show `text`, and saving writes exactly that."""
        becomes(lambda: "".join(self.text().split()), "".join(text.split()))
        self.keys.press("Control+s")
        becomes(lambda: self.path.read_bytes().decode(), text)
        expect(self.page.locator(".tab.active.dirty")).to_have_count(0)

    def notice(self, text):
        found = self.page.locator(".notification-list-item").filter(has_text=text).first
        expect(found).to_be_visible()
        return found

    def wear(self, theme, kind, settings=None):
        self.configure({"workbench.colorTheme": theme} | (settings or {}))
        expect(self.page.locator(f".monaco-workbench.{kind}")).to_be_visible()

    def photograph(self, name):
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")

    def _text_over(self, selector):
        return self.page.evaluate(TEXT_OVER, [EDITOR, selector])
