"""Plain text into blocks. A line is a paragraph, unless the text is wrapped or has a sentence a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, Part, per_document, readable
from merihari.document.cache import cached_by_text
from merihari.document.prose import Prose
from merihari.patterns import lazy_regex
from merihari.syntaxes.plain.lines import Line, read_line, read_prose
from merihari.syntaxes.title import is_title

_LEGEND = lazy_regex(r"\n-{20,}\s+(?:【テキスト中に現れる記号について】|《》：).*?\n-{20,}", re.DOTALL)
_FOOTER = lazy_regex(r"\n(?:底本[：:]|［＃本文終わり］)")
_CREDITS = lazy_regex(r"(?:\n[^\n。]*[^\s。] ?){1,4}(?=\n\s*\n)")
_LABEL = lazy_regex("[^、。]{1,14}[^ぁ-ゖ、。:：]")
_PARTICLE_ENDS = lazy_regex("(?:[をがでな]|(?<!こ)と|(?<!も)の|(?<!と)は)$")
_LONGEST_MATTER = 20_000  # so that in an anthology, the first footer does not hide the other works
_LONGEST_NAME = 15
_LONGEST_GROUP = 10  # lines, on average
_LONG_LINE = 240  # in UTF-8 bytes, as `Line.width` is
_NARROWEST_MARGIN = 60


@dataclass(slots=True)
class _Chunk:
    """A line, with those that it was wrapped onto."""

    start: int
    end: int
    first: Line
    last: Line
    is_indented: bool
    follows_blank: bool
    lines: int = 1


def read_plain(text: str) -> tuple[list[Block], str]:
    """The blocks and the title."""
    legend, footer = _matters(text)
    if legend or footer:
        blocks = _aozora(text, legend.end() if legend else 0, footer.start() if footer else len(text))
    else:
        chunks = _chunks(text)
        blocks = _blocks(text, chunks, _LineStyle.of(chunks).is_grouped())
    return blocks, _title(blocks)


def read_plain_part(document: Document, edited: str, before: str, after: str) -> Part | None:
    """What parts paragraphs is judged over the whole text, so its counts are carried through the edit."""
    matters = [list(map(bool, _matters(_ends(text)))) for text in (document.source, edited)]
    if matters[0] != matters[1] or any(_matters(before)) or any(_matters(after)):
        return None
    if any(matters[0]):
        if readable(edited[: len(after) - 1]) == after:  # its title and credits are read only with the whole
            return None
        old, new = ([_block(text, line) for line in _lines(text, 0, len(text))] for text in (before, after))
        return Part(old, new, _title(old) != _title(new))
    was, now, style = _chunks(before), _chunks(after), _line_style(document)
    counts = zip(style, _LineStyle.of(was), _LineStyle.of(now), strict=True)
    changed = _LineStyle(*(whole - lost + gained for whole, lost, gained in counts))
    if changed.is_grouped() != style.is_grouped():
        return None
    old, new = _blocks(before, was, style.is_grouped()), _blocks(after, now, style.is_grouped())
    return Part(old, new, _title(old) != _title(new), {_line_style: changed})


def _matters(text: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    return _LEGEND.search(text, 0, _LONGEST_MATTER), _FOOTER.search(text, len(text) - _LONGEST_MATTER)


def _ends(source: str) -> str:
    is_long = len(source) > 2 * _LONGEST_MATTER
    return readable(source[:_LONGEST_MATTER] + source[-_LONGEST_MATTER:] if is_long else source)


@per_document
def _line_style(document: Document) -> "_LineStyle":
    return _LineStyle.of(_chunks(readable(document.source)))


def _chunks(text: str) -> list[_Chunk]:
    chunks = _unwrapped(_lines(text, 0, len(text)))
    _mark_title(text, chunks)
    _mark_subheadings(chunks)
    return chunks


def _blocks(text: str, chunks: list[_Chunk], is_grouped: bool) -> list[Block]:
    return [_block(text, chunk) for chunk in (_grouped(chunks) if is_grouped else chunks)]


def _title(blocks: list[Block]) -> str:
    headings = (block.prose[0].shown() for block in blocks if block.kind is Kind.HEADING)
    return next(headings, "").strip("■□◆◇▼▽★☆◎# 　")


def _aozora(text: str, legend_end: int, footer_start: int) -> list[Block]:
    """Its rules say that a line is a paragraph, and that the title and the author come first."""
    blocks, start = [], 0
    if (first := next(_lines(text, 0, min(footer_start, 1000)), None)) and first.first.prose:
        credits = _CREDITS.match(text, first.end + text.startswith(" ", first.end), footer_start + 1)
        if legend_end or credits or is_title(first.first.prose[0].text):
            blocks.append(Block(Kind.HEADING, first.start, first.end, first.first.prose))
            start, legend_end = first.end, legend_end or (credits.end() if credits else 0)
    if legend_end > start:
        blocks.append(_matter(text, start, legend_end))
    blocks += [_block(text, line) for line in _lines(text, max(start, legend_end), footer_start)]
    return [*blocks, _matter(text, max(footer_start, legend_end), len(text))] if footer_start < len(text) else blocks


def _matter(text: str, start: int, end: int) -> Block:
    piece = text[start:end].rstrip()
    return Block(Kind.MATTER, start + len(piece) - len(piece.lstrip()), start + len(piece))


def _lines(text: str, start: int, end: int) -> Iterator[_Chunk]:
    follows_blank = True
    for whole in text[start:end].split("\n"):
        if not whole or whole.isspace():
            follows_blank = True
        else:
            source = whole.strip(" \t")
            line, first = read_line(source), start + whole.index(source[0])
            # A byte order mark was blanked to a space, which is no indent.
            is_indented = source[0] == "　" or first > max(start, 1)
            yield _Chunk(first, first + len(source), line, line, is_indented, follows_blank)
            follows_blank = False
        start += len(whole) + 1


def _unwrapped(lines: Iterator[_Chunk]) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    reached_margin = False
    for line in lines:
        if line.follows_blank or line.is_indented:
            goes_on = False
        elif reached_margin:
            goes_on = line.first.opens_midway or (line.first.kind is Kind.PARAGRAPH and not line.first.is_dialogue)
        else:
            goes_on = chunks[-1].last.runs_into(line.first) and not (len(chunks) == 1 and _is_headline(chunks[0], line))
        # A sentence that happens to end at the margin does not end its paragraph.
        reached_margin = goes_on and _ends_at_margin(chunks[-1].last, line.first)
        if goes_on:
            _extend(chunks[-1], line)
        else:
            chunks.append(line)
    return chunks


def _ends_at_margin(previous: Line, line: Line) -> bool:
    return not previous.ends_in_comma and _NARROWEST_MARGIN <= previous.width <= line.width <= previous.width + 3


def _is_headline(first: _Chunk, second: _Chunk) -> bool:
    """A first line without a stop is the title, unless it plainly stops in mid-sentence."""
    text = first.first.prose[0].text if first.first.prose else ""
    is_wrapped = first.first.width >= _NARROWEST_MARGIN and second.first.width <= first.first.width + 3
    return first.lines == 1 and not (first.is_indented or is_wrapped or _PARTICLE_ENDS.search(text)) and is_title(text)


class _LineStyle(NamedTuple):
    sentences: int  # chunks that are finished sentences
    breaks: int
    joins: int
    indents: int
    wrapped: int
    paragraph_like: int

    @classmethod
    def of(cls, chunks: list[_Chunk]) -> "_LineStyle":
        count = breaks = joins = indents = wrapped = paragraph_like = 0
        for previous, chunk in zip([None, *chunks], chunks, strict=False):
            breaks += chunk.follows_blank and previous is not None and _is_finished(previous) and _is_finished(chunk)
            if not _is_sentences(chunk):
                continue
            count += 1
            wrapped += chunk.lines > 1
            indents += chunk.is_indented
            paragraph_like += chunk.lines == 1 and (chunk.first.has_several_sentences or chunk.first.width > _LONG_LINE)
            joins += previous is not None and _continues(previous, chunk)
        return cls(count, breaks, joins, indents, wrapped, paragraph_like)

    def is_grouped(self) -> bool:
        """Whether blank lines or indents, and not line ends, are what parts this writer's paragraphs."""
        breaks = self.breaks + (max(self.indents - 1, 0) if self.wrapped * 2 >= self.sentences else 0)
        return 0 < self.joins <= _LONGEST_GROUP * breaks and self.paragraph_like * 4 <= self.sentences


def _is_finished(chunk: _Chunk) -> bool:
    return chunk.first.kind is Kind.PARAGRAPH and chunk.last.is_finished


def _is_sentences(chunk: _Chunk) -> bool:
    return _is_finished(chunk) and not chunk.first.is_dialogue


def _continues(previous: _Chunk, chunk: _Chunk) -> bool:
    return not (chunk.follows_blank or chunk.is_indented) and _is_sentences(previous) and _is_sentences(chunk)


def _grouped(chunks: list[_Chunk]) -> list[_Chunk]:
    groups: list[_Chunk] = []
    for chunk in chunks:
        if groups and _continues(groups[-1], chunk):
            _extend(groups[-1], chunk)
        else:
            groups.append(chunk)
    return groups


def _extend(chunk: _Chunk, following: _Chunk) -> None:
    chunk.end, chunk.last, chunk.lines = following.end, following.last, chunk.lines + following.lines


def _block(text: str, chunk: _Chunk) -> Block:
    prose = chunk.first.prose if chunk.lines == 1 else _read_lines(text[chunk.start : chunk.end])
    return Block(chunk.first.kind, chunk.start, chunk.end, prose)


@cached_by_text
def _read_lines(source: str) -> tuple[Prose]:
    return (read_prose(source),)


def _mark_title(text: str, chunks: list[_Chunk]) -> None:
    """Make the title line a heading, and keep the author's name under it out of the prose."""
    opening = (chunk for chunk in chunks[:-1] if chunk.first.kind is not Kind.MARKUP)
    for chunk, kind in zip(opening, (Kind.HEADING, Kind.MATTER), strict=False):
        if chunk.lines > 1 or chunk.first.kind not in (Kind.PARAGRAPH, Kind.FOREIGN):
            return
        prose = _read_lines(text[chunk.start : chunk.end])
        is_name = len(prose[0].text) <= _LONGEST_NAME and not chunk.first.is_finished
        if not is_title(prose[0].text) or (kind is Kind.MATTER and not is_name):
            return
        chunk.first = Line(kind, prose if kind is Kind.HEADING else ())


def _mark_subheadings(chunks: list[_Chunk]) -> None:
    """A few words that end in a noun, after a blank line and before sentences, head what follows."""
    for chunk, following in pairwise(chunks[1:]):
        line = chunk.first
        if line.is_finished or line.is_formula or line.kind is not Kind.PARAGRAPH or chunk.lines > 1:
            continue
        if chunk.follows_blank and _is_finished(following) and _LABEL.fullmatch(line.prose[0].text):
            chunk.first = Line(Kind.HEADING, line.prose)
