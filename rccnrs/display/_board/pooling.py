"""A report's curves in steps of ten rows or more, for a file that is handed over.

From a curve with a step for each row, anyone could read each row's score and class.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._base.types import Floats, Positions
from ...evaluation import Calibration, Sweep
from ...evaluation._probabilities.net_benefit import as_cutoffs, decision_curve
from ...evaluation._uncertainty.subgroups import FEWEST_SHOWN

if TYPE_CHECKING:
    from ...evaluation import Report

_MOST_STEPS = 20_000


@dataclass(frozen=True, repr=False, eq=False)
class PooledSweep(Sweep):
    """Some of the cut-offs of its ``source``, whose areas it keeps."""

    source: Sweep = field(kw_only=True)

    def __post_init__(self) -> None:
        for name in ("roc_auc", "average_precision", "break_even"):
            vars(self)[name] = getattr(self.source, name)


def with_pooled_curves(report: "Report") -> "Report":
    """A copy to draw from. Its models open at the stops nearest to their cut-offs."""
    thresholds = report.net_benefit.index.unique(-1).to_numpy(dtype=float)
    sweeps: dict[str, Sweep] = {}
    cutoffs = report.cutoffs.copy()
    for name, swept in report.sweeps.items():
        cutoff = cutoffs.loc[name, "cutoff"].item()
        marks = [cutoff, *as_cutoffs(thresholds, swept.cutoffs.dtype)]
        pooled = sweeps[name] = _pooled(swept, marks, report.is_weighted)
        flagged, is_stop = (
            swept.cutoffs >= cutoff,
            np.isin(swept.cutoffs, pooled.cutoffs),
        )
        if flagged.any() and not is_stop[last := flagged.sum() - 1]:
            cutoffs.loc[name, "cutoff"] = swept.cutoffs[last + is_stop[last:].argmax()]
    curves: dict[str, Any] = {
        "calibrations": {
            name: _pooled_calibration(each, sweeps[name])
            for name, each in report.calibrations.items()
        },
        "decision_curves": {
            name: decision_curve(sweeps[name], curve.index.to_numpy())
            for name, curve in report.decision_curves.items()
        },
    }
    return replace(report, sweeps=sweeps, cutoffs=cutoffs, **curves)


def _pooled(swept: Sweep, marks: Sequence[Any], is_weighted: bool) -> PooledSweep:
    """The tables give exact counts at the ``marks``, and at the break-even point."""
    by_score = np.diff([swept.tp, swept.fp], prepend=0)
    if is_weighted:
        # (Σw)² / Σw² is never more than the rows. Old pickles lack Σw².
        squares = (
            by_score**2 if swept.squared_weights is None else swept.squared_weights
        )
        by_score = np.floor(by_score**2 / np.where(squares, squares, 1) + 0.01)
    exact = [np.count_nonzero(swept.cutoffs >= mark) - 1 for mark in marks]
    exact.append((swept.tp + swept.fp).searchsorted(swept.positives))
    kept, fixed = _stops(by_score.sum(axis=0).cumsum(), [n for n in exact if n >= 0])
    tp, fp = swept.tp[kept], swept.fp[kept]
    if is_weighted:
        tp = _in_mean_weights(tp, by_score[0].sum(), fixed)
        fp = _in_mean_weights(fp, by_score[1].sum(), fixed)
    labels = swept.pos_label, swept.grades, swept.neg_label
    return PooledSweep(swept.cutoffs[kept], tp, fp, *labels, source=swept)


def _stops(rows: Floats, exact: list[Any]) -> tuple[Positions, Positions]:
    """The cut-offs to keep, given the ``rows`` that each flags, and which are exact.

    No other comes near an exact one, or subtraction would show the rows between them.
    """
    fixed = [len(rows) - 1]
    for place in exact:
        if np.abs(np.r_[0, rows[fixed]] - rows[place]).min() >= FEWEST_SHOWN:
            fixed.append(place)
    is_free = np.ones(len(rows), dtype=bool)
    for known in [0, *rows[[-1, *exact]]]:
        is_free &= np.abs(rows - known) >= FEWEST_SHOWN
    free, kept = np.flatnonzero(is_free), list(fixed)
    flagged, step, turn = rows[free], max(FEWEST_SHOWN, rows[-1] / _MOST_STEPS), 0
    while turn < len(free):
        kept.append(free[turn])
        turn = flagged.searchsorted(flagged[turn] + step)
    return np.sort(kept), np.sort(kept).searchsorted(fixed)


def _in_mean_weights(totals: Floats, n_rows: float, fixed: Positions) -> Floats:
    """A step may have one row of a class, whose own weight would point at it."""
    unit = totals[-1] / max(n_rows, 1)
    rounded: Floats = np.ceil(totals / unit - 1e-6) * unit
    for place in fixed:
        rounded[:place] = rounded[:place].clip(max=totals[place])
        rounded[place:] = rounded[place:].clip(min=totals[place])
        rounded[place] = totals[place]
    return rounded


def _pooled_calibration(calibration: Calibration, pooled: Sweep) -> Calibration:
    """Two steps to a point, since the curve may have pooled its rows already."""
    curve = calibration.curve
    edges = pooled.cutoffs[::-1][2:-1:2].astype(float)
    points = edges.searchsorted(curve["probability"] + 1e-12)
    sizes: pd.Series = curve["rows"].groupby(points).sum()
    means = curve.mul(curve["rows"], axis=0).groupby(points).sum().div(sizes, axis=0)
    return replace(calibration, curve=means.assign(rows=sizes))
