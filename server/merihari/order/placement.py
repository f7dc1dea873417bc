"""Where in the whole document a unit would sit best: by its words, by how the joints read, and by the cues."""

from typing import NamedTuple

import numpy as np

from merihari.document.blocks import Document, Kind
from merihari.document.units import Unit, runs_of_units
from merihari.errors import Checkpoint, never_cancelled
from merihari.order.model import OrderModel
from merihari.order.model.flat_blocks import Floats, Ints
from merihari.order.repair import Trial
from merihari.order.search import Exchange, exchange_for

# From benchmarks/placement.py --fit, on dev/.
OVERLAP_WEIGHTS, GAIN_WEIGHT, RELIEF_WEIGHT = (6.1, 2.1), 0.7, 0.8
_READ_BY_NETWORKS, _READ_BY_CUES = 200, 10  # places


class Place(NamedTuple):
    before: int  # the block that the unit would stand before, as `move_blocks` takes it
    score: float  # log odds against the present place
    is_present: bool


def best_places(
    model: OrderModel, document: Document, unit: Unit, checkpoint: Checkpoint = never_cancelled
) -> list[Place]:
    """The best ten and the present place, best first. Whether a move is safe to make is not asked."""
    befores = places_for(document, unit)
    scores = overlaps(model, document, unit, befores) @ OVERLAP_WEIGHTS
    for most, judge, weight in ((_READ_BY_NETWORKS, gains, GAIN_WEIGHT), (_READ_BY_CUES, reliefs, RELIEF_WEIGHT)):
        checkpoint()
        kept = np.union1d([0], np.argsort(-scores, kind="stable")[:most])
        befores, scores = befores[kept], scores[kept] + weight * judge(model, document, unit, befores[kept])
    ranked = sorted(zip(befores.tolist(), (scores - scores[0]).round(3).tolist(), strict=True), key=lambda p: -p[1])
    return [Place(before, score, before == unit.first_block) for before, score in ranked]


def places_for(document: Document, unit: Unit) -> Ints:
    """The present place, and then every other that is beside a unit or in an empty section."""
    befores: set[int] = set()
    for run in runs_of_units(document):
        edges = [*(member.first_block for member in run), run[-1].last_block + 1]
        befores.update(edge for edge, above in zip(edges, [None, *run], strict=True) if above != unit)
    kinds = [*(block.kind for block in document.blocks[: document.end_of_text()]), Kind.HEADING]
    befores.update(at for at in range(1, len(kinds)) if kinds[at - 1] is kinds[at] is Kind.HEADING)
    return np.array([unit.first_block, *sorted(befores - {unit.first_block, unit.last_block + 1})])


def gains(model: OrderModel, document: Document, unit: Unit, befores: Ints) -> Floats:
    """How much better the joints read after each move. The first place is the present one."""
    exchanges = _exchanges(unit, befores)
    return np.array([0, *(model.gains(document, np.array(exchanges)) if exchanges else ())], np.float32)


def reliefs(model: OrderModel, document: Document, unit: Unit, befores: Ints) -> Floats:
    """How much less the cues object to after each move."""
    trial = Trial(document, [*befores.tolist(), unit.last_block + 1])
    found = [trial.as_written, *(trial.after(exchange) for exchange in _exchanges(unit, befores))]
    weights = np.array([sum(each.values()) for each in found], np.float32)
    return np.asarray(weights[0] - weights)


def overlaps(model: OrderModel, document: Document, unit: Unit, befores: Ints) -> Floats:
    """For each place, how like the unit its section is, and its heading. The networks see only its neighbours."""
    likeness = model.likeness(document, unit.blocks)
    is_heading = np.array([block.kind is Kind.HEADING for block in document.blocks])
    is_body, sections = ~is_heading, np.cumsum(is_heading)  # section 0 is what precedes the first heading
    is_body[unit.blocks] = False
    means = np.bincount(sections, likeness * is_body) / (np.bincount(sections, is_body) + 1)
    by_section = np.column_stack([means, np.append(0, likeness[is_heading])])
    return np.asarray(by_section[np.append(0, sections)[befores]], np.float32)


def _exchanges(unit: Unit, befores: Ints) -> list[Exchange]:
    return [exchange_for(unit.blocks, before) for before in befores[1:].tolist()]
