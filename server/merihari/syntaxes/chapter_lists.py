"""Files that only list a book's chapters: those of Re:VIEW, Quarto and mdBook."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING
from urllib.parse import unquote

from merihari.document.blocks import Include, readable
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.patterns import lazy_regex

if TYPE_CHECKING:
    from yaml import Node

ReadBeside = Callable[[str], str]  # the text of a file in the same folder, or nothing

_LINK = lazy_regex(
    r"<!--[\s\S]*?(?:-->|\Z)"
    r"|^[ \t]*+(?:[-*+][ ]++)?\[.{0,500}\]\(<?(?P<target>[^()<>#:\n]++)(?:#[^()\n]*+)?>?\)[ \t]*+$",
    re.MULTILINE,
)
_QUARTO_SUFFIXES = (".qmd", ".md", ".rmd", ".ipynb")


def _review(text: str, read_beside: ReadBeside) -> Iterator[Include]:
    folder = next((each.value for each in _scalars(read_beside("config.yml"), [["contentdir"]])), "")
    for each in _scalars(text, [["PREDEF"], ["CHAPS"], ["APPENDIX"], ["POSTDEF"]]):
        if each.value.endswith(".re"):  # or else it is the title of a part
            yield _page(each, f"{folder or '.'}/{each.value}", each.value)


def _quarto(text: str, read_beside: ReadBeside) -> Iterator[Include]:
    for each in _scalars(text, [["book", "chapters"], ["book", "appendices"]]):
        if each.value.lower().endswith(_QUARTO_SUFFIXES):
            yield _page(each, each.value)


def _summary(text: str, read_beside: ReadBeside) -> Iterator[Include]:
    for link in _LINK.finditer(readable(text)):
        if name := unquote(link["target"] or "").strip():
            yield Include(link.span("target"), name, (), (name.lstrip("/"),), is_page=True)


def _mdbook(text: str, read_beside: ReadBeside) -> Iterator[Include]:
    try:
        book = tomllib.loads(text).get("book")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MerihariError(_("not valid TOML: {error}").format(error=error)) from error
    if isinstance(book, dict):
        name = f"{book.get('src', 'src')}/SUMMARY.md"
        yield Include((0, 0), name, (), (name,), is_page=True)


CHAPTER_LISTS: dict[str, Callable[[str, ReadBeside], Iterator[Include]]] = {
    "catalog.yml": _review,
    "_quarto.yml": _quarto,
    "_quarto.yaml": _quarto,
    "SUMMARY.md": _summary,
    "book.toml": _mdbook,
}


def _page(scalar: "Node", *names: str) -> Include:
    return Include((scalar.start_mark.index, scalar.end_mark.index), scalar.value, (), names, is_page=True)


def _scalars(text: str, key_paths: Sequence[Sequence[str]]) -> Iterator["Node"]:
    """All the keys and values under each of these keys, in order. Nodes know their places, as plain values do not."""
    import yaml  # few documents need it

    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise MerihariError(_("not valid YAML: {error}").format(error=" ".join(str(error).split()))) from error
    for keys in key_paths:
        nodes, seen = [root], set()
        for key in keys:
            pairs = (pair for node in nodes if isinstance(node, yaml.MappingNode) for pair in node.value)
            nodes = [value for name, value in pairs if name.value == key]
        while nodes:
            if isinstance(node := nodes.pop(), yaml.ScalarNode):
                yield node
            elif isinstance(node, tuple):
                nodes += reversed(node)
            elif node and node not in seen:  # an alias may lead round in a circle
                seen.add(node)
                nodes += reversed(node.value)
