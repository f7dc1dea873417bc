"""What the benchmarks that judge Merihari from outside share. They read Markdown themselves, so as not to trust it."""

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

PROGRAM = shlex.join([sys.executable, "-m", "merihari"])
JAPANESE = re.compile(r"[ぁ-んァ-ヶー一-龠々]")
CONTAINER = r"(?sm)^:{3,} *\w.*?^:{3,}$|\{\{[<%] *([\w-]+).*?\{\{[<%] */\1 *[>%]\}\}"

_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin).use(footnote_plugin)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n.*?\n\1\n", re.S)
_NOT_PROSE = re.compile(r"^\s*(:::|!!!|!\[|@\[|<|import |export )|\{\{|\{%", re.M)


def top_level_blocks(text: str) -> list[tuple[Token, int, int]]:
    """Each with its start and end."""
    starts = [0] + [match.end() for match in re.finditer(r"\n|\Z", text)]
    tokens = _MARKDOWN.parse(_FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text))
    spans = ((token, starts[token.map[0]], starts[token.map[1]]) for token in tokens if token.map and not token.level)
    return [(token, start, start + len(text[start:end].rstrip("\n"))) for token, start, end in spans]


def is_prose(text: str, stops: str = "。．！？!?」") -> bool:
    return len(JAPANESE.findall(text)) >= 10 and any(stop in text for stop in stops) and not _NOT_PROSE.search(text)


def run_over(command: str, texts: Sequence[tuple[str, str]]) -> tuple[list[str], bytes]:
    """Saves each (text, suffix) under a name that gives nothing away. Gives the names, and what `command` prints."""
    names = [f"{number}{suffix}" for number, (_, suffix) in enumerate(texts)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in names]
        for path, (text, _) in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8", newline="")
        return names, subprocess.run([*shlex.split(command), *paths], check=True, stdout=subprocess.PIPE).stdout
