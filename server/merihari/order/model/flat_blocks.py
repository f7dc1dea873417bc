"""Blocks laid end to end as flat arrays, so that no feature loops over words in Python."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Block, Document, Kind
from merihari.document.words import Tag, Words, key, tokenize
from merihari.patterns import lazy_regex

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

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
_NAME = lazy_regex(r"[A-Za-z_][A-Za-z0-9_]+|[ァ-ヺー]{2,}|[一-鿿]{2}")
_YEAR = lazy_regex(r"([0-9０-９](?<![0-9０-９]{2})[0-9０-９]{2,3}) ?年")  # `re` skips ahead to a leading class
_SHOWS_NAMES = frozenset({Kind.CODE, Kind.TABLE, Kind.MATH, Kind.IMAGE, Kind.LINK, Kind.FOREIGN})
_WORD_COLUMNS = ("keys", "terms", "parts", "letters", "years", "atoms", "opens")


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
        columns = {name: getattr(self, name)[words] for name in _WORD_COLUMNS}
        return FlatBlocks(**columns, offsets=np.cumsum([0, *sizes]), kinds=self.kinds[blocks])

    def hashes(self, blocks: Ints) -> list[int]:
        """Equal for blocks of the same kind and words, wherever they stand."""
        table = np.stack([getattr(self, name) for name in _WORD_COLUMNS], axis=1, dtype=np.int64)
        offsets, kinds = self.offsets.tolist(), self.kinds.tolist()
        return [hash((kinds[at], table[offsets[at] : offsets[at + 1]].tobytes())) for at in blocks.tolist()]


def title_words(document: Document) -> Words:
    return tokenize(document.title[:200])


def flatten(document: Document, blocks: Sequence[Block], words: Sequence[Sequence[Words]]) -> FlatBlocks:
    """Block `i` of `blocks` becomes block `PADDING + i` of the result."""
    runs = [title_words(document)]
    atom_contents: list[tuple[str, ...]] = [()]
    first_runs = [0] * PADDING
    for block, block_words in zip(blocks, words, strict=True):
        first_runs.append(len(runs))
        if block.kind in _SHOWS_NAMES:
            runs.append(_names(document.source[block.start : block.end]))
            atom_contents.append(())
        else:
            runs += block_words
            atom_contents += [prose.atoms for prose in block.prose]
    first_runs += [len(runs)] * (PADDING + 1)
    firsts = np.cumsum([0, *map(len, runs)])
    offsets = firsts[first_runs]
    # Front matter says no more than the title does, so it reads as the start of the document.
    kinds = [START if block.kind is Kind.MATTER and block is document.blocks[0] else block.kind for block in blocks]
    padded = np.array([*[START] * PADDING, *kinds, *[END] * PADDING], np.int64)

    every = concatenated(runs)
    terms = every.keys * _TERM_TAGS[every.tags]
    atoms = every.tags == Tag.ATOM
    for run, contents in enumerate(atom_contents):
        if contents:
            # `user.save()` in a sentence should match `save` in a code block.
            own = firsts[run] + np.flatnonzero(atoms[firsts[run] : firsts[run + 1]])
            for word, content in zip(own, contents, strict=False):
                terms[word] = key(max(_NAME.findall(content[:200]), key=len, default=content))
    keys = every.keys * np.repeat([kind not in _SHOWS_NAMES for kind in padded.tolist()], np.diff(offsets))
    letters = np.frombuffer(every.text.encode("utf-32-le", "replace"), np.uint32)[every.starts].astype(np.uint16)
    years = np.zeros(len(every), np.int16)
    for year in _YEAR.finditer(every.text):
        years[every.ends.searchsorted(year.start(), "right")] = int(year[1])
    opens = np.zeros(len(every), np.bool_)
    opens[every.sentences[:-1]] = True
    return FlatBlocks(keys, terms, every.parts, letters, years, atoms, opens, offsets, padded)


def concatenated(runs: Sequence[Words]) -> Words:
    """A null character follows each run's text, so that no pattern matches across two."""
    sizes = [len(run) for run in runs]
    firsts = np.cumsum([0, *sizes])
    shifts = np.cumsum([0, *(len(run.text) + 1 for run in runs[:-1])]).repeat(sizes)
    sentences = np.concatenate([run.sentences for run in runs])
    sentences += firsts[:-1].repeat([len(run.sentences) for run in runs])
    return Words(
        "".join(f"{run.text}\0" for run in runs),
        np.concatenate([run.starts for run in runs]) + shifts,
        np.concatenate([run.ends for run in runs]) + shifts,
        np.concatenate([run.keys for run in runs]),
        np.concatenate([run.parts for run in runs]),
        np.concatenate([run.tags for run in runs]),
        sentences[np.diff(sentences, prepend=-1) > 0],  # a run's end is the next one's start
    )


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


def _names(source: str) -> Words:
    """The names in code or a table, as one sentence of nouns that have no text."""
    # White space is squeezed before the cut, or line ends would move it.
    opening = " ".join(source.split(maxsplit=_NAMED_CHARACTERS))[:_NAMED_CHARACTERS]
    names = list(dict.fromkeys(_NAME.findall(opening)))[:60]
    keys = np.array([key(name) for name in names], np.uint32)
    zeros = np.zeros(len(names), np.int32)
    tags = np.full(len(names), Tag.NOUN, np.uint8)
    return Words("", zeros, zeros, keys, zeros.astype(np.uint16), tags, np.array([0, len(names)], np.int32))
