"""Prose into sentences and Sudachi words."""

import threading
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import compress, count, takewhile
from operator import eq
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from sudachipy import Dictionary, Morpheme, Tokenizer

from merihari.document.cache import cached_by_text
from merihari.document.prose import ATOM, Prose
from merihari.patterns import lazy_regex

# Sudachi refuses over 49,149 bytes, or 65,535 once normalised; one character can grow to 33.
_LONGEST_INPUT = 1900
_SPACE = lazy_regex(r"\s")
_ATOM = lazy_regex(ATOM)
_STOP_OR_BRACKET = lazy_regex(r"[。！？!?「『（(」』）)](?:(?<=[。！？!?])[。！？!?]*)?")
_QUOTATION_GOES_ON = lazy_regex(
    "と(?!ころ|ても|にかく|りあえず|はいえ|もかく|き|く)|って|は(?![いじ])|も(?![うしちっ])|や(?![はっが])"
    "|で[すし]|など|なんて|みたい|[がをのに、。]|$"
)


class Tag(IntEnum):
    """A coarse part of speech. Models store these numbers."""

    NOUN = 0
    PROPER_NOUN = 1
    NUMBER = 2
    PRONOUN = 3
    VERB = 4
    ADJECTIVE = 5
    ADJECTIVAL_NOUN = 6
    ADVERB = 7
    ADNOMINAL = 8
    CONJUNCTION = 9
    INTERJECTION = 10
    PREFIX = 11
    SUFFIX = 12
    PARTICLE = 13
    AUXILIARY = 14
    SYMBOL = 15
    ATOM = 16  # code, math or a URL


_TAGS = {
    "名詞": Tag.NOUN, "固有名詞": Tag.PROPER_NOUN, "数詞": Tag.NUMBER, "代名詞": Tag.PRONOUN, "動詞": Tag.VERB,
    "形容詞": Tag.ADJECTIVE, "形状詞": Tag.ADJECTIVAL_NOUN, "副詞": Tag.ADVERB, "連体詞": Tag.ADNOMINAL,
    "接続詞": Tag.CONJUNCTION, "感動詞": Tag.INTERJECTION, "接頭辞": Tag.PREFIX, "接尾辞": Tag.SUFFIX,
    "助詞": Tag.PARTICLE, "助動詞": Tag.AUXILIARY, "助動詞語幹": Tag.AUXILIARY,
}  # fmt: skip


@dataclass(frozen=True, eq=False, slots=True)
class Words:
    """The words of one run of prose as parallel arrays, without white space. Offsets are into `text`."""

    text: str
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    keys: NDArray[np.uint32]  # `key` of each word's normalised dictionary form
    parts: NDArray[np.uint16]  # indexes `parts_of_speech()`, conjugation included
    tags: NDArray[np.uint8]
    sentences: NDArray[np.int32]  # the first word of each sentence, then the number of words

    def __len__(self) -> int:
        return len(self.starts)

    def surface(self, first: int, last: int | None = None) -> str:
        """The text of one word, or of words `first` to `last` inclusive."""
        return self.text[self.starts[first] : self.ends[first if last is None else last]]


def key(form: str) -> int:
    """A word's id. It needs no table, so it is the same in training and serving."""
    return crc32(form.lower().encode())


def words_of(prose: Prose) -> Words:
    return tokenize(prose.text, prose.atoms)


@cached_by_text
def tokenize(text: str, atoms: tuple[str, ...] = ()) -> Words:
    """Equal text gives the very same object while it is cached, so `Words` can key other caches."""
    edges = [0]
    forms: list[str] = []
    part_ids: list[int] = []
    for offset, piece in _pieces(text):
        # `map` keeps the loop over words out of Python, where it would cost as much as Sudachi does.
        morphemes = list(_tokenizer().tokenize(piece))
        edges += map(offset.__add__, map(Morpheme.end, morphemes)) if offset else map(Morpheme.end, morphemes)
        forms += map(Morpheme.normalized_form, morphemes)
        part_ids += map(Morpheme.part_of_speech_id, morphemes)
    starts, ends = edges[:-1], edges[1:]
    if _SPACE.search(text) or any(map(eq, starts, ends)):
        shown = [start < end and not form.isspace() for start, end, form in zip(starts, ends, forms, strict=True)]
        starts, ends = list(compress(starts, shown)), list(compress(ends, shown))
        forms, part_ids = list(compress(forms, shown)), list(compress(part_ids, shown))
    keys = np.fromiter(map(crc32, map(str.encode, map(str.lower, forms))), np.uint32, len(forms))
    parts = np.array(part_ids, np.uint16)
    tags = _tags().take(parts)
    for content, match in zip(atoms, _ATOM.finditer(text), strict=False):
        word = bisect_left(ends, match.end())
        keys[word], tags[word] = key(content), Tag.ATOM
    firsts = sorted({0, len(forms), *(bisect_left(starts, end) for end in _sentence_ends(text))})
    return Words(
        text, np.array(starts, np.int32), np.array(ends, np.int32), keys, parts, tags, np.array(firsts, np.int32)
    )


@cache
def parts_of_speech() -> tuple[tuple[str, ...], ...]:
    return tuple(takewhile(bool, map(_dictionary().pos_of, count())))


def _sentence_ends(text: str) -> list[int]:
    """A stop inside brackets ends nothing, unless the brackets are never closed."""
    ends: list[int] = []
    opened: list[int] = []  # for each open bracket, the number of ends before it
    for match in _STOP_OR_BRACKET.finditer(text):
        mark, end = match[0], match.end()
        if mark in "「『（(":
            opened.append(len(ends))
        elif mark not in "」』）)":
            if "。" in mark or not _QUOTATION_GOES_ON.match(text, end):
                ends.append(end)
        elif opened:
            del ends[opened.pop() :]
            if not opened and text[end - 2] == "。" and mark in "」』" and not _QUOTATION_GOES_ON.match(text, end):
                ends.append(end)
    return ends


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while len(text) - start > _LONGEST_INPUT:
        limit = start + _LONGEST_INPUT
        end = text.rfind("。", start, limit) + 1 or text.rfind("、", start, limit) + 1 or limit
        yield start, text[start:end]
        start = end
    yield start, text[start:]


@cache
def _dictionary() -> Dictionary:
    return Dictionary()


@cache
def _tags() -> NDArray[np.uint8]:
    return np.array([_TAGS.get(part[1], _TAGS.get(part[0], Tag.SYMBOL)) for part in parts_of_speech()], np.uint8)


_local = threading.local()


def _tokenizer() -> Tokenizer:
    """One for each thread, since they are not safe to share."""
    if not hasattr(_local, "tokenizer"):
        _local.tokenizer = _dictionary().tokenizer(mode="A", fields={"pos", "normalized_form"})
    tokenizer: Tokenizer = _local.tokenizer
    return tokenizer
