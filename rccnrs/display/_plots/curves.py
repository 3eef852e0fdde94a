"""Plots of what depends on a cut-off."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..._base.checks import sweeps_by_name
from ..._base.probabilities import are_probabilities
from ..._base.types import Floats
from ...evaluation import Sweep, compare_curves, roc_hull
from .names import as_labels, as_typed, both_names
from .style import BLUE, GREY, RED, add_legend, axes_or_new, line_styles

Sweeps = Sweep | Mapping[str, Sweep]
UNIT_SQUARE: dict[str, Any] = {"xlim": (-0.02, 1.02), "ylim": (-0.02, 1.02)}
_STRIPS = 500
_BARS = 24


def thin(x: Any, y: Any) -> tuple[Floats, Floats]:
    """Of a curve with rising x, the ends and extremes of each strip a pixel wide."""
    x, y = np.asarray(x), np.asarray(y)
    if len(x) <= 4 * _STRIPS:
        return x, y
    edges = np.unique(np.r_[x.searchsorted(np.linspace(x[0], x[-1], _STRIPS)), len(x)])
    kept = np.unique(
        [
            (a, a + y[a:b].argmin(), a + y[a:b].argmax(), b - 1)
            for a, b in pairwise(edges)
        ]
    )
    return x[kept], y[kept]


def _title(sweeps: Sweeps, name: str, fact: str) -> str:
    if isinstance(sweeps, Sweep):
        return fact
    # A long line would leave the axes sideways, and many double lines at the top.
    gap = "\n" if len(str(name)) > 20 and len(sweeps) <= 4 else " "
    label = as_labels(sweeps, 30)[list(sweeps).index(name)]
    return f"{label}{gap}({fact})"


def plot_roc(
    sweeps: Sweeps,
    *,
    hull: bool = False,
    crossings: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """The ROC curve of one sweep, or of several by name.

    Parameters
    ----------
    sweeps : Sweep or mapping
        One result of ``evaluation.sweep``, or several by name. Beyond ten curves, the
        rest are faint and unnamed.
    hull : bool, default=False
        Whether to add the convex hull of the curves.
    crossings : bool, default=False
        Whether to ring the points where the first two curves change the lead.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_roc
    >>> from rccnrs.evaluation import sweep
    >>> swept = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> ax = plot_roc({"mine": swept}, hull=True, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['mine (AUC 0.750)', 'convex hull']
    """
    named = sweeps_by_name(sweeps)
    ax = axes_or_new(ax, (4.6, 4.2))
    ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.7)
    handles = []
    curves = []
    for (name, swept), style in zip(named.items(), line_styles(), strict=False):
        curve = swept.roc_curve
        curves.append(thin(curve["fpr"], curve["tpr"]))
        label = _title(sweeps, name, f"AUC {swept.roc_auc:.3f}")
        handles += ax.plot(*curves[-1], label=label, **style)
    if hull:
        corners = roc_hull(named)
        handles += ax.plot(
            corners["fpr"], corners["tpr"], "k.:", linewidth=1, label="convex hull"
        )
    if crossings and len(named) > 1:
        first, second, *_ = named.values()
        fpr = compare_curves(first, second).crossings
        # At a vertical step the curves meet on the one that does not jump.
        tpr = np.minimum(*(np.interp(fpr, *curve) for curve in curves[:2]))
        handles += ax.plot(fpr, tpr, "ko", fillstyle="none", label="crossing")
    ax.set(xlabel="False positive rate", ylabel="True positive rate", **UNIT_SQUARE)
    add_legend(ax, handles, loc="lower right")
    return ax


def plot_pr(sweeps: Sweeps, *, ax: Axes | None = None) -> Axes:
    """The P-R curve of one sweep, or of several by name, with a dot at each BEP.

    Between cut-offs it follows what a coin toss between them achieves. Grey lines mark
    where precision equals recall, and the precision of guessing.

    Parameters
    ----------
    sweeps : Sweep or mapping
        One result of ``evaluation.sweep``, or several by name. Beyond ten curves, the
        rest are faint and unnamed.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_pr
    >>> from rccnrs.evaluation import sweep
    >>> swept = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> ax = plot_pr(swept, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['AP 0.833, BEP 0.500']
    """
    named = sweeps_by_name(sweeps)
    ax = axes_or_new(ax, (4.6, 4.2))
    ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.7)
    ax.text(0.9, 0.84, "P = R", color=GREY, fontsize="small")
    # Rows of another prevalence would have another line, so then none is drawn.
    shares = [swept.at(-np.inf).measure("precision") for swept in named.values()]
    if np.allclose(shares, shares[0]):
        ax.axhline(shares[0], color=GREY, linewidth=0.7, linestyle="--")
        ax.text(0, shares[0] + 0.015, "guessing", color=GREY, fontsize="small")
    handles = []
    for (name, swept), style in zip(named.items(), line_styles(), strict=False):
        fact = f"AP {swept.average_precision:.3f}, BEP {swept.break_even:.3f}"
        label = _title(sweeps, name, fact)
        handles += ax.plot(*thin(*_pr_path(swept)), label=label, **style)
        dot = {"color": style["color"], "zorder": style.get("zorder", 2)}
        ax.plot(swept.break_even, swept.break_even, "o", **dot)
    ax.set(xlabel="Recall", ylabel="Precision", **UNIT_SQUARE)
    add_legend(ax, handles, loc="lower left")
    return ax


def _pr_path(swept: Sweep) -> tuple[Floats, Floats]:
    found = swept.tp
    flagged = swept.tp + swept.fp
    # A step across several rows is a block of ties, where the curve bends.
    levels = np.linspace(1e-4, 1, 100, endpoint=False) * swept.positives
    after = found.searchsorted(levels)
    found_before = np.where(after > 0, found[after - 1], 0)
    flagged_before = np.where(after > 0, flagged[after - 1], 0)
    share = (levels - found_before) / (found[after] - found_before)
    between = flagged_before + share * (flagged[after] - flagged_before)
    found = np.insert(found, after, levels)
    flagged = np.insert(flagged, after, between)
    return found / swept.positives, found / flagged


def plot_cutoffs(
    swept: Sweep,
    measures: Any = ("precision", "recall", "kappa"),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Each of ``measures`` against the cut-off.

    Parameters
    ----------
    swept : Sweep
        The result of ``evaluation.sweep``.
    measures : measure or list, default=("precision", "recall", "kappa")
        One measure or several. Each is a name, an ``evaluation.Measure`` or a function.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_cutoffs
    >>> from rccnrs.evaluation import sweep
    >>> swept = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> ax = plot_cutoffs(swept, "recall", ax=Figure().subplots())
    >>> ax.lines[0].get_xydata().tolist()
    [[0.1, 1.0], [0.7, 1.0], [0.8, 0.5], [0.9, 0.5]]
    """
    table = swept.table(measures)[::-1]
    ax = axes_or_new(ax)
    cutoffs = table.index.to_numpy(dtype=float)
    finite = np.isfinite(cutoffs)
    handles = []
    for (name, values), style in zip(table.items(), line_styles(), strict=False):
        line = thin(cutoffs[finite], values.to_numpy()[finite])
        handles += ax.plot(*line, drawstyle="steps-pre", label=as_typed(name), **style)
    ax.set(xlabel="Cut-off", ylabel="Value of the measure")
    add_legend(ax, handles, loc="best")
    return ax


def plot_scores(swept: Sweep, *, ax: Axes | None = None) -> Axes:
    """Histograms of the scores: positive rows above the axis, negative rows below.

    Parameters
    ----------
    swept : Sweep
        The result of ``evaluation.sweep``.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_scores
    >>> from rccnrs.evaluation import sweep
    >>> swept = sweep(["ill", "well", "ill", "well"], [9, 8, 7, 1], pos_label="ill")
    >>> ax = plot_scores(swept, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['ill', 'well']
    """
    ax = axes_or_new(ax)
    scores = swept.cutoffs.astype(float)
    edges = histogram_edges(scores)
    # A score on the last edge is flagged there, so its bar lies to the right, if a
    # score can.
    if (beyond := 2 * edges[-1] - edges[-2]) <= 1 or not are_probabilities(scores):
        edges = np.append(edges, beyond)
    positive, negative = as_labels(both_names(swept.pos_label, swept.neg_label), 30)
    handles = []
    for totals, sign, colour, label in [
        (swept.tp, 1, BLUE, positive),
        (swept.fp, -1, RED, negative),
    ]:
        rows = np.diff(totals, prepend=0)
        counts, _ = np.histogram(scores.clip(edges[0], edges[-1]), edges, weights=rows)
        handles.append(
            ax.stairs(sign * counts, edges, fill=True, color=colour, label=label)
        )
    ax.yaxis.set_major_formatter(lambda count, _: f"{abs(count):g}")
    ax.locator_params(axis="x", nbins=6)
    ax.set(xlabel="Score", ylabel="Rows")
    add_legend(ax, handles, loc="lower right")
    return ax


def histogram_edges(scores: Floats) -> Floats:
    finite = scores[np.isfinite(scores)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    # Scores that differ only by rounding leave no room for bars between them.
    if high - low <= 1e-12 * max(abs(low), abs(high)):
        room = max(0.5, 1e-9 * abs(high))
        low, high = low - room, high + room
    return np.linspace(low, high, _BARS + 1)


def plot_deferral(
    curves: Mapping[str, pd.DataFrame], *, ax: Axes | None = None
) -> Axes:
    """The error rate on the decided rows, against the share of rows deferred.

    Parameters
    ----------
    curves : mapping
        Results of ``evaluation.deferral_curve``, by name. Even a single one needs a
        name.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_deferral
    >>> from rccnrs.evaluation import deferral_curve, sweep
    >>> curve = deferral_curve(sweep([1, 0, 1, 0], [9, 6, 4, 2]), cutoff=5)
    >>> ax = plot_deferral({"mine": curve}, ax=Figure().subplots())
    >>> ax.lines[0].get_xydata().tolist()
    [[0.0, 0.5], [0.5, 0.0], [0.75, 0.0]]
    """
    ax = axes_or_new(ax)
    handles = []
    for (name, curve), style in zip(curves.items(), line_styles(), strict=False):
        line = thin(curve["deferred"], curve["error"])
        handles += ax.plot(*line, label=as_typed(name), **style)
    ax.set(
        xlabel="Share of rows deferred", ylabel="Error rate on the rest", xlim=(0, 1)
    )
    ax.set_ylim(bottom=0)
    add_legend(ax, handles, loc="lower left")
    return ax
