"""A draft by its points: its headings, with each paragraph's key sentence or with only what is stressed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize

from merihari.document.blocks import Block, Document, Kind, nonempty, per_block, per_document
from merihari.document.cache import caches_in_use
from merihari.document.outline import Entry, outline, walk
from merihari.document.prose import Mark, Span
from merihari.document.redaction import without_invisible
from merihari.document.units import unit_at, unit_from
from merihari.document.words import Tag
from merihari.emphasis.context import tag_set
from merihari.emphasis.document_scores import ScoredRun
from merihari.emphasis.key_sentences import Extract, KeySentence, Piece, key_sentence, stressed_phrases
from merihari.emphasis.model import EmphasisModel, Highlight
from merihari.messages import ngettext
from merihari.patterns import lazy_regex

_DEEPEST_LEVEL = 6  # a syntax gives a bold line a greater one, and it then goes one below its section's

# In characters. A longer sentence says something of its own, whatever it leads to.
_ONE_LINE, _LONGEST_LEAD_IN = 25, 40
_LONG_LIST = 200  # a shorter one is left to the paragraph that introduces it
_MOST_FOLDED = 150  # into one row, so that a long dialogue still shows its course
_ASIDE = lazy_regex(
    "[※（(＊]|ちなみに|なお、|余談|補足|以上です|[とを](?:なり|なる|し[てま]|す[るれ]|いう|書[きく]|実行|使)"
)
_LEAD_IN = lazy_regex(
    "(?:以下|下記|次)の(?:よう|とおり|通り)|こんな感じ|[:：、]$|(?:参照|ご覧)(?:して)?ください"
    "|(?:[てで](?:み|いき)(?:ます|ましょう|よう|る|く)|(?:紹介|説明|解説)(?:します|する)|示(?:します|す))[。！!]*$"
)
_NAMES = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.ADJECTIVAL_NOUN, Tag.ATOM)
_POINTS_BELOW = lazy_regex("以下|下記|次の|こちら")


class Point(NamedTuple):
    """One row."""

    block: int  # the one that its words come from
    blocks: range  # with the paragraphs that are folded into it
    extract: Extract
    depth: int  # how many headings it is under
    level: int = 0  # a heading's, from 1
    characters: int = 0  # of the prose in a heading's whole section
    share: float = 0  # which that is of the draft's

    def key(self, document: Document) -> Span:
        """Where its words are in the source."""
        base = document.blocks[self.block].start
        return base + self.extract.span[0], base + self.extract.span[1]

    def length(self) -> str:
        length = ngettext("{count:,} character, {share:.0%}", "{count:,} characters, {share:.0%}", self.characters)
        return length.format(count=self.characters, share=self.share)


class Points:
    def __init__(self, document: Document, model: EmphasisModel, highlights: Iterable[Highlight]) -> None:
        self._document, self._scored_runs = document, model.scored_runs(document)
        self._cache = caches_in_use()[model, key_sentence]
        self._highlights: dict[int, tuple[Span, ...]] = defaultdict(tuple)
        for each in highlights:
            index = document.block_at(each.start)
            base = document.blocks[index].start
            self._highlights[index] += ((each.start - base, each.end - base),)
        self._totals = [0, *accumulate(_prose_lengths(document))]

    def key_sentence(self, index: int) -> KeySentence | None:
        """A paragraph's, or that of a list which is long or stands alone. Other blocks have none."""
        document, (kind, start, _end, _prose) = self._document, self._document.blocks[index]
        if kind is Kind.LIST:
            if self._totals[index + 1] - self._totals[index] < _LONG_LIST and unit_at(document, start):
                return None
        elif kind not in (Kind.PARAGRAPH, Kind.EDGE):
            return None
        keys = [self._key_of(scored, self._highlights.get(index, ())) for scored in self._scored_runs[index]]
        return max((key for key in keys if key.extract.pieces), key=attrgetter("worth"), default=None)

    def _key_of(self, scored: ScoredRun, highlights: tuple[Span, ...]) -> KeySentence:
        key, size = (scored.prose, scored.codes, highlights), len(scored.prose.text)
        found: KeySentence = self._cache.get(key) or self._cache.keep(key, key_sentence(scored, highlights), size)
        return found

    def outline(self) -> list[Point]:
        rows: list[Point] = []
        for heading, blocks, depth in self._stretches():
            keys = {index: key for index in blocks if (key := self.key_sentence(index))}
            rows += [heading] if heading else []
            for shown, folded in self._folded(keys):
                rows.append(Point(shown, folded, keys[shown].extract, depth))
        return rows

    def skim(self) -> list[Point]:
        """A row for each stressed phrase, those of lists and quotations too."""
        stressed = {*self._highlights, *(index for index, _has in nonempty(_have_bold(self._document)))}
        rows: list[Point] = []
        for heading, blocks, depth in self._stretches():
            rows += [heading] if heading else []
            for index in sorted(stressed.intersection(blocks)):
                for prose in self._document.blocks[index].prose:
                    phrases = stressed_phrases(prose, self._highlights.get(index, ()))
                    rows += (Point(index, range(index, index + 1), phrase, depth) for phrase in phrases)
        return rows

    def _stretches(self) -> Iterator[tuple[Point | None, range, int]]:
        """Each heading, with the blocks up to the next and their depth. The first blocks have no heading."""
        headings = _heading_rows(self._document)
        ends = [*(heading.block for heading in headings), len(self._document.blocks)]
        yield None, range(ends[0]), 0
        for heading, end in zip(headings, ends[1:], strict=True):
            yield heading, range(heading.block + 1, end), heading.depth + 1

    def _folded(self, keys: dict[int, KeySentence]) -> Iterator[tuple[int, range]]:
        """The paragraph to show for each row, and the row's blocks. Folding never hides a better sentence."""
        rows: list[list[int]] = []
        shown: list[int] = []
        folded = 0
        for index in keys:
            hidden = min(index, shown[-1], key=lambda each: (keys[each].worth, -each)) if rows else None
            if hidden is not None and self._is_slight(hidden, keys[hidden]) and folded < _MOST_FOLDED:
                folded += self._totals[hidden + 1] - self._totals[hidden]
                rows[-1].append(index)
                shown[-1] = shown[-1] if hidden == index else index
            else:
                rows.append([index])
                shown.append(index)
                folded = 0
        return ((index, range(row[0], row[-1] + 1)) for index, row in zip(shown, rows, strict=True))

    def _is_slight(self, index: int, key: KeySentence) -> bool:
        """A one-line aside or a bare lead-in. A short line that names something may be the point, or a digression."""
        words = self._scored_runs[index][0].words
        if self._totals[index + 1] - self._totals[index] > _LONGEST_LEAD_IN:
            return False
        if any(piece.stress for piece in key.extract.pieces):
            return False
        if len(words.text) <= _ONE_LINE and (words.text.endswith("」") or not _NAMES[words.tags].any()):
            return True
        introduces = len(unit_from(self._document, index).blocks) > 1 and _POINTS_BELOW.search(words.text)
        is_bare = introduces or _ASIDE.match(words.text) or _LEAD_IN.search(words.text)
        return len(words.sentences) == 2 and bool(is_bare)


def in_book(book: Document, chapter: Document, rows: Sequence[Point]) -> list[tuple[int, Point]]:
    """A chapter's rows, with the depths and lengths that they have in its book, and the book's block for each."""
    indices = [index for file, blocks in book.parts() if file is chapter for index in blocks]
    headings, placed = _heading_rows(book), []
    for row in rows:
        index = indices[row.blocks.start]
        if not (at := bisect_right(headings, index, key=attrgetter("block"))):
            placed.append((index, row))
        elif (heading := headings[at - 1]).block == index:
            placed.append((index, heading._replace(block=row.block, blocks=row.blocks)))
        else:
            is_under = index < _section_ends(book)[heading.block]
            placed.append((index, row._replace(depth=heading.depth + 1) if is_under else row))
    return placed


@per_document
def _section_ends(document: Document) -> dict[int, int]:
    return {entry.blocks.start: entry.blocks.stop for entry in walk(outline(document)) if entry.is_section}


@per_document
def _heading_rows(document: Document) -> list[Point]:
    totals = [0, *accumulate(_prose_lengths(document))]

    def rows(entries: Sequence[Entry], depth: int, level_above: int) -> Iterator[Point]:
        for entry in entries:
            if entry.is_section:
                index, block = entry.blocks.start, document.blocks[entry.blocks.start]
                own = document.levels[index]
                level = own if level_above < own <= _DEEPEST_LEVEL else level_above + 1
                words = without_invisible(document.written(index)) if block.prose else "…"
                extract = Extract((0, block.end - block.start), (Piece(words, ""),))
                length = totals[entry.blocks.stop] - totals[index]
                yield Point(index, range(index, index + 1), extract, depth, level, length, length / max(totals[-1], 1))
                yield from rows(entry.children, depth + 1, level)

    return list(rows(outline(document), 0, 0))


@per_document
def prose_length(document: Document) -> int:
    return sum(_prose_lengths(document))


@per_block
def _prose_lengths(document: Document, block: Block) -> int:
    if block.kind is Kind.FOREIGN:  # It has no prose, and how it was saved or wrapped must not count.
        return len(normalize("NFC", " ".join(document.source[block.start : block.end].split())))
    return 0 if block.kind is Kind.HEADING else sum(len(prose.text) for prose in block.prose)


@per_block
def _have_bold(document: Document, block: Block) -> bool:
    return any((prose.marks & Mark.BOLD.value).any() for prose in block.prose)
