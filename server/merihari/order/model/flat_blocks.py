"""Blocks laid end to end as flat arrays, so that no feature loops over words in Python."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Block, Document, Kind
from merihari.document.prose import Prose
from merihari.document.words import Tag, Words, key, tokenize

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
_Columns = tuple[NDArray[np.generic], ...]

# Blocks of these two kinds pad each document, so that every paragraph has neighbours. The last START holds the title.
START, END = 15, 16
KINDS = 17
PADDING = 3
# A pair is judged by this many blocks before it, and no more. That bounds what an edit can change.
MEMORY = 24
BLOCKS_BEFORE, BLOCKS_AFTER = MEMORY + 3, 2

_TERM_TAGS = np.isin(
    np.arange(len(Tag)), [Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.VERB, Tag.ADJECTIVE, Tag.ADJECTIVAL_NOUN, Tag.ATOM]
)
_NAMED_CHARACTERS = 2000
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]+|[ァ-ヺー]{2,}|[一-鿿]{2}")
_YEAR = re.compile(r"(?<![0-9０-９])([0-9０-９]{3,4}) ?年")
_SHOWS_NAMES = frozenset({Kind.CODE, Kind.TABLE, Kind.MATH, Kind.IMAGE, Kind.LINK, Kind.FOREIGN})
_TYPES = (np.uint32, np.uint32, np.uint16, np.uint16, np.int16, np.bool_, np.bool_)


@dataclass(frozen=True, eq=False)
class FlatBlocks:
    """Block `i` has words `offsets[i]:offsets[i + 1]`."""

    keys: NDArray[np.uint32]  # 0 for a name inside code or a table, which is matched but not read
    terms: NDArray[np.uint32]  # what counts as the same thing in another block; 0 for a function word
    parts: NDArray[np.uint16]
    letters: NDArray[np.uint16]  # the first character
    years: NDArray[np.int16]
    atoms: Mask
    opens: Mask  # the word opens a sentence
    offsets: Ints
    kinds: Ints

    @cached_property
    def blocks(self) -> Ints:
        """The block of each word."""
        return np.repeat(np.arange(len(self.kinds)), np.diff(self.offsets))

    @cached_property
    def sentences(self) -> Ints:
        """The sentence of each word, counted through all the blocks."""
        return np.cumsum(self.opens) - 1

    @cached_property
    def in_first_sentence(self) -> Mask:
        return np.equal(self.sentences, self.sentences[self.offsets[self.blocks]])

    @cached_property
    def in_last_sentence(self) -> Mask:
        return np.equal(self.sentences, self.sentences[self.offsets[self.blocks + 1] - 1])

    def latest(self, kind: int) -> Ints:
        """For each block, the nearest one of `kind` at or before it."""
        return np.maximum.accumulate(np.where(self.kinds == kind, np.arange(len(self.kinds)), 0))

    def select(self, blocks: Ints) -> "FlatBlocks":
        """These blocks, in this order."""
        sizes = np.diff(self.offsets)[blocks]
        words, _ = ranges(self.offsets[blocks], sizes)
        columns = {field.name: getattr(self, field.name)[words] for field in fields(self)[: len(_TYPES)]}
        return FlatBlocks(**columns, offsets=np.cumsum([0, *sizes]), kinds=self.kinds[blocks])


def title_words(document: Document) -> Words:
    return tokenize(document.title[:200])


def flatten(document: Document, blocks: Sequence[Block], words: Sequence[Sequence[Words]]) -> FlatBlocks:
    """Block `i` of `blocks` becomes block `PADDING + i` of the result."""
    runs: list[list[_Columns]] = [[] for _ in range(PADDING - 1)]
    runs.append([_read(title_words(document))])
    for block, block_words in zip(blocks, words, strict=True):
        if block.kind in _SHOWS_NAMES:
            runs.append([_names(document.source[block.start : block.end])])
        else:
            runs.append([_read(*run) for run in zip(block_words, block.prose, strict=True)])
    runs += [[] for _ in range(PADDING)]
    columns = zip(*(run for block_runs in runs for run in block_runs), strict=True)
    keys, terms, parts, letters, years, atoms, opens = (np.concatenate(column) for column in columns)
    offsets = np.cumsum([0, *(sum(len(run[0]) for run in block_runs) for block_runs in runs)])
    # Front matter says no more than the title does, so it reads as the start of the document.
    kinds = [START if block.kind is Kind.MATTER and block is document.blocks[0] else block.kind for block in blocks]
    padded = np.array([*[START] * PADDING, *kinds, *[END] * PADDING], np.int64)
    return FlatBlocks(keys, terms, parts, letters, years, atoms, opens, offsets, padded)


def joined(flattened: Sequence[FlatBlocks]) -> FlatBlocks:
    columns = {
        field.name: np.concatenate([getattr(flat, field.name) for flat in flattened]) for field in fields(FlatBlocks)
    }
    sizes = np.concatenate([[0], *(np.diff(flat.offsets) for flat in flattened)])
    return FlatBlocks(**columns | {"offsets": np.cumsum(sizes)})


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Every index in each range `starts[i]:starts[i] + sizes[i]`, and the `i` that it came from."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners], owners


def _read(words: Words, prose: Prose | None = None) -> _Columns:
    terms = words.keys * _TERM_TAGS[words.tags]
    atoms = words.tags == Tag.ATOM
    if prose and prose.atoms:
        # `user.save()` in a sentence should match `save` in a code block.
        for word, content in zip(np.flatnonzero(atoms), prose.atoms, strict=False):
            terms[word] = key(max(_NAME.findall(content[:200]), key=len, default=content))
    letters = np.frombuffer(words.text.encode("utf-32-le", "replace"), np.uint32)[words.starts].astype(np.uint16)
    years, opens = np.zeros(len(words), np.int16), np.zeros(len(words), np.bool_)
    for year in _YEAR.finditer(words.text):
        years[words.ends.searchsorted(year.start(), "right")] = int(year[1])
    opens[words.sentences[:-1]] = True
    return words.keys, terms, words.parts, letters, years, atoms, opens


def _names(source: str) -> _Columns:
    # White space is squeezed before the cut, or line ends would move it.
    opening = " ".join(source.split(maxsplit=_NAMED_CHARACTERS))[:_NAMED_CHARACTERS]
    names = list(dict.fromkeys(_NAME.findall(opening)))[:60]
    columns = [np.zeros(len(names), kind) for kind in _TYPES]
    columns[1][:] = [key(name) for name in names]
    columns[-1][:1] = True
    return tuple(columns)
