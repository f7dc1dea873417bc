"""Edits as a test states them: None where Merihari refuses."""

from merihari.document.edits import rearrange
from merihari.document.moves import reorder_units
from merihari.document.units import Unit, neighbours
from merihari.errors import RefusedError
from merihari.rules.paragraph_order import kept_order
from merihari.workspace import dismissals


def swap(document, index):
    """Exchange two blocks, safe or not, to plant a slip."""
    return rearrange(document.source, [block.span for block in document.blocks[index : index + 2]], (1, 0))


def move(document, units, order):
    try:
        return reorder_units(document, units, order)
    except RefusedError:
        return None


def swap_is_safe(document, index):
    return move(document, [Unit(at, at, document.blocks[at].span) for at in (index, index + 1)], (1, 0)) is not None


def swap_with_neighbour(document, offset, direction):
    pair = neighbours(document, offset, direction)
    return move(document, pair, (1, 0)) if pair else None


def emphasize(document, spans, notation="auto"):
    return [edit for markers in document.syntax.emphasize(document, spans, notation) for edit in markers]


def keep_order(path, workspace, document, index):
    dismissals.dismiss(path, workspace, [kept_order(document, index, index + 1)])
