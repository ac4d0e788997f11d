"""What a case hands back, and the pieces that it is made of."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

mpl.rcdefaults()  # A user's own settings would change the plots.
mpl.rcParams.update(
    {
        "axes.grid": True,
        "axes.prop_cycle": mpl.cycler(color=["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 9,
        "font.size": 9,
        "grid.color": "#e8e8e8",
        "legend.fontsize": 8,
        "legend.frameon": False,
        "lines.linewidth": 1.3,
        "lines.markersize": 4,
    }
)

THEORY = {"color": "black", "linestyle": "--", "linewidth": 1, "zorder": 3}


@dataclass(frozen=True)
class Finding:
    """An error, and the size that we would like it to stay within."""

    what: str
    error: float
    aim: float
    unit: str = "%"  # with "%", the error and the aim are shares of 1

    @property
    def falls_short(self) -> bool:
        return not abs(self.error) <= self.aim

    def show(self, value: float) -> str:
        return f"{100 * abs(value):.1f} %" if self.unit == "%" else f"{abs(value):.2g} {self.unit}"


@dataclass(frozen=True)
class Section:
    title: str
    theory: str
    scene: str
    table: str
    plot: Figure
    findings: Sequence[Finding]


def percent(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:+.1f} %"


def worst(errors: Iterable[float]) -> float:
    """The largest in size. A NaN counts as larger than any."""
    return max(errors, key=lambda error: (math.isnan(error), abs(error)))


def table(header: str, rows: Iterable[Sequence[object]]) -> str:
    """The header's cells are parted by bars."""
    lines = [[header], ["---"] * (header.count("|") + 1), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def panels(*labels: tuple[str, str]) -> tuple[Figure, list[Axes]]:
    """A row of plots, from the labels of each one's x and y axes."""
    figure = Figure(figsize=(8.4, 3), dpi=100, layout="constrained")
    return figure, [figure.add_subplot(1, len(labels), i + 1, xlabel=x, ylabel=y) for i, (x, y) in enumerate(labels)]
