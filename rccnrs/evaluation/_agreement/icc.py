"""The six intraclass correlations, for raters who give numbers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from ..._base.confidence import upper_tail
from ..._base.types import Floats
from ..._base.warn import undefined
from .ratings import as_full_table

_MEANINGS = {1: "one-way", 2: "agreement", 3: "consistency"}


def icc(
    ratings: ArrayLike, *, confidence: float = 0.95, drop_incomplete: bool = False
) -> pd.DataFrame:
    """The six intraclass correlations of Shrout and Fleiss (1979).

    Model 1 has different raters for each subject. Model 2 has the same raters and
    asks for equal numbers; model 3 forgives each rater a constant offset. ``1`` judges
    a single rater and ``k`` the mean of all. The ICC(2,k) interval is the
    Spearman-Brown step-up of the ICC(2,1) interval.

    Parameters
    ----------
    ratings : array-like of shape (n_subjects, n_raters)
        Numbers, a row for each subject and a column for each rater.
        Ordered grades count as 0, 1, 2 and so on.
    confidence : float, default=0.95
        The level of the intervals.
    drop_incomplete : bool, default=False
        Leave out the subjects that lack a rating, and add a column ``n_dropped``.

    Returns
    -------
    DataFrame
        Rows ``ICC(1,1)`` to ``ICC(3,k)``. Columns ``value``, ``low``, ``high``, the
        test against zero (``F``, ``df1``, ``df2``, ``pvalue``) and ``meaning``.

    Examples
    --------
    >>> from rccnrs.evaluation import icc
    >>> table = icc([[1, 3], [2, 4], [3, 5], [4, 6], [5, 7]])
    >>> table.loc[["ICC(2,1)", "ICC(3,1)"], "value"].round(4).tolist()
    [0.5556, 1.0]
    """
    tail = upper_tail(confidence)
    table, n_dropped = as_full_table(ratings, drop_incomplete)
    with np.errstate(divide="ignore", invalid="ignore"):
        squares = _MeanSquares.of(table)
        lines = {
            f"ICC({model},{unit})": _one_icc(squares, model, n_averaged, tail)
            for unit, n_averaged in [("1", 1), ("k", squares.n_raters)]
            for model in _MEANINGS
        }
    result = pd.DataFrame.from_dict(lines, orient="index")
    gaps = ~np.isfinite(result["value"])
    if gaps.any():
        result.loc[gaps, ["value", "low", "high"]] = undefined(
            ", ".join(result.index[gaps]), "the subjects' mean ratings barely differ"
        )
    return result.assign(n_dropped=n_dropped) if drop_incomplete else result


@dataclass(frozen=True)
class _MeanSquares:
    """The analysis of variance of a table of ratings."""

    n_subjects: int
    n_raters: int
    between_subjects: float
    within_subjects: float
    between_raters: float
    residual: float

    @classmethod
    def of(cls, table: Floats) -> Self:
        n, k = table.shape
        table = table - table[0, 0]  # Equal ratings then give exact zeros.
        within = table - table.mean(axis=1, keepdims=True)
        offsets = within.mean(axis=0)
        return cls(
            n_subjects=n,
            n_raters=k,
            between_subjects=k * table.mean(axis=1).var(ddof=1),
            within_subjects=(within**2).sum() / (n * (k - 1)),
            between_raters=n * offsets.var(ddof=1),
            residual=((within - offsets) ** 2).sum() / ((n - 1) * (k - 1)),
        )


def _one_icc(
    squares: _MeanSquares, model: int, n_averaged: int, tail: float
) -> dict[str, Any]:
    n, k = squares.n_subjects, squares.n_raters
    if model == 1:
        noise = squares.within_subjects
        df = n * (k - 1)
    else:
        noise = squares.residual
        df = (n - 1) * (k - 1)
    # Only model 2 holds the raters' offsets against them.
    bias = (squares.between_raters - squares.residual) / n if model == 2 else 0

    def correlation(spread: float) -> float:
        total = spread - noise + k * (noise + bias) / n_averaged
        return float((spread - noise) / np.maximum(total, 0))

    # The interval is the same formula on the ends of the subjects' spread.
    spread = squares.between_subjects
    interval_df = _mixed_df(squares) if bias else df
    return {
        "value": correlation(spread),
        "low": correlation(spread / stats.f.ppf(tail, n - 1, interval_df)),
        "high": correlation(spread * stats.f.ppf(tail, interval_df, n - 1)),
        "F": spread / noise,
        "df1": n - 1,
        "df2": df,
        "pvalue": stats.f.sf(spread / noise, n - 1, df),
        "meaning": _MEANINGS[model],
    }


def _mixed_df(squares: _MeanSquares) -> float:
    """Satterthwaite's degrees of freedom for the error in model 2."""
    n, k = squares.n_subjects, squares.n_raters
    subjects = squares.between_subjects
    raters = squares.between_raters
    residual = squares.residual
    total = subjects + (k - 1) * residual + k * (raters - residual) / n
    value = (subjects - residual) / total
    by_raters = k * value * raters
    by_residual = (n * (1 - value) + k * value * (n - 1)) * residual
    return (by_raters + by_residual) ** 2 / (
        by_raters**2 / (k - 1) + by_residual**2 / ((n - 1) * (k - 1))
    )
