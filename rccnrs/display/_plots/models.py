"""Plots of a fitted model: its weights, and the reasons for one prediction."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._base.checks import check_count
from ..._base.text import show_chance
from .names import as_label, as_labels
from .style import BLUE, GREY, PALE, RED, axes_or_new

_MOST_WEIGHTS_DRAWN = 40

if TYPE_CHECKING:
    from ...classifiers import Explanation

# Above the values stand the cases' names, outcomes and shares.
_N_HEADINGS = 3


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


def plot_explanation(
    explanation: "Explanation", *, top: int = 8, figure: Figure | None = None
) -> Figure:
    """A case beside its precedents and its opposite, with each column's push.

    The past cases' values are drawn if ``explain`` was given ``X_train``, and are
    shaded where they read the same as this case's.

    Parameters
    ----------
    explanation : Explanation
        One item from :meth:`rccnrs.PrecedentForestClassifier.explain`.
    top : int, default=8
        How many columns to draw, the strongest push first.
    figure : Figure, default=None
        An empty Matplotlib figure to draw on. None makes a new one.

    Returns
    -------
    Figure
        Its first axes hold the values, and its second the pushes.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs import PrecedentForestClassifier, datasets
    >>> from rccnrs.display import plot_explanation
    >>> X, y = datasets.load("voting")
    >>> [why] = PrecedentForestClassifier().fit(X[1:], y[1:]).explain(X[:1])
    >>> figure = plot_explanation(why, top=1, figure=Figure())
    >>> print(figure.axes[0].get_yticklabels()[-1].get_text())
    physician-fee-
    freeze
    """
    if not hasattr(explanation, "pushes"):
        raise ValueError(
            "explanation must be one Explanation, such as explain(X)[0] from a "
            f"PrecedentForestClassifier, not a {type(explanation).__name__}."
        )
    check_count("top", top, 1)
    table = explanation.table(top).drop(columns="push")
    pushes = explanation.pushes.sort_values(key=abs, ascending=False, kind="stable")[
        :top
    ]
    if figure is None:
        import matplotlib.pyplot as plt  # Only now, as importing it picks a backend.

        size = (2.8 + 1.1 * table.shape[1], 0.9 + 0.46 * len(table))
        figure = plt.figure(figsize=size, layout="constrained")

    widths = [table.shape[1], 1.2]
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=widths)
    _draw_values(left, table, explanation.cases["outcome"] == explanation.prediction)
    _draw_pushes(right, pushes, explanation)
    return figure


def _draw_values(ax: Axes, table: pd.DataFrame, agrees: pd.Series) -> None:
    facts, values = table[:2], table[_N_HEADINGS:]
    # Two values that differ must not be cut to the same words.
    lines = [table.columns, *facts.to_numpy(), *values.to_numpy()]
    cells = pd.DataFrame([as_labels(line, 9, 3) for line in lines], None, table.columns)
    for place, name in enumerate(table):
        is_past = name in agrees
        ink = (BLUE if agrees[name] else RED) if is_past else "black"
        for line, text in enumerate(cells[name]):
            is_heading = line < _N_HEADINGS
            ax.text(
                place,
                line,
                text,
                color=ink if is_heading else "black",
                weight="bold" if line == 1 else "normal",
                size="small",
                ha="center",
                va="center",
                linespacing=0.95,
                in_layout=False,
            )
        if is_past:
            alike = np.flatnonzero(values[name] == values.iloc[:, 0]) + _N_HEADINGS
            ax.barh(alike, 0.96, 0.92, place - 0.48, color=PALE)

    names = as_labels([*facts.index, *values.index], 17, 2)
    ax.set_yticks(range(1, len(table)), names, fontsize="small")
    ax.axhline(_N_HEADINGS - 0.5, color=GREY, linewidth=0.8)
    ax.set(xlim=(-0.5, table.shape[1] - 0.5), ylim=(len(table) - 0.5, -0.5), xticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _draw_pushes(ax: Axes, pushes: pd.Series, explanation: "Explanation") -> None:
    points = 100 * pushes.fillna(0).to_numpy()
    lines = np.arange(len(points)) + _N_HEADINGS
    ax.barh(lines, points, 0.6, color=np.where(points > 0, BLUE, RED).tolist())
    ax.vlines(0, lines[0] - 0.5, lines[-1] + 0.5, color=GREY, linewidth=0.8)
    prediction = as_label(explanation.prediction, 14)
    verb = "predicted" if explanation._is_likeliest else "explained:"
    heading = f"{verb}\n{prediction}\nat {show_chance(explanation.probability)}"
    ax.text(0, 1, heading, size="small", ha="center", va="center", in_layout=False)
    reach = 1.1 * max(np.abs(points).max(), 1)
    ax.set_xlim(-reach, reach)
    ax.set_xlabel("Push, in points", fontsize="small")
    ax.tick_params(left=False, labelsize="small")
    ax.spines[["left", "right", "top"]].set_visible(False)
