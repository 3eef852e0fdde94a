"""Plots that take scores for probabilities: calibration, and net benefit."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..._base.checks import check_columns
from ...evaluation import Calibration
from .curves import UNIT_SQUARE
from .names import as_labels
from .style import BLUE, GREY, add_legend, axes_or_new, line_styles


def plot_calibration(calibration: Calibration, *, ax: Axes | None = None) -> Axes:
    """The curve of ``evaluation.calibration`` in its band, beside the ideal diagonal.

    The ticks along the bottom each mark a fiftieth of the rows. Where they are sparse,
    the curve rests on few rows.

    Parameters
    ----------
    calibration : Calibration
        The result of ``evaluation.calibration``.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_calibration
    >>> from rccnrs.evaluation import calibration
    >>> found = calibration([1, 0, 0, 0, 1, 1, 1, 0], [0.1] * 4 + [0.9] * 4)
    >>> ax = plot_calibration(found, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['observed', 'band', 'ideal']
    """
    if not isinstance(calibration, Calibration):
        raise ValueError("calibration must be the result of evaluation.calibration.")
    curve = calibration.curve
    given = curve["probability"].to_numpy()
    ax = axes_or_new(ax, (4.6, 4.2))
    (ideal,) = ax.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="ideal")
    band = ax.fill_between(
        given,
        curve["low"],
        curve["high"],
        color=BLUE,
        alpha=0.2,
        linewidth=0,
        label="band",
    )
    marker = "o" if len(curve) <= 20 else ""
    (fit,) = ax.plot(given, curve["value"], color=BLUE, marker=marker, label="observed")

    rows_so_far = curve["rows"].cumsum().to_numpy()
    ticks = given[
        rows_so_far.searchsorted(np.linspace(0.01, 0.99, 50) * rows_so_far[-1])
    ]
    ax.plot(ticks, np.zeros(len(ticks)), "|", color="black", markeredgewidth=0.6)
    ax.set(xlabel="Probability given", ylabel="Share that are positive", **UNIT_SQUARE)
    add_legend(ax, [fit, band, ideal], loc="upper left")
    return ax


def plot_net_benefit(
    curves: pd.DataFrame | Mapping[str, pd.DataFrame], *, ax: Axes | None = None
) -> Axes:
    """Decision curves, from one result of ``net_benefit`` or several by name.

    They are drawn beside flagging everyone and nobody, and cut off a little below 0.

    Parameters
    ----------
    curves : DataFrame or mapping
        One result of ``evaluation.net_benefit``, or several by name. They should be of
        the same rows, since the line for flagging everyone comes from the last.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_net_benefit
    >>> from rccnrs.evaluation import net_benefit
    >>> curve = net_benefit([1, 0, 0, 0], [0.9, 0.6, 0.3, 0.1], [0.2, 0.5, 0.8])
    >>> ax = plot_net_benefit({"mine": curve}, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['mine', 'flag everyone', 'flag nobody']
    """
    named = curves if isinstance(curves, Mapping) else {"model": curves}
    if not named:
        raise ValueError("curves is empty.")
    ax = axes_or_new(ax)
    handles = []
    highest = 0.0
    labels = dict(zip(named, as_labels(named, 30), strict=True))
    for (name, given), style in zip(named.items(), line_styles(), strict=False):
        curve = check_columns(str(name), given, ["model", "flag_all"]).sort_index()
        handles += ax.plot(curve["model"], label=labels[name], **style)
        highest = max(highest, curve[["model", "flag_all"]].max(axis=None))
    handles += ax.plot(
        curve["flag_all"], color=GREY, linewidth=1, label="flag everyone"
    )
    handles.append(ax.axhline(0, color="black", linestyle=":", label="flag nobody"))

    top = highest or 0.1
    ax.set(xlabel="Threshold: the probability from which to act", ylabel="Net benefit")
    ax.set_ylim(-0.15 * top, 1.08 * top)
    add_legend(ax, handles, loc="upper right")
    return ax
