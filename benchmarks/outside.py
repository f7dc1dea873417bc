"""What the benchmarks that judge Merihari from outside share. They read Markdown themselves, so as not to trust it."""

import re
import shlex
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

Span = tuple[int, int]

SYNTAX_OF = {".md": "markdown", ".mdx": "markdown", ".markdown": "markdown", ".txt": "plain"}
PROGRAM = shlex.join([sys.executable, "-m", "merihari"])
JAPANESE = re.compile(r"[ぁ-んァ-ヶー一-龠々]")
CONTAINER = r"(?sm)^:{3,} *\w.*?^:{3,}$|\{\{[<%] *([\w-]+).*?\{\{[<%] */\1 *[>%]\}\}"

_NOT_JAPANESE = re.compile("[^ぁ-ゖァ-ヺー一-鿿々]+")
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


def prose_blocks(text: str, suffix: str) -> list[Span | None]:
    """Top-level blocks in order: a span for Japanese prose, None for anything else."""
    if suffix == ".txt":
        rules = [m.end() for m in re.finditer(r"^-{20,}$", text, re.M)]
        body = range(rules[1] if len(rules) > 1 else 0, (text + "\n底本").find("\n底本"))
        spans = [m.span() if m.start() in body else None for m in re.finditer(r"^.*$", text, re.M)]
    else:
        nested = [range(*m.span()) for m in re.finditer(CONTAINER, text)]
        spans = [
            (start, end) if token.type == "paragraph_open" and not any(start in r for r in nested) else None
            for token, start, end in top_level_blocks(text)
        ]
    return [span if span and is_prose(text[span[0] : span[1]]) else None for span in spans]


def japanese(text: str) -> str:
    return _NOT_JAPANESE.sub("", text)


def sources(root: Path) -> Iterator[tuple[str, list[Path]]]:
    """Each subfolder's name, and its Markdown and plain text in a fixed pseudo-random order."""
    for source in sorted(path for path in root.iterdir() if path.is_dir()):
        paths = [path for path in source.rglob("*") if path.suffix in SYNTAX_OF]
        yield source.name, sorted(paths, key=lambda path: zlib.crc32(path.name.encode()))


def run_over(command: str, texts: Sequence[tuple[str, str]]) -> tuple[list[str], bytes]:
    """Saves each (text, suffix) under a name that gives nothing away. Gives the names, and what `command` prints."""
    names = [f"{number}{suffix}" for number, (_, suffix) in enumerate(texts)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in names]
        for path, (text, _) in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8", newline="")
        return names, subprocess.run([*shlex.split(command), *paths], check=True, stdout=subprocess.PIPE).stdout
