"""Speaking to a terminal or a log, where a document's text and name must never act as commands."""

import io
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

from merihari.errors import MerihariError
from merihari.messages import _, os_reason

# Controls, line separators, bidirectional overrides, undecodable bytes, and the bracket of a CI log's `##[command]`.
ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\[")


def visible(text: str) -> str:
    """One line that shows every character and obeys none."""
    return ACTIVE.sub(lambda match: _spelt(ord(match[0])), text)


def shown_path(name: str) -> str:
    """Fit to open a line: in a GitHub Actions log, one that opens with `::` is a command."""
    return visible(f"./{name}" if name.lstrip().startswith("::") else name)


def visible_lines(text: str) -> list[str]:
    """A passage that keeps its lines and tabs."""
    return ["\t".join(map(visible, line.split("\t"))) for line in re.split(r"\r\n?|\n", text)]


def _spelt(code: int) -> str:
    if 0xDC80 <= code <= 0xDCFF:  # how Python carries a byte of a file name that is not UTF-8
        code -= 0xDC00
    return {9: "\\t", 10: "\\n", 13: "\\r"}.get(code) or (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")


def prepare_streams() -> None:
    """A pipe gets UTF-8, not Windows's code page, unless PYTHONIOENCODING names another encoding that has Japanese."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = "PYTHONIOENCODING" in os.environ and "あ".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding=None if is_chosen or stream.isatty() else "utf-8", errors="backslashreplace")


def say(line: str = "", *, err: bool = False) -> None:
    """Styles are dropped unless the line goes to a terminal."""
    click.echo(line, err=err, color=False if os.environ.get("NO_COLOR") else None)


def complain(message: str) -> None:
    say(f"merihari: {visible(message)}", err=True)


def describe(error: Exception) -> str:
    """The cause in one line. With PYTHONDEVMODE=1, a fault of Merihari's own is raised for its traceback."""
    if isinstance(error, MerihariError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {os_reason(error)}" if error.filename else os_reason(error)
    if isinstance(error, MemoryError):
        return _("out of memory")
    if sys.flags.dev_mode:
        raise error
    return _("internal error: {error}").format(error=f"{type(error).__name__}: {error}")


def emit(data: bytes) -> None:
    """Write to standard output in the data's own encoding and line ends, whatever the terminal's are."""
    click.echo(data, nl=False)


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


@contextmanager
def progress_bar(share: float, label: str) -> Iterator[None]:
    """Drawn only while waiting, so that results and questions always find a clean line."""
    bar = f"[{'=' * int(30 * share):30}] {visible(label)}"
    try:
        click.echo(f"{bar}\r", nl=False, err=True)
        yield
    finally:
        click.echo(f"{' ' * columns(bar)}\r", nl=False, err=True)


@contextmanager
def progress_line() -> Iterator[Callable[[str, float], None]]:
    """Gives a function that draws the bar anew, if there is a terminal."""
    with ExitStack() as drawn:

        def show(label: str, share: float) -> None:
            drawn.close()
            if sys.stderr.isatty():
                drawn.enter_context(progress_bar(share, label))

        yield show
