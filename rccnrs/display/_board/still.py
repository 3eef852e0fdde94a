"""A decision board as a picture, for print and for places where no script runs."""

from collections.abc import Callable, Collection
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...evaluation import Measure, Sweep
from .._plots.confusion import named_matrix, plot_confusion
from .._plots.curves import plot_cutoffs, plot_pr, plot_roc, plot_scores
from .._plots.style import POINT

CURVES = ("roc", "pr", "cost")


def draw_still(
    swept: Sweep, panels: Collection[str], cost: Measure, figure: Figure, cutoff: float
) -> None:
    curves = [name for name in CURVES if name in panels]
    top = ["scores", "scores", "matrix" if "matrix" in panels else "scores"]
    rows = [top, curves] if curves else [top]
    # Six columns divide evenly among one, two or three panels.
    mosaic: Any = [[name for name in row for _ in range(6 // len(row))] for row in rows]
    axes = figure.subplot_mosaic(mosaic)
    plot_scores(swept, ax=axes["scores"]).axvline(cutoff, color="black")
    if "matrix" in panels:
        plot_confusion(named_matrix(swept, cutoff), ax=axes["matrix"])
    for name in curves:
        _DRAW[name](swept, cost, cutoff, axes[name])
        axes[name].legend([], frameon=False)


def _draw_roc(swept: Sweep, cost: Measure, cutoff: float, ax: Axes) -> None:
    matrix = swept.at(cutoff)
    plot_roc(swept, ax=ax).plot(*map(matrix.measure, ["fpr", "recall"]), **POINT)


def _draw_pr(swept: Sweep, cost: Measure, cutoff: float, ax: Axes) -> None:
    matrix = swept.at(cutoff)
    plot_pr(swept, ax=ax).plot(*map(matrix.measure, ["recall", "precision"]), **POINT)


def _draw_cost(swept: Sweep, cost: Measure, cutoff: float, ax: Axes) -> None:
    plot_cutoffs(swept, cost, ax=ax).set_ylabel("Cost per row")
    ax.plot(cutoff, swept.at(cutoff).measure(cost), **POINT)


_DRAW: dict[str, Callable[[Sweep, Measure, float, Axes], None]] = {
    "roc": _draw_roc,
    "pr": _draw_pr,
    "cost": _draw_cost,
}
