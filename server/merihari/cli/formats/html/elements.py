"""HTML in which every string is text unless it was built here."""

from html import escape

from merihari.cli.terminal import visible_lines
from merihari.document.redaction import without_invisible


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


def _text(text: str) -> str:
    # The page may be printed to a CI log, where a line that opens with `::` is a command.
    return "&#10;".join(map(escape, visible_lines(without_invisible(text))))
