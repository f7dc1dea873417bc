"""What a format must say about itself. Everything else in Merihari works from this."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from merihari.document.blocks import Block, Document, Kind
from merihari.document.cache import caches_in_use
from merihari.document.edits import Edit
from merihari.document.garbling import is_garbled
from merihari.document.phrase_spans import markable_spans
from merihari.document.prose import Span
from merihari.errors import LimitError
from merihari.messages import _
from merihari.settings import Notation

if TYPE_CHECKING:
    from merihari.document.ties import Tie

MAX_CHARACTERS = 2_000_000

Markers = tuple[Edit, ...]  # the insertions that stress one phrase

_SURROGATE = re.compile("[\ud800-\udfff]")

_ITEM_MARKER = re.compile(
    r"^[ \t　]*+(?:(?:[-*+.]++|#\.|[/:]|\(?[0-9]{1,3}[.)])(?=\s|\Z)|[・●○•■□◆◇①-⑳]|[（(]?\d{1,2}[.．。)）](?!\d))",
    re.MULTILINE,
)
_NUMBER = re.compile(r"\d+|[①-⑳]")


class ListItem(NamedTuple):
    start: int  # after its marker
    level: str  # any name that the items of one depth share, and no others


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


class Syntax(ABC):
    name: ClassVar[str]  # for --syntax
    suffixes: ClassVar[tuple[str, ...]]  # in lower case
    language_ids: ClassVar[tuple[str, ...]]  # in VS Code, whose client serves exactly these
    other_language_ids: ClassVar[tuple[str, ...]] = ()  # in other editors
    comments: ClassVar[tuple[tuple[str, str], ...]]  # opener and closer; an empty closer is the end of the line
    emphasis: ClassVar[re.Pattern[str]]  # existing bold or 傍点. Taking it off leaves the last group that matched
    # What may move. Brackets, comments and tags that open and close by name are known without being listed.
    containers: ClassVar[tuple[tuple[str, str], ...]] = ()  # patterns for an opener and its closer
    stays_between_units: ClassVar[re.Pattern[str]] = re.compile(r"\s*+")  # shows nothing, so a move may pass it
    verbatim: ClassVar[re.Pattern[str] | None] = None  # inline code, where comments and brackets are only quoted
    closes_section: ClassVar[re.Pattern[str] | None] = None  # a block that ends one before the next heading
    hiding: ClassVar[re.Pattern[str] | None] = None  # a group named `hidden`, or else code that may quote one
    hides_passage: ClassVar[re.Pattern[str] | None] = None  # the opener of a container that may hide its blocks
    line_break_ends_paragraph: ClassVar[bool] = False
    sentences_run_on: ClassVar[bool] = False  # past a display, so how a paragraph is read depends on the last
    levels_may_skip: ClassVar[bool] = True  # its tool accepts a heading two levels below the last
    legacy_marks: ClassVar[Mapping[int, str]] = {}  # what stands in for a marker that Shift_JIS and EUC-JP lack
    is_text: ClassVar[bool] = True  # or else the source is a transcript: its lines and edits are not the file's

    @abstractmethod
    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        """The blocks and the title. `text` has only LF line ends, and ends with one. It may be part of a file."""

    @abstractmethod
    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        """Insertions that stress exactly this span of prose, or none if they would not render there."""

    def ties(self, text: str, kind: Kind) -> Iterable["Tie"]:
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

    def list_items(self, document: Document, block: Block) -> list[ListItem]:
        """The items of a list block, nested ones too. The default knows markers that open a line."""
        line = document.line_starts[document.line_at(block.start) - 1]
        return [
            ListItem(marker.end(), _NUMBER.sub("1", marker[0]))
            for marker in _ITEM_MARKER.finditer(document.source, line, block.end)
        ]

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
            for span in markable_spans(document, phrase):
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
