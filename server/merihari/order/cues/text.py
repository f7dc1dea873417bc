"""A document as the cues read it, in its own order or in one that a move would give, and what a cue is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from merihari.discourse.lexicon import Phrase
from merihari.discourse.paragraph import Paragraph
from merihari.document.blocks import Block, Document, Kind, per_block
from merihari.document.units import ATTACHED
from merihari.messages import _
from merihari.order.quotes import quote
from merihari.order.violation import Reason, Side, Violation

REACH = 48  # blocks that a cue looks over on each side, which keeps the time linear

# In log odds. With the model's opinion, a swap needs 3 to 5 and a longer move 6. A HINT is never given as a reason.
SURE, LIKELY, FAIR, POSSIBLE, HINT, NOTHING = 12.0, 5.5, 4.0, 2.0, 1.0, 0.0

_SHORT_CHARACTERS, _SHORT_MEAN = 1200, 110  # of the paragraphs of a short text
_PARTS = frozenset({Kind.HEADING, Kind.BREAK})

Found = tuple[int, Paragraph]


class Cue(NamedTuple):
    """Its weights follow from the table that benchmarks/cues.py prints."""

    name: str
    in_short_text: float
    in_long_text: float
    message: str = ""  # it quotes {earlier} and {later}; without one, the finding counts as statistical
    astray: Side = "either"


class _Entry(NamedTuple):
    kind: Kind
    text: str  # a paragraph as it is shown, or any other block's source
    paragraph: Paragraph | None


@per_block
def _entries(document: Document, block: Block) -> _Entry:
    if block.kind is not Kind.PARAGRAPH:
        return _Entry(block.kind, document.source[block.start : block.end], None)
    prose = block.prose[0]
    return _Entry(block.kind, prose.shown() if prose.atoms else prose.text, Paragraph(prose))


def _is_title(entry: _Entry) -> bool:
    if entry.paragraph:
        return not any(stop in entry.text for stop in "。！？")
    return entry.kind in (Kind.HEADING, Kind.MATTER)


def is_short(document: Document) -> bool:
    """A mail, a notice or a brief report, in which all that a word could lean on is in plain sight."""
    if len(document.blocks) > REACH:
        return False
    lengths = [len(block.prose[0].text) for block in document.blocks if block.kind is Kind.PARAGRAPH]
    return sum(lengths) <= min(_SHORT_CHARACTERS, _SHORT_MEAN * len(lengths))


class Text:
    def __init__(self, entries: Sequence[_Entry], is_short: bool) -> None:
        self.entries, self.is_short = entries, is_short

    @classmethod
    def of(cls, document: Document) -> "Text":
        return cls(_entries(document), is_short(document))

    def reordered(self, order: Iterable[int]) -> "Text":
        return Text([self.entries[at] for at in order], self.is_short)

    def paragraphs(self, blocks: Iterable[int]) -> list[Found]:
        return [(at, paragraph) for at in blocks if (paragraph := self.entries[at].paragraph)]

    def paragraph(self, at: int) -> Paragraph | None:
        return self.entries[at].paragraph if 0 <= at < len(self.entries) else None

    def above(self, at: int) -> range:
        """The blocks within reach, nearest first."""
        return range(at - 1, max(at - REACH, 0) - 1, -1)

    def below(self, at: int) -> range:
        return range(at + 1, min(at + REACH + 1, len(self.entries)))

    def in_section(self, blocks: range) -> Iterator[int]:
        for at in blocks:
            if self.entries[at].kind in _PARTS:
                return
            yield at

    def before(self, at: int) -> list[Found]:
        """The section's earlier paragraphs, nearest first."""
        return self.paragraphs(self.in_section(self.above(at)))

    def after(self, at: int) -> list[Found]:
        return self.paragraphs(self.in_section(self.below(at)))

    def said_before(self, at: int) -> str | None:
        """All that precedes the block, or None if some is out of reach. A title names a topic, and introduces none."""
        if at >= REACH:
            return None
        return "\n".join(each.text for each in dropwhile(_is_title, self.entries[:at]))

    def opens(self, at: int) -> bool:
        """Whether nothing but titles, labels and greetings precedes this paragraph."""
        if at >= REACH:
            return False
        earlier = (self.entries[index] for index in self.above(at))
        return not any(each.paragraph.is_matter if each.paragraph else each.kind in ATTACHED for each in earlier)

    def is_in_last_section(self, at: int) -> bool:
        rest = self.below(at)
        return len(rest) < REACH and len(list(self.in_section(rest))) == len(rest)

    def attached(self, at: int) -> list[_Entry]:
        """The code, lists and pictures that directly follow this paragraph."""
        stop = at + 1
        while stop < len(self.entries) and self.entries[stop].kind in ATTACHED:
            stop += 1
        return list(self.entries[at + 1 : stop])

    def is_step(self, at: int) -> bool:
        """It tells the reader what to do next."""
        paragraph = self.paragraph(at)
        if not paragraph or paragraph.announcement or not (instruction := paragraph.find("instruction")):
            return False
        is_plain = instruction.start < paragraph.first_end or self.attached(at)
        return bool(paragraph.leading_step or (is_plain and not paragraph.find("optional", 0, paragraph.first_end)))

    def weight_of(self, cue: Cue) -> float:
        return cue.in_short_text if self.is_short else cue.in_long_text

    def violation(self, cue: Cue, earlier: tuple[int, Phrase], later: tuple[int, Phrase], **blanks: str) -> Violation:
        weight = self.weight_of(cue)
        reason = None
        if weight > HINT and cue.message:
            (_at, one), (_at, other) = self.paragraphs((earlier[0], later[0]))
            (first, first_span), (second, second_span) = quote(one, earlier[1]), quote(other, later[1])
            reason = Reason(_(cue.message).format(earlier=first, later=second, **blanks), first_span, second_span)
        return Violation(cue.name, earlier[0], later[0], weight, reason, cue.astray)
