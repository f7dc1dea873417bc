"""A paragraph or a screenful has so much bold that none stands out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, nonempty, per_block
from merihari.document.excerpts import Excerpt
from merihari.document.prose import Mark, Span
from merihari.messages import _, translatable
from merihari.rules.bold_spans import bold_in, stresses, unbold
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.rule import Context, Rule

CODE = "crowded-bold"

# At least so many stresses, covering at least such a share of the prose.
_CROWDED_PARAGRAPH = ((3, 0.2), (4, 0.1), (5, 0.05))
_CROWDED_SCREEN = ((5, 0.2), (7, 0.1))
_SCREEN = 500  # characters of source
_CLAIM = 30  # characters. Up to this, a longer phrase says more than a word that scores as well
_QUOTED = 20  # characters

_STRONGEST = translatable("The one to keep")


class _Paragraph(NamedTuple):
    block: int
    length: int
    stresses: list[Span]
    bold: int  # characters in them


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for crowd in _crowds(document):
        places = [
            Excerpt(each.block, document.blocks[each.block].prose[0], *span) for each in crowd for span in each.stresses
        ]
        spans = [place.span(document) for place in places]
        chances = context.emphasis_model().span_chances(document, spans, context.checkpoint)
        lengths = (min(place.end - place.start, _CLAIM) for place in places)
        worths = [chance * length**0.5 for chance, length in zip(chances, lengths, strict=True)]
        yield _finding(document, crowd, places, places[worths.index(max(worths))])


def _crowds(document: Document) -> Iterator[Sequence[_Paragraph]]:
    """Crowded paragraphs, and crowded screenfuls among the rest. A heading starts a new screenful."""
    blocks, screen = document.blocks, list[_Paragraph]()
    for index, (spans, bold) in nonempty(_stresses(document)):
        paragraph = _Paragraph(index, len(blocks[index].prose[0].text), spans, bold)
        if _is_crowded([paragraph], _CROWDED_PARAGRAPH):
            yield [paragraph]
            screen = []
            continue
        screen = [each for each in screen if blocks[index].end - blocks[each.block].start <= _SCREEN]
        for between in range(screen[-1].block + 1 if screen else index, index):
            if blocks[between].kind is Kind.HEADING:
                screen = []
            elif blocks[between].kind is Kind.PARAGRAPH and screen:
                screen.append(_Paragraph(between, len(blocks[between].prose[0].text), [], 0))
        screen.append(paragraph)
        if _is_crowded(screen, _CROWDED_SCREEN):
            yield [each for each in screen if each.stresses]
            screen = []


@per_block
def _stresses(document: Document, block: Block) -> tuple[list[Span], int] | None:
    """With how many characters they cover."""
    if block.kind is not Kind.PARAGRAPH or not bold_in(prose := block.prose[0]):
        return None
    spans = stresses(document.source[block.start : block.end], prose)
    bold = sum(int((prose.marks[start:end] & Mark.BOLD.value).sum()) for start, end in spans)
    return (spans, bold) if spans else None


def _is_crowded(paragraphs: Sequence[_Paragraph], limits: Sequence[tuple[int, float]]) -> bool:
    count = sum(len(each.stresses) for each in paragraphs)
    share = sum(each.bold for each in paragraphs) / sum(each.length for each in paragraphs)
    return any(count >= least_count and share >= least_share for least_count, least_share in limits)


def _finding(document: Document, crowd: Sequence[_Paragraph], places: Sequence[Excerpt], best: Excerpt) -> Finding:
    rest = {
        each.block: [span for span in each.stresses if (each.block, span[0]) != (best.block, best.start)]
        for each in crowd
    }
    removals = [unbold(document, block, spans) for block, spans in rest.items() if spans]
    kept = best.written if len(best.written) <= _QUOTED else best.written[:_QUOTED] + "…"
    title = _("Keep “{kept}” and unbold the rest").format(kept=kept)
    if len(crowd) == 1:
        message = _("This paragraph has {count} stressed phrases, so none stands out. The one to keep is “{kept}”.")
    else:
        message = _(
            "These {paragraphs} paragraphs have {count} stressed phrases, so none stands out. "
            "The one to keep is “{kept}”."
        )
    return Finding(
        CODE,
        next(place for place in places if place is not best).span(document),
        message.format(paragraphs=len(crowd), count=len(places), kept=kept),
        tuple(each.block for each in crowd),
        (Fingerprint.of(CODE, document.shown(crowd[0].block)),),
        (Related(best.span(document), _(_STRONGEST)),),
        (Fix(title, tuple(edit for edits in removals for edit in edits or ()), on_request=True),)
        if all(removals)
        else (),
    )


RULE = Rule(
    CODE,
    translatable("So much bold that none stands out"),
    translatable("Among so many stresses, a reader cannot tell which is the point. The fix takes some off."),
    _check,
    concerns=("emphasis",),
)
