"""What the benchmarks' command lines share: their arguments, and their tables."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
folder_argument = click.argument("folder", type=FOLDER)
folders_argument = click.argument("folders", type=FOLDER, nargs=-1, required=True)
each_option = click.option("--each", "lists_each", is_flag=True, help="Also list each finding.")

Figures = Mapping[str, float]


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0


def print_row(name: str, figures: Figures) -> None:
    print(f"{name:22}", "  ".join(f"{key} {value}" for key, value in figures.items()))


def total(tallies: Mapping[str, Counter]) -> Counter:
    """Unlike `sum`, it keeps the counts that are zero."""
    together = Counter()
    for tally in tallies.values():
        together.update(tally)
    return together


def report(tallies: Mapping[str, Counter], figures: Callable[[Counter], Figures] = dict) -> None:
    """A row for each tally, and then their total as JSON."""
    if not tallies:
        raise click.ClickException("there is nothing to measure there")
    for name, tally in tallies.items():
        print_row(name, figures(tally))
    print(json.dumps(figures(total(tallies))))
