"""Each real editor, in a terminal, set up by nothing but its snippet in the docs."""

import os
import re
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

import pytest

import merihari
from extras import need
from formatted import draft as draft_in
from lsp.texts import MISORDERED, NOTE, ORDERED

PAGE = (Path(__file__).parents[2] / "docs/editors.md").read_text("utf-8")
FINDING = "“次に”"
PATIENCE = 60  # seconds


class Editor(NamedTuple):
    heading: str
    command: list[str]
    show_finding: list[str]
    list_actions: list[str]
    swap_title: str
    choose_first: list[str]
    save: list[str]
    list_symbols: list[str]
    marked: str  # how a highlighted phrase looks on the screen


EDITORS = [
    Editor(
        "Neovim",
        ["nvim"],
        ["]d"],
        ["gra"],
        "1: Swap the two",
        ["1", "Enter"],
        [":w", "Enter"],
        ["gO"],
        r"\x1b\[48;[\d;]+m{}",
    ),
    Editor("Helix", ["hx"], ["]d"], ["Space", "a"], "Swap the two", ["Enter"], [":w", "Enter"], ["Space", "s"], "⟦{}⟧"),
    Editor(
        "Emacs (Eglot)",
        ["emacs", "-nw", "--no-splash"],
        ["M-x", "flymake-goto-next-error", "Enter"],
        ["M-x", "eglot-code-actions", "Enter"],
        "default Swap the two",
        ["Enter"],
        ["C-x", "C-s"],
        ["M-x", "imenu", "Enter", "Tab"],
        "⟦{}⟧",
    ),
]


class Terminal:
    """A tmux server of its own."""

    def __init__(self, home):
        self.home = home
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "LC_", "TMUX"))}
        self.environment = inherited | {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", "COLORTERM": "truecolor"}

    def tmux(self, *arguments):
        # The socket's path is relative because the limit on its length is short.
        command = ["tmux", "-u", "-f", os.devnull, "-S", "socket", *arguments]
        return subprocess.run(command, cwd=self.home, env=self.environment, capture_output=True, check=True).stdout

    def press(self, keys):
        self.tmux("send-keys", *keys)

    def wait_for(self, pattern, nudge=None):
        deadline = time.monotonic() + PATIENCE
        colours = ["-e"] if "x1b" in pattern else []
        while not re.search(pattern, screen := self.tmux("capture-pane", "-p", *colours).decode()):
            assert time.monotonic() < deadline, f"{pattern} is not on the screen:\n{screen}"
            if nudge:
                self.press(nudge)
            time.sleep(0.5 if nudge else 0.1)  # Helix asks for hints once it has been idle for 0.25 s


def install_snippets(heading, home):
    section = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    snippets = re.findall(r"In `~/(\S+)`:\n\n```\w+\n(.*?)```", section, re.DOTALL)
    assert snippets
    for name, snippet in snippets:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(snippet, "utf-8")


@pytest.fixture
def terminal(editor, tmp_path):
    for program in ("tmux", editor.command[0]):
        need(shutil.which(program), program)
    install_snippets(editor.heading, tmp_path)
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.tmux("kill-server")


@pytest.mark.parametrize(("name", "syntax"), [("原稿 1.md", "markdown"), ("draft.txt", "plain")])
@pytest.mark.parametrize("editor", EDITORS, ids=lambda editor: editor.command[0])
def test_a_writer_sees_both_features_and_mends_the_order(editor, terminal, name, syntax):
    # The emoji would shift every later position on its line if the encodings were confused.
    before, after = (f"{text}\n{NOTE}".replace("少量", "😀少量") for text in (MISORDERED, ORDERED))
    draft = terminal.home / name
    draft.write_text(before, "utf-8")
    terminal.tmux("new-session", "-d", "-x", "320", "-y", "50", *editor.command, name)

    highlights = merihari.analyze(before, syntax=syntax).emphasis
    assert highlights
    for start, end in highlights:
        terminal.wait_for(editor.marked.format(re.escape(before[start:end])), nudge=["Home"])
    terminal.wait_for(FINDING, nudge=editor.show_finding)
    terminal.press(editor.show_finding)
    terminal.press(editor.list_actions)
    terminal.wait_for(editor.swap_title)
    terminal.press(editor.choose_first)
    terminal.wait_for(r"(?s)まず、.*次に、.*最後に、")
    terminal.press(editor.save)
    deadline = time.monotonic() + PATIENCE
    while not (draft.exists() and draft.read_bytes() == after.encode()):
        assert time.monotonic() < deadline, draft.read_text("utf-8")
        time.sleep(0.1)


@pytest.mark.parametrize(
    ("suffix", "syntax"),
    [("tex", "latex"), ("re", "review"), ("rst", "rst"), ("adoc", "asciidoc"), ("typ", "typst")]
    + [(suffix, "markdown") for suffix in ("mdx", "qmd", "Rmd")],
)
@pytest.mark.parametrize("editor", EDITORS, ids=lambda editor: editor.command[0])
def test_each_format_is_served(editor, terminal, suffix, syntax):
    (terminal.home / f"draft.{suffix}").write_text(draft_in(syntax), "utf-8")
    terminal.tmux("new-session", "-d", "-x", "320", "-y", "50", *editor.command, f"draft.{suffix}")
    terminal.wait_for("写真の控えを作る")
    terminal.wait_for(FINDING, nudge=editor.show_finding)


@pytest.mark.parametrize("editor", EDITORS, ids=lambda editor: editor.command[0])
def test_a_draft_that_could_hardly_be_read_says_so(editor, terminal):
    (terminal.home / "draft.md").write_text(f"# 手順\n\n```\n{MISORDERED}", "utf-8")
    terminal.tmux("new-session", "-d", "-x", "320", "-y", "50", *editor.command, "draft.md")
    terminal.wait_for("最後に")
    terminal.wait_for("Japanese characters were read as prose", nudge=editor.show_finding)


@pytest.mark.parametrize("editor", EDITORS, ids=lambda editor: editor.command[0])
def test_the_outline_lists_each_paragraph_by_its_key_sentence(editor, terminal):
    key = "大切なのは、同じ写真を必ず二か所に置いておくことです。"
    (terminal.home / "draft.txt").write_text(f"{MISORDERED}\n撮りためた写真が増えました。{key}\n", "utf-8")
    terminal.tmux("new-session", "-d", "-x", "320", "-y", "50", *editor.command, "draft.txt")
    terminal.wait_for("撮りためた写真")
    terminal.wait_for(FINDING, nudge=editor.show_finding)
    terminal.press(editor.list_symbols)
    terminal.wait_for(f"(?<!。){key}")  # in the draft itself it follows another sentence
