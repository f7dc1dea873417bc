"""Source text into a document."""

import re

from merihari.errors import LimitError
from merihari.text.cache import make_room_for
from merihari.text.document import Document, Syntax
from merihari.text.markdown import read_markdown
from merihari.text.plain import read_plain

MAX_CHARACTERS = 2_000_000

_SURROGATE = re.compile("[\ud800-\udfff]")


def read(source: str, syntax: Syntax) -> Document:
    if len(source) > MAX_CHARACTERS:
        raise LimitError(f"{len(source):,} characters is over the limit of {MAX_CHARACTERS:,}")
    make_room_for(source)
    blocks, title = (read_markdown if syntax == "markdown" else read_plain)(_readable(source))
    return Document(source, syntax, tuple(blocks), title)


def _readable(source: str) -> str:
    """The same text at the same offsets, with only LF line ends and nothing that a parser refuses."""
    text = source.replace("\0", "\ufffd")
    try:
        text.encode("utf-16")  # several times faster than a search
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    return (" " + text[1:] if text.startswith("\ufeff") else text) + "\n"
