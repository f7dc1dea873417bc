"""The experiments' curves, as pictures. Needs the `plot` extra."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from merihari.training.experiments.report import Curve

_AXES = {
    "order": ("False alarms: published pairs flagged", "Swaps caught"),
    "emphasis": ("Share of the text highlighted", "Precision"),
}
_LINES = ("-", "--", "-.", ":")


def save(experiment: str, curves: Mapping[str, Curve], folder: Path) -> None:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    for place, (method, curve) in enumerate(curves.items()):
        axes.plot(*curve, linestyle=_LINES[place % len(_LINES)], label=method)
    axes.set(xscale="log", xlabel=_AXES[experiment][0], ylabel=_AXES[experiment][1], ylim=(0, None))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(folder / f"{experiment}.png", dpi=130)
