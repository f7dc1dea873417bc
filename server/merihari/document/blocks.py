"""A document of blocks, each holding the prose that it shows, and the syntax that reads it.

A document and its syntax each refer to the other. Everything else in Merihari works from these two.
"""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, wraps
from itertools import compress, count
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from merihari.document.cache import caches_in_use
from merihari.document.edits import Edit
from merihari.document.garbling import is_garbled
from merihari.document.phrase_spans import spans_around
from merihari.document.prose import Prose, Span
from merihari.document.ties import Tie
from merihari.errors import LimitError
from merihari.messages import _
from merihari.patterns import lazy_regex
from merihari.settings import Notation

Result = TypeVar("Result")

_LINE_END = lazy_regex(r"\r\n?|\n")

MAX_CHARACTERS = 2_000_000

Markers = tuple[Edit, ...]  # the insertions that stress one phrase

_SURROGATE = lazy_regex("[\ud800-\udfff]")

_ITEM_MARKER = lazy_regex(
    r"^[ \t　]*+(?:(?:[-*+.]++|#\.|[/:]|\(?[0-9]{1,3}[.)])(?=\s|\Z)|[・●○•■□◆◇①-⑳]|[（(]?\d{1,2}[.．。)）](?!\d))",
    re.MULTILINE,
)
_NUMBER = lazy_regex(r"\d+|[①-⑳]")


class Kind(IntEnum):
    """Models store these numbers, so a new kind needs new models."""

    PARAGRAPH = 0  # Japanese prose: the only kind that is swapped
    HEADING = 1
    LIST = 2
    QUOTE = 3
    TABLE = 4
    CODE = 5
    MATH = 6
    IMAGE = 7
    LINK = 8  # a link card, or a link or URL on its own
    MARKUP = 9  # HTML, comments, imports and definitions
    EDGE = 10  # where a container or a template tag opens or closes
    BREAK = 11  # a rule or a scene break
    NOTE = 12  # a footnote's definition
    MATTER = 13  # front matter, or Aozora's legend and footer
    FOREIGN = 14  # a paragraph that is not Japanese


class Block(NamedTuple):
    """`source[start:end]`, without the ASCII spaces and line ends around it.

    A paragraph or a heading has one run of prose; a list or a quote has one for each paragraph in it.
    Their offsets count from `start`, so a block that only moved keeps its prose, and all that is cached on it.
    """

    kind: Kind
    start: int
    end: int
    prose: tuple[Prose, ...] = ()

    @property
    def span(self) -> Span:
        return self.start, self.end

    def source_span(self, start: int, end: int) -> Span:
        """Where characters `start:end` of the first run's text lie in the document."""
        return self.prose[0].source_span(start, end, self.start)


@dataclass(frozen=True, eq=False)
class Document:
    source: str = field(repr=False)
    syntax: "Syntax"
    blocks: tuple[Block, ...]
    title: str
    is_garbled: bool = False  # then it has no blocks
    derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)  # see `per_document`
    by_block: dict[object, "_Kept"] = field(default_factory=dict, init=False, repr=False)  # see `per_block`

    def pairs(self) -> Iterator[int]:
        """The index of each paragraph that has another after it, with nothing but blank space between."""
        for index, (first, second) in enumerate(zip(self.blocks, self.blocks[1:], strict=False)):
            if first.kind is second.kind is Kind.PARAGRAPH and self.touches_next(index):
                yield index

    def touches_next(self, index: int) -> bool:
        """Whether only blank space, or a backslash for a hard line break, lies between this block and the next."""
        return self.source[self.blocks[index].end : self.blocks[index + 1].start].strip() in ("", "\\")

    def block_at(self, offset: int) -> int:
        """The index of the last block that starts at or before `offset`, or -1."""
        return bisect_right(self.blocks, offset, key=lambda block: block.start) - 1

    def prose_at(self, offset: int) -> tuple[Prose, int] | None:
        """The first run of prose in its block that ends after `offset`, and where that block starts."""
        index = self.block_at(offset)
        if index < 0:
            return None
        block = self.blocks[index]
        run = bisect_right(block.prose, offset - block.start, key=lambda prose: int(prose.ends[-1]))
        return (block.prose[run], block.start) if run < len(block.prose) else None

    def markable_spans(self, phrase: Span) -> Iterable[Span]:
        """Where markers might stand around the phrase, the closest first."""
        found = self.prose_at(phrase[0])
        return spans_around(self.source, *found, phrase) if found else ()

    def span_of(self, blocks: range) -> Span:
        return self.blocks[blocks.start].start, self.blocks[blocks.stop - 1].end

    def end_of_text(self) -> int:
        """The number of blocks, without any back matter."""
        return len(self.blocks) - (bool(self.blocks) and self.blocks[-1].kind is Kind.MATTER)

    def line_at(self, offset: int) -> int:
        """Counting from 1."""
        return bisect_right(self.line_starts, offset)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self.source))]

    @cached_property
    def opens_a_work(self) -> bool:
        return bool(self.syntax.work_opening and self.syntax.work_opening.search(self.source))

    def opens_comment(self, offset: int) -> bool:
        return any(self.source.startswith(opener, offset) for opener, _closer in self.syntax.comments)

    def shown(self, index: int) -> str:
        """A block's prose, or its source if it has none."""
        block = self.blocks[index]
        return " ".join(run.shown() for run in block.prose) or self.source[block.start : block.end]

    def written(self, index: int) -> str:
        """The same for a message. See `Prose.written`."""
        return " ".join(run.written() for run in self.blocks[index].prose) or self.shown(index)

    # A book answers the next seven from its chapters.

    def parts(self) -> Iterable[tuple["Document", range]]:
        """Each run of its blocks that comes from one file, with that file."""
        return [(self, range(len(self.blocks)))]

    def gather(self, function: Callable[["Document"], list[Result]]) -> list[Result]:
        """What a function that gives a result for each block of one file gives for these."""
        return function(self)

    def origin(self, index: int) -> tuple["Document", int]:
        """A block's own file, and its index there."""
        return self, index

    @cached_property
    def levels(self) -> dict[int, int]:
        """The level of each heading, by its block."""
        headings = (pair for pair in enumerate(self.blocks) if pair[1].kind is Kind.HEADING)
        return {index: self.syntax.heading_level(self, block) for index, block in headings}

    def page_starts(self) -> Sequence[int]:
        """The blocks at which every open section ends, since a page with levels of its own begins."""
        return ()

    @cached_property
    def is_whole(self) -> bool:
        """Whether it is known to hold all that it may refer to by label."""
        return self.opens_a_work and not any(word in self.source for word in self.syntax.include_words)

    def place(self, offset: int, seen_from: int) -> str:
        """As a message about block `seen_from` names it."""
        return self.syntax.place(self, offset)

    def inherit(self, earlier: "Document", head: int, tail: int) -> None:
        """Its first `head` and last `tail` blocks are those of `earlier`, though they may have shifted."""
        for function, kept in earlier.by_block.copy().items():
            self.by_block[function] = _Kept(kept.results, min(kept.head, head), min(kept.tail, tail))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"derived": {}, "by_block": {}}


class _Kept(NamedTuple):
    results: list[Any]
    head: int  # how many of the first still hold
    tail: int


def per_block(function: Callable[[Document, Block], Result]) -> Callable[[Document], list[Result]]:
    """A result for each block, which after an edit is worked out again only for the blocks that it touched.

    So it must depend on nothing but the block's own kind, source and prose, and count offsets from the block's start.
    """

    @per_chapter
    @wraps(function)
    def every(document: Document) -> list[Result]:
        blocks = document.blocks
        old, head, tail = document.by_block.get(function, ([], 0, 0))
        results = old[:head] + [function(document, block) for block in blocks[head : len(blocks) - tail]]
        results += old[len(old) - tail :]
        document.by_block[function] = _Kept(results, len(blocks), len(blocks))
        return results

    return every


def per_chapter(function: Callable[[Document], list[Result]]) -> Callable[[Document], list[Result]]:
    """A result for each block, worked out a file at a time. So a book keeps those of its unchanged chapters."""
    own = per_document(function)
    return per_document(lambda document: document.gather(own))


def shifted(blocks: Sequence[Block], by: int) -> list[Block]:
    # This runs for half of a book's blocks on every keystroke, and takes half as long as `Block(...)`.
    new = tuple.__new__
    return [new(Block, (kind, start + by, end + by, prose)) for kind, start, end, prose in blocks] if by else [*blocks]


def nonempty(results: Sequence[Result | None]) -> Iterator[tuple[int, Result]]:
    """With their indices. Quick enough to run over a book's blocks, where most have nothing to say."""
    return zip(compress(count(), results), filter(None, results), strict=True)


def per_document(function: Callable[[Document], Result]) -> Callable[[Document], Result]:
    """Works it out once for each version of a text, and lets it go with that version."""

    @wraps(function)
    def once(document: Document) -> Result:
        if once not in document.derived:
            document.derived[once] = function(document)
        result: Result = document.derived[once]
        return result

    return once


class ListItem(NamedTuple):
    start: int  # after its marker
    level: str  # any name that the items of one depth share, and no others


class Include(NamedTuple):
    """A file that a document names. The first of its paths that exists is meant; with none, it cannot be followed."""

    span: Span
    name: str  # as it is written
    from_main: tuple[str, ...]  # from the main file's folder
    from_here: tuple[str, ...]  # from this file's
    is_page: bool = False  # its heading levels are its own, as they are not in text that is pasted in
    is_pattern: bool = False
    level_offset: int = 0
    is_optional: bool = False  # it may be one of the tool's own files, so its absence is no news
    may_be_hidden: bool = False  # it is conditional, or in a silenced passage

    @classmethod
    def of(cls, span: Span, name: str, paths: tuple[str, ...]) -> "Include":
        """The paths start at the main file's folder if the name opens with a slash, and otherwise at this file's."""
        return cls(span, name, paths, ()) if name.startswith("/") else cls(span, name, (), paths)


class BrokenEmphasis(NamedTuple):
    """Markers that the writer meant as emphasis, and that readers will see as they are."""

    span: Span
    mend: tuple[Edit, ...]  # empty if no change of markers renders


class Part(NamedTuple):
    """Some whole lines of a document, read before and after an edit."""

    before: list[Block]
    after: list[Block]
    changes_title: bool
    derived: Mapping[object, object] = {}  # what is already known of the edited document; see `per_document`


class Remark(NamedTuple):
    span: Span
    text: str
    edits: tuple[Edit, ...] = ()  # what it suggests, to be made as a tracked change


class TranscribedFile(Protocol):
    """A file that is not text. Spans are in its transcript, `text`."""

    text: str

    def can_highlight(self, span: Span) -> bool: ...

    def trackable(self, remarks: Sequence[Remark]) -> list[Remark]:
        """Those whose edits `reviewed` makes as tracked changes. Of two that overlap, only the first."""

    def reviewed(self, remarks: Sequence[Remark], highlights: Sequence[Span]) -> bytes:
        """A copy of the file with these comments and highlights."""


class Syntax(ABC):
    name: ClassVar[str]  # for --syntax
    suffixes: ClassVar[tuple[str, ...]]  # in lower case
    refused_suffixes: ClassVar[tuple[str, ...]] = ()  # of related files, which it opens only to say why it cannot
    language_ids: ClassVar[tuple[str, ...]]  # in VS Code, whose client serves exactly these
    other_language_ids: ClassVar[tuple[str, ...]] = ()  # in other editors
    comments: ClassVar[tuple[tuple[str, str], ...]]  # opener and closer; an empty closer is the end of the line
    emphasis: ClassVar[re.Pattern[str]]  # existing bold or 傍点. Taking it off leaves the last group that matched
    # What may move. Brackets, comments and tags that open and close by name are known without being listed.
    containers: ClassVar[tuple[tuple[str, str], ...]] = ()  # patterns for an opener and its closer
    stays_between_units: ClassVar[re.Pattern[str]] = lazy_regex(r"\s*+")  # shows nothing, so a move may pass it
    verbatim: ClassVar[re.Pattern[str] | None] = None  # inline code, where comments and brackets are only quoted
    closes_section: ClassVar[re.Pattern[str] | None] = None  # a block that ends one before the next heading
    hiding: ClassVar[re.Pattern[str] | None] = None  # a group named `hidden`, or else code that may quote one
    hides_passage: ClassVar[re.Pattern[str] | None] = None  # the opener of a container that may hide its blocks
    line_break_ends_paragraph: ClassVar[bool] = False
    sentences_run_on: ClassVar[bool] = False  # past a display, so how a paragraph is read depends on the last
    levels_may_skip: ClassVar[bool] = True  # its tool accepts a heading two levels below the last
    legacy_marks: ClassVar[Mapping[int, str]] = {}  # what stands in for a marker that Shift_JIS and EUC-JP lack
    is_text: ClassVar[bool] = True  # or else the source is a transcript: its lines and edits are not the file's
    # Books.
    include_words: ClassVar[tuple[str, ...]] = ()  # a text with none of these includes nothing
    main_files: ClassVar[tuple[str, ...]] = ()  # patterns for the names of files that may include one of these
    work_opening: ClassVar[re.Pattern[str] | None] = None  # a chapter seldom has it
    # Its groups: `label`; `cites`, or `cites_each` for several; `may_cite`; and `caption`, which the renderer numbers.
    labelling: ClassVar[re.Pattern[str] | None] = None
    labels_are_local: ClassVar[bool] = False  # to their file, unless a citation names it, as in chapter|label
    level_signs: ClassVar[re.Pattern[str] | None] = None  # its group `signs` has one for each level of a heading

    @abstractmethod
    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        """The blocks and the title. `text` has only LF line ends, and ends with one. It may be part of a file."""

    @abstractmethod
    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        """Insertions that stress exactly this span of prose, or none if they would not render there."""

    def transcribe(self, path: Path) -> TranscribedFile | None:
        """None for a format that `is_text`."""
        return None

    def includes(self, document: Document, text: str) -> Iterable[Include]:
        """In the order of `text`, which is the source made `readable`. They may stand in code or in comments."""
        return ()

    def is_never_included(self, source: str) -> bool:
        return False

    def ties(self, text: str, kind: Kind) -> Iterable[Tie]:
        """What binds a block to its place. Anything in it that is not known to be safe to carry is a tie."""
        return ()

    def hidden(self, text: str, kind: Kind) -> Iterable[Span]:
        """What in a block is not known to reach its readers: comments, and hidden or conditional text."""
        return (each.span("hidden") for each in self.hiding.finditer(text) if each["hidden"]) if self.hiding else ()

    def hides_passage_in(self, document: Document) -> re.Pattern[str] | None:
        return self.hides_passage

    def can_stress_ruby(self, document: Document, notation: Notation) -> bool:
        return True

    def heading_level(self, document: Document, heading: Block) -> int:
        """A section runs to the next heading whose number is no greater."""
        return 1

    def has_marked_level(self, document: Document, heading: Block) -> bool:
        """Whether its markup says so, and it does not merely look like a heading."""
        return bool(self.relevel(document, heading, 0))

    def relevel(self, document: Document, heading: Block, by: int) -> Edit | None:
        """What adds this to its level. None if that cannot be done."""
        found = self.level_signs and self.level_signs.search(document.source, heading.start, heading.end)
        if not found or len(signs := found["signs"]) + by < 1:
            return None
        return Edit(*found.span("signs"), signs[0] * (len(signs) + by))

    def list_items(self, document: Document, block: Block) -> list[ListItem]:
        """The items of a list block, nested ones too. The default knows markers that open a line."""
        line = document.line_starts[document.line_at(block.start) - 1]
        return [
            ListItem(marker.end(), _NUMBER.sub("1", marker[0]))
            for marker in _ITEM_MARKER.finditer(document.source, line, block.end)
        ]

    def plain_list_line(self, line: str, open_lists: tuple[bool, ...]) -> tuple[str, tuple[bool, ...]]:
        """A list's line with a plain bullet in place of any commands, and the lists that those leave open.

        Each open list is True if it is numbered. Most formats have no such commands, and nest by indent or marker.
        """
        return line, open_lists

    def place(self, document: Document, offset: int) -> str:
        """How a message names this place: a noun that fits 「…と同じ内容です」 and “see …”."""
        line = document.line_at(offset)
        return _("line {line}").format(line=line)

    def flow_of(self, document: Document, index: int) -> int:
        """Blocks with different numbers are separate texts, as a form's cells are. No finding spans two."""
        return 0

    def not_read(self, document: Document) -> str | None:
        """Text that the file holds and its source lacks, however much else is read."""
        return None

    def broken_emphasis(self, document: Document) -> Iterable[BrokenEmphasis]:
        return ()

    def read(self, source: str) -> Document:
        if len(source) > MAX_CHARACTERS:
            raise LimitError(
                _("{count:,} characters is over the limit of {limit:,}").format(count=len(source), limit=MAX_CHARACTERS)
            )
        if is_garbled(source):
            return Document(source, self, (), "", is_garbled=True)
        caches_in_use().make_room_for(source)
        blocks, title = self.read_blocks(readable(source))
        return Document(source, self, tuple(blocks), title)

    def read_part(self, document: Document, edited: str, before: str, after: str) -> Part | None:
        """For an edit that changes words and no markup. None if the rest may read otherwise even so."""
        (old, old_title), (new, new_title) = self.read_blocks(before), self.read_blocks(after)
        return Part(old, new, old_title != new_title)

    def emphasize(self, document: Document, spans: Iterable[Span], notation: Notation = "auto") -> list[Markers]:
        """For each phrase that can be marked. One that cannot be marked as it is gets widened or shortened."""
        return list(self.mark_phrases(document, sorted({(span[0], span[1]) for span in spans}), notation))

    def mark_phrases(self, document: Document, phrases: Sequence[Span], notation: Notation) -> Iterator[Markers]:
        marked_to = -1
        for phrase in phrases:
            for span in document.markable_spans(phrase):
                if span[0] > marked_to and (markers := self.markers(document, span, notation)):
                    yield markers
                    marked_to = max(span[1], *(edit.end for edit in markers))
                    break

    def emphasis_markers(self, source: str) -> Iterator[tuple[Span, Span]]:
        """What stands before and after the words of each emphasis. Either may be empty."""
        for match in self.emphasis.finditer(self.without_verbatim(source)):
            start, end = match.span(match.lastindex or 0)
            yield (match.start(), start), (end, match.end())

    def without_verbatim(self, source: str) -> str:
        """The same text at the same offsets, with inline code blanked."""
        return self.verbatim.sub(lambda code: "x" * len(code[0]), source) if self.verbatim else source


def readable(source: str) -> str:
    """The same text at the same offsets, with only LF line ends and nothing that a parser refuses."""
    text = source.replace("\0", "\ufffd")
    try:
        text.encode("utf-16")  # several times faster than a search
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    return ("\n" + text[1:] if text.startswith("\ufeff") else text) + "\n"
