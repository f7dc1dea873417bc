"""How a transcript spells a Word document: like Markdown, with invisible marks that nothing typed can be taken for."""

import re

from merihari.document.blocks import Kind

# Each opens and closes a stretch of text.
BOLD, LINK, STYLED, STRUCK, VERBATIM = TOGGLES = ("\u206a", "\u206b", "\u206c", "\u206d", "\u206e")
# Each opens a paragraph that is not prose.
LEADS = {Kind.CODE: "\u2061", Kind.MATH: "\u2062", Kind.IMAGE: "\u2063", Kind.MARKUP: "\u2064"}
BREAK = "---"
UNSTYLED_LEVEL = 12  # below the title and Word's nine levels

_RESERVED = re.compile(f"[{''.join([*TOGGLES, *LEADS.values()])}]")
_LINE_END = re.compile("[\r\n]")


def without_marks(text: str) -> str:
    return _RESERVED.sub("", text)


def literal(text: str) -> str:
    """The writer's text at the same length. A word joiner is as invisible, and is not read."""
    return _LINE_END.sub(" ", _RESERVED.sub("\u2060", text))
