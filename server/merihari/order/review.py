"""From margins and cues to the few findings that a writer sees."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from merihari.errors import Checkpoint, never_cancelled
from merihari.messages import Message
from merihari.order.cues import objections
from merihari.order.finding import Finding, OrderReport, Verdict
from merihari.order.model import OrderModel, block_words
from merihari.order.objection import Objection, Objections
from merihari.order.standing import handicap
from merihari.settings import Level
from merihari.text.document import Block, Document
from merihari.text.moves import swap_is_safe
from merihari.text.prose import Span

# A finding with a reason is quick to judge, so it needs less evidence than one without.
_DECISIVE_HEAD_START, _NAMED_HEAD_START = 3.0, 0.5
_NO_OBJECTIONS = Objections((), ())
_OPENING = re.compile(r".{4,20}?(?=[、。！？])|.{1,16}", re.DOTALL)
_STATISTICAL = Message(
    "次の段落と入れ替えたほうが自然に読めるかもしれません（統計的な判断で、決め手となる語句はありません）",
    "This paragraph may read better after the next one (a statistical judgement; no single phrase shows it)",
)


class Suspect(NamedTuple):
    """A pair whose swap reads better, however slightly."""

    strength: float
    block: int
    reason: Objection | None


def review(
    model: OrderModel, document: Document, sensitivity: Level, checkpoint: Checkpoint = never_cancelled
) -> OrderReport:
    statistical = model.margins(document, checkpoint)
    checkpoint()
    cues = objections(document, block_words(document.blocks)) if statistical else {}
    margins = with_cues(statistical, cues, model.cue_weights)
    findings = []
    for suspect in strongest(suspects(document, margins, cues), sensitivity, model.thresholds[sensitivity]):
        checkpoint()
        if swap_is_safe(document, suspect.block):
            findings.append(_finding(document, suspect, margins[suspect.block]))
    blocks = document.blocks
    verdicts = (Verdict(first, blocks[first].span, blocks[first + 1].span, margin) for first, margin in margins.items())
    return OrderReport(tuple(verdicts), tuple(sorted(findings)))


def with_cues(
    margins: Mapping[int, float], cues: Mapping[int, Objections], weights: Mapping[str, float]
) -> dict[int, float]:
    # Rounding hides the last bits, which depend on how pairs were batched.
    return {
        first: round(margin + cues.get(first, _NO_OBJECTIONS).margin(weights), 3) for first, margin in margins.items()
    }


def suspects(document: Document, margins: Mapping[int, float], cues: Mapping[int, Objections]) -> Iterator[Suspect]:
    for first, margin in margins.items():
        as_written, swapped = cues.get(first, _NO_OBJECTIONS)
        if margin <= 0 or any(objection.decisive for objection in swapped):
            continue
        if decisive := [objection for objection in as_written if objection.decisive]:
            yield Suspect(margin + _DECISIVE_HEAD_START, first, decisive[0])
        else:
            head_start = _NAMED_HEAD_START if as_written else 0
            yield Suspect(margin + head_start - handicap(document, first), first, as_written[0] if as_written else None)


def strongest(suspects: Iterable[Suspect], sensitivity: Level, threshold: float) -> Iterator[Suspect]:
    """One misplaced paragraph spoils the pairs on both sides of it. Only the likelier mistake is reported."""
    taken: set[int] = set()
    for suspect in sorted(suspects, key=lambda suspect: -suspect.strength):
        if suspect.strength > threshold and taken.isdisjoint((suspect.block - 1, suspect.block + 1)):
            taken.add(suspect.block)
            if suspect.reason or sensitivity != "low":
                yield suspect


def _finding(document: Document, suspect: Suspect, margin: float) -> Finding:
    first, second = document.blocks[suspect.block : suspect.block + 2]
    pair = (suspect.block, first.span, second.span, margin)
    if reason := suspect.reason:
        return Finding(*pair, reason.cue, reason.message, reason.underline, reason.counterpart)
    return Finding(*pair, None, _STATISTICAL, _opening(first), _opening(second))


def _opening(block: Block) -> Span:
    opening = _OPENING.match(block.prose[0].text)
    return block.source_span(*opening.span()) if opening else block.span
