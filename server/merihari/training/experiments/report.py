"""What an experiment found, as tables for a terminal or as one JSON object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import rich.box
import rich.table
from numpy.typing import NDArray
from rich.console import Console

from merihari.training.experiments.statistics import Estimate

Cell = Estimate | int | float | str
Rows = Mapping[str, Mapping[str, Cell]]
Curve = tuple[NDArray[np.float64], NDArray[np.float64]]


class Table(NamedTuple):
    key: str  # its name in the JSON object
    title: str
    rows: Rows


@dataclass
class Report:
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    curves: dict[str, Curve] = field(default_factory=dict)  # for each method, to plot

    def as_json(self) -> dict[str, Any]:
        """Each table as {row: {column: value}}. `intervals` has the same shape, with [low, high] for values."""
        result: dict[str, Any] = {}
        intervals: dict[str, Any] = {}
        for key, _, rows in self.tables:
            result[key] = {name: dict(cells) for name, cells in rows.items()}
            for name, cells in rows.items():
                for column, cell in cells.items():
                    if isinstance(cell, Estimate):
                        result[key][name][column], *interval = (round(number, 4) for number in cell)
                        intervals.setdefault(key, {}).setdefault(name, {})[column] = interval
        return {**result, "intervals": intervals, "notes": self.notes}

    def show(self, escape: Callable[[str], str]) -> None:
        """Rows are named after words and folders, which must act neither as rich's markup nor on the terminal."""
        console = Console(markup=False, emoji=False, highlight=False)
        for _, title, rows in self.tables:
            columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
            table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for column in ("", *columns):
                table.add_column(column, overflow="fold")
            for name, cells in rows.items():
                table.add_row(escape(name), *(_text(cells.get(column, "")) for column in columns))
            console.print(title, style="bold")
            console.print(table, "")
        console.print("Brackets hold 95% intervals from resampling documents.", *self.notes, sep="\n")


def _text(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        return f"{cell.value:.3f} [{cell.low:.3f}, {cell.high:.3f}]"
    if isinstance(cell, float):
        return f"{cell:.3g}"
    return f"{cell:,}" if isinstance(cell, int) else cell
