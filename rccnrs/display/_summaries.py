"""Plots of matrices, ratings, intervals, weights and repeated runs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .._base.checks import check_columns
from .._base.frames import as_pandas
from .._base.ratings import as_numeric_ratings
from .._base.text import show_cutoff
from .._base.types import Floats
from ..evaluation import ConfusionMatrix, Report, Sweep
from ..experiments import mean_interval
from ._curves import plot_cutoffs, plot_pr, plot_roc
from ._style import (
    BLUE,
    GREY,
    MOST_LINES_NAMED,
    SHADES,
    add_legend,
    as_label,
    as_typed,
    axes_or_new,
    line_styles,
)

_MOST_CLASSES_LABELLED = 25
_MOST_CELLS_ACROSS = 500
_MOST_WEIGHTS_DRAWN = 40


def plot_confusion(matrix: ConfusionMatrix, *, ax: Axes | None = None) -> Axes:
    """The counts, each shaded by its share of the true class.

    With more classes than a picture has pixels, neighbouring classes are pooled.
    """
    if not isinstance(matrix, ConfusionMatrix):
        matrix = ConfusionMatrix(matrix)
    n_classes = len(matrix.labels)
    side = min(2.6 + 0.3 * n_classes, 7.5)
    ax = axes_or_new(ax, (side + 0.4, side))

    starts = np.arange(0, n_classes, int(np.ceil(n_classes / _MOST_CELLS_ACROSS)))
    counts = np.add.reduceat(np.add.reduceat(matrix.counts, starts), starts, axis=1)
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(totals > 0, totals, 1)
    ax.imshow(
        shares,
        cmap=SHADES,
        vmin=0,
        vmax=1,
        aspect="auto",
        interpolation="none",
        extent=(-0.5, n_classes - 0.5, n_classes - 0.5, -0.5),
    )
    if n_classes <= _MOST_CLASSES_LABELLED:
        _write_counts(ax, matrix, shares)
    ax.set(xlabel="Predicted class", ylabel="True class")
    return ax


def _write_counts(ax: Axes, matrix: ConfusionMatrix, shares: Floats) -> None:
    places = range(len(matrix.labels))
    crowded = len(places) > 5
    size = 8 if crowded else None
    width, n_lines = (30, 1) if crowded else (14, 3)
    names = [as_label(label, width, n_lines) for label in matrix.labels]
    ax.set_xticks(places, names, rotation=90 if crowded else 0, fontsize=size)
    ax.set_yticks(places, names, fontsize=size)
    for (row, column), count in np.ndenumerate(matrix.counts):
        if count or not crowded:
            text = f"{count:,.0f}" if count % 1 == 0 or count > 99 else f"{count:.3g}"
            ink = "white" if shares[row, column] > 0.7 else "black"
            ax.text(column, row, text, c=ink, ha="center", va="center", size=size)


def plot_ratings(ratings: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A line for each rater, across the subjects in order of their mean rating."""
    frame = as_numeric_ratings(ratings)
    table = frame.to_numpy()
    ax = axes_or_new(ax)
    table = table[table.mean(axis=1).argsort(kind="stable")]
    handles = []
    places = np.arange(len(table)) + 1
    marker = "." if len(table) <= 50 else ""
    for name, column, style in zip(frame, table.T, line_styles(), strict=False):
        handles += ax.plot(places, column, marker=marker, label=as_typed(name), **style)
    ax.set(xlabel="Subject, by mean rating", ylabel="Rating")
    ax.locator_params(axis="x", integer=True)
    add_legend(ax, handles, loc="upper left", ncols=2)
    return ax


def plot_intervals(
    estimates: Mapping[str, Any] | pd.DataFrame,
    label: str = "Estimate",
    *,
    reference: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A dot and a bar for each estimate, along an axis called ``label``.

    ``estimates`` maps names to results such as those of ``cohen_kappa`` or
    ``delong_test``, or is a table with ``value``, ``low`` and ``high``, as from
    ``icc``. ``reference`` draws a line, for instance at 0 for differences.
    """
    if isinstance(estimates, Mapping | pd.Series):
        lines = estimates.items()
    else:
        estimates = check_columns("estimates", estimates, ["value", "low", "high"])
        lines = estimates.iterrows()
    ax = axes_or_new(ax, (6.2, 0.9 + 0.3 * len(estimates)))
    names = []
    for place, (name, found) in enumerate(lines):
        ax.plot([found.low, found.high], [place, place], color=BLUE)
        ax.plot(found.value, place, "o", color=BLUE)
        names.append(", ".join(map(str, name)) if isinstance(name, tuple) else name)
    if reference is not None:
        ax.axvline(reference, color=GREY, linewidth=0.8)
    ax.set_yticks(range(len(names)), [as_label(name, 45) for name in names])
    ax.set(xlabel=as_typed(label), ylim=(len(names) - 0.5, -0.5))
    return ax


def plot_trend(
    results: pd.DataFrame, x: str, y: str, by: str, *, ax: Axes | None = None
) -> Axes:
    """The mean of column ``y`` against ``x``, a line for each value of ``by``.

    The bands are 95% intervals of the mean over the ``repeat`` column.
    """
    ax = axes_or_new(ax)
    handles = []
    means = mean_interval(results, y, [by, x])
    names = as_pandas(results)[by].dropna().unique()
    for name, style in zip(names, line_styles(), strict=False):
        line = means.loc[name].sort_index()
        places = line.index.to_numpy()
        handles += ax.plot(
            places, line["value"], marker=".", label=as_typed(name), **style
        )
        band = {"color": style["color"], "alpha": 0.18, "linewidth": 0}
        ax.fill_between(places, line["low"], line["high"], **band)
    ax.set(xlabel=as_typed(x), ylabel=as_typed(y))
    add_legend(ax, handles, loc="best")
    return ax


def plot_report(report: Report, *, figure: Figure | None = None) -> Figure:
    """A report's ROC and P-R curves, its recommended cut-off, and the matrix there."""
    if not isinstance(report, Report):
        raise ValueError(
            "plot_report draws the result of evaluation.report. For many classes, use "
            "save_report, or plot_confusion on one of the report's matrices."
        )
    if figure is None:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(8.4, 7), layout="constrained")
    (roc, pr), (cutoffs, matrix) = figure.subplots(2, 2, height_ratios=[4, 3])
    sweeps = {model: report.sweeps[model] for model in in_drawing_order(report)}
    plot_roc(sweeps, ax=roc)
    plot_pr(sweeps, ax=pr)
    chosen = report.sweeps[report.model]
    name = as_label(report.model, 30)
    plot_cutoffs(chosen, report.measure, ax=cutoffs).set_title(name)
    cutoffs.axvline(report.cutoff, color="black", linewidth=1)
    plot_confusion(named_matrix(chosen, report.cutoff), ax=matrix)
    matrix.set_title(f"{name} at cut-off {show_cutoff(report.cutoff, chosen.cutoffs)}")
    return figure


def in_drawing_order(report: Report) -> list[Any]:
    """The models. If a legend cannot name them all, the best come first."""
    if len(report.sweeps) <= MOST_LINES_NAMED:
        return list(report.sweeps)
    best_first = report.cutoffs["held_out"].sort_values(
        ascending=not report.measure.greater_is_better, kind="stable"
    )
    return list(best_first.index)


def named_matrix(swept: Sweep, cutoff: float) -> ConfusionMatrix:
    return ConfusionMatrix(swept.at(cutoff).counts, both_names(swept.pos_label))


def both_names(pos_label: object) -> list[str]:
    return [str(pos_label), f"not {pos_label}"]


def plot_weights(model: Any, *, ax: Axes | None = None) -> Axes:
    """A fitted model's ``weights_`` by column name: the 40 largest, largest first."""
    weights = model.weights_.nlargest(_MOST_WEIGHTS_DRAWN)
    ax = axes_or_new(ax, (6.2, 0.8 + 0.16 * max(len(weights), 8)))
    ax.barh(range(len(weights)), weights, color=BLUE)
    names = [as_label(name, 45) for name in weights.index]
    ax.set_yticks(range(len(weights)), names, fontsize=8)
    ax.set(xlabel="Weight", ylabel="Attribute", ylim=(len(weights) - 0.5, -0.5))
    return ax
