"""What the rest of a document says about each word, as a few coarse codes, from an index that each edit updates.

Scores depend on nothing else outside a paragraph. The codes seldom change when another paragraph is edited,
so scores can be cached by them, and stay steady while the author types.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.blocks import Block, Document, Kind
from merihari.document.prose import Prose
from merihari.document.words import Tag, Words, tokenize, words_of
from merihari.emphasis.uses import Numbers, Splice, Uses, distinct, entries_of, keys_of
from merihari.errors import Checkpoint, never_cancelled
from merihari.patterns import lazy_regex
from merihari.sequences import shared

Flags = NDArray[np.bool_]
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
# A heading or a label, over links to other pages or over credits.
_FOOTER = lazy_regex(
    r"\W*(?:関連(?:する)?(?:記事|リンク|情報|サイト|ニュース|項目|ページ)|参考(?:文献|資料|リンク|サイト|記事|URL)?|外部リンク|出典"
    r"|(?:あ|合|併)わせて読みたい|(?:おすすめ|オススメ|人気|注目)の?記事|こちらもおすすめ|クレジット)\W*"
)


class Code(IntEnum):
    """The columns of `ProseRun.codes`. Zero means "does not apply"."""

    COUNT = 0  # how often the word is used: 1, 2, 3-4, 5-8, more
    MENTION = 1  # its first use, its second, or a later one
    TERM_COUNT = 2  # the same two for the compound noun that it is part of
    TERM_MENTION = 3
    TITLE = 4  # the word is in the title, or its whole compound is
    HEADING = 5  # the word is in some heading, or in its own section's; then the same for its compound
    BLOCK = 6  # paragraph, list or quote
    BEFORE = 7  # the kind of the block before
    AFTER = 8


class ProseRun(NamedTuple):
    """One paragraph, list item or quoted paragraph."""

    block: int
    prose: Prose
    words: Words
    codes: bytes  # for each word, one byte for each Code
    is_footer: bool = False  # a line under 関連記事 or the like


def tag_set(*tags: Tag) -> Flags:
    """A table that tells, when indexed by tags, which are among `tags`."""
    return np.array([tag in tags for tag in Tag])


IN_COMPOUND = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.ADJECTIVAL_NOUN, Tag.PREFIX, Tag.SUFFIX, Tag.ATOM)
PREDICATE = tag_set(Tag.VERB, Tag.ADJECTIVE, Tag.AUXILIARY)
CONTENT = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.VERB, Tag.ADJECTIVE, Tag.ADJECTIVAL_NOUN, Tag.ATOM)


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
        self.content = CONTENT.take(tags).nonzero()[0]
        self.members = IN_COMPOUND.take(tags).nonzero()[0]
        spaced = self.members + owners[self.members]  # so that no compound runs on into the next text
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
class BlockTexts:
    """What the index reads of a document: nothing that changes when a block only moves."""

    title: str = ""
    kinds: bytes = b""
    prose: Sequence[tuple[Prose, ...]] = ()
    words: BlockWords | None = None  # training has them already

    @classmethod
    def of(cls, title: str, blocks: Sequence[Block], words: BlockWords | None = None) -> "BlockTexts":
        kinds = bytes(map(attrgetter("kind"), blocks))
        prose = list(map(attrgetter("prose"), blocks))
        return cls(title, kinds, prose, words)

    def splice_from(self, old: "BlockTexts") -> Splice:
        start = min(shared(old.prose, self.prose), shared(old.kinds, self.kinds))
        end = min(shared(old.prose[start:][::-1], self.prose[start:][::-1]), shared(old.kinds[::-1], self.kinds[::-1]))
        return Splice(start, len(old.kinds) - end, len(self.kinds) - end)

    def characters(self, block: int) -> int:
        """Of prose that may hold emphasis."""
        return sum(len(prose.text) for prose in self.prose[block]) if self.kinds[block] in _HOLDS_PROSE else 0

    def words_in(self, block: int) -> Iterable[Words]:
        return self.words[block] if self.words else map(words_of, self.prose[block])


@dataclass(frozen=True, eq=False)
class TermIndex:
    texts: BlockTexts = field(default_factory=BlockTexts)
    uses: Uses = field(default_factory=Uses)

    def updated(
        self, texts: BlockTexts, splice: Splice, checkpoint: Checkpoint = never_cancelled
    ) -> tuple["TermIndex", Numbers]:
        """The new text's index, and each block whose runs may now have other codes."""
        start, old_end, new_end = splice
        gone = _entries(self.texts, range(start, old_end), checkpoint)
        new = _entries(texts, range(start, new_end), checkpoint)
        if old_end == new_end:
            gone, new = np.setdiff1d(gone, new, assume_unique=True), np.setdiff1d(new, gone, assume_unique=True)
        old = self.uses
        uses = old.edited(gone, new, splice)

        end = new_end + 1
        if Kind.HEADING in self.texts.kinds[start:old_end] + texts.kinds[start:new_end]:
            end = (texts.kinds + bytes([Kind.HEADING])).index(Kind.HEADING, new_end) + 1
        nearby = np.arange(max(start - 1, 0), min(end, len(texts.kinds)))
        if len(nearby) == len(texts.kinds):
            return TermIndex(texts, uses), nearby
        changed = keys_of(np.concatenate([gone, new]))
        terms = distinct(changed & ~_PLACES)
        recoded = terms[(_prominence(old, terms) != _prominence(uses, terms)).any(0)]
        is_early = np.concatenate([old.earlier_uses(gone), uses.earlier_uses(new)]) < _COUNTED_MENTIONS
        early = distinct(changed[is_early & (changed & _PLACES == _IN_PROSE)])
        mentions = splice.moved(old.blocks(early, _COUNTED_MENTIONS)), uses.blocks(early, _COUNTED_MENTIONS)
        return TermIndex(texts, uses), distinct(np.concatenate([nearby, uses.blocks(recoded), *mentions]))

    def runs(self, blocks: Iterable[int]) -> list[ProseRun]:
        """Every run of these blocks that may hold emphasis. They must be in order."""
        texts, kinds = self.texts, self.texts.kinds
        found: list[ProseRun] = []
        facts = []
        heading, last = -1, 0
        for block in blocks:
            heading = max(heading, kinds.rfind(Kind.HEADING, last, block))
            last = block
            if kind := _HOLDS_PROSE.get(kinds[block]):
                under_footer = self._opens_footer(heading) or self._opens_footer(block - 1)
                for prose, words in zip(texts.prose[block], texts.words_in(block), strict=True):
                    if len(words.keys):
                        is_footer = under_footer and (kinds[block] == Kind.LIST or "。" not in prose.text)
                        found.append(ProseRun(block, prose, words, b"", is_footer))
                        facts.append((heading, kind, self._neighbour(block - 1), self._neighbour(block + 1)))
        if not found:
            return []
        codes = self._codes(_Terms([_Text(run.block, _IN_PROSE, run.words) for run in found]), np.array(facts))
        runs, start = [], 0
        for block, prose, words, _, is_footer in found:
            end = start + len(words.keys) * len(Code)
            runs.append(ProseRun(block, prose, words, codes[start:end], is_footer))
            start = end
        return runs

    def _codes(self, terms: _Terms, facts: Numbers) -> bytes:
        """`facts` has a row for each text: its section's heading, then its codes from BLOCK on."""
        uses = self.uses
        keys = keys_of(terms.entries)
        counts, in_heading, in_title = _prominence(uses, keys)
        mentions = np.minimum(uses.earlier_uses(terms.entries), _COUNTED_MENTIONS) + 1
        named = in_heading.nonzero()[0]  # few are, so only these are looked up in their own section's heading
        own = keys[named] | _IN_HEADING
        headings = facts[terms.texts[named], 0]
        in_own_heading = uses.before(own, headings + 1) > uses.before(own, headings.clip(0))
        in_heading[named[in_own_heading]] = 2

        codes = np.zeros((len(Code), len(terms.owners)), np.uint8)
        codes[Code.BLOCK :] = facts[terms.owners, 1:].T
        content, members, compounds = terms.content, terms.members, terms.compounds
        codes[Code.COUNT, content] = counts[: len(content)]
        codes[Code.MENTION, content] = mentions[: len(content)]
        codes[Code.TITLE, content] = in_title[: len(content)]
        codes[Code.HEADING, content] = in_heading[: len(content)]
        codes[Code.TERM_COUNT, members] = counts[compounds]
        codes[Code.TERM_MENTION, members] = mentions[compounds]
        codes[Code.TITLE, members[in_title[compounds] > 0]] = 2
        in_heading = in_heading[compounds]
        codes[Code.HEADING, members[in_heading > 0]] = in_heading[in_heading > 0] + 2
        return codes.T.tobytes()

    def _neighbour(self, block: int) -> int:
        kinds = self.texts.kinds
        return _NEIGHBOURS.get(kinds[block], _OTHER_NEIGHBOUR) if 0 <= block < len(kinds) else 0

    def _opens_footer(self, block: int) -> bool:
        prose = self.texts.prose[block] if block >= 0 else ()
        return len(prose) == 1 and _FOOTER.fullmatch(prose[0].text) is not None


def runs_of(document: Document, words: BlockWords | None = None) -> list[ProseRun]:
    """Every run that may hold emphasis, from a fresh index. Training passes the `words` that it has already cut."""
    texts = BlockTexts.of(document.title, document.blocks, words)
    blocks = range(len(document.blocks))
    return TermIndex(texts, Uses(_entries(texts, blocks, never_cancelled))).runs(blocks)


def _entries(texts: BlockTexts, blocks: range, checkpoint: Checkpoint) -> Numbers:
    """Those of the title and of these blocks."""
    found = [_Text(0, _IN_TITLE, tokenize(texts.title))]
    for block in blocks:
        kind = texts.kinds[block]
        if kind in _HOLDS_PROSE or kind == Kind.HEADING:
            checkpoint()
            place = _IN_HEADING if kind == Kind.HEADING else _IN_PROSE
            found += (_Text(block, place, words) for words in texts.words_in(block))
    return distinct(_Terms(found).entries)


def _prominence(uses: Uses, terms: Numbers) -> NDArray[np.uint8]:
    """Three rows: the code for each term's count, whether a heading has it, and whether the title has."""
    bounds = uses.before(terms[:, None] + np.arange(_PLACES + 1)).T
    in_prose, in_heading, in_title = bounds[1:] - bounds[:-1]
    return np.array([_COUNT_CODES.take(in_prose, mode="clip"), in_heading > 0, in_title > 0], np.uint8)
