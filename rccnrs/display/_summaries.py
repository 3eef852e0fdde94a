"""Plots of matrices, ratings, intervals, weights and repeated runs."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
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
from ._names import as_labels, as_typed, both_names
from ._style import (
    BLUE,
    GREY,
    MOST_LINES_NAMED,
    SHADES,
    add_legend,
    axes_or_new,
    line_styles,
)

_MOST_CLASSES_LABELLED = 25
_MOST_CELLS_ACROSS = 500
_MOST_WEIGHTS_DRAWN = 40
_CHARACTER_WIDTH = 0.64  # A digit's, as a share of the font size.


def plot_confusion(matrix: ConfusionMatrix, *, ax: Axes | None = None) -> Axes:
    """The counts, each shaded by its share of the true class.

    With more classes than a picture has pixels, neighbouring classes are pooled.

    Parameters
    ----------
    matrix : ConfusionMatrix or array-like
        The matrix, or a square table of counts with the true classes as rows. The
        counts are written in the cells only for 25 classes or fewer.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_confusion
    >>> from rccnrs.evaluation import ConfusionMatrix
    >>> matrix = ConfusionMatrix([[3, 1], [2, 4]], labels=["ill", "well"])
    >>> ax = plot_confusion(matrix, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.texts]
    ['3', '1', '2', '4']
    """
    if not isinstance(matrix, ConfusionMatrix):
        matrix = ConfusionMatrix(matrix)
    n_classes = len(matrix.labels)
    ax = axes_or_new(ax, size_for_confusion(matrix))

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


def size_for_confusion(matrix: ConfusionMatrix) -> tuple[float, float]:
    """The inches that leave room for the classes' names beside the cells."""
    n_classes = len(matrix.labels)
    longest = max(len(str(label)) for label in matrix.labels)
    is_labelled = n_classes <= _MOST_CLASSES_LABELLED
    side = min(2.6 + 0.3 * n_classes, 7.5) + 0.08 * min(longest, 24) * is_labelled
    return side + 0.4, side


def _write_counts(ax: Axes, matrix: ConfusionMatrix, shares: Floats) -> None:
    places = range(len(matrix.labels))
    crowded = len(places) > 5
    size = mpl.rcParams["font.size"] * (0.85 if crowded else 1)
    # Room is counted in characters. The names get a third of it at the most.
    room = 72 * ax.bbox.width / ax.figure.dpi / (_CHARACTER_WIDTH * size)
    width = int(np.clip(room / 3, 8, 30 if crowded else 14))
    names = as_labels(matrix.labels, width, 1 if crowded else 3)
    longest = max(len(line) for name in names for line in name.split("\n"))
    in_a_cell = max(room - longest, room / 2) / len(places)
    turned = longest > max(1.2 * in_a_cell, 2) and len(places) > 2
    ax.set_xticks(places, names, rotation=90 if turned else 0, fontsize=size)
    ax.set_yticks(places, names, fontsize=size)

    texts = {
        cell: f"{count:,.0f}" if count % 1 == 0 or count > 99 else f"{count:.3g}"
        for cell, count in np.ndenumerate(matrix.counts)
        if count or not crowded
    }
    size *= min(1, in_a_cell / max(map(len, texts.values()), default=1))
    for (row, column), text in texts.items():
        ink = "white" if shares[row, column] > 0.7 else "black"
        ax.text(column, row, text, c=ink, ha="center", va="center", size=size)


def plot_ratings(ratings: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A line for each rater, across the subjects in order of their mean rating.

    Parameters
    ----------
    ratings : array-like of shape (n_subjects, n_raters)
        Numbers or ordered grades, with no gaps. A DataFrame's column names go in the
        legend.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_ratings
    >>> ax = plot_ratings([[5, 6], [1, 3], [3, 4]], ax=Figure().subplots())
    >>> [line.get_ydata().tolist() for line in ax.lines]
    [[1.0, 3.0, 5.0], [3.0, 4.0, 6.0]]
    """
    frame = as_numeric_ratings(ratings)
    table = frame.to_numpy()
    ax = axes_or_new(ax)
    table = table[table.mean(axis=1).argsort(kind="stable")]
    handles = []
    places = np.arange(len(table)) + 1
    marker = "." if len(table) <= 50 else ""
    names = as_labels(frame, 30)
    for name, column, style in zip(names, table.T, line_styles(), strict=False):
        handles += ax.plot(places, column, marker=marker, label=name, **style)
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
    """A dot for each estimate, and a bar for its interval.

    Parameters
    ----------
    estimates : mapping or DataFrame
        Results by name, such as those of ``cohen_kappa`` or ``delong_test``. Or a table
        with ``value``, ``low`` and ``high``, as from ``icc``, whose index gives the
        names.
    label : str, default="Estimate"
        What to call the axis of the values.
    reference : float, default=None
        Where to draw a vertical line, for instance at 0 for differences. None draws no
        line.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_intervals
    >>> from rccnrs.evaluation import ConfusionMatrix
    >>> kappa = ConfusionMatrix([[20, 5], [10, 15]]).kappa()
    >>> ax = plot_intervals({"doctors": kappa}, "Kappa", ax=Figure().subplots())
    >>> ax.get_xlabel(), ax.lines[0].get_xdata().round(2).tolist()
    ('Kappa', [0.15, 0.65])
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
    ax.set_yticks(range(len(names)), as_labels(names, 45))
    ax.set(xlabel=as_typed(label), ylim=(len(names) - 0.5, -0.5))
    return ax


def plot_trend(
    results: pd.DataFrame, x: str, y: str, by: str, *, ax: Axes | None = None
) -> Axes:
    """The mean of column ``y`` against ``x``, a line for each value of ``by``.

    The bands are 95% intervals of the mean over the ``repeat`` column.

    Parameters
    ----------
    results : DataFrame
        Lines with a ``repeat`` column, such as those from ``experiments.run``.
    x : str
        The column for the horizontal axis, such as ``"fraction"``.
    y : str
        The column to average, such as ``"accuracy"``.
    by : str
        The column whose values each get a line, such as ``"classifier"``.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import pandas as pd
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_trend
    >>> runs = {"k": [2, 2, 5, 5], "repeat": [0, 1, 0, 1], "score": [70, 74, 80, 82]}
    >>> results = pd.DataFrame(runs).assign(model="mine")
    >>> ax = plot_trend(results, "k", "score", "model", ax=Figure().subplots())
    >>> ax.lines[0].get_xydata().tolist()
    [[2.0, 72.0], [5.0, 81.0]]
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
    """A report's ROC and P-R curves, its best model's cut-off, and the matrix there.

    Parameters
    ----------
    report : Report
        The result of ``evaluation.report``. A multiclass report is refused.
    figure : Figure, default=None
        An empty Matplotlib figure to draw on. None makes a new one.

    Returns
    -------
    Figure
        The figure, with four axes. The ROC and P-R curves are above. Below are the best
        model's measure against the cut-off, and its confusion matrix.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_report
    >>> from rccnrs.evaluation import report
    >>> y = [1, 1, 1, 1, 0, 1, 0, 0, 0, 0]
    >>> found = report(y, {"mine": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]})
    >>> figure = plot_report(found, figure=Figure())
    >>> figure.axes[3].get_title()
    'mine at cut-off 6'
    """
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
    with mpl.rc_context({"legend.fontsize": "small"}):
        plot_roc(sweeps, ax=roc)
        plot_pr(sweeps, ax=pr)
    chosen = report.sweeps[report.model]
    name = as_labels(sweeps, 30)[list(sweeps).index(report.model)]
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
    return ConfusionMatrix(
        swept.at(cutoff).counts, both_names(swept.pos_label, swept.neg_label)
    )


def plot_weights(model: Any, *, ax: Axes | None = None) -> Axes:
    """A fitted model's ``weights_`` by column name: the 40 largest, largest first.

    Parameters
    ----------
    model : classifier
        A fitted ``RCCNRSClassifier``, or either forest.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs import RCCNRSClassifier, datasets
    >>> from rccnrs.display import plot_weights
    >>> X, y = datasets.load("weather")
    >>> model = RCCNRSClassifier(weights=[4, 1, 3, 2]).fit(X, y)
    >>> ax = plot_weights(model, ax=Figure().subplots())
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['outlook', 'humidity', 'windy', 'temperature']
    """
    weights = model.weights_.nlargest(_MOST_WEIGHTS_DRAWN)
    ax = axes_or_new(ax, (6.2, 0.8 + 0.2 * max(len(weights), 8)))
    ax.barh(range(len(weights)), weights, color=BLUE)
    names = as_labels(weights.index, 45)
    ax.set_yticks(range(len(weights)), names, fontsize="small")
    ax.set(xlabel="Weight", ylabel="Attribute", ylim=(len(weights) - 0.5, -0.5))
    return ax
