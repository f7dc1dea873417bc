"""The pages that a toctree of Sphinx lists, in reStructuredText or in MyST."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Include
from merihari.patterns import lazy_regex

_ENTRY = lazy_regex(r"^[ \t]*+(?![:\s]|---|\w++: )(?:.*<(?P<titled>[^<>\n]++)>|(?P<bare>.*\S))[ \t]*+$", re.MULTILINE)
_SUFFIXES = (".rst", ".md", ".rest", ".ipynb", "")
_GENERATED = ("self", "genindex", "modindex", "search")


def toctree_pages(text: str, start: int, end: int) -> Iterator[Include]:
    """`text[start:end]` is the directive's body."""
    has_patterns = "glob:" in text[start:end]
    for entry in _ENTRY.finditer(text, start, end):
        name = entry["titled"] or entry["bare"]
        if "://" not in name and name not in _GENERATED:
            names = tuple(name.lstrip("/") + suffix for suffix in _SUFFIXES)
            is_pattern = has_patterns and any(sign in name for sign in "*?[")
            yield Include.of(entry.span(entry.lastindex or 0), name, names)._replace(
                is_page=True, is_pattern=is_pattern
            )
