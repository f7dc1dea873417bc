"""What the rest of a document says about each word, as a few coarse codes.

Scores depend on nothing else outside a paragraph. The codes seldom change when another paragraph is edited,
so scores can be cached by them, and stay steady while the author types.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.text.document import Document, Kind
from merihari.text.prose import Prose
from merihari.text.words import Tag, Words, tokenize, words_of

BlockWords = Sequence[Sequence[Words]]  # for each block, for each of its runs of prose


class Code(IntEnum):
    """The columns of `Run.codes`. Zero means "does not apply"."""

    COUNT = 0  # how often the word is used: 1, 2, 3-4, 5-8, more
    MENTION = 1  # its first use, its second, or a later one
    TERM_COUNT = 2  # the same two for the compound noun that it is part of
    TERM_MENTION = 3
    TITLE = 4  # the word is in the title, or its whole compound is
    HEADING = 5  # the word is in some heading, or in its own section's; then the same for its compound
    BLOCK = 6  # paragraph, list or quote
    BEFORE = 7  # the kind of the block before
    AFTER = 8


class Run(NamedTuple):
    """One paragraph, list item or quoted paragraph."""

    block: int
    prose: Prose
    words: Words
    codes: bytes  # for each word, one byte for each Code


def tag_set(*tags: Tag) -> NDArray[np.bool_]:
    """A table that tells, when indexed by tags, which are among `tags`."""
    return np.isin(np.arange(len(Tag)), tags)


IN_COMPOUND = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.ADJECTIVAL_NOUN, Tag.PREFIX, Tag.SUFFIX, Tag.ATOM)
CONTENT = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.VERB, Tag.ADJECTIVE, Tag.ADJECTIVAL_NOUN, Tag.ATOM)

_HOLDS_PROSE = {Kind.PARAGRAPH: 1, Kind.EDGE: 1, Kind.LIST: 2, Kind.QUOTE: 3}
_NEIGHBOURS = {Kind.PARAGRAPH: 1, Kind.HEADING: 2, Kind.LIST: 3, Kind.CODE: 4, Kind.MATH: 4, Kind.MATTER: 0}
_OTHER_NEIGHBOUR = 5
_COUNT_CODES = np.array([0, 1, 2, 3, 3, 4, 4, 4, 4, 5], np.uint8)
_IN_TITLE, _IN_HEADING, _IN_PROSE = range(3)


def runs_of(document: Document, words: BlockWords | None = None) -> list[Run]:
    """Every run that may hold emphasis. Training passes the `words` that it has already cut."""
    neighbours = [0, *(_NEIGHBOURS.get(block.kind, _OTHER_NEIGHBOUR) for block in document.blocks), 0]
    found: list[tuple[int, Prose, Words]] = []
    texts, facts, section = [tokenize(document.title)], [(_IN_TITLE, 0, 0, 0, 0)], 0
    for index, block in enumerate(document.blocks):
        kind = _HOLDS_PROSE.get(block.kind, 0)
        if not kind and block.kind is not Kind.HEADING:
            continue
        section += not kind
        for prose, cut in zip(block.prose, words[index] if words else map(words_of, block.prose), strict=True):
            if len(cut.keys):
                texts.append(cut)
                facts.append(
                    (_IN_PROSE if kind else _IN_HEADING, section, kind, neighbours[index], neighbours[index + 2])
                )
                if kind:
                    found.append((index, prose, cut))
    codes = _codes(texts, np.array(facts, np.int32))
    runs, start = [], 0
    for index, prose, cut in found:
        runs.append(Run(index, prose, cut, codes[start : (start := start + len(cut.keys) * len(Code))]))
    return runs


def _codes(texts: Sequence[Words], facts: NDArray[np.int32]) -> bytes:
    """The codes of the words of prose among `texts`."""
    lengths = np.array([len(text.keys) for text in texts])
    keys, tags = np.concatenate([text.keys for text in texts]), np.concatenate([text.tags for text in texts])
    places, sections = np.repeat(facts[:, 0], lengths), np.repeat(facts[:, 1], lengths)
    codes = np.zeros((len(Code), len(keys)), np.uint8)
    codes[Code.BLOCK :] = np.repeat(facts[:, 2:].T.astype(np.uint8), lengths, axis=1)

    content = np.flatnonzero(CONTENT.take(tags))
    for code, values in zip(_WORD_CODES, _uses(keys[content], places[content], sections[content]), strict=True):
        codes[code][content] = values

    members = np.flatnonzero(IN_COMPOUND.take(tags))
    opens = np.diff(members + np.repeat(np.arange(len(texts)), lengths)[members], prepend=-2) > 1
    compounds, firsts = opens.cumsum() - 1, members[opens]
    compound_keys = np.add.reduceat(keys[members], np.flatnonzero(opens), dtype=np.uint32)
    count, mention, title, heading = _uses(compound_keys, places[firsts], sections[firsts])
    codes[Code.TERM_COUNT][members], codes[Code.TERM_MENTION][members] = count[compounds], mention[compounds]
    codes[Code.TITLE][members[title[compounds] > 0]] = 2
    heading = heading[compounds]
    codes[Code.HEADING][members[heading > 0]] = heading[heading > 0] + 2
    return codes.T.compress(places == _IN_PROSE, axis=0).tobytes()


_WORD_CODES = (Code.COUNT, Code.MENTION, Code.TITLE, Code.HEADING)


def _uses(keys: NDArray[np.uint32], places: NDArray[np.int32], sections: NDArray[np.int32]) -> NDArray[np.uint8]:
    """Rows of codes for each use of a key: its count, which mention it is, the title, the headings."""
    # One plain sort, with each use's index in the low bits, is several times quicker than a stable argsort.
    packed = np.sort(keys.astype(np.int64) << 24 | np.arange(len(keys)))
    order = packed & 0xFFFFFF
    opens = np.diff(packed >> 24, prepend=-1) != 0
    group, firsts = opens.cumsum() - 1, np.flatnonzero(opens)
    places, sections = places[order], sections[order]
    in_prose, in_heading = places == _IN_PROSE, places == _IN_HEADING
    seen = in_prose.cumsum()
    latest_heading = np.maximum.accumulate(np.where(in_heading, np.arange(len(keys)), 0))
    own_heading = in_heading[latest_heading] & (group[latest_heading] == group) & (sections[latest_heading] == sections)
    rows = (
        _COUNT_CODES.take(np.add.reduceat(in_prose, firsts), mode="clip")[group],
        np.minimum(seen - (seen - in_prose)[firsts][group], 3),
        (places[firsts] == _IN_TITLE)[group],
        np.logical_or.reduceat(in_heading, firsts)[group].view(np.uint8) + own_heading,
    )
    codes = np.empty((len(rows), len(keys)), np.uint8)
    for row, values in zip(codes, rows, strict=True):
        row[order] = values
    return codes
