"""What a language model found, tied to the text of paragraphs and not to offsets.

So it follows edits, lapses when its paragraph changes, and comes back with an Undo.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.manual_moves import gather
from merihari.document.moves import reorder_units
from merihari.document.prose import Span
from merihari.document.units import Unit, are_neighbours, unit_from
from merihari.emphasis.model import Highlight, HighlightOptions
from merihari.errors import RefusedError
from merihari.messages import _, ngettext
from merihari.order.review import OrderReport, Slip
from merihari.order.search import block_hashes
from merihari.order.violation import Advice, Violation
from merihari.settings import Level

_SHARES: dict[Level, float] = {"low": 0.015, "normal": 0.035, "high": 0.07}  # of the prose, to highlight


class Anchor(NamedTuple):
    """A block, by its text. Among identical ones, it holds only while they are as many as they were."""

    text_hash: int
    copies: int
    copies_before: int

    @classmethod
    def of(cls, document: Document, index: int) -> "Anchor":
        hashes = block_hashes(document)
        return cls(hashes[index], _copies(document)[hashes[index]], hashes[:index].count(hashes[index]))

    def block_in(self, document: Document) -> int | None:
        if _copies(document)[self.text_hash] != self.copies:
            return None
        index = -1
        for _copy in range(self.copies_before + 1):
            index = block_hashes(document).index(self.text_hash, index + 1)
        return index


@per_document
def _copies(document: Document) -> Counter[int]:
    return Counter(block_hashes(document))


class ProposedMove(NamedTuple):
    unit: Anchor
    beside: Anchor
    goes_after: bool  # that, or else before it
    goes_up: bool
    advice: Advice

    def slip_in(self, document: Document) -> Slip | None:
        """None once it is done or has lapsed, and if it is not safe."""
        first, beside = self.unit.block_in(document), self.beside.block_in(document)
        if first is None or beside is None:
            return None
        unit = unit_from(document, first)
        before = _whole(document, beside).last_block + 1 if self.goes_after else beside
        between = range(before, first) if self.goes_up else range(unit.last_block + 1, before)
        if not (passed := _passed(document, between)):
            return None
        nearest = passed[0 if self.goes_up else -1].first_block
        earlier, later = sorted((first, nearest))
        violation = Violation(self.advice.model, earlier, later, advice=self.advice)
        pair = sorted((unit, *passed))
        is_swap = len(pair) == 2 and document.blocks[nearest].kind is Kind.PARAGRAPH and are_neighbours(document, pair)
        with suppress(RefusedError):
            edits = reorder_units(document, pair, (1, 0)) if is_swap else gather(document, [unit.blocks], before)[0]
            return Slip(violation, unit, passed, is_swap, edits, None, 0.0)
        return None


def _whole(document: Document, index: int) -> Unit:
    block = document.blocks[index]
    return unit_from(document, index) if block.kind is Kind.PARAGRAPH else Unit(index, index, block.span)


def _passed(document: Document, between: range) -> tuple[Unit, ...]:
    """Its units and headings or, if it has neither, its lists and quotations."""
    with_prose = [index for index in between if document.blocks[index].prose]
    chief = [index for index in with_prose if document.blocks[index].kind in (Kind.PARAGRAPH, Kind.HEADING)]
    return tuple(_whole(document, index) for index in chief or with_prose)


class EditorRemark(NamedTuple):
    block: Anchor
    span: Span  # of the quoted words, from the block's start
    quote: str
    kind: str
    advice: Advice


class ChosenPhrase(NamedTuple):
    span: Span  # from the block's start
    written: str
    text: str
    has_ruby: bool
    rank: float  # the share of the prose that better phrases take
    model: str


@dataclass(frozen=True)
class Reading:
    moves: tuple[ProposedMove, ...] = ()
    remarks: tuple[EditorRemark, ...] = ()
    rejected: frozenset[tuple[Anchor, Anchor]] = frozenset()  # the two paragraphs of built-in violations
    # By the hash of each block that was read, so that one without a phrase has no built-in highlight either.
    phrases: Mapping[int, tuple[ChosenPhrase, ...]] = field(default_factory=dict)
    dropped_moves: int = 0  # that failed their checks

    def __bool__(self) -> bool:
        return bool(self.phrases)

    def notice(self, model: str) -> str | None:
        """Silence alone would say that the model found the order right."""
        message = ngettext(
            "{model} proposed {count:,} move that cannot be made safely, and it is not shown.",
            "{model} proposed {count:,} moves that cannot be made safely, and they are not shown.",
            self.dropped_moves,
        )
        return message.format(model=model, count=self.dropped_moves) if self.dropped_moves else None

    def updated_by(self, later: "Reading") -> "Reading":
        """What was said of the blocks that were not read again still stands."""

        def stands(*anchors: Anchor) -> bool:
            return any(anchor.text_hash not in later.phrases for anchor in anchors)

        return Reading(
            (*(move for move in self.moves if stands(move.unit)), *later.moves),
            (*(remark for remark in self.remarks if stands(remark.block)), *later.remarks),
            later.rejected.union(pair for pair in self.rejected if stands(*pair)),
            {**self.phrases, **later.phrases},
        )

    def revise_order(self, document: Document, report: OrderReport) -> OrderReport:
        """With its own slips, and without the built-in ones that it rejects or gives another account of."""
        if not self:
            return report
        own = list(filter(None, (move.slip_in(document) for move in self.moves)))
        explained = {block for slip in own for block in _paragraphs(slip)}
        rejected = {(one.block_in(document), other.block_in(document)) for one, other in self.rejected}
        kept = [
            slip
            for slip in report.slips
            if explained.isdisjoint(_paragraphs(slip))
            and (slip.violation.earlier, slip.violation.later) not in rejected
        ]
        return report._replace(slips=tuple(sorted([*kept, *own], key=lambda slip: slip.unit)))

    def revise_highlights(
        self, document: Document, built_in: Iterable[Highlight], span: Span, options: HighlightOptions
    ) -> tuple[Highlight, ...]:
        """Those that touch `span`. A paragraph that has changed since has its built-in ones again."""
        hashes = block_hashes(document)
        kept = (each for each in built_in if hashes[document.block_at(each.start)] not in self.phrases)
        blocks = range(max(document.block_at(span[0]), 0), document.block_at(span[1]) + 1)
        own = (each for index in blocks for each in self._highlights(document, index, options))
        touching = (each for each in (*kept, *own) if each.start <= span[1] and span[0] <= each.end)
        return tuple(sorted(touching, key=lambda each: each.start))

    def _highlights(self, document: Document, index: int, options: HighlightOptions) -> Iterator[Highlight]:
        base = document.blocks[index].start
        for (start, end), written, text, has_ruby, rank, model in self.phrases.get(block_hashes(document)[index], ()):
            is_wanted = rank < _SHARES[options.amount] and index not in options.silenced and text not in options.muted
            if is_wanted and (not has_ruby or document.syntax.can_stress_ruby(document, options.notation)):
                yield Highlight(base + start, base + end, written, text, partial(_chosen_by, model), model)


def _paragraphs(slip: Slip) -> tuple[int, ...]:
    return slip.unit.first_block, slip.violation.earlier, slip.violation.later


def _chosen_by(model: str) -> str:
    return _("chosen by {model}").format(model=model)
