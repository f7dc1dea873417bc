"""One piece of CommonMark into blocks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pyromark

from merihari.document.blocks import Block, Kind
from merihari.document.builder import ProseBuilder
from merihari.document.cache import cached_by_text
from merihari.document.prose import ATOM, Mark, Prose, Span, trimmed
from merihari.patterns import lazy_regex
from merihari.syntaxes.markdown.cutting import MAX_NESTING, too_deep
from merihari.syntaxes.markdown.inline import CODE_SPAN, TEMPLATE_TAG, InlineReader, finish

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
_KINDS = {
    "Paragraph": Kind.PARAGRAPH, "Heading": Kind.HEADING, "List": Kind.LIST, "Item": Kind.LIST,
    "BlockQuote": Kind.QUOTE, "Table": Kind.TABLE, "CodeBlock": Kind.CODE, "HtmlBlock": Kind.MARKUP,
    "FootnoteDefinition": Kind.NOTE,
}  # fmt: skip
_NO_MARKUP = lazy_regex(r"(?>(?:[^\x00-\x7f]|[A-Za-z])[^\n*_`~$\[<&\\|]*+\n)++")
_PARAGRAPH_LINE = lazy_regex(r"\n(?=　)|(?<=[。！？」』*])\\? *+\n(?=\**[「『])")
_HARD_BREAK = lazy_regex(r"\\ ?\n\Z")
_HARD_BREAK_AT_CRLF = lazy_regex(r"\\(?<=[^\s\\]\\) \n(?=[ \t]*+\S)")  # whose CR has become a space
_NOT_A_TAG = lazy_regex(r"""<(?=/?[^\x00-\x7f]|\w++ [^<>="'\x80-\U0010ffff]*+[^\x00-\x7f])""", re.ASCII)
_WIDE_BLANK_LINE = lazy_regex(r"\n[^\S\n]++(?=\n)")
_CONTAINER_LINE = lazy_regex(r"(\n[ \t>]*+):::")
_SENTENCE_END = lazy_regex("[。！？!?]")
_UNSPACED_HEADING = lazy_regex("##+[^#]")
_PICTURE_SIZE = lazy_regex(r"(?<=[^\s(]) =\d*x\d*(?=\))")  # Zenn's and Qiita's
_TAG = lazy_regex(r"<(/?)([A-Za-z][\w.]*+)[^<>]*+(?<!/)>|\{\{[<%] *+(/?)([\w-]++)|\{%-? *+(end)?(\w++)")
_EXHIBIT = lazy_regex(
    r"(?><(?:div|p|a|center|span)\b[^<>]*+>\s*+)*+<(?:(?P<table>table)|img|figure|picture|video|iframe|svg)\b"
)
_HTML_HEADING = lazy_regex(
    r"<!--[\s\S]*?(?:-->|\Z)|^[ \t]*+<h([1-6])(?:\s[^<>]*+)?>(?P<words>[\s\S]{1,1000}?)</h\1>(?= *+$)",
    re.IGNORECASE | re.MULTILINE,
)
_VOID_TAGS = {"source", "br", "img", "hr", "wbr", "input", "rt", "rp"}


@cached_by_text
def parse(piece: str) -> tuple[Block, ...]:
    """Offsets count from the start of the piece."""
    blocks = tuple(part for block in _blocks(piece) for part in _split_at_indents(piece, block))
    return blocks or ((Block(Kind.MARKUP, *trimmed(piece, 0, len(piece))),) if piece.strip() else ())


def _split_at_indents(piece: str, block: Block) -> Iterator[Block]:
    """Lines that open with a full-width space are paragraphs, as is the dialogue among them."""
    opening = piece[block.start : block.start + 3].lstrip("*")[:1]
    is_run = opening == "　" or (opening in ("「", "『") and piece.find("\n　", block.start, block.end) >= 0)
    cuts = [match.end() for match in _PARAGRAPH_LINE.finditer(piece, block.start, block.end)] if is_run else []
    if not cuts or block.kind is Kind.TABLE:
        yield block
        return
    for start, end in pairwise([block.start, *cuts, block.end]):
        hard_break = _HARD_BREAK.search(piece, max(start, end - 12), end)
        for part in _unsplit(piece[start : hard_break.start() if hard_break else end].rstrip(" \n") + "\n"):
            yield part._replace(start=part.start + start, end=part.end + start)


@cached_by_text
def _unsplit(piece: str) -> tuple[Block, ...]:
    return tuple(_blocks(piece))


def _blocks(piece: str) -> Iterator[Block]:
    if _NO_MARKUP.fullmatch(piece):
        text = piece.rstrip(" \t\n")
        yield _block(piece, Kind.PARAGRAPH, (0, len(text)), [finish(ProseBuilder(text), text)], False)
        return
    nesting: list[Kind] = []
    runs: list[Prose] = []
    reader: InlineReader | None = None
    span, has_image, shows_prose = (0, 0), False, False
    for event, detail, start, end in events(piece):
        kind = _KINDS.get(detail) if event in ("Start", "End") else None
        if kind is None:
            if not nesting:
                yield Block(Kind.BREAK, *trimmed(piece, start, end))
            elif shows_prose:
                reader = reader or InlineReader(piece, span[0])
                reader.feed(event, detail, start, end)
            continue
        if reader:
            runs.append(reader.finish())
            has_image, reader = reader.has_image, None
        if event == "Start":
            if not nesting:
                span, runs, has_image = trimmed(piece, start, end), [], False
            nesting.append(kind)
            # A list and its item are one level.
            if len(nesting) > MAX_NESTING and nesting.count(Kind.QUOTE) + nesting.count(Kind.LIST) // 2 > MAX_NESTING:
                raise too_deep()
        else:
            nesting.pop()
            if not nesting:
                block = _block(piece, kind, span, runs, has_image)
                yield from _split_at_html_headings(piece, block) if block.kind is Kind.MARKUP else [block]
        shows_prose = nesting == [Kind.HEADING] or (bool(nesting) and nesting[-1] in (Kind.PARAGRAPH, Kind.LIST))


def _split_at_html_headings(piece: str, block: Block) -> Iterator[Block]:
    """The rest of the HTML stays markup, since no Markdown is rendered in it."""
    position = block.start
    for heading in _HTML_HEADING.finditer(piece, block.start, block.end):
        if not heading["words"]:
            continue
        start, end = trimmed(piece, *heading.span())
        if piece[position:start].strip():
            yield Block(Kind.MARKUP, *trimmed(piece, position, start))
        # Read as a heading of Markdown's whose words stand at the same offsets.
        line = "#".ljust(heading.start("words") - start) + heading["words"].replace("\n", " ")
        yield Block(Kind.HEADING, start, end, _unsplit(line + "\n")[0].prose)
        position = end
    if piece[position : block.end].strip():
        yield Block(Kind.MARKUP, *trimmed(piece, position, block.end))


def _block(piece: str, kind: Kind, span: Span, runs: list[Prose], has_image: bool) -> Block:
    if kind is Kind.PARAGRAPH:
        kind = _paragraph_kind(runs[0], has_image) if runs else Kind.MARKUP
        if kind is Kind.PARAGRAPH:
            return Block(Kind.EDGE if _holds_an_edge(piece[slice(*span)]) else kind, *span, (runs[0],))
    if kind is Kind.MARKUP and (exhibit := _EXHIBIT.match(piece, *span)) and not _holds_an_edge(piece[slice(*span)]):
        kind = Kind.TABLE if exhibit["table"] else Kind.IMAGE
    if kind is Kind.HEADING:
        return Block(kind, *span, tuple(run for run in runs if run.text))
    return Block(kind, *span, tuple(run for run in runs if kind in (Kind.LIST, Kind.QUOTE) and run.is_japanese()))


def _paragraph_kind(prose: Prose, has_image: bool) -> Kind:
    if not _SENTENCE_END.search(prose.text):
        marks = set(prose.marks.tobytes())
        if has_image:
            return Kind.IMAGE
        if not prose.text.strip(ATOM + " ") or all(mark & Mark.LINK.value for mark in marks):
            return Kind.LINK
        is_dialogue = prose.text[0] + prose.text[-1] == "「」"
        if (all(mark & Mark.BOLD.value for mark in marks) and not is_dialogue) or _UNSPACED_HEADING.match(prose.text):
            return Kind.HEADING
    return Kind.PARAGRAPH if prose.is_japanese() else Kind.FOREIGN


def _holds_an_edge(source: str) -> bool:
    """Whether the paragraph opens or closes an element that reaches beyond it. `List<T>` in mid-sentence does not."""
    if "<" not in source and "{%" not in source and "{{%" not in source:
        return False
    source = CODE_SPAN.sub("x", source).strip()
    depths: Counter[str] = Counter()
    opens_outside: set[str] = set()
    for tag in _TAG.finditer(source):
        group = tag.lastindex or 0
        closes, name = tag[group - 1], tag[group]
        if name.lower() not in _VOID_TAGS and not source.startswith(":", tag.end(group)):
            depths[name] += -1 if closes else 1
            if depths[name] < 0:
                return True
            if tag.start() == 0 or tag.end() == len(source):
                opens_outside.add(name)
    return any(depths[name] for name in opens_outside)


def events(piece: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events as (name, tag or content, start, end)."""
    for event, place in pyromark.events_with_range(_shadow(piece), options=_OPTIONS):
        if isinstance(event, str):
            yield event, None, place["start"], place["end"]
        else:
            ((name, detail),) = event.items()
            yield name, next(iter(detail)) if isinstance(detail, dict) else detail, place["start"], place["end"]


def _shadow(piece: str) -> str:
    """What the parser reads: the same text in ASCII.

    Its byte offsets are then code points, and Japanese punctuation passes for a letter,
    so `**「重要」**です` is bold, as its author meant.
    """
    if "{" in piece:
        piece = TEMPLATE_TAG.sub(lambda tag: "x" * len(tag[0]), piece)
    if " =" in piece:
        piece = _PICTURE_SIZE.sub(lambda size: "x" * len(size[0]), piece)
    if "<" in piece:
        piece = _NOT_A_TAG.sub("x", piece)
    if ":::" in piece:
        piece = _CONTAINER_LINE.sub(r"\1#  ", piece)  # a nested heading shows no prose
    piece = _HARD_BREAK_AT_CRLF.sub("  \n", piece)
    piece = _WIDE_BLANK_LINE.sub(lambda line: "\n".ljust(len(line[0])), piece)
    return piece.replace("?", ",").encode("ascii", "replace").decode().replace("?", "x")
