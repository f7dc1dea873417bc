"""One VS Code window, used as a writer uses it: by keys and clicks, reading only what is on screen."""

import json
import shutil
from contextlib import contextmanager, suppress
from urllib.parse import quote, urlencode

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect, sync_playwright

from vscode.code_server import CLIENT, PATIENCE, QUIET_SETTINGS, becomes, eventually, require
from vscode.drafts import phrases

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
def chromium():
    program = require(shutil.which("chromium"), "chromium on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser,
    ):
        yield browser


def _units(text):
    return len(text.encode("utf-16-le")) // 2


class Window:
    def __init__(self, browser, host, workspace=None, **options):
        """With no `workspace`, an empty window. Each is a new user's, since it has storage of its own."""
        self.page = browser.new_page(**{"viewport": {"width": 1200, "height": 800}, "locale": "en-US"} | options)
        self.page.set_default_timeout(PATIENCE * 1000)
        self.keys = self.page.keyboard
        query = {"folder" if workspace.is_dir() else "workspace": workspace} if workspace else {"ew": "true"}
        self.page.goto(f"{host.url}?{urlencode(query)}")
        expect(self.page.locator(".editor-group-watermark")).to_be_visible()
        if workspace:
            eventually(self._shows_folders, wanted=": the workspace has no folders")
        self.status = self.page.locator("[id='merihari.merihari.status']")
        self.actions = self.page.locator(".action-widget .monaco-list-row.action")
        self.path = None

    def _shows_folders(self):
        """Now and then code-server opens a workspace without its folders, even with no extension, until reloaded."""
        with suppress(PlaywrightTimeoutError):
            self.page.locator(".explorer-folders-view").wait_for(timeout=20_000)
            return True
        self.page.reload()

    def open(self, path, text):
        path.write_bytes(text.encode())
        self.pick(str(path), path.name)
        expect(self.page.locator(f"{EDITOR}.focused[data-uri$='/{quote(path.name)}']")).to_be_visible()
        self.path = path

    def leave_panel(self):
        """A web view passes its keys on only after a while."""
        self.keys.press("Control+1")
        expect(self.page.locator(f"{EDITOR}.focused")).to_be_visible()

    def run(self, command):
        self.pick(f">{command}", command)

    def pick(self, typed, label):
        """The list is made as it opens, so in a new window it may lack an extension's commands."""

        def is_listed():
            self.keys.press("Control+p")
            self.page.locator(".quick-input-box input").fill(typed)
            with suppress(PlaywrightTimeoutError):
                self._choice(label).wait_for(timeout=10_000)
                return True
            self.keys.press("Escape")

        eventually(is_listed)
        self.choose(label)

    def choose(self, label, exact=True):
        self._choice(label, exact).click()

    def _choice(self, label, exact=True):
        return self.page.locator(".quick-input-list .label-name").get_by_text(label, exact=exact).first

    def go_to(self, text, offset):
        """Put the cursor at a code point of `text`, which the editor holds."""
        self.leave_panel()
        self.keys.press("Control+g")
        self.page.locator(".quick-input-box input").fill(f"::{_units(text[:offset]) + 1}")
        self.keys.press("Enter")
        self.has_cursor(text, offset)

    def has_cursor(self, text, offset):
        lines = text[:offset].split("\n")
        place = f"Ln {len(lines)}, Col {len(lines[-1]) + 1}"
        expect(self.page.locator("[id='status.editor.selection']")).to_have_text(place)

    def select(self, text, phrase):
        self.go_to(text, text.index(phrase))
        for _ in phrase:
            self.keys.press("Shift+ArrowRight")

    def compose(self, *candidates):
        """Type through an IME, pausing at each candidate, and accept the last."""
        ime = self.page.context.new_cdp_session(self.page)
        for candidate in candidates:
            end = _units(candidate)
            ime.send("Input.imeSetComposition", {"text": candidate, "selectionStart": end, "selectionEnd": end})
            yield candidate
        ime.send("Input.insertText", {"text": candidates[-1]})
        ime.detach()

    def undo(self):
        self.keys.press("Control+1")
        self.keys.press("Control+z")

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

    def review(self, draft, title="Review Word Document"):
        self.keys.press("Control+1")
        self.keys.press("Control+Shift+E")
        self.page.locator(".explorer-item", has_text=draft.name).click(button="right")
        self.choose_in_menu(title)

    def choose_in_menu(self, title):
        item = self.page.get_by_role("menuitem", name=title)
        expect(item).to_be_visible()
        # A menu ignores the mouse for a moment after it opens.
        eventually(lambda: not item.is_visible() or item.click())

    def configure(self, settings):
        """Set the user's settings in VS Code's own editor, since code-server does not watch that file."""
        self.keys.press("F8")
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
        self.saves(text)

    def saves(self, text):
        """Saves more than once, since an edit of white space alone may still be on its way."""
        becomes(lambda: self.keys.press("Control+s") or self.path.read_bytes().decode(), text)
        expect(self.page.locator(".tab.active.dirty")).to_have_count(0)

    def shows_findings(self, text, syntax="markdown"):
        """Of a draft whose one slip is 次に before まず."""
        eventually(self.underlined, lambda underlined: underlined.startswith("次に"))
        assert phrases(text, syntax)
        becomes(self.highlighted, phrases(text, syntax))

    def tidy(self):
        """Close every editor, unsaved or not, and every notice."""
        self.keys.press("Escape")
        tabs = self.page.locator(".tab")
        while count := tabs.count():
            self.keys.press("F6")
            expect(tabs).not_to_have_count(count)
        self.clear_notices()

    def clear_notices(self):
        self.keys.press("F7")
        expect(self.page.locator(".notification-list-item")).to_have_count(0)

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
