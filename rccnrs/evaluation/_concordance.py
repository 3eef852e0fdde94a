"""Agreement among raters who give numbers: the six ICCs, and Kendall's W."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from .._base.intervals import upper_tail
from .._base.ratings import as_numeric_ratings, complete_subjects
from .._base.types import Floats
from .._base.warn import undefined, warn_caller
from ._results import Result

_MEANINGS = {1: "one-way", 2: "agreement", 3: "consistency"}


@dataclass(frozen=True, repr=False)
class Concordance(Result):
    """Kendall's W, with its test against raters who rank at random.

    Attributes
    ----------
    value : float
        W, from 0 to 1.
    statistic : float
        Friedman's chi-squared, on one degree of freedom fewer than the subjects.
    pvalue : float
        Its tail probability, which is rough below about seven subjects.
    n_dropped : int
        How many subjects ``drop_incomplete`` left out.

    Examples
    --------
    >>> from rccnrs.evaluation import kendall_w
    >>> found = kendall_w([[1, 1, 2], [2, 3, 1], [3, 2, 3], [4, 4, 4]])
    >>> round(found.value, 3), round(found.statistic, 1), round(found.pvalue, 3)
    (0.778, 7.0, 0.072)
    """

    value: float
    statistic: float
    pvalue: float
    n_dropped: int = 0


def kendall_w(ratings: ArrayLike, *, drop_incomplete: bool = False) -> Concordance:
    """How alike several raters rank the same subjects, corrected for ties.

    Parameters
    ----------
    ratings : array-like of shape (n_subjects, n_raters)
        Scores, ranks or ordered grades, a row for each subject and a column for each
        rater.
    drop_incomplete : bool, default=False
        Leave out the subjects that lack a rating, and count them in ``n_dropped``.

    Returns
    -------
    Concordance
        W as ``value``, from 0 to 1, with Friedman's test against raters who rank at
        random.

    See Also
    --------
    icc : For when the numbers themselves matter, and not only their order.

    Examples
    --------
    >>> from rccnrs.evaluation import kendall_w
    >>> kendall_w([[1, 10], [2, 30], [3, 70]]).value
    1.0
    """
    table, n_dropped = _full_table(ratings, drop_incomplete)
    if min(table.shape) >= 3 and _are_rankings(table) and not _are_rankings(table.T):
        warn_caller(
            "Each row of ratings is a ranking, as if the rows were the raters. If they "
            "are, transpose it: a row must be a subject."
        )
    found = concordance_of(table)
    if found is None:
        nan = undefined("Kendall's W", "every rater ties all the subjects")
        found = Concordance(nan, nan, nan)
    return replace(found, n_dropped=n_dropped)


def _full_table(ratings: ArrayLike, drop_incomplete: bool) -> tuple[Floats, int]:
    table = as_numeric_ratings(ratings, allow_gaps=drop_incomplete)
    complete, n_dropped = complete_subjects(table)
    return complete.to_numpy(), n_dropped


def concordance_of(table: Floats) -> Concordance | None:
    """W and Friedman's test of the columns' rankings, or None if all are ties."""
    ranks = stats.rankdata(table, axis=0)
    n_subjects, n_raters = ranks.shape
    ranks -= (n_subjects + 1) / 2
    # Dividing by the spread that the ranks really have is the correction for ties.
    most = n_raters * (ranks**2).sum()
    if most == 0:
        return None
    value = float((ranks.sum(axis=1) ** 2).sum() / most)
    statistic = n_raters * (n_subjects - 1) * value
    return Concordance(
        value, statistic, float(stats.chi2.sf(statistic, n_subjects - 1))
    )


def _are_rankings(rows: Floats) -> bool:
    return bool((np.sort(rows) == np.arange(1, rows.shape[1] + 1)).all())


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
    table, n_dropped = _full_table(ratings, drop_incomplete)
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
