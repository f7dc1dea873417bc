"""Where a document uses each word and compound. An edit updates it from the blocks that changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from operator import attrgetter, ne
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Block, Document, Kind
from merihari.document.prose import Prose
from merihari.document.words import Words, tokenize, words_of
from merihari.emphasis import wording
from merihari.emphasis.context import CONTENT, IN_COMPOUND, Code, Run
from merihari.emphasis.uses import Numbers, Splice, Uses, distinct, entries_of, keys_of
from merihari.errors import Checkpoint, never_cancelled

BlockWords = Sequence[Sequence[Words]]  # for each block, for each of its runs of prose

_HOLDS_PROSE: dict[int, int] = {Kind.PARAGRAPH: 1, Kind.EDGE: 1, Kind.LIST: 2, Kind.QUOTE: 3}
_NEIGHBOURS: dict[int, int] = {
    Kind.PARAGRAPH: 1, Kind.HEADING: 2, Kind.LIST: 3, Kind.CODE: 4, Kind.MATH: 4, Kind.MATTER: 0
}  # fmt: skip
_OTHER_NEIGHBOUR = 5
_COUNT_CODES = np.array([0, 1, 2, 3, 3, 4, 4, 4, 4, 5], np.uint8)
_COUNTED_MENTIONS = 2
# A key is a word's, then a bit for a compound, then one of these places.
_IN_PROSE, _IN_HEADING, _IN_TITLE = range(3)
_COMPOUND, _PLACES = 4, 3


class _Text(NamedTuple):
    block: int
    place: int
    words: Words


class _Terms:
    """The content words of some texts, and then their compound nouns."""

    def __init__(self, texts: Sequence[_Text]) -> None:
        self.owners = owners = np.repeat(np.arange(len(texts)), [len(text.words.keys) for text in texts])
        keys = np.concatenate([text.words.keys for text in texts])
        tags = np.concatenate([text.words.tags for text in texts])
        self.content, self.members = CONTENT.take(tags).nonzero()[0], IN_COMPOUND.take(tags).nonzero()[0]
        spaced = self.members + owners[self.members]
        opens = np.ones(len(spaced), np.bool_)
        opens[1:] = spaced[1:] - spaced[:-1] > 1
        self.compounds = opens.cumsum() - 1 + len(self.content)  # the term of each member
        compound_keys = np.add.reduceat(keys[self.members], opens.nonzero()[0], dtype=np.uint32)
        self.texts = owners[np.concatenate([self.content, self.members[opens]])]
        blocks, places = np.array([text[:2] for text in texts]).T
        terms = np.concatenate([keys[self.content], compound_keys], dtype=np.int64) << 3 | places[self.texts]
        terms[len(self.content) :] |= _COMPOUND
        self.entries = entries_of(terms, blocks[self.texts])


@dataclass(frozen=True, eq=False)
class Outline:
    """What the index reads of a document: nothing that changes when a block only moves."""

    title: str = ""
    kinds: bytes = b""
    prose: Sequence[tuple[Prose, ...]] = ()
    words: BlockWords | None = None  # training has them already

    @classmethod
    def of(cls, title: str, blocks: Sequence[Block], words: BlockWords | None = None) -> "Outline":
        return cls(title, bytes(map(attrgetter("kind"), blocks)), list(map(attrgetter("prose"), blocks)), words)

    def splice_from(self, old: "Outline") -> Splice:
        start = min(_shared(old.prose, self.prose), _shared(old.kinds, self.kinds))
        end = min(
            _shared(old.prose[start:][::-1], self.prose[start:][::-1]), _shared(old.kinds[::-1], self.kinds[::-1])
        )
        return Splice(start, len(old.kinds) - end, len(self.kinds) - end)

    def characters(self, block: int) -> int:
        """Of prose that may hold emphasis."""
        return sum(len(prose.text) for prose in self.prose[block]) if self.kinds[block] in _HOLDS_PROSE else 0

    def cut(self, block: int) -> Iterable[Words]:
        return self.words[block] if self.words else map(words_of, self.prose[block])


@dataclass(frozen=True, eq=False)
class TermIndex:
    outline: Outline = field(default_factory=Outline)
    uses: Uses = field(default_factory=Uses)

    def updated(
        self, outline: Outline, splice: Splice, checkpoint: Checkpoint = never_cancelled
    ) -> tuple["TermIndex", Numbers]:
        """The new text's index, and each block whose runs may now have other codes."""
        start, old_end, new_end = splice
        gone = _entries(self.outline, range(start, old_end), checkpoint)
        new = _entries(outline, range(start, new_end), checkpoint)
        if old_end == new_end:
            gone, new = np.setdiff1d(gone, new, assume_unique=True), np.setdiff1d(new, gone, assume_unique=True)
        old, uses = self.uses, self.uses.edited(gone, new, splice)

        end = new_end + 1
        if Kind.HEADING in self.outline.kinds[start:old_end] + outline.kinds[start:new_end]:
            end = (outline.kinds + bytes([Kind.HEADING])).index(Kind.HEADING, new_end) + 1
        nearby = np.arange(max(start - 1, 0), min(end, len(outline.kinds)))
        if len(nearby) == len(outline.kinds):
            return TermIndex(outline, uses), nearby
        changed = keys_of(np.concatenate([gone, new]))
        terms = distinct(changed & ~_PLACES)
        recoded = terms[(_standing(old, terms) != _standing(uses, terms)).any(0)]
        is_early = np.concatenate([old.earlier_uses(gone), uses.earlier_uses(new)]) < _COUNTED_MENTIONS
        early = distinct(changed[is_early & (changed & _PLACES == _IN_PROSE)])
        mentions = splice.moved(old.blocks(early, _COUNTED_MENTIONS)), uses.blocks(early, _COUNTED_MENTIONS)
        return TermIndex(outline, uses), distinct(np.concatenate([nearby, uses.blocks(recoded), *mentions]))

    def runs(self, blocks: Iterable[int]) -> list[Run]:
        """Every run of these blocks that may hold emphasis. They must be in order."""
        outline, kinds = self.outline, self.outline.kinds
        found: list[Run] = []
        facts, heading, last = [], -1, 0
        for block in blocks:
            heading, last = max(heading, kinds.rfind(Kind.HEADING, last, block)), block
            if kind := _HOLDS_PROSE.get(kinds[block]):
                under_footer = self._opens_footer(heading) or self._opens_footer(block - 1)
                for prose, words in zip(outline.prose[block], outline.cut(block), strict=True):
                    if len(words.keys):
                        is_footer = under_footer and (kinds[block] == Kind.LIST or "。" not in prose.text)
                        found.append(Run(block, prose, words, b"", is_footer))
                        facts.append((heading, kind, self._neighbour(block - 1), self._neighbour(block + 1)))
        if not found:
            return []
        codes = self._codes(_Terms([_Text(run.block, _IN_PROSE, run.words) for run in found]), np.array(facts))
        runs, start = [], 0
        for block, prose, words, _, is_footer in found:
            end = start + len(words.keys) * len(Code)
            runs.append(Run(block, prose, words, codes[start:end], is_footer))
            start = end
        return runs

    def _codes(self, terms: _Terms, facts: Numbers) -> bytes:
        uses, keys, headings = self.uses, keys_of(terms.entries), facts[terms.texts, 0]
        counts, in_heading, in_title = _standing(uses, keys)
        mentions = np.minimum(uses.earlier_uses(terms.entries), _COUNTED_MENTIONS) + 1
        named = in_heading.nonzero()[0]  # few are, so only these are looked up in their own section's heading
        own, headings = keys[named] | _IN_HEADING, headings[named]
        in_heading[named] += uses.before(own, headings + 1) > uses.before(own, headings.clip(0))

        codes = np.zeros((len(Code), len(terms.owners)), np.uint8)
        codes[Code.BLOCK :] = facts[terms.owners, 1:].T
        content, members, compounds = terms.content, terms.members, terms.compounds
        for code, values in zip(_WORD_CODES, (counts, mentions, in_title, in_heading), strict=True):
            codes[code, content] = values[: len(content)]
        codes[Code.TERM_COUNT, members], codes[Code.TERM_MENTION, members] = counts[compounds], mentions[compounds]
        codes[Code.TITLE, members[in_title[compounds] > 0]] = 2
        in_heading = in_heading[compounds]
        codes[Code.HEADING, members[in_heading > 0]] = in_heading[in_heading > 0] + 2
        return codes.T.tobytes()

    def _neighbour(self, block: int) -> int:
        kinds = self.outline.kinds
        return _NEIGHBOURS.get(kinds[block], _OTHER_NEIGHBOUR) if 0 <= block < len(kinds) else 0

    def _opens_footer(self, block: int) -> bool:
        prose = self.outline.prose[block] if block >= 0 else ()
        return len(prose) == 1 and wording.FOOTER.fullmatch(prose[0].text) is not None


_WORD_CODES = (Code.COUNT, Code.MENTION, Code.TITLE, Code.HEADING)


def runs_of(document: Document, words: BlockWords | None = None) -> list[Run]:
    """Every run that may hold emphasis, from a fresh index. Training passes the `words` that it has already cut."""
    outline, blocks = Outline.of(document.title, document.blocks, words), range(len(document.blocks))
    return TermIndex(outline, Uses(_entries(outline, blocks, never_cancelled))).runs(blocks)


def _entries(outline: Outline, blocks: range, checkpoint: Checkpoint) -> Numbers:
    """Those of the title and of these blocks."""
    texts = [_Text(0, _IN_TITLE, tokenize(outline.title))]
    for block in blocks:
        if (kind := outline.kinds[block]) in _HOLDS_PROSE or kind == Kind.HEADING:
            checkpoint()
            texts += (
                _Text(block, _IN_PROSE if kind in _HOLDS_PROSE else _IN_HEADING, cut) for cut in outline.cut(block)
            )
    return distinct(_Terms(texts).entries)


def _standing(uses: Uses, terms: Numbers) -> NDArray[np.uint8]:
    """Three rows: the code for each term's count, whether a heading has it, and whether the title has."""
    bounds = uses.before(terms[:, None] + np.arange(_PLACES + 1)).T
    in_prose, in_heading, in_title = bounds[1:] - bounds[:-1]
    return np.array([_COUNT_CODES.take(in_prose, mode="clip"), in_heading > 0, in_title > 0], np.uint8)


def _shared(old: Sequence[object], new: Sequence[object]) -> int:
    """How many items both begin with."""
    return next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
