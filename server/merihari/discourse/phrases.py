"""Where words and phrases begin and end, so that a cue never matches or quotes part of one."""

from bisect import bisect_left, bisect_right

from merihari.document.prose import Span
from merihari.document.words import Tag, Words

_IN_A_COMPOUND = frozenset({Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.PREFIX, Tag.SUFFIX, Tag.ATOM})
_ENDS_A_PHRASE = frozenset({Tag.PARTICLE, Tag.AUXILIARY, Tag.CONJUNCTION})
_CLINGS = frozenset({Tag.PARTICLE, Tag.AUXILIARY, Tag.SUFFIX})
_OPENERS, _CLOSERS = "「『（(", "」』）)"

IN_A_TERM = (Tag.NOUN, Tag.PROPER_NOUN, Tag.PREFIX, Tag.SUFFIX, Tag.ADJECTIVAL_NOUN, Tag.NUMBER)


def word_at(words: Words, offset: int) -> int:
    """The index of the first word that starts at or after `offset`."""
    return bisect_left(words.starts, offset)


def is_whole(words: Words, start: int, end: int) -> bool:
    """Tells まず from the start of まずい."""
    first, last = word_at(words, start), bisect_left(words.ends, end)
    return first <= last < len(words) and words.starts[first] == start and words.ends[last] == end


def compound_around(words: Words, start: int, end: int) -> Span:
    """The run of nouns that these characters are part of: 市立図書館 for 館."""
    first = max(bisect_right(words.starts, start) - 1, 0)
    last = min(bisect_left(words.ends, end), len(words) - 1)
    while first > 0 and _are_joined(words, first):
        first -= 1
    while last + 1 < len(words) and _are_joined(words, last + 1):
        last += 1
    return int(words.starts[first]), int(words.ends[last])


def _are_joined(words: Words, second: int) -> bool:
    tags = words.tags[second - 1 : second + 1].tolist()
    return _IN_A_COMPOUND.issuperset(tags) and words.ends[second - 1] == words.starts[second]


def phrase_starts(words: Words, start: int, end: int) -> list[int]:
    """The offsets inside `start:end` at which a quotation may be cut. None lies within brackets."""
    starts, depth = [], 0
    for index in range(word_at(words, start) + 1, word_at(words, end)):
        previous, word = words.surface(index - 1), words.surface(index)
        if previous in _OPENERS:
            depth += 1
        elif previous in _CLOSERS:
            depth = max(depth - 1, 0)
        is_over = previous in "、。" or (words.tags[index - 1] in _ENDS_A_PHRASE and previous not in "てで")
        if is_over and not depth and words.tags[index] not in _CLINGS and word not in f"、。！？{_CLOSERS}":
            starts.append(int(words.starts[index]))
    return starts


def term_ending(words: Words, end: int) -> range:
    """The words of the compound noun that ends there."""
    first = last = int(words.starts.searchsorted(end))
    while first and words.tags[first - 1] in IN_A_TERM:
        first -= 1
    return range(first, last)
