"""Markdown into blocks."""

import re

from merihari.document.blocks import Block, Kind
from merihari.document.prose import trimmed
from merihari.patterns import lazy_regex
from merihari.syntaxes.markdown.cutting import cut
from merihari.syntaxes.markdown.pieces import parse
from merihari.syntaxes.title import is_title

_FRONT_MATTER = lazy_regex(r"\s*+(---|\+\+\+)[ \t]*\n((?:[^\n]*+\n){0,1000}?)(?:\1|\.\.\.)[ \t]*(?=\n)")
_FIELD = lazy_regex(r"""\s*+\Z|^[ \t]*+(?:[^\s:=]{1,100}+[ \t]*+[:=]|[{#])""", re.MULTILINE)
_TITLE = lazy_regex(
    r"""^title[ \t]*+[:=][ \t]*+(?:[>|]-?\s++)?(?:"(.*?)"|'(.*?)'|(.*?))(?:[ \t]++#.*|[ \t]*+)$""", re.MULTILINE
)
_CAPTION = lazy_regex(r"(?:[Tt]able)?: ")


def read_markdown(text: str) -> tuple[list[Block], str]:
    """The blocks and the title."""
    blocks: list[Block] = []
    title, body = "", 0
    # Without a field at the top, the two rules have prose between them.
    if (matter := _FRONT_MATTER.match(text)) and _FIELD.match(matter[2].lstrip()):
        body = matter.end() + 1
        blocks.append(Block(Kind.MATTER, matter.start(1), matter.start() + len(matter[0].rstrip())))
        title = line[line.lastindex or 0].strip() if (line := _TITLE.search(matter[2])) else ""
    for kind, start, end in cut(text, body):
        if kind is not None:
            blocks.append(Block(kind, *trimmed(text, start, end)))
            continue
        for found, first, last, prose in parse(text[start:end]):
            # This runs for every block on every keystroke, and takes half as long as `Block(...)`.
            blocks.append(tuple.__new__(Block, (found, first + start, last + start, prose)))
    if "\n: " in text or "able: " in text:
        _attach_captions(text, blocks)
    headings = (block.prose[0].shown() for block in blocks if block.kind is Kind.HEADING and block.prose)
    return blocks, title or next(headings, "") or _title_line(text, blocks)


def _attach_captions(text: str, blocks: list[Block]) -> None:
    """In pandoc and Quarto, `: caption` above or below a table is part of it."""
    for index in [index for index, block in enumerate(blocks) if block[0] is Kind.TABLE]:
        for beside in (at for at in (index + 1, index - 1) if 0 <= at < len(blocks)):
            if _CAPTION.match(text, blocks[beside].start):
                blocks[beside] = Block(Kind.TABLE, *blocks[beside].span)


def _title_line(text: str, blocks: list[Block]) -> str:
    """A short first line stands in for a missing heading, and becomes one."""
    index = next((at for at, block in enumerate(blocks[:-1]) if block.kind not in (Kind.MATTER, Kind.MARKUP)), None)
    if index is None or (first := blocks[index]).kind is not Kind.PARAGRAPH:
        return ""
    if "\n" in text[first.start : first.end] or not is_title(first.prose[0].text):
        return ""
    blocks[index] = first._replace(kind=Kind.HEADING)
    return first.prose[0].shown()
