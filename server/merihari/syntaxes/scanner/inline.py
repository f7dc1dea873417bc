"""One run of prose while a reader takes its markup out, the tokens of that markup, and the block that it makes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from merihari.document.blocks import Block, Kind
from merihari.document.builder import ProseBuilder
from merihari.document.prose import ATOM, Mark, Prose, Span
from merihari.patterns import lazy_regex

BOLD, LINK, RUBY, STYLED = int(Mark.BOLD), int(Mark.LINK), int(Mark.RUBY), int(Mark.STYLED)  # flags are slow
STRUCK = int(Mark.STYLED | Mark.STRUCK)
_SPACES = lazy_regex(" +")
_SENTENCE_END = lazy_regex("[。！？!?]")
_LONGEST_ATOM = 200

_MARKS = {"bold": BOLD, "link": LINK, "ruby": RUBY, "styled": STYLED, "struck": STRUCK, "shown": 0}
_DEEPEST = 20


class RunBuilder:
    """Takes offsets in `source`, and keeps them counted from `base`, where its block starts."""

    def __init__(self, source: str, base: int) -> None:
        self.source, self._base = source, base
        self._builder = ProseBuilder()
        self._opaque: list[Span] = []
        self._has_bold = False
        self.is_broken = False  # by markup that is only half typed

    def text(self, start: int, end: int, mark: int = 0) -> None:
        if start < end:
            self._builder.copy(self.source[start:end], start - self._base, mark)
            self._has_bold |= bool(mark & BOLD)

    def spelled(self, text: str, start: int, end: int, mark: int = 0) -> None:
        self._builder.stand_in(text, start - self._base, end - self._base, mark)

    def atom(self, content: str, start: int, end: int, mark: int = 0) -> None:
        self._builder.atom(content[:_LONGEST_ATOM], start - self._base, end - self._base, mark)

    def code(self, code: str, start: int, end: int, mark: int = 0) -> None:
        self._builder.code(code[:_LONGEST_ATOM], start - self._base, end - self._base, mark)

    def unknown(self, start: int, end: int, mark: int = 0) -> None:
        self.atom(self.source[start:end], start, end, mark)
        self.keep_out(start, end)

    def keep_out(self, start: int, end: int) -> None:
        """No marker goes into or around this."""
        self._opaque.append((start - self._base, end - self._base))

    def finish(self) -> Prose:
        builder = self._builder
        builder.atomise_urls()
        if "  " in builder.text or (self._has_bold and " " in builder.text):
            builder.replace(_SPACES, self._space)
        return builder.finish(self._opaque)

    def _space(self, spaces: re.Match[str]) -> str:
        """None is left beside bold Japanese, where it would give the bold away to a model."""
        sides = slice(max(spaces.start() - 1, 0), spaces.end() + 1)
        marks = self._builder.marks[sides]
        return "" if (marks[0] ^ marks[-1]) & BOLD and not spaces.string[sides].isascii() else " "


def known_words(title: Prose) -> str:
    """Without unknown commands, which may hold notes that are not for readers."""
    return "".join(title.shown(at, at + 1) for at, mark in enumerate(title.marks.tolist()) if not mark & Mark.OPAQUE)


def paragraph(run: RunBuilder, start: int, end: int) -> Block:
    """Or whatever it turns out to be: a line of bold is a heading, and one of commands shows nothing."""
    if run.is_broken:
        return Block(Kind.MARKUP, start, end)
    prose = run.finish()
    if not _SENTENCE_END.search(prose.text):
        marks = set(prose.marks.tobytes())
        is_wordless = not prose.text.strip(ATOM + " ")
        if is_wordless and (prose.opaque or not prose.text):
            return Block(Kind.MARKUP, start, end)
        if is_wordless or all(mark & LINK for mark in marks):
            return Block(Kind.LINK, start, end)
        if all(mark & BOLD for mark in marks) and prose.text[0] + prose.text[-1] != "「」":
            return Block(Kind.HEADING, start, end, (prose,))
    return Block(Kind.PARAGRAPH, start, end, (prose,)) if prose.is_japanese() else Block(Kind.FOREIGN, start, end)


def heading(run: RunBuilder, start: int, end: int) -> Block:
    prose = run.finish()
    return Block(Kind.HEADING, start, end, (prose,) if prose.text else ())


def widened(block: Block, start: int, end: int) -> Block:
    """With the labels or other markup beside it."""
    return Block(block.kind, start, end, tuple(shifted(prose, block.start - start) for prose in block.prose))


def shifted(prose: Prose, by: int) -> Prose:
    if not by:
        return prose
    opaque = tuple((start + by, end + by) for start, end in prose.opaque)
    typed = tuple((place + by, spelling) for place, spelling in prose.typed)
    return replace(prose, starts=prose.starts + by, ends=prose.ends + by, opaque=opaque, typed=typed)


def prose_in(blocks: Iterable[Block], base: int) -> tuple[Prose, ...]:
    """That of blocks nested in a list or a quote which starts at `base`."""
    return tuple(shifted(prose, block.start - base) for block in blocks for prose in block.prose)


def with_tight_lists(piece: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """Items with no blank line between them are one list."""
    groups: list[list[Block]] = []
    for block in blocks:
        above = groups[-1][-1] if groups else None
        if above and above.kind is block.kind is Kind.LIST and piece.count("\n", above.end, block.start) < 2:
            groups[-1].append(block)
        else:
            groups.append([block])
    for first, *rest in groups:
        yield first._replace(end=rest[-1].end, prose=prose_in([first, *rest], first.start)) if rest else first


def japanese(runs: Iterable[RunBuilder]) -> tuple[Prose, ...]:
    """The prose of a list or a quote."""
    finished = (run.finish() for run in runs if not run.is_broken)
    return tuple(prose for prose in finished if prose.is_japanese())


@dataclass(frozen=True)
class Tokens:
    """A group is named for its role, with any digits after it to tell it from another of the same role.

    `bold`, `link`, `ruby`, `styled`, `struck` and `shown` hold text that is shown. `atom` holds code or math, and
    `escaped` a sign that stands for itself. `hidden` shows nothing, and `comment` takes no marker round it either.
    `space` parts words, `unknown` may show anything, and `broken` is half typed.
    """

    pattern: re.Pattern[str]
    nests: bool  # whether markup holds other markup

    def read(self, run: RunBuilder, start: int, end: int, mark: int = 0, depth: int = 0) -> RunBuilder:
        position = start
        run.is_broken |= depth > _DEEPEST
        while not run.is_broken and (token := self.pattern.search(run.source, position, end)):
            run.text(position, token.start(), mark)
            position = self.take(run, token, mark, depth)
        run.text(position, end, mark)
        return run

    def take(self, run: RunBuilder, token: re.Match[str], mark: int, depth: int) -> int:
        """Where the token ends."""
        group = token.lastgroup or ""
        role, (start, end) = group.rstrip("0123456789"), token.span()
        if role == "atom":
            run.atom(token[group], start, end, mark)
        elif role in _MARKS and self.nests:
            self.read(run, *token.span(group), mark | _MARKS[role], depth + 1)
        elif role in _MARKS:
            run.text(*token.span(group), mark | _MARKS[role])
        elif role in ("escaped", "space"):
            run.spelled(token[group] if role == "escaped" else "\n", start, end, mark)
        elif role == "unknown":
            run.unknown(start, end, mark)
        if role in ("shown", "comment"):
            run.keep_out(start, end)
        run.is_broken |= role == "broken"
        return end
