"""One piece of reStructuredText into blocks and prose. Indentation says what holds what."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Block, Kind
from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.inline import RunBuilder, Tokens, heading, paragraph, prose_in, widened
from merihari.syntaxes.scanner.syntax import DEEPEST, names

ADORNMENT = r"([!-/:-@\[-`{-~])\1++"

BORDER = r"=++(?>[ ]++=++)++"  # of a simple table, which may hold blank lines

_BORDER = lazy_regex(rf"{BORDER}(?=[ \t]*+\n)")
_LONGEST_TABLE = 20_000
_HOLD_PROSE = names(
    "note tip hint important attention caution danger error warning seealso epigraph highlights pull-quote"
)
_TITLED = names("admonition topic sidebar container only versionadded versionchanged deprecated")  # these do too
_KINDS = {
    **dict.fromkeys(names("code code-block sourcecode literalinclude parsed-literal doctest testcode"), Kind.CODE),
    **dict.fromkeys(names("image figure graphviz digraph uml mermaid blockdiag plot"), Kind.IMAGE),
    **dict.fromkeys(names("table list-table csv-table"), Kind.TABLE),
    **dict.fromkeys(names("todo index raw meta"), Kind.MARKUP),
    **dict.fromkeys(names("toctree contents include rubric bibliography"), Kind.EDGE),
    # These change how the rest is read.
    **dict.fromkeys(names("role default-role highlight module currentmodule"), Kind.MATTER),
    "math": Kind.MATH,
}
KNOWN = {*_HOLD_PROSE, *_TITLED, *_KINDS} | names("class rst-class centered glossary hlist compound line-block")

_LINE = lazy_regex(r"^([ \t]*+)(?=[^\n]*?\S)([^\n]*[^ \t\n])", re.MULTILINE)
_ADORNMENT = lazy_regex(ADORNMENT)
_OPENING = lazy_regex(
    r"""\.\.[ ]++(?:
          (?P<label>(?:_[^\n:]++:|(?:rst-)?class::.*)\Z)
        | (?P<note>\[[^\]\s]++\]|_|\|)
        | (?P<directive>[\w.+-]++(?>:[\w.+-]++)*+)[ ]?::(?:[ ]++|\Z))
      | (?P<comment>(?:\.\.|__)(?:[ \t]|\Z))
      | (?P<item>(?:[-*+•‣⁃]|\(?(?:\d{1,3}|[#A-Za-z]|[ivx]++|[IVX]++)[.)])(?:[ \t]++|\Z))
      | (?P<field>:[^:`\n]++:(?:[ \t]|\Z))
      | (?P<table>\+-[-+]++\Z|=++(?>[ ]++=++)++\Z)
      | (?P<code>>>>(?:[ ]|\Z)|--?[A-Za-z][!-~ ]*?[ ][ ])
      | (?P<verse>\|(?:[ ]|\Z))""",
    re.VERBOSE,
)
_OPAQUE = {"field": Kind.MARKUP, "table": Kind.TABLE, "code": Kind.CODE, "verse": Kind.QUOTE}
_OPTION = lazy_regex(r":[\w-]++:(?:\s|\Z)")
_SIGN = lazy_regex(r"[!-/:-@\[-`{-~]")

LITERAL = r"``(?>[^`]|`(?!`)){1,2000}+``+"
_ROLE = r":[\w.+-]{1,40}+(?::[\w.+-]{1,40}+(?=:`))?:"
_TEXT = r"[^`]{1,1000}+"
_NOUNS = "code|math|file|command|kbd|samp|literal|program|option|envvar|guilabel|menuselection|numref|eq|ref|doc|term"

# It counts even without the spaces that docutils asks for, as it was meant.
_INLINE = Tokens(
    lazy_regex(
        rf"""(?=[\\`*:|\[_])(?:
            (?P<hidden>\\\s|\[(?:\d++|\#[\w-]*+|\*|[\w.-]++)\]_|:(?:cite(?::\w++)?|footcite):`{_TEXT}`)
          | \\(?P<escaped>.)
          | ``(?P<atom>(?>[^`]|`(?!`(?!`))){{1,2000}}+)``
          | \*\*(?P<bold>(?=\S)(?>[^*]|\*(?!\*)){{1,1000}}+)\*\*
          | (?<![A-Za-z0-9])\*(?P<styled>[^\s*][^*]{{0,1000}}+)(?<!\s)\*
          | :(?:strong|bou|kenten):`(?P<bold2>{_TEXT})`
          | :ruby:`(?P<ruby>[^`<]{{1,200}}+)<{_TEXT}`
          | :(?:ref|doc|term|download):`(?P<link>[^`<]{{1,500}}?)\s*+<{_TEXT}`
          | :(?:{_NOUNS}):`(?P<atom2>{_TEXT})`
          | `(?P<link2>[^`<]{{1,500}}?)(?:\s*+<{_TEXT})?`__?
          | (?P<unknown>(?:{_ROLE}|_)?`{_TEXT}`(?:{_ROLE}|__?)?|\|(?=\S)[^|\n]{{1,100}}+\|_{{0,2}}+)
          | (?P<broken>`|(?<!\w)\*++(?=\w))
        )""",
        re.VERBOSE,
    ),
    nests=False,
)


class _Line(NamedTuple):
    """One that is not blank."""

    indent: int
    start: int
    end: int


def parse(piece: str) -> Iterator[Block]:
    lines = [_Line(len(line[1].expandtabs()), *line.span(2)) for line in _LINE.finditer(piece)]
    return _Reader(piece, lines, 0).blocks(0)


def table_end(text: str, start: int) -> int | None:
    """A simple table ends at the next border like its first that has a blank line under it."""
    if not (border := _BORDER.match(text, start)):
        return None
    last = re.compile(rf"\n[ \t]*+{border[0]}[ \t]*+(?=\n[^\S\n]*+(?:\n|\Z))")
    return found.end() if (found := last.search(text, border.end(), start + _LONGEST_TABLE)) else None


class _Reader:
    def __init__(self, piece: str, lines: list[_Line], depth: int) -> None:
        self._piece, self._lines, self._depth = piece, lines, depth

    def blocks(self, margin: int) -> Iterator[Block]:
        at, label = 0, None
        while at < len(self._lines):
            _, start, end = self._lines[at]
            opening = _OPENING.match(self._piece, start, end)
            found, at = self._next(at, margin, opening)
            if opening and opening.lastgroup == "label" and at < len(self._lines) and found[0].kind is Kind.MARKUP:
                label = start if label is None else label
                continue
            if label is not None:
                found[0], label = widened(found[0], label, found[0].end), None
            yield from found

    def _next(self, at: int, margin: int, opening: re.Match[str] | None) -> tuple[list[Block], int]:
        """The block at this line, with its literal block if it has one, and the line after them."""
        lines, part = self._lines, opening.lastgroup if opening else None
        if title := self._title(at):
            return [title[0]], title[1]
        if lines[at].indent > margin:
            stop = self._indented(at, margin)
            return [self._holding(Kind.QUOTE, at, stop, lines[at:stop])], stop
        if not opening:
            return self._text(at, margin)
        stop = self._indented(at + 1, margin)
        if part in _OPAQUE:
            last = bisect_left(lines, table_end(self._piece, lines[at].start) or 0, at + 1, key=lambda line: line.start)
            stop = self._indented(self._unbroken(last - 1), margin)
            return [self._block(_OPAQUE[part], at, stop)], stop
        if part == "item" or opening["directive"] in _HOLD_PROSE:
            body = lines[at + 1 : stop]
            if opening.end() < lines[at].end:
                indent = margin + len(opening[0]) if part == "item" or not body else body[0].indent
                body.insert(0, _Line(indent, opening.end(), lines[at].end))
            return [self._holding(Kind.LIST if part == "item" else Kind.QUOTE, at, stop, body)], stop
        if opening["directive"] in _TITLED:
            return [self._holding(Kind.QUOTE, at, stop, lines[self._unbroken(at) : stop])], stop
        kind = _KINDS.get(opening[part], Kind.QUOTE) if part == "directive" else Kind.MARKUP
        return [self._block(Kind.NOTE if part == "note" else kind, at, stop)], stop

    def _title(self, at: int) -> tuple[Block, int] | None:
        lines = self._lines
        has_overline = self._is_adornment(at)
        under = at + 1 + has_overline
        if under >= len(lines) or not self._is_adornment(under) or lines[under].indent or self._depth:
            return None
        _, start, end = lines[under - 1]
        is_short = lines[under].end - lines[under].start < min(4, end - start)
        if is_short or not all(map(self._follows, range(at + 1, under + 1))):
            return None
        base = lines[at].start
        return heading(_INLINE.read(RunBuilder(self._piece, base), start, end), base, lines[under].end), under + 1

    def _text(self, at: int, margin: int) -> tuple[list[Block], int]:
        lines, piece, stop = self._lines, self._piece, at + 1
        while stop < len(lines) and self._follows(stop) and lines[stop].indent <= margin:
            stop += 1
        if self._is_adornment(at):
            return [self._block(Kind.BREAK if stop == at + 1 else Kind.MARKUP, at, stop)], stop
        start, end = lines[at].start, lines[stop - 1].end
        is_literal, after = piece.endswith("::", start, end), self._indented(stop, margin)
        if after > stop and self._follows(stop) and not is_literal:  # a term and its definition
            return [self._holding(Kind.LIST, at, after, lines[stop:after])], after
        if is_literal and after == stop < len(lines) and _SIGN.match(piece, lines[stop].start):
            after = self._unbroken(stop)  # quoted by a sign on each line
        shown = end if not is_literal else end - 2 if piece[end - 3].isspace() else end - 1
        block = paragraph(_INLINE.read(RunBuilder(piece, start), start, shown), start, end)
        if not is_literal or after == stop:
            return [block], stop
        if end - start == 2:
            return [self._block(Kind.CODE, at, after)], after
        return [block, self._block(Kind.CODE, stop, after)], after

    def _holding(self, kind: Kind, at: int, stop: int, body: list[_Line]) -> Block:
        block = self._block(kind, at, stop)
        if not body or self._depth >= DEEPEST:
            return block
        # An option under a directive's first line would otherwise read as its second line.
        if [bool(_OPTION.match(self._piece, line.start)) for line in body[:2]] == [False, True]:
            body = body[1:]
        inner = _Reader(self._piece, body, self._depth + 1).blocks(min(line.indent for line in body))
        return block._replace(prose=prose_in(inner, block.start))

    def _block(self, kind: Kind, at: int, stop: int) -> Block:
        return Block(kind, self._lines[at].start, self._lines[stop - 1].end)

    def _is_adornment(self, at: int) -> bool:
        line = self._lines[at]
        return bool(_ADORNMENT.fullmatch(self._piece, line.start, line.end)) and not (
            line.end - line.start == 2 and self._piece[line.start] in ".:"
        )

    def _follows(self, at: int) -> bool:
        """Whether no blank line is above this one."""
        return self._piece.count("\n", self._lines[at - 1].end, self._lines[at].start) == 1

    def _unbroken(self, at: int) -> int:
        """The first line after this one that has a blank line above it."""
        return next((line for line in range(at + 1, len(self._lines)) if not self._follows(line)), len(self._lines))

    def _indented(self, at: int, margin: int) -> int:
        """The first line from this one on that is back at the margin."""
        lines = self._lines
        while at < len(lines) and lines[at].indent > margin:
            at += 1
        return at
