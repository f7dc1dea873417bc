"""A syntax that is read by regular expressions, a piece at a time."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from merihari.document.blocks import (
    Block,
    BrokenEmphasis,
    Document,
    Kind,
    Markers,
    Part,
    Syntax,
    per_document,
    readable,
)
from merihari.document.builder import URL
from merihari.document.cache import cached_by_text
from merihari.document.edits import Edit
from merihari.document.prose import Mark, Prose, Span
from merihari.patterns import lazy_regex
from merihari.settings import Notation
from merihari.syntaxes.scanner.run_on import with_sentences_whole
from merihari.syntaxes.unknown_notation import KNOWN, unknown_notation

BLANK_LINES = r"\n(?>[ \t]*+\n)++"
BOLD_LINE_LEVEL = 20  # below any real heading
DEEPEST = 12  # blocks nested further in are opaque
_MOST_UNCLOSED = 50  # each is a search in vain, so time stays linear only if they are few

_BLANK_LINE = lazy_regex(r"(?:\r\n?+|\n)[ \t]*+[\r\n]")


class _Cut(NamedTuple):
    pieces: list[tuple[int, str]]  # each with its offset
    unclosed: int  # how many openers have no closer
    long_reaches: list[Span]  # from each opener that is closed past a gap to its closer


class ScannedSyntax(Syntax):
    gap: ClassVar[re.Pattern[str]] = lazy_regex(BLANK_LINES)  # where a piece ends, unless something is open
    closed: ClassVar[re.Pattern[str]]  # a stretch that leaves nothing open. It matches anywhere, if only emptily
    can_be_bold: ClassVar[re.Pattern[str]]  # source that markers may enclose
    # An opener that may fail to render. It looks ahead to a group named `closer`.
    meant_as_bold: ClassVar[re.Pattern[str] | None] = None
    indent_continues: ClassVar[bool] = False  # what is indented belongs to the block above, even past a blank line
    displays_stay_in_paragraph: ClassVar[bool] = False  # only a blank line ends a paragraph
    sentences_run_on = True

    @abstractmethod
    def reach(self, text: str, start: int) -> int | None:
        """The end of what opens at `start`, where `closed` stopped. None if it is not closed."""

    def seems_half_typed(self, text: str, start: int, closes: int) -> bool:
        """Whether what opens at `start` is closed by the next one's opener. It is asked only if one is left over."""
        return False

    @abstractmethod
    def parse(self, piece: str) -> Iterable[Block]:
        """Offsets count from the start of the piece, which ends with a line end."""

    @abstractmethod
    def bold_markers(self, source: str, start: int, end: int) -> tuple[str, str] | None:
        """What goes before and after `source[start:end]`, if it would render there."""

    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        blocks = self.scan(text, 0)
        return blocks, first_heading(blocks)

    def scan(self, text: str, start: int) -> list[Block]:
        blocks = [
            # This runs for every block on every keystroke, and takes half as long as `Block(...)`.
            tuple.__new__(Block, (kind, first + base, last + base, prose))
            for base, piece in self._cut(text, start)
            for kind, first, last, prose in _parsed(piece, self)
        ]
        return with_sentences_whole(text, blocks, self.displays_stay_in_paragraph)

    def read_part(self, document: Document, edited: str, before: str, after: str) -> Part | None:
        """While anything is left open, a word may close it from any distance, as the name of an environment does."""
        if _is_left_open(document) or self.leaves_open(before) or self.leaves_open(after):
            return None
        part = super().read_part(document, edited, before, after)
        return part and part._replace(derived={_is_left_open: False})

    def leaves_open(self, text: str) -> bool:
        return bool(self._pieces(text, 0, guesses=False).unclosed)

    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        start, end = span
        if not (self.can_be_bold.fullmatch(document.source, start, end) and _is_markable(document, span)):
            return ()
        pair = self.bold_markers(document.source, start, end)
        return (Edit(start, start, pair[0]), Edit(end, end, pair[1])) if pair else ()

    def broken_emphasis(self, document: Document) -> Iterator[BrokenEmphasis]:
        for meant in self.meant_as_bold.finditer(document.source) if self.meant_as_bold else ():
            span = meant.start(), meant.end("closer")
            if (mend := self.mend_bold(document.source, *span)) and _opens_bold(document, meant.end()):
                yield BrokenEmphasis(span, mend)

    def mend_bold(self, source: str, start: int, end: int) -> Markers:
        """What makes this match of `meant_as_bold` render. Nothing if it does already."""
        return ()

    def _cut(self, text: str, start: int) -> list[tuple[int, str]]:
        """Valid text is read as its own tool reads it. Only where that leaves an opener over is there any guessing."""
        strict = self._pieces(text, start, guesses=False)
        if not (strict.unclosed and any(self.seems_half_typed(text, *reach) for reach in strict.long_reaches)):
            return strict.pieces
        guessed = self._pieces(text, start, guesses=True)
        return guessed.pieces if guessed.unclosed <= strict.unclosed else strict.pieces

    def _pieces(self, text: str, start: int, guesses: bool) -> _Cut:
        position, end, pieces, unclosed = start, start, [], 0
        long_reaches = []
        while start < len(text):
            if position >= end:
                gap = self.gap.search(text, position)
                end, following = (gap.start() + 1, gap.end()) if gap else (len(text), len(text))
            chunk = text[position:end]
            if (opens := _left_open(chunk, self)) >= 0 and unclosed < _MOST_UNCLOSED:
                opens += position
                closes = self.reach(text, opens)
                if closes and not (guesses and self.seems_half_typed(text, opens, closes)):
                    long_reaches.append((opens, closes))
                    position = closes
                    continue
                unclosed += 1
            elif self.indent_continues and text.startswith((" ", "\t"), following):
                position = following
                continue
            pieces.append((start, chunk if position == start else text[start:end]))
            start = position = following
        return _Cut(pieces, unclosed, long_reaches)


@per_document
def _is_left_open(document: Document) -> bool:
    return isinstance(document.syntax, ScannedSyntax) and document.syntax.leaves_open(readable(document.source))


def first_heading(blocks: Iterable[Block]) -> str:
    return next((block.prose[0].shown() for block in blocks if block.kind is Kind.HEADING and block.prose), "")


@cached_by_text
def _parsed(piece: str, syntax: ScannedSyntax) -> tuple[Block, ...]:
    return tuple(block for block in syntax.parse(piece) if block.start < block.end)


@cached_by_text
def _left_open(chunk: str, syntax: ScannedSyntax) -> int:
    """Where the first thing opens that the chunk does not close, or -1."""
    position = 0
    while (stop := end_of(syntax.closed, chunk, position)) < len(chunk):
        if not (closes := syntax.reach(chunk, stop)):
            return stop
        position = closes
    return -1


def end_of(pattern: re.Pattern[str], text: str, start: int, end: int | None = None) -> int:
    """`start` itself if the pattern does not match there."""
    match = pattern.match(text, start, len(text) if end is None else end)
    return match.end() if match else start


def touches(signs: str, source: str, start: int, end: int) -> bool:
    """Whether one of the signs stands beside the span, where a marker could turn it into markup."""
    return any(side in signs for side in source[max(start - 1, 0) : start] + source[end : end + 1])


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def _is_markable(document: Document, span: Span) -> bool:
    """Whether it is plain prose at both ends, clear of any notation that the reader does not know."""
    if not (found := document.prose_at(span[0])):
        return False
    prose, base = found
    start, end = span[0] - base, span[1] - base
    if end > prose.ends[-1] or _BLANK_LINE.search(document.source, *span):
        return False
    is_heading = document.blocks[document.block_at(span[0])].kind is Kind.HEADING
    if is_heading or document.source[span[0]].isspace() or document.source[span[1] - 1].isspace():
        return False
    first, stop = prose.ends.searchsorted(start, "right"), prose.starts.searchsorted(end)
    # Few formats let bold stand inside a link, a ruby or italics.
    if prose.source_span(int(first), int(stop), 0) != (start, end) or prose.marks[first:stop].any():
        return False
    unknown = _unknown(document.source[slice(*prose.source_span(0, len(prose.text), base))], prose)
    return not any(start < closes and opens < end for opens, closes in unknown)


def _opens_bold(document: Document, offset: int) -> bool:
    """Whether bold prose starts here."""
    if not (found := document.prose_at(offset)):
        return False
    prose, base = found
    return bool((prose.marks[prose.starts == offset - base] & Mark.BOLD).any())


@cached_by_text
def _unknown(source: str, prose: Prose) -> list[Span]:
    """`source` runs from the first character of the prose to its last."""
    base = int(prose.starts[0])
    shown = [KNOWN] * len(source)
    for character, start, end in zip(prose.text, prose.starts.tolist(), prose.ends.tolist(), strict=True):
        if end - start == 1 and (character == source[start - base] or not character.isascii()):
            shown[start - base] = source[start - base]
    # A marker that touched a bare URL would become part of it.
    urls = [(url.start() - 1, url.end() + 1) for url in URL.finditer(source)]
    return [(start + base, end + base) for start, end in (*unknown_notation("".join(shown)), *urls)]
