"""HTML in which every string is text unless it was built here."""

import re
from html import escape

from merihari.cli.terminal import visible_lines

# They show nothing, and a Word document's transcript is marked up with them.
_INVISIBLE = re.compile("[\u2060-\u2064\u206a-\u206f]")
BLANK = "\u2060"  # one of them


class Html(str):
    __slots__ = ()


def tag(name: str, *children: str, **attributes: str | None) -> Html:
    """`name` may carry classes, as in `p.note`."""
    name, *classes = name.split(".")
    given = {"class": " ".join(filter(None, classes)) or None, **attributes}
    opening = "".join(f' {key.replace("_", "-")}="{_text(value)}"' for key, value in given.items() if value is not None)
    return Html(f"<{name}{opening}>{join(*children)}</{name}>")


def join(*children: str) -> Html:
    return Html("".join(child if isinstance(child, Html) else _text(child) for child in children))


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def _text(text: str) -> str:
    # The page may be printed to a CI log, where a line that opens with `::` is a command.
    return "&#10;".join(map(escape, visible_lines(without_invisible(text))))
