"""Comparing models by their whole curves: enclosure, crossings and the hull."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull

from ..._base.checks import check_choice, check_sweep, sweeps_by_name
from ..._base.types import Floats
from .._results import Result
from .cutoffs import TOLERANCE
from .sweep import Sweep

_Line = tuple[Floats, Floats]


@dataclass(frozen=True, repr=False, eq=False)
class CurveComparison(Result):
    """Where one curve lies above another.

    Attributes
    ----------
    encloses : {"first", "second", "neither", "equal"}
        The curve that is nowhere lower than the other, and somewhere higher.
    crossings : ndarray
        The FPR (or the recall) at each change of lead. If the curves run together for
        a while, it is where the new leader pulls ahead.
    leaders : list
        ``"first"`` or ``"second"``, before the first crossing and after each one.
    """

    encloses: str
    crossings: Floats
    leaders: list[str]


def compare_curves(
    first: Sweep, second: Sweep, curve: Literal["roc", "pr"] = "roc"
) -> CurveComparison:
    """Whether one ROC or P-R curve encloses the other, and where they cross.

    Between two cut-offs a curve follows what a coin toss between them achieves.
    That is a straight line in ROC space and a bent one in P-R space (Davis and
    Goadrich, 2006). No point is invented at recall 0.

    Parameters
    ----------
    first : Sweep
        The result of :func:`sweep` for one model. It must have both classes.
    second : Sweep
        The same for the other model.
    curve : {"roc", "pr"}, default="roc"
        Whether to compare the ROC curves or the P-R curves.

    Returns
    -------
    CurveComparison
        Which curve encloses the other, if either does, where they cross, and which
        leads between the crossings.

    Examples
    --------
    >>> from rccnrs.evaluation import compare_curves, sweep
    >>> y = [1, 1, 0, 0]
    >>> compare_curves(sweep(y, [4, 1, 3, 2]), sweep(y, [3, 2, 4, 1])).crossings
    array([0.5])
    """
    check_choice("curve", curve, ["roc", "pr"])
    places, gaps = _gaps(_line(first, curve, "first"), _line(second, curve, "second"))
    apart = np.flatnonzero(gaps)
    if len(apart) == 0:
        return CurveComparison("equal", np.zeros(0), [])

    # The lead changes between the place before each of these and the place itself.
    after = apart[1:][np.diff(np.sign(gaps[apart])) != 0]
    before = after - 1
    share = gaps[before] / (gaps[before] - gaps[after])
    crossings = places[before] + share * (places[after] - places[before])

    first_leads = gaps[np.r_[apart[0], after]] > 0
    leaders = np.where(first_leads, "first", "second").tolist()
    return CurveComparison("neither" if len(after) else leaders[0], crossings, leaders)


def _gaps(first: _Line, second: _Line) -> tuple[Floats, Floats]:
    """Places along the x axis, and how far the first line is above the second there."""
    grid = np.union1d(first[0], second[0])
    wide = np.diff(grid) > TOLERANCE
    lefts, rights = grid[:-1][wide], grid[1:][wide]
    # On each piece both lines are straight, so their gap at its two ends says all.
    gaps = (_ends(*first, lefts, rights) - _ends(*second, lefts, rights)).ravel()
    gaps[np.abs(gaps) < 1e-10] = 0
    return np.column_stack([lefts, rights]).ravel(), gaps


def _line(swept: Sweep, curve: str, name: str) -> _Line:
    """A piecewise straight line that is higher wherever the curve is."""
    check_sweep(name, swept)
    tp, fp = np.r_[0, swept.tp], np.r_[0, swept.fp]
    if curve == "roc":
        return fp / swept.negatives, tp / swept.positives
    # At a given recall, fewer false alarms for each positive is more precision.
    return tp / swept.positives, -fp / swept.positives


def _ends(x: Floats, y: Floats, lefts: Floats, rights: Floats) -> Floats:
    """The line's height at both ends of each piece, as seen from inside the piece."""
    stop = np.searchsorted(x, (lefts + rights) / 2)
    start = stop - 1
    slope = (y[stop] - y[start]) / (x[stop] - x[start])
    return np.column_stack(
        [y[start] + slope * (at - x[start]) for at in (lefts, rights)]
    )


def roc_hull(sweeps: Sweep | Mapping[str, Sweep]) -> pd.DataFrame:
    """The corners of the convex hull of one ROC curve, or of several by name.

    Whatever the costs and the prevalence, one of these is the best cut-off.

    Parameters
    ----------
    sweeps : Sweep or mapping
        One result of :func:`sweep`, or several by the name of the model.

    Returns
    -------
    DataFrame
        A line for each corner, from (0, 0) to (1, 1): ``model``, ``cutoff``, ``fpr``
        and ``tpr``. The first cut-off is infinite, and stands for flagging no row. A
        sweep without a name is called ``"model"``.

    Examples
    --------
    >>> from rccnrs.evaluation import roc_hull, sweep
    >>> roc_hull(sweep([1, 0, 1, 0], [4, 3, 2, 1]))["tpr"].tolist()
    [0.0, 0.5, 1.0, 1.0]
    """
    curves = []
    for name, swept in sweeps_by_name(sweeps).items():
        curve = swept.roc_curve
        # Only a point reached by going up, and left by going right, can be a corner.
        turns = (np.diff(curve["tpr"])[:-1] > 0) & (np.diff(curve["fpr"])[1:] > 0)
        curves.append(curve[np.r_[True, turns, True]].assign(model=name))
    points = pd.concat(curves).drop_duplicates(["fpr", "tpr"])
    points = points.loc[
        points["tpr"] >= points["fpr"], ["model", "cutoff", "fpr", "tpr"]
    ]
    # The corner (1, 0) closes the shape, even if every point is on the diagonal.
    corners = ConvexHull(np.vstack([points[["fpr", "tpr"]], [1, 0]])).vertices
    hull = points.iloc[corners[corners < len(points)]]
    return hull.sort_values(["fpr", "tpr"], ignore_index=True)
