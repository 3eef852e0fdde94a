"""Pictures of RCCNRS: its covering and its election."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from ..._base.labels import check_labels
from ..._base.types import Flags
from ...classifiers import RCCNRSClassifier
from ...display._plots.names import as_label, as_labels
from ...display._plots.style import GREY, PALE, PALETTE, add_legend, axes_or_new

MOST_ROWS_DRAWN = 40


def neighbourhoods(model: RCCNRSClassifier, X: Any) -> Flags:
    """Whether row j lies in the neighbourhood of row i."""
    if len(X) != len(model.row_thresholds_):
        raise ValueError("X must be the table that the model was fitted on.")
    if len(X) > MOST_ROWS_DRAWN:
        raise ValueError(
            f"A picture holds {MOST_ROWS_DRAWN} rows and X has {len(X)}. Use a sample."
        )
    return np.asarray(model.pairwise_similarity(X, X) >= model.row_thresholds_[:, None])


def class_colours(model: RCCNRSClassifier, y: ArrayLike) -> list[str]:
    return [
        PALETTE[c % len(PALETTE)] for c in model.classes_.searchsorted(np.asarray(y))
    ]


def _class_keys(model: RCCNRSClassifier) -> list[Line2D]:
    colours = class_colours(model, model.classes_)
    return [
        Line2D([], [], marker="s", linestyle="", color=colour, label=name)
        for name, colour in zip(as_labels(model.classes_, 24), colours, strict=True)
    ]


def plot_covering(
    model: RCCNRSClassifier, X: Any, y: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """The training rows on a ring, with arrows from representatives to rows covered.

    Representatives are filled.

    Parameters
    ----------
    model : RCCNRSClassifier
        A fitted model.
    X : table
        The rows that it was fitted on, at most 40.
    y : array-like
        Their classes.
    ax : Axes, default=None
        The axes to draw on. The default is a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs import RCCNRSClassifier, datasets
    >>> X, y = datasets.load("weather")
    >>> ax = plot_covering(RCCNRSClassifier().fit(X, y), X, y, ax=Figure().subplots())
    >>> [name.get_text() for name in ax.get_legend().get_texts()]
    ['no', 'yes']
    """
    inside = neighbourhoods(model, X)
    y = check_labels(X, y, known=model.classes_)
    ax = axes_or_new(ax, (5.6, 4.2))
    turns = np.argsort(np.argsort(y, kind="stable")) / len(inside)
    spots = np.column_stack([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)])
    for row, colour in enumerate(class_colours(model, y)):
        elected = row in model.representative_indices_
        x, height = spots[row]
        ax.scatter(x, height, 420, colour if elected else "white", edgecolors=colour)
        ink = "white" if elected else "black"
        ax.text(x, height, str(row), c=ink, ha="center", va="center_baseline")
        arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 11, "shrinkB": 11}
        for other in np.flatnonzero(inside[row] & elected):
            if other != row:
                bend = -0.6 if (turns[other] - turns[row]) % 1 > 0.5 else 0.6
                style = arrow | {"connectionstyle": f"arc3,rad={bend}"}
                ax.annotate("", spots[other], spots[row], arrowprops=style)
    ax.set(xlim=(-1.15, 1.7), ylim=(-1.15, 1.15), aspect="equal")
    ax.set_axis_off()
    add_legend(ax, _class_keys(model), loc="center right", title="Class")
    return ax


def plot_election(
    model: RCCNRSClassifier,
    X: Any,
    y: ArrayLike,
    step: int,
    *,
    show_next: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """The neighbourhoods part of the way through the election.

    Covered rows are grey, and each line's gain stands at its right.

    Parameters
    ----------
    model : RCCNRSClassifier
        A fitted model.
    X : table
        The rows that it was fitted on, at most 40.
    y : array-like
        Their classes.
    step : int
        How many representatives have been elected.
    show_next : bool, default=True
        Whether to outline the next winner. If not, its whole class is outlined.
    ax : Axes, default=None
        The axes to draw on. The default is a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs import RCCNRSClassifier, datasets
    >>> X, y = datasets.load("weather")
    >>> model = RCCNRSClassifier().fit(X, y)
    >>> plot_election(model, X, y, 4, ax=Figure().subplots()).get_title()
    'Class in play: yes'
    """
    inside = neighbourhoods(model, X)
    y = check_labels(X, y, known=model.classes_)
    elected = model.representative_indices_
    if step not in range(len(elected) + 1):
        raise ValueError(f"step must be from 0 to {len(elected)}, not {step!r}.")
    ax = axes_or_new(ax, (5.6, 4.4))
    order = np.argsort(y, kind="stable")
    covered = inside[elected[:step]].any(axis=0)
    colours = to_rgba_array(np.where(covered, "#BBBBBB", class_colours(model, y)))
    picture = np.where(inside[:, :, None], colours, 1.0)[order][:, order]
    edges = np.arange(len(order) + 1) - 0.5
    ax.imshow(picture, aspect="auto", interpolation="none")
    ax.hlines(edges, edges[0], edges[-1], color=PALE, linewidth=0.6)
    ax.vlines(edges, edges[0], edges[-1], color=PALE, linewidth=0.6)
    title = "Every class is covered"
    if step < len(elected):
        in_play = y[elected[step]]
        title = f"Class in play: {as_label(in_play, 24)}"
        outlined = order == elected[step] if show_next else y[order] == in_play
        lines = np.flatnonzero(outlined)
        ax.axhspan(lines[0] - 0.5, lines[-1] + 0.5, fill=False, linewidth=1.6, zorder=3)
    ax.set_title(title, pad=32)
    names = [f"★ {row}" if row in elected[:step] else str(row) for row in order]
    ax.set_xticks(range(len(order)), order, fontsize="small")
    ax.set_yticks(range(len(order)), names, fontsize="small")
    ax.set(xlabel="Rows in the neighbourhood", ylabel="Candidate (★ elected)")
    ax.yaxis.set_label_coords(-0.1, 0.5)  # Room for the stars of later steps.
    gains = ax.secondary_yaxis("right")
    gains.set_ticks(
        range(len(order)), (inside & ~covered).sum(axis=1)[order], size="small"
    )
    gains.set_ylabel("Gain: rows newly covered", color=GREY)
    keys = _class_keys(model)
    n_columns = min(len(keys), 5)
    add_legend(ax, keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=n_columns)
    return ax
