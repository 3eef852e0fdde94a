"""The explorer for any model's scores: a cut-off, with all that depends on it."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..._base.checks import check_sweep
from ...display._board.board import cutoff_formats
from ...display._explorers.explorer import Explorer
from ...display._plots.confusion import named_matrix, plot_confusion
from ...display._plots.curves import plot_pr, plot_roc, plot_scores
from ...display._plots.style import POINT
from ...evaluation import Sweep, sweep

_MOST_STOPS = 21
_QUANTILE_STOPS = 17


def explore_cutoff(
    y_true: ArrayLike, scores: ArrayLike, pos_label: Any = None
) -> Explorer:
    """Move a cut-off through the scores; the matrix and both curves follow.

    It stops at no more than 21 cut-offs. :func:`decision_board` stops at every one.

    Parameters
    ----------
    y_true : array-like
        Each row's true class, one of two.
    scores : array-like
        Numbers that are higher for rows more likely to be positive.
    pos_label : label, default=None
        The positive class. Only 0/1, -1/1 and booleans have a default.

    Returns
    -------
    Explorer
        For each cut-off, the four counts, with precision, recall and FPR.

    Examples
    --------
    >>> truth, scores = [1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]
    >>> explore_cutoff(truth, scores).numbers["TP"].tolist()
    [2, 2, 1, 1]
    """
    swept = sweep_to_explore(y_true, scores, pos_label)
    cutoffs = _stops(swept)

    def measure(cutoff: float) -> dict[str, float]:
        (tp, fn), (fp, tn) = swept.at(cutoff).counts
        rates = rates_at(swept, cutoff, "precision", "recall", "fpr")
        return {"TP": tp, "FP": fp, "FN": fn, "TN": tn} | rates

    def draw(figure: Figure, cutoff: float) -> None:
        (top, matrix), (roc, pr) = figure.subplots(2, 2, height_ratios=[4, 5])
        rates = measure(cutoff)
        plot_scores(swept, ax=top).axvline(cutoff, color="black")
        plot_confusion(named_matrix(swept, cutoff), ax=matrix)
        plot_roc(swept, ax=roc).plot(rates["fpr"], rates["recall"], **POINT)
        plot_pr(swept, ax=pr).plot(rates["recall"], rates["precision"], **POINT)

    about = "Score histograms, confusion matrix, ROC curve and P-R curve at one cut-off"
    start = len(cutoffs) // 2
    formats = cutoff_formats(swept, "Cut-off")
    return Explorer(
        "Cut-off", cutoffs, measure, draw, about, start, (7, 5), formats=formats
    )


def sweep_to_explore(y_true: ArrayLike, scores: ArrayLike, pos_label: Any) -> Sweep:
    swept = sweep(y_true, scores, pos_label)
    check_sweep("The explorer", swept)
    return swept


def rates_at(swept: Sweep, cutoff: float, *names: str) -> dict[str, float]:
    matrix = swept.at(cutoff)
    return {name: matrix.measure(name) for name in names}


def _stops(swept: Sweep) -> list[float]:
    """Every distinct score if there are few, and otherwise evenly spaced quantiles."""
    rising = swept.cutoffs[::-1]
    if len(rising) <= _MOST_STOPS:
        return list(rising.tolist())
    rows_at_each = np.diff(swept.tp + swept.fp, prepend=0)[::-1]
    levels = np.linspace(0, 1, _QUANTILE_STOPS)
    stops = np.quantile(rising, levels, weights=rows_at_each, method="inverted_cdf")
    return list(np.unique(stops).tolist())
