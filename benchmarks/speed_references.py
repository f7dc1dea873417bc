"""The texts that are timed, and the programs that Merihari is timed against."""

import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click
from sudachipy import Dictionary

from merihari.document.blocks import Kind
from merihari.syntaxes import read
from merihari.workspace.files import read_file

TEXTLINT_PACKAGES = ("textlint@15.8.0", "textlint-rule-preset-ja-technical-writing@12.0.2")
_TEXTLINT_HOME = Path(__file__).parents[1] / ".cache/textlint"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def manuscript(folder: Path, length: int) -> str:
    """The headings and paragraphs of the folder's Markdown. Code and tables would only make the work lighter."""
    pieces, total = [], 0
    for piece in _prose(folder):
        pieces.append(piece)
        if (total := total + len(piece)) >= length:
            return "".join(pieces)[:length]
    raise click.ClickException(f"{folder} has {total:,} characters of Markdown prose; {length:,} are needed")


def textlint(path: Path) -> list[str]:
    """The command that checks `path`. The first call installs it."""
    modules = _TEXTLINT_HOME / "node_modules"
    if not modules.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", _TEXTLINT_HOME, *TEXTLINT_PACKAGES], check=True)
    rules = ["--no-textlintrc", "--rules-base-directory", str(modules), "--preset", "ja-technical-writing"]
    return [str(modules / ".bin/textlint"), *rules, "--format", "json", str(path)]


def sudachi_pass(text: str) -> float:
    """Tokenising alone, line by line, with the dictionary warm."""
    tokenizer, lines = Dictionary().tokenizer(), text.splitlines()
    return statistics.median(seconds(lambda: sum(len(tokenizer.tokenize(line)) for line in lines)) for _ in range(7))


def _prose(folder: Path) -> Iterator[str]:
    paths = sorted(folder.rglob("*.md"))
    random.Random(0).shuffle(paths)
    for path in paths:
        document = read(read_file(path).text.replace("\r", ""), "markdown")
        for block in document.blocks:
            if block.kind in (Kind.PARAGRAPH, Kind.HEADING):
                yield document.source[block.start : block.end] + "\n\n"
