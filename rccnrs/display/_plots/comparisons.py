"""Plots that set raters, estimates, runs or ranks side by side."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..._base.checks import check_columns
from ..._base.tables import as_pandas
from ...evaluation import RankTest
from ...evaluation._agreement.ratings import as_numeric_ratings
from ...experiments import mean_interval
from .names import as_labels, as_typed
from .style import (
    BLUE,
    GREY,
    PALE,
    add_legend,
    axes_or_new,
    line_styles,
)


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


def plot_ranks(test: RankTest, *, ax: Axes | None = None) -> Axes:
    """Each model's mean rank, with bars that join the models not shown to differ.

    Two models differ exactly when no bar has a knot for both. A bar may pass over a
    model that is not in its set.

    Parameters
    ----------
    test : RankTest
        The result of ``evaluation.rank_test``.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on, with the best model at the top.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_ranks
    >>> from rccnrs.evaluation import rank_test
    >>> results = {"old": [70, 81, 62, 90, 55, 77], "new": [72, 85, 63, 93, 60, 83]}
    >>> ax = plot_ranks(rank_test(results), ax=Figure().subplots())
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['new', 'old']
    """
    if not isinstance(test, RankTest):
        raise ValueError("test must be the result of evaluation.rank_test.")
    ranks = test.mean_ranks.sort_values(kind="stable")
    n_models = len(ranks)
    places = range(n_models)
    ax = axes_or_new(ax, (6.2, 1.4 + 0.32 * n_models))
    ax.hlines(places, 1, n_models, color=PALE, zorder=1)
    ax.plot(ranks, places, "o", color=BLUE)
    for place, rank in enumerate(ranks):
        ax.text(rank, place - 0.18, f"{rank:.2f}", ha="center", fontsize="small")

    spacing = 0.06 * n_models
    sets = _sets_alike(list(ranks.index), test)
    bars = [
        ax.plot(
            [n_models + spacing * (number + 1)] * len(members),
            members,
            "ks-",
            markersize=5,
            label="not shown to differ",
        )[0]
        for number, members in enumerate(sets)
    ]
    ax.set_yticks(places, as_labels(ranks.index, 30))
    ax.set_xticks(range(1, n_models + 1, 1 + n_models // 15))
    ax.set_xlabel(f"Mean rank over {test.n_tables} tables (1 is the best)")
    ax.set_ylim(n_models - 0.5, -0.7)
    if bars:
        add_legend(ax, bars[:1], loc="lower right", bbox_to_anchor=(1, 1))
    return ax


def _sets_alike(models: list[Any], test: RankTest) -> list[list[int]]:
    """Sets of places in which no two differ, which together hold every such pair."""
    differing = {frozenset(pair) for pair in test.pairs.index[test.pairs["differ"]]}

    def alike(one: int, other: int) -> bool:
        return frozenset([models[one], models[other]]) not in differing

    sets: list[set[int]] = []
    for one, other in combinations(range(len(models)), 2):
        if alike(one, other) and not any({one, other} <= members for members in sets):
            members = {one, other}
            for candidate in range(len(models)):
                if all(alike(candidate, member) for member in members):
                    members.add(candidate)
            sets.append(members)
    return [sorted(members) for members in sets]
