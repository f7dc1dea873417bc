"""From margins and cues to the few pairs of bare neighbours that are worth doubting."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from merihari.document.blocks import Document
from merihari.order.caution import extra_evidence_needed
from merihari.order.cues.objection import Objection, Objections
from merihari.settings import Level

# A finding with a reason is quick to judge, so it needs less evidence than one without.
_DECISIVE_HEAD_START, _NAMED_HEAD_START = 3.0, 0.5
_NO_OBJECTIONS = Objections((), ())


class Suspect(NamedTuple):
    """A pair whose swap reads better, however slightly."""

    strength: float
    block: int
    reason: Objection | None


def with_cues(
    margins: Mapping[int, float], cues: Mapping[int, Objections], weights: Mapping[str, float]
) -> dict[int, float]:
    cued = {first: margins[first] + sides.margin(weights) for first, sides in cues.items() if first in margins}
    # Rounding hides the last bits, which depend on how pairs were batched.
    return dict(zip(margins, np.round(list({**margins, **cued}.values()), 3).tolist(), strict=True))


def suspects(
    document: Document, margins: Mapping[int, float], cues: Mapping[int, Objections], least: float = 0
) -> Iterator[Suspect]:
    """Some that are weaker than `least` are left out."""
    for first, margin in margins.items():
        as_written, swapped = cues.get(first, _NO_OBJECTIONS)
        if margin <= 0 or any(objection.decisive for objection in swapped):
            continue
        if decisive := [objection for objection in as_written if objection.decisive]:
            yield Suspect(margin + _DECISIVE_HEAD_START, first, decisive[0])
        elif margin + _NAMED_HEAD_START > least:
            head_start = _NAMED_HEAD_START if as_written else 0
            yield Suspect(
                margin + head_start - extra_evidence_needed(document, first),
                first,
                as_written[0] if as_written else None,
            )


def strongest(suspects: Iterable[Suspect], sensitivity: Level, threshold: float) -> Iterator[Suspect]:
    """One misplaced paragraph spoils the pairs on both sides of it. Only the likelier mistake is reported."""
    taken: set[int] = set()
    for suspect in sorted(suspects, key=lambda suspect: -suspect.strength):
        if suspect.strength > threshold and taken.isdisjoint((suspect.block - 1, suspect.block + 1)):
            taken.add(suspect.block)
            if suspect.reason or sensitivity != "low":
                yield suspect
