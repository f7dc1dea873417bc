"""Where markers can stand around a phrase: the spans of source, in whole words, that come closest to it."""

import re
from collections.abc import Iterator
from itertools import chain

from merihari.document.prose import Mark, Prose, Span
from merihari.document.words import Tag, Words, words_of
from merihari.patterns import lazy_regex

_MOST_WORDS_ADDED = 3
_MOST_WORDS_CUT = 12
_LONGEST_NOTATION = 1000
# Such as `a.b` or `key=value`, which may be a path, an option or an attribute.
_INSIDE_A_NAME = lazy_regex(r"(?<=\w)[-./:+=@#]*+\w|(?<=\w[-./:+=@#])\w", re.ASCII)
_BRACKETS = tuple(zip("「『（(【〈《［[“〔", "」』）)】〉》］]”〕", strict=True))
_STOP = lazy_regex("[。、！？!?]")
_BOUND_TO_PREVIOUS = (Tag.AUXILIARY, Tag.SUFFIX)


def spans_around(source: str, prose: Prose, base: int, span: Span) -> Iterator[Span]:
    """`span` itself, then shorter and wider ones that read as the phrase. None holds emphasis or unknown notation."""
    words = words_of(prose)
    phrase = int(prose.ends.searchsorted(span[0] - base, "right")), int(prose.starts.searchsorted(span[1] - base))
    first, last = int(words.ends.searchsorted(phrase[0], "right")), int(words.starts.searchsorted(phrase[1])) - 1
    if first > last:
        return
    others = ((int(words.starts[low]), int(words.ends[high])) for low, high in _word_ranges(words, first, last))
    for start, end in chain([phrase], others):
        # Some sites would pair a stray `**` with the opening marker, even where CommonMark does not.
        is_marked = (prose.marks[start:end] & Mark.BOLD).any() or "**" in words.text[:start]
        low, high = prose.source_span(start, end, 0)
        is_opaque = any(low < closes and opens < high for opens, closes in prose.opaque)
        parts_a_name = any(_INSIDE_A_NAME.match(source, base + edge) for edge in (low, high))
        if not (is_marked or is_opaque or parts_a_name) and _is_balanced(words.text[start:end]):
            yield base + low, base + high


def widened(source: str, span: Span, whole: re.Pattern[str]) -> Span:
    """The span, with all of any match that it reaches into."""
    start, end = span
    for match in whole.finditer(source, max(start - _LONGEST_NOTATION, 0), end + _LONGEST_NOTATION):
        if match.start() < end and start < match.end():
            start, end = min(start, match.start()), max(end, match.end())
    return start, end


def _word_ranges(words: Words, first: int, last: int) -> Iterator[tuple[int, int]]:
    lows = range(max(first - _MOST_WORDS_ADDED, 0), min(first + _MOST_WORDS_CUT, last) + 1)
    highs = range(max(last - _MOST_WORDS_CUT, first), min(last + _MOST_WORDS_ADDED + 1, len(words)))
    starts = [low for low in lows if low == first or _can_open(words, low, first)]
    ends = [high for high in highs if high == last or _can_close(words, high, last)]
    whole = _length(words, first, last)
    ranked = []
    for low, high in ((low, high) for low in starts for high in ends if low <= high):
        kept = _length(words, max(low, first), min(high, last))
        if kept * 2 >= whole:
            # Stressing what the writer did not choose is worse than stressing a little less.
            ranked.append((whole - kept + 2 * (_length(words, low, high) - kept), high - low, low, high))
    yield from ((low, high) for *_, low, high in sorted(ranked))


def _length(words: Words, first: int, last: int) -> int:
    """Without punctuation."""
    return sum(map(str.isalnum, words.surface(first, last)))


def _can_open(words: Words, word: int, first: int) -> bool:
    if word < first and _STOP.search(words.surface(word, first - 1)):
        return False
    return words.tags[word] not in (Tag.PARTICLE, Tag.SYMBOL, *_BOUND_TO_PREVIOUS) and _parts_before(words, word)


def _can_close(words: Words, word: int, last: int) -> bool:
    if word > last and _STOP.search(words.surface(last + 1, word)):
        return False
    if words.tags[word] == Tag.SYMBOL or (word < last and words.tags[word] == Tag.PARTICLE):
        return False
    return _parts_before(words, word + 1)


def _parts_before(words: Words, word: int) -> bool:
    """Whether a cut before this word spares compounds, conjugations and a number's unit."""
    if word in (0, len(words)):
        return True
    before, after = words.tags[word - 1], words.tags[word]
    if before == Tag.PREFIX or after == Tag.SUFFIX or (before == Tag.NUMBER and words.surface(word) in "%％℃°.,"):
        return False
    if after == Tag.AUXILIARY:
        return before not in (Tag.VERB, Tag.ADJECTIVE, Tag.AUXILIARY)
    return not (before in (Tag.SUFFIX, Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER) and after <= Tag.NUMBER)


def _is_balanced(text: str) -> bool:
    return all(
        text.count(left) == text.count(right) and text.find(left) <= text.find(right) for left, right in _BRACKETS
    )
