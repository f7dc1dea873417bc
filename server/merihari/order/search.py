"""The model's gain for every swap of units and every move of up to five places. Only what has changed costs time."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from merihari.document.blocks import Document, per_document
from merihari.document.cache import caches_in_use
from merihari.document.units import Unit, is_next_to, units
from merihari.errors import Checkpoint, never_cancelled
from merihari.order.model import OrderModel
from merihari.order.model.exchanges import FARTHEST, moves_from_first
from merihari.order.model.surroundings import batches, surroundings

_UNITS_AT_ONCE = 48


class Move(NamedTuple):
    unit: Unit
    before: int  # the block that it would stand before, as `move_blocks` takes it
    passed: tuple[Unit, ...]  # in document order
    gain: float  # log odds that the result reads better

    @property
    def places(self) -> int:
        """Above zero for a move down. A swap is 1: its first unit moves past its second."""
        return len(self.passed) if self.before > self.unit.first_block else -len(self.passed)

    @property
    def is_bare_swap(self) -> bool:
        return len(self.passed) == 1 and self.passed[0].last_block == self.unit.first_block + 1


def better_moves(
    model: OrderModel,
    document: Document,
    checkpoint: Checkpoint = never_cancelled,
    least: float = 0,
    favoured: Container[int] = (),
) -> list[Move]:
    """Best first, and whether or not they are safe: those that gain over `least`, or at all from a `favoured` block."""
    windows, cache = _windows(document), caches_in_use()[better_moves, model]
    keys = {
        first: surroundings(document, first, window[-1].last_block + 1, len(window))
        for first, window in windows.items()
    }
    found = {first: cache.get(key) for first, key in keys.items()}
    for batch in batches([first for first, gains in found.items() if gains is None], _UNITS_AT_ONCE):
        checkpoint()
        exchanges = [[_exchange(windows[first], *cut) for cut in _cuts(windows[first])] for first in batch]
        # Rounding hides the last bits, which depend on how moves were batched.
        gains = iter(model.gains(document, np.concatenate(exchanges)).astype(float).round(3).tolist())
        for first in batch:
            better = tuple((*cut, gain) for cut, gain in zip(_cuts(windows[first]), gains, strict=False) if gain > 0)
            found[first] = cache.keep(keys[first], better)
    moves = (
        _move(windows[first], middle, stop, gain)
        for first, better in found.items()
        for middle, stop, gain in better
        if gain > least or first in favoured
    )
    return sorted(moves, key=lambda move: -move.gain)


def gain_of(model: OrderModel, document: Document, moved: range, before: int) -> float:
    """The gain of taking blocks `moved` to stand before block `before`, however far away."""
    if moved.start <= before <= moved.stop:
        return 0.0
    exchange = sorted((moved.start, moved.stop, before))
    key, cache = (
        surroundings(document, exchange[0], exchange[2], exchange[1] - exchange[0]),
        caches_in_use()[gain_of, model],
    )
    gain: float | None = cache.get(key)
    return cache.keep(key, round(float(model.gains(document, np.array([exchange]))[0]), 3)) if gain is None else gain


@per_document
def runs_of_units(document: Document) -> list[list[Unit]]:
    """Units that no heading, divider or container's edge parts."""
    runs: list[list[Unit]] = []
    for unit in units(document):
        if runs and is_next_to(document, runs[-1][-1], unit):
            runs[-1].append(unit)
        else:
            runs.append([unit])
    return runs


def _windows(document: Document) -> dict[int, Sequence[Unit]]:
    """By first block, each unit that has a next one, and the units within its reach."""
    return {
        unit.first_block: run[index : index + FARTHEST + 1]
        for run in runs_of_units(document)
        for index, unit in enumerate(run[:-1])
    }


def _cuts(window: Sequence[Unit]) -> list[list[int]]:
    cuts: list[list[int]] = moves_from_first(len(window)).tolist()
    return cuts


def _exchange(window: Sequence[Unit], middle: int, stop: int) -> tuple[int, int, int]:
    """A footnote between two units stays with those that are passed."""
    joint = window[0].last_block + 1 if middle == 1 else window[middle].first_block
    return window[0].first_block, joint, window[stop - 1].last_block + 1


def _move(window: Sequence[Unit], middle: int, stop: int, gain: float) -> Move:
    if middle == 1:
        return Move(window[0], window[stop - 1].last_block + 1, tuple(window[1:stop]), gain)
    return Move(window[middle], window[0].first_block, tuple(window[:middle]), gain)
