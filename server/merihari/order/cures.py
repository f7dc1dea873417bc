"""The moves that would settle a doubt, ranked by the order that results."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from merihari.document.blocks import Document, per_document
from merihari.document.cache import caches_in_use
from merihari.document.units import Unit
from merihari.order.cues.objection import DECISIVE_WEIGHT
from merihari.order.doubts import Doubt
from merihari.order.faults import CONTEXT, Fault, Trial
from merihari.order.joints import has_come_between, may_cut, with_followers
from merihari.order.model import OrderModel
from merihari.order.model.exchanges import FARTHEST
from merihari.order.model.surroundings import block_hashes
from merihari.order.search import runs_of_units

# In log odds. Where words show a slip, the cure that brings the two paragraphs together has a head start.
_JOINING, _SWAP, _ASTRAY, _PARTING = 2.0, 0.5, 3.0, 1.0
_TRIED = 8  # of the moves that the model likes best, those on which the cues are asked too


class Cure(NamedTuple):
    """Blocks `moved` go to stand before block `before`."""

    moved: range
    before: int
    gain: float = 0  # the model's
    score: float = 0  # with that of the cues
    relieved: tuple[int, ...] = ()  # the paragraphs to which the cues no longer object

    @property
    def exchange(self) -> tuple[int, int, int]:
        start, middle, stop = sorted((self.moved.start, self.moved.stop, self.before))
        return start, middle, stop

    def shifted(self, blocks: int) -> "Cure":
        moved, relieved = (
            range(self.moved.start + blocks, self.moved.stop + blocks),
            (at + blocks for at in self.relieved),
        )
        return self._replace(moved=moved, before=self.before + blocks, relieved=tuple(relieved))


def cures(model: OrderModel, document: Document, doubt: Doubt) -> list[Cure]:
    """Best first. None leaves the doubt's reason standing, or gives the cues more to object to."""
    if not (head_starts := dict(_candidates(document, doubt))):
        return []
    low = max(min(cure.exchange[0] for cure in head_starts) - CONTEXT, 0)
    high = max(cure.exchange[2] for cure in head_starts) + CONTEXT
    asked = tuple((cure.shifted(-low), head_start) for cure, head_start in head_starts.items())
    key = hash(
        (block_hashes(document)[low:high], document.title, low == 0, doubt.earlier - low, doubt.objections, asked)
    )
    cache = caches_in_use()[cures, model]
    if (kept := cache.get(key)) is None:
        kept = cache.keep(key, [cure.shifted(-low) for cure in _ranked(model, document, doubt, head_starts)])
    return [cure.shifted(low) for cure in kept]


def _ranked(model: OrderModel, document: Document, doubt: Doubt, head_starts: Mapping[Cure, float]) -> list[Cure]:
    # Rounding hides the last bits, which depend on how moves were batched.
    gains = model.gains(document, np.array([cure.exchange for cure in head_starts])).astype(float).round(3).tolist()
    judged = [
        cure._replace(gain=gain, score=gain + head_starts[cure]) for cure, gain in zip(head_starts, gains, strict=True)
    ]
    trial = Trial(document, (joint for cure in judged for joint in cure.exchange), model.cue_weights)
    own = [Fault(each.reason, doubt.earlier, each.earlier) for each in doubt.objections[:1]]
    found: list[Cure] = []
    for cure in sorted(judged, key=lambda cure: -cure.score):
        left = trial.after(*cure.exchange)
        relief = sum(trial.as_written.values()) - sum(left.values())
        stands = any(
            fault.is_like(reason) and (weight >= DECISIVE_WEIGHT or fault.reason == reason.reason)
            for fault, weight in left.items()
            for reason in own
        )
        if not stands and _strong(left) <= _strong(trial.as_written):
            relieved = {fault.block for fault in trial.as_written if not any(map(fault.is_like, left))}
            found.append(cure._replace(score=cure.score + relief, relieved=tuple(sorted(relieved))))
        if len(found) == _TRIED:
            break
    return sorted(found, key=lambda cure: -cure.score)


def _strong(faults: Mapping[Fault, float]) -> int:
    return len({fault.block for fault, weight in faults.items() if weight >= DECISIVE_WEIGHT})


def _candidates(document: Document, doubt: Doubt) -> Iterator[tuple[Cure, float]]:
    """The earlier paragraph goes down past a later one, or that goes up past it."""
    places = _places(document)
    early_run, early = places[doubt.earlier]

    def whole(unit: Unit, short_of: int = -1) -> range:
        """Words say nothing of what hangs on a paragraph, whereas the statistics have read it."""
        return with_followers(document, unit.first_block, short_of) if doubt.is_plain else unit.blocks

    for late_run, late in (places[later] for later in doubt.later):
        earlier, later = whole(early_run[early], late_run[late].first_block), whole(late_run[late])
        downs = [Cure(earlier, whole(unit).stop) for unit in late_run[late : late + FARTHEST]]
        tops = early_run[max(early - FARTHEST, 0) : early + 1]
        hanging = {index for unit in tops for index in whole(unit, doubt.earlier)[1:]}
        ups = [Cure(later, unit.first_block) for unit in (early_run[0], *tops) if unit.first_block not in hanging]
        is_next = earlier.stop == later.start or (late_run is early_run and late == early + 1)
        for side, run, moves in (("earlier", early_run, downs), ("later", late_run, ups)):
            # No heading is left with nothing under it.
            for cure in moves if len(run) > 1 or is_next else ():
                if may_cut(document, cure.exchange):
                    joins = cure.before in (earlier.start, later.stop)
                    if joins and is_next:
                        yield downs[0], _JOINING * doubt.is_plain + _SWAP + _ASTRAY * (doubt.astray != "either")
                    else:
                        yield cure, _JOINING * (joins and doubt.is_plain) + _ASTRAY * (doubt.astray == side)
        if later.start == doubt.earlier + 1 and len(late_run[late].blocks) > 1:
            # Only the statistics can tell whose block it is where neither paragraph says so.
            is_shown = has_come_between(document, later.start)
            if is_shown or (is_shown is None and not doubt.is_plain):
                yield Cure(earlier, later.start + 1), _JOINING + _SWAP + (_PARTING if is_shown else -_PARTING)


@per_document
def _places(document: Document) -> dict[int, tuple[list[Unit], int]]:
    """By first block, each unit's run and its place in that."""
    return {unit.first_block: (run, index) for run in runs_of_units(document) for index, unit in enumerate(run)}
