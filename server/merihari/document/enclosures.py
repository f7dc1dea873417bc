"""What opens in one block and closes in a later one: brackets, comments, tags, inline markup and silenced passages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Block, Document, Kind, Syntax, nonempty, per_block, per_document
from merihari.document.silence import silenced_passages
from merihari.document.tags import tags_in
from merihari.patterns import lazy_regex

_BRACKETS = (
    *zip(map(re.escape, "「『【〈《〔［｛“«⟦〖[{"), map(re.escape, "」』】〉》〕］｝”»⟧〗]}"), strict=True),
    ("[（(]", "[）)]"),  # writers mix the two widths
    ("〝", "[〟〞]"),
)
# Marks that are the same at both ends, such as ** and ==.
_SYMMETRIC = lazy_regex(r"""([*_~=+%|^$!@:;"'`§†])\1++|["`$]|(?<![\s\w])[*_]|(?<!\s)\*|\*(?!\s)""", re.ASCII)
_BLANK_LINE = lazy_regex(r"\n\s*\n|\r\s*\r")
_NOT_SEARCHED = frozenset({Kind.CODE, Kind.MATH, Kind.TABLE, Kind.MATTER})


class Enclosure(NamedTuple):
    first_block: int
    last_block: int
    opener: str
    offset: int  # of the opener


class _LooseEnd(NamedTuple):
    """An opener or a closer that its own block does not match."""

    pair: int | str  # a bracket's number, or a tag's name
    opens: bool
    start: int
    end: int


def torn_by(document: Document, joints: Sequence[int]) -> Enclosure | None:
    """One that holds some of these joints but not all. Joint `i` lies just before block `i`."""
    firsts, lasts = _extents(document)
    cuts = np.array(joints)[:, None]
    inside = (firsts < cuts) & (cuts <= lasts)
    torn = np.flatnonzero(inside.any(axis=0) & ~inside.all(axis=0))
    return enclosures(document)[torn[0]] if len(torn) else None


@per_document
def enclosures(document: Document) -> list[Enclosure]:
    silenced = (
        Enclosure(passage.blocks.start, passage.blocks.stop - 1, "merihari-disable", passage.offset)
        for passage in silenced_passages(document)
    )
    every = (*silenced, *_paired(document), *_symmetric(document))
    return [enclosure for enclosure in every if enclosure.first_block < enclosure.last_block]


@per_document
def _extents(document: Document) -> NDArray[np.int64]:
    return np.array([enclosure[:2] for enclosure in enclosures(document)], np.int64).reshape(-1, 2).T


def _searched(document: Document, block: Block) -> str:
    return "" if block.kind in _NOT_SEARCHED else document.source[block.start : block.end]


def _paired(document: Document) -> Iterator[Enclosure]:
    still_open: dict[int | str, list[Enclosure]] = defaultdict(list)
    for index, ends in nonempty(_loose_ends(document)):
        base = document.blocks[index].start
        for pair, opens, start, end in ends:
            if opens:
                opener = document.source[base + start : base + min(end, start + 20)]
                still_open[pair].append(Enclosure(index, index + 1, opener, base + start))
            elif still_open[pair]:
                yield still_open[pair].pop()._replace(last_block=index)
    # A bracket that is not closed yet holds on to the next paragraph.
    for pair, unclosed in still_open.items():
        for enclosure in unclosed if isinstance(pair, int) else ():
            if any(
                block.kind is Kind.PARAGRAPH
                for block in document.blocks[enclosure.last_block : enclosure.last_block + 1]
            ):
                yield enclosure


def _symmetric(document: Document) -> Iterator[Enclosure]:
    """C++ and a == b are common, so across a blank line only a mark that opens one block and ends another counts."""
    still_open: dict[str, Enclosure] = {}
    for index, marks in nonempty(_odd_marks(document)):
        base, source = document.blocks[index].start, _searched(document, document.blocks[index])
        for mark, start in marks:
            if opened := still_open.pop(mark, None):
                is_comment = (mark, mark) in document.syntax.comments
                frames = opened.offset == document.blocks[opened.first_block].start and source.endswith(mark)
                if is_comment or frames or not _BLANK_LINE.search(document.source, opened.offset, base):
                    yield opened._replace(last_block=index)
                    continue
            still_open[mark] = Enclosure(index, index, mark, base + start)


@per_block
def _loose_ends(document: Document, block: Block) -> tuple[_LooseEnd, ...]:
    text = document.syntax.without_verbatim(_searched(document, block))
    found = [_LooseEnd(*tag) for tag in tags_in(text)]
    for match in _delimiters(type(document.syntax)).finditer(text):
        pair, closes = divmod((match.lastindex or 0) - 1, 2)
        found.append(_LooseEnd(pair, not closes, *match.span()))
    loose: dict[int | str, list[_LooseEnd]] = defaultdict(list)
    for each in found:
        if not each.opens and loose[each.pair] and loose[each.pair][-1].opens:
            loose[each.pair].pop()
        else:
            loose[each.pair].append(each)
    return tuple(each for ends in loose.values() for each in ends)


@per_block
def _odd_marks(document: Document, block: Block) -> tuple[tuple[str, int], ...]:
    odd: dict[str, int] = {}
    for match in _SYMMETRIC.finditer(document.syntax.without_verbatim(_searched(document, block))):
        if odd.pop(match[0], None) is None:
            odd[match[0]] = match.start()
    return tuple(odd.items())


@cache
def _delimiters(syntax: type[Syntax]) -> re.Pattern[str]:
    """An empty group after each opener, then one after its closer. Around them, it would slow the search."""
    comments = [
        (re.escape(opener), re.escape(closer)) for opener, closer in syntax.comments if closer not in ("", opener)
    ]
    pairs = (*syntax.containers, *comments, *_BRACKETS)
    return re.compile("|".join(f"(?:{side})()" for pair in pairs for side in pair), re.MULTILINE)
