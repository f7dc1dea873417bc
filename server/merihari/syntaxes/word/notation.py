"""How a transcript spells a Word document, and reading one into blocks.

It is like Markdown, with invisible marks that nothing typed can be taken for.
"""

import re
from collections.abc import Iterator

from merihari.document.blocks import Block, Kind
from merihari.document.builder import ProseBuilder
from merihari.document.cache import cached_by_text
from merihari.document.prose import ATOM, Mark, Prose
from merihari.patterns import lazy_regex
from merihari.syntaxes.markdown.inline import finish
from merihari.syntaxes.title import is_title
from merihari.syntaxes.unknown_notation import KNOWN

# Each opens and closes a stretch of text.
BOLD, LINK, STYLED, STRUCK, VERBATIM = TOGGLES = ("\u206a", "\u206b", "\u206c", "\u206d", "\u206e")
# Each opens a paragraph that is not prose.
LEADS = {Kind.CODE: "\u2061", Kind.MATH: "\u2062", Kind.IMAGE: "\u2063", Kind.MARKUP: "\u2064", Kind.EDGE: "\u206f"}
# Each is a paragraph. They stand around a layout table, and around each of its cells that is read.
OPENS, CLOSES = (LEADS[Kind.EDGE] + mark for mark in ("\u2061", "\u2062"))
ELSEWHERE = LEADS[Kind.MARKUP] * 2  # stands for text that the body takes in from another file
BREAK = "---"
UNSTYLED_LEVEL = 12  # below the title and Word's nine levels

_RESERVED = lazy_regex(f"[{''.join([*TOGGLES, *LEADS.values()])}]")
_LINE_END = lazy_regex("[\r\n]")

_PARAGRAPH = lazy_regex(r"^[ \t]*+([^\S\n]*+\S[^\n]*+(?>\n[^\S\n]*+\S[^\n]*+)*+)", re.MULTILINE)
_LEAD_PATTERNS = {
    **LEADS,
    Kind.HEADING: "#++ ",
    Kind.LIST: r"(?:-|[0-9]{1,9}\.) ",
    Kind.QUOTE: "> ",
    Kind.TABLE: r"\| ",
    Kind.BREAK: rf"{BREAK}\Z",
}
_LEAD = lazy_regex("|".join(f"(?P<{kind.name}>{lead})" for kind, lead in _LEAD_PATTERNS.items()))
_STRETCH = lazy_regex(f"{VERBATIM}([^{VERBATIM}]*+){VERBATIM}|[^{''.join(TOGGLES)}]++|.")
_MARKS = {BOLD: int(Mark.BOLD), LINK: int(Mark.LINK), STYLED: int(Mark.STYLED), STRUCK: int(Mark.STRUCK)}
_SENTENCE_END = lazy_regex("[。！？!?]")


def without_marks(text: str) -> str:
    return _RESERVED.sub("", text)


def literal(text: str) -> str:
    """The writer's text at the same length. A word joiner is as invisible, and is not read."""
    return _LINE_END.sub(" ", _RESERVED.sub("\u2060", text))


def read_transcript(text: str) -> tuple[list[Block], str]:
    """The blocks and the title."""
    blocks = [_block(text, *group) for group in _groups(text)]
    headings = (block.prose[0].shown() for block in blocks if block.kind is Kind.HEADING and block.prose)
    if title := next(headings, ""):
        return blocks, title
    # As in Markdown, a short first line stands in for a missing heading.
    if len(blocks) > 1 and blocks[0].kind is Kind.PARAGRAPH and is_title(blocks[0].prose[0].text):
        return [blocks[0]._replace(kind=Kind.HEADING), *blocks[1:]], blocks[0].prose[0].shown()
    return blocks, ""


def _groups(text: str) -> Iterator[tuple[Kind, int, list[tuple[int, int]]]]:
    """Each block's kind, its start, and its paragraphs without their leads. Word has no list, only its items."""
    kind, start, numbered = Kind.BREAK, 0, False
    parts: list[tuple[int, int]] = []
    for match in _PARAGRAPH.finditer(text):
        first, last = match.start(1), match.start(1) + len(match[1].rstrip(" \t"))
        lead = _LEAD.match(text, first, last)
        found = Kind[lead.lastgroup or ""] if lead else Kind.PARAGRAPH
        is_new_list = found is Kind.LIST and first == match.start() and text[first].isdigit() != numbered
        if found is not kind or kind not in (Kind.LIST, Kind.QUOTE, Kind.CODE) or is_new_list:
            if parts:
                yield kind, start, parts
            kind, start, parts, numbered = found, first, [], text[first].isdigit()
        parts.append((lead.end() if lead else first, last))
    if parts:
        yield kind, start, parts


def _block(text: str, kind: Kind, start: int, parts: list[tuple[int, int]]) -> Block:
    runs: list[Prose] = []
    if kind in (Kind.PARAGRAPH, Kind.HEADING, Kind.LIST, Kind.QUOTE):
        runs = [_prose(text[first:last], first - start) for first, last in parts]
    if kind is Kind.PARAGRAPH:
        kind = _paragraph_kind(runs[0])
    if kind is Kind.HEADING:
        runs = [run for run in runs if run.text]
    elif kind is not Kind.PARAGRAPH:
        runs = [run for run in runs if kind in (Kind.LIST, Kind.QUOTE) and run.is_japanese()]
    return Block(kind, start, parts[-1][1], tuple(runs))


@cached_by_text
def _prose(source: str, base: int) -> Prose:
    builder, mark, typed = ProseBuilder(), 0, []
    for match in _STRETCH.finditer(source):
        typed.append(KNOWN * len(match[0]) if match[0][0] in TOGGLES else match[0])
        if match[0] in TOGGLES:
            mark ^= _MARKS.get(match[0], 0)
        elif match[1] is not None:
            builder.atom(match[1], base + match.start(), base + match.end(), mark)
        else:
            builder.copy(match[0], base + match.start(), mark)
    return finish(builder, "".join([*typed, KNOWN]), base)


def _paragraph_kind(prose: Prose) -> Kind:
    if not _SENTENCE_END.search(prose.text):
        if not prose.text.strip(ATOM + " ") or (prose.marks & Mark.LINK.value).all():
            return Kind.LINK
        if (prose.marks & Mark.BOLD.value).all() and prose.text[0] + prose.text[-1] != "「」":
            return Kind.HEADING
    return Kind.PARAGRAPH if prose.is_japanese() else Kind.FOREIGN
