"""How a transcript spells a Word document: like Markdown, with invisible marks that nothing typed can be taken for."""

import re

from merihari.document.blocks import Kind

# Each opens and closes a stretch of text.
BOLD, LINK, STYLED, STRUCK, VERBATIM = TOGGLES = ("\u206a", "\u206b", "\u206c", "\u206d", "\u206e")
# Each opens a paragraph that is not prose.
LEADS = {Kind.CODE: "\u2061", Kind.MATH: "\u2062", Kind.IMAGE: "\u2063", Kind.MARKUP: "\u2064", Kind.EDGE: "\u206f"}
# Each is a paragraph. They stand around a layout table, and around each of its cells that is read.
OPENS, CLOSES = (LEADS[Kind.EDGE] + mark for mark in ("\u2061", "\u2062"))
ELSEWHERE = LEADS[Kind.MARKUP] * 2  # stands for text that the body takes in from another file
BREAK = "---"
UNSTYLED_LEVEL = 12  # below the title and Word's nine levels

_RESERVED = re.compile(f"[{''.join([*TOGGLES, *LEADS.values()])}]")
_LINE_END = re.compile("[\r\n]")


def without_marks(text: str) -> str:
    return _RESERVED.sub("", text)


def literal(text: str) -> str:
    """The writer's text at the same length. A word joiner is as invisible, and is not read."""
    return _LINE_END.sub(" ", _RESERVED.sub("\u2060", text))
