"""The files that AsciiDoc brings in."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Include
from merihari.patterns import lazy_regex

_LINE = lazy_regex(
    r"^(?::(?P<attribute>[\w-]++):[ \t]*+(?P<value>.*+)|include::(?P<name>[^\[\n]++)\[(?P<options>.*)\][ \t]*+$)",
    re.MULTILINE,
)
_ATTRIBUTE = lazy_regex(r"\{([\w-]++)\}")
_LEVEL_OFFSET = lazy_regex(r'leveloffset="?([+-]?\d{1,2})')
_IN_PART = lazy_regex(r"\b(?:lines|tags?)=")
_LONGEST_NAME = 1000


def includes(text: str) -> Iterator[Include]:
    attributes, offset = {"docdir": "."}, 0
    for line in _LINE.finditer(text):
        name = (line["name"] or line["value"]).strip()
        name = _ATTRIBUTE.sub(lambda each: attributes.get(each[1], each[0]), name)[:_LONGEST_NAME]
        if line["attribute"] == "leveloffset":
            offset = _with(offset, f"leveloffset={name or 0}")
        elif line["attribute"]:
            attributes[line["attribute"]] = name
        else:
            options = line["options"]
            names = () if "{" in name or "://" in name or _IN_PART.search(options) else (name,)
            level_offset = _with(offset, options)
            yield Include(line.span(), name, (), names, level_offset=level_offset, is_optional="optional" in options)


def _with(offset: int, options: str) -> int:
    """One with a sign is added to the offset so far."""
    if not (given := _LEVEL_OFFSET.search(options)):
        return offset
    return int(given[1]) + (offset if given[1][0] in "+-" else 0)
