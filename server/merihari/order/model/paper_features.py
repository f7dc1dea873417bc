"""Features a1 to a22 of Ito et al., "Order Estimation of Japanese Paragraphs by Supervised Machine Learning", Table I.

A is the first unit of a proposed order and B the second. Counts are of distinct words.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, starmap
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from merihari.document.words import Tag, Words, key
from merihari.order.model.flat_blocks import concatenated
from merihari.patterns import lazy_regex

Case = Literal[1, 2, 3]  # the opening pair, adjacent pairs, any two
Ids = NDArray[np.int64]

COUNT_NAMES = (
    "a3A", "a3B", "a4A", "a4B", "a5", "a6A", "a6B", "a7", "a8A", "a8B", "a9A", "a9B", "a10", "a11",
    "a12A", "a12B", "a13A", "a13B", "a14", "a15", "a16A", "a16B", "a17A", "a17B", "a18", "a19", "a20", "a21", "a22",
)  # fmt: skip

# An id's bits, from the top: its row of the table, its side, "before は", a part of speech, a word's key or a range.
_ROW, _TAG = 40, 32
_UNIT = _ROW + 2  # free in the ids of a1 and a2
SIDE_B, _BEFORE_WA = 1 << 39, 1 << 38

# ChaSen, which the paper used, counts numbers and pronouns as nouns.
_NOUNS = (Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.PRONOUN, Tag.ATOM)
_CONNECTIVES = (Tag.ADNOMINAL, Tag.CONJUNCTION)
_CONTENT = (*_NOUNS, *_CONNECTIVES, Tag.VERB, Tag.ADJECTIVE, Tag.ADJECTIVAL_NOUN, Tag.ADVERB)
_TOPIC = key("は")
_DAY_HINT = lazy_regex("[日/-]")  # most text has none, and `_DAY` is slow
_DAY = lazy_regex(
    r"(?<![\d〇一二三四五六七八九十百千何数])(?:[0-3０-３]?\d|[二三]?十[一二三四五六七八九]?|[一二三]?[〇一二三四五六七八九])"
    r" ?日(?![間中目分後前々]|以[内上]|[あ当]たり|ごと|おき)|(?<!\d)\d{4}([-/])[01]?\d\1[0-3]?\d(?!\d)"
)

# A count falls in the 15 ranges of a5. A difference has the three signs of a22; a20 and a21 have none for zero.
_RANGES = {
    **{f"> {low}": range(low + 1, 11) for low in range(10)},
    **{f"is {low} or {low + 1}": range(low, low + 2) for low in range(0, 8, 2)},
    "is 8 or more": range(8, 11),
    "is negative": range(-1, 0), "is zero": range(0, 1), "is positive": range(1, 11),
    "holds": range(1, 2), "does not hold": range(0, 1),
}  # fmt: skip
_RANGE_NAMES = tuple(_RANGES)
_RANGES_OF_ROW = {
    **dict.fromkeys((5, 6, 8, 9, 12, 13, 16, 17), _RANGE_NAMES[:15]),
    **dict.fromkeys((7, 10, 11, 14, 15, 18, 19, 22), ("is negative", "is zero", "is positive")),
    **dict.fromkeys((20, 21), ("is negative", "is positive")),
    **dict.fromkeys((3, 4), ("holds", "does not hold")),
}


@dataclass(frozen=True, eq=False, slots=True)
class PaperUnit:
    """One paragraph, or one sentence."""

    word_ids: Ids  # a1 and a2, as side A; `| SIDE_B` makes them side B
    content: frozenset[int]
    nouns: frozenset[int]
    topics: frozenset[int]  # the nouns before は
    first_sentence: frozenset[int]
    last_sentence: frozenset[int]
    opens_with_connective: bool
    has_date: bool


@dataclass(slots=True)
class Preceding:
    """The units before A and B. It grows as a document is read."""

    content: set[int] = field(default_factory=set)
    nouns: set[int] = field(default_factory=set)

    def add(self, unit: PaperUnit) -> None:
        self.content |= unit.content
        self.nouns |= unit.nouns


def paragraph_units(paragraphs: Sequence[Words]) -> list[PaperUnit]:
    """Not cached: they are larger than all else that is kept of a paragraph, and only an edit nearby asks again."""
    return _units(concatenated(paragraphs), np.cumsum([0, *map(len, paragraphs)]))


def sentence_units(words: Words) -> list[PaperUnit]:
    return _units(words, words.sentences.astype(np.int64))


def counts(a: PaperUnit, b: PaperUnit, preceding: Preceding) -> tuple[float, ...]:
    """The numbers behind a3 to a22, as `COUNT_NAMES` lists them.

    The letter is the table's first reading: a6A counts B's nouns that A lacks, a8A those of A before は in B.
    """
    known = len(preceding.nouns)
    a5 = len(a.nouns & b.nouns)
    a6a, a6b = len(b.nouns) - a5, len(a.nouns) - a5
    a8a, a8b = len(a.nouns & b.topics), len(b.nouns & a.topics)
    a9a, a9b = len(b.topics) - a8a, len(a.topics) - a8b
    a12a, a12b = len(a.nouns & preceding.nouns), len(b.nouns & preceding.nouns)
    a16a, a16b = len(a.topics & preceding.nouns), len(b.topics & preceding.nouns)
    new_a = len(a.content) - len(a.content & preceding.content)
    new_b = len(b.content) - len(b.content & preceding.content)
    return (
        a.opens_with_connective, b.opens_with_connective, a.has_date, b.has_date,
        a5, a6a, a6b, a6a - a6b, a8a, a8b, a9a, a9b, a8a - a8b, a9a - a9b,
        a12a, a12b, known - a12a, known - a12b, a12a - a12b, a12b - a12a,
        a16a, a16b, known - a16a, known - a16b, a16a - a16b, a16b - a16a,
        new_a - new_b, new_a / (len(a.content) or 1) - new_b / (len(b.content) or 1),
        len(a.last_sentence & b.first_sentence) - len(b.last_sentence & a.first_sentence),
    )  # fmt: skip


def count_features(numbers: NDArray[np.float64], case: Case) -> tuple[Ids, Ids]:
    """The binary features a3 to a22 that `case` allows, from rows of `counts`: the row of each, and its id."""
    ids, columns, lows, stops = _count_table(case)
    values = np.where(numbers < 0, -1, np.ceil(numbers).clip(max=10))[:, columns]
    rows, held = np.nonzero((lows <= values) & (values < stops))
    return rows, ids[held]


def features(a: PaperUnit, b: PaperUnit, preceding: Preceding, case: Case) -> Ids:
    """Every feature that holds for "A, then B", each once."""
    _, counted = count_features(np.array([counts(a, b, preceding)]), case)
    return np.concatenate((a.word_ids, b.word_ids | SIDE_B, counted))


def row_of(feature: int) -> int:
    """12 for a feature of a12."""
    return feature >> _ROW


def word_of(feature: int) -> int:
    """The word's key, for a feature of a1 or a2."""
    return feature & (1 << _TAG) - 1


def describe(feature: int, spellings: Mapping[int, str]) -> str:
    """Such as `a12A > 3` or `a1B しかし (conjunction)`. `spellings` gives the words for their keys."""
    row, side, value = row_of(feature), "B" if feature & SIDE_B else "A", word_of(feature)
    if row > 2:
        return f"a{row}{side if f'a{row}A' in COUNT_NAMES else ''} {_RANGE_NAMES[value]}"
    half = "" if row == 1 else " before は" if feature & _BEFORE_WA else " after は"
    return f"a{row}{side} {spellings[value]} ({Tag(feature >> _TAG & 63).name.lower().replace('_', ' ')}){half}"


def _units(words: Words, bounds: Ids) -> list[PaperUnit]:
    """`bounds` holds the first word of each unit, then the end of the last. Each starts a sentence."""
    index, starts, ends = np.arange(len(words)), bounds[:-1], bounds[1:]
    owners = np.repeat(np.arange(len(starts)), ends - starts)
    sentence = words.sentences.searchsorted(index, "right") - 1
    markers = np.append(np.flatnonzero((words.keys == _TOPIC) & (words.tags == Tag.PARTICLE)), len(words))
    marker = markers[markers.searchsorted(words.sentences[sentence])]
    before_wa = (index < marker) & (marker < words.sentences[sentence + 1])
    is_content, is_noun = np.isin(words.tags, _CONTENT), np.isin(words.tags, _NOUNS)

    def keys(mask: NDArray[np.bool_]) -> Iterator[frozenset[int]]:
        chosen = words.keys[mask].tolist()
        return (frozenset(chosen[start:end]) for start, end in pairwise(index[mask].searchsorted(bounds).tolist()))

    # With its unit above each id, one sort drops the repeats of every unit.
    tagged = owners << _UNIT | words.tags.astype(np.int64) << _TAG | words.keys
    ids = np.sort(np.stack([1 << _ROW | tagged, 2 << _ROW | before_wa * _BEFORE_WA | tagged])[:, is_content], None)
    ids = ids[np.diff(ids, prepend=0) > 0]
    id_bounds = ids.searchsorted(np.arange(len(bounds)) << _UNIT).tolist()
    ids &= (1 << _UNIT) - 1

    spoken = np.flatnonzero(words.tags != Tag.SYMBOL)
    openers = spoken[np.diff(owners[spoken], prepend=-1) > 0]
    connected = set(owners[openers[np.isin(words.tags[openers], _CONNECTIVES)]].tolist())
    texts = (words.surface(start, end - 1) if start < end else "" for start, end in pairwise(bounds.tolist()))
    columns = zip(
        (ids[start:end] for start, end in pairwise(id_bounds)),
        keys(is_content),
        keys(is_noun),
        keys(is_noun & before_wa),
        keys(is_content & (sentence == sentence[starts[owners]])),
        keys(is_content & (sentence == sentence[ends[owners] - 1])),
        (unit in connected for unit in range(len(starts))),
        (bool(_DAY_HINT.search(text) and _DAY.search(text)) for text in texts),
        strict=True,
    )
    return list(starmap(PaperUnit, columns))


@cache
def _count_table(case: Case) -> Ids:
    """For each binary feature that `case` uses: its id, its column of `counts`, and the range in which it holds."""
    table = []
    for column, name in enumerate(COUNT_NAMES):
        row = int(name.strip("aAB"))
        if not (12 <= row <= 21 if case == 1 else row == 3):
            base = row << _ROW | (SIDE_B if name.endswith("B") else 0)
            for label in _RANGES_OF_ROW[row]:
                table.append((base | _RANGE_NAMES.index(label), column, _RANGES[label].start, _RANGES[label].stop))
    return np.array(table).T
