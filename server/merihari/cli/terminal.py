"""Speaking to a terminal or a log, where a document's text and name must never act as commands."""

import os
import re
import sys

import click

from merihari.errors import MerihariError
from merihari.messages import Language, language_of

# Controls, line separators, bidirectional overrides, undecodable bytes, and the bracket of a CI log's `##[command]`.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\[")


def visible(text: str) -> str:
    """One line that shows every character and obeys none."""
    return _ACTIVE.sub(lambda match: _spelt(ord(match[0])), text)


def _spelt(code: int) -> str:
    if 0xDC80 <= code <= 0xDCFF:  # how Python carries a byte of a file name that is not UTF-8
        code -= 0xDC00
    return {9: "\\t", 10: "\\n", 13: "\\r"}.get(code) or (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")


def language() -> Language:
    return language_of(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None))


def complain(message: str) -> None:
    click.echo(f"merihari: {visible(message)}", err=True)


def describe(error: Exception) -> str:
    """The cause in one line. With PYTHONDEVMODE=1, a fault of Merihari's own is raised for its traceback."""
    if isinstance(error, MerihariError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    if sys.flags.dev_mode:
        raise error
    return f"internal error: {type(error).__name__}: {error}"


def emit(data: bytes) -> None:
    """Write to standard output in the data's own encoding and line ends, whatever the terminal's are."""
    click.echo(data, nl=False)
