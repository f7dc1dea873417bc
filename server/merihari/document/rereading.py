"""Reading a text again after edits. Typing words costs only the blocks around them.

Markup can reach any distance, as a fence or the end of a comment does. So an edit that changes markup has the whole
text cut into blocks again, though each unchanged block is still parsed only once.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from merihari.document.blocks import MAX_CHARACTERS, Block, Document, Kind, readable, shifted
from merihari.document.edits import Edit
from merihari.document.garbling import is_garbled
from merihari.document.units import ATTACHED
from merihari.patterns import lazy_regex

_TOUCHED = 1  # blocks on each side of an edit that it may join or part
_CHECKED = 1  # and beyond those, blocks that must read as they did
_UNCHECKED = 2  # and beyond those, blocks that may read otherwise out of their place, as a title or front matter
_LONGEST_INSERTION = 10_000

_PUNCTUATION = r"!-/:-@\[-`{-~"
_PLAIN_LINE = lazy_regex(rf"^(?![ \t]++\S)[^\n{_PUNCTUATION}]*+\n", re.MULTILINE)
_ASCII_WORD = rf"(?<![!-~])[0-9A-Za-z]++(?![ ]*+[{_PUNCTUATION}])"  # that is no part of a tag or a command
_WORDS = lazy_regex(rf"(?:[^\s!-~]|{_ASCII_WORD})(?>[ ]*+(?:[^\s!-~]|{_ASCII_WORD}))*+")


class Earlier(NamedTuple):
    """The last text that was read, and how many of its first and last characters the edits since have left alone."""

    document: Document
    head: int
    tail: int

    @classmethod
    def of(cls, document: Document) -> "Earlier":
        return cls(document, len(document.source), len(document.source))

    def after(self, source: str, edits: Sequence[Edit]) -> "Earlier":
        head = min(self.head, *(edit.start for edit in edits), len(source))
        return Earlier(self.document, head, min(self.tail, *(len(source) - edit.end for edit in edits), len(source)))


def reread(earlier: Earlier, source: str) -> Document:
    """The same as reading `source` afresh."""
    old = earlier.document
    if earlier.head == len(old.source) == len(source):
        return old
    if document := _spliced(earlier, source):
        return document
    document = old.syntax.read(source)
    growth, kept_from = len(source) - len(old.source), len(old.source) - earlier.tail
    head = _count_alike(takewhile(lambda block: block.end <= earlier.head, old.blocks), document.blocks, 0)
    later = takewhile(lambda block: block.start >= kept_from, reversed(old.blocks[head:]))
    document.inherit(old, head, _count_alike(later, reversed(document.blocks[head:]), growth))
    return document


def _spliced(earlier: Earlier, source: str) -> Document | None:
    old, blocks = earlier.document, earlier.document.blocks
    growth, changed_to = len(source) - len(old.source), max(len(old.source) - earlier.tail, earlier.head)
    if not blocks or growth > _LONGEST_INSERTION or len(source) > MAX_CHARACTERS or is_garbled(source):
        return None
    first = max(old.block_at(earlier.head) - _TOUCHED, 0)
    stop = min(old.block_at(changed_to) + _TOUCHED + 1, len(blocks))
    low, high = first - _CHECKED, stop + _CHECKED
    if old.syntax.sentences_run_on:
        low, high = _past_displays(blocks, low, -1), _past_displays(blocks, stop, 1) + _CHECKED
    low, high = low - _UNCHECKED, high + _UNCHECKED
    start = _line_start(old.source, blocks[low].start) if low > 0 else 0
    end = _line_start(old.source, blocks[high].start) if high < len(blocks) else len(old.source)
    if start > earlier.head or end < changed_to or (start, end) == (0, len(old.source)):
        return None
    before, after = readable(old.source[start:end]), readable(source[start : end + growth])
    if _markup(before) != _markup(after) or not (part := old.syntax.read_part(old, source, before, after)):
        return None
    if part.changes_title and not _follows_two_headings(blocks, first):
        return None

    checked = blocks[max(first - _CHECKED, 0) : stop + _CHECKED]
    was, now = shifted(part.before, start), shifted(part.after, start)
    skipped = next((index for index, block in enumerate(was) if block.start >= checked[0].start), 0)
    head, tail = skipped + min(first, _CHECKED), len(was) - (skipped + min(first, _CHECKED) + stop - first)
    if (
        was[skipped : skipped + len(checked)] != list(checked)
        or head + tail > len(now)
        or was[:head] != now[:head]
        or shifted(was[len(was) - tail :], growth) != now[len(now) - tail :]
    ):
        return None
    every = (*blocks[:first], *now[head : len(now) - tail], *shifted(blocks[stop:], growth))
    document = Document(source, old.syntax, every, old.title)
    document.derived.update(part.derived)
    document.inherit(old, first, len(blocks) - stop)
    return document


def _past_displays(blocks: Sequence[Block], index: int, direction: int) -> int:
    """A sentence may run on past any number of them, so the paragraph beyond is read too."""
    while 0 <= index < len(blocks) and (blocks[index].kind in ATTACHED or blocks[index].kind is Kind.MARKUP):
        index += direction
    return index


def _markup(text: str) -> str:
    """Each line that has an indent or ASCII punctuation, with one character for each run of words."""
    return _WORDS.sub("あ", _PLAIN_LINE.sub("", text))


def _follows_two_headings(blocks: Sequence[Block], index: int) -> bool:
    """The first may be a line that only stands in for a title."""
    headings = (at for at, block in enumerate(blocks) if block.kind is Kind.HEADING and block.prose)
    next(headings, None)
    return next(headings, index) < index


def _line_start(source: str, offset: int) -> int:
    return source.rfind("\n", 0, offset) + 1


def _count_alike(old: Iterable[Block], new: Iterable[Block], growth: int) -> int:
    count = 0
    for (kind, start, end, prose), block in zip(old, new, strict=False):
        if block != (kind, start + growth, end + growth, prose):
            break
        count += 1
    return count
