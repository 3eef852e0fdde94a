"""Paired tests: is the difference between two models real?"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import optimize, special

from ..._base.columns import as_columns, as_numbers
from ..._base.confidence import margin, upper_tail
from ..._base.labels import distinct_labels
from ..._base.types import Flags
from ..._base.warn import undefined
from .._ranking.auc import (
    auc_and_error,
    place_rows,
    warn_unless_normal,
)
from .._results import Result

# Gauss and Legendre's rule, for a mean over the quantiles of a distribution.
_LEVELS, _LEVEL_WEIGHTS = special.roots_sh_legendre(64)


@dataclass(frozen=True, repr=False)
class Difference(Result):
    """A two-sided paired test of model ``a`` against model ``b``.

    Attributes
    ----------
    difference : float
        ``a``'s measure less ``b``'s.
    low : float
        The lower end of the confidence interval of that difference.
    high : float
        Its upper end.
    statistic : float
        The test statistic, positive when ``a`` is ahead.
    pvalue : float
        The chance of so large a gap if the two were equally good.
    """

    difference: float
    low: float
    high: float
    statistic: float
    pvalue: float

    @property
    def value(self) -> float:
        """The difference, under the name that every other estimate uses."""
        return self.difference


def delong_test(
    y_true: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    pos_label: Any = None,
    *,
    groups: ArrayLike | None = None,
    confidence: float = 0.95,
) -> Difference:
    """Compare the AUCs of two models' scores on the same rows, in O(n log n).

    This is the published test. It warns of an AUC near 1 on few rows, where it is too
    sure, and where :func:`report` enlarges its variance.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        Each row's true class, one of two.
    a : array-like of shape (n_rows,)
        The first model's scores, higher for rows more likely to be positive.
    b : array-like of shape (n_rows,)
        The second model's scores for the same rows.
    pos_label : label, default=None
        The positive class. It may be left out only if the labels are 0/1, -1/1 or
        booleans.
    groups : array-like of shape (n_rows,), default=None
        Each row's person, site or other cluster, as in :func:`auc_interval`.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    Difference
        The AUC of ``a`` less that of ``b``, with its interval and a two-sided p-value.
        The statistic is a z-score.

    See Also
    --------
    mcnemar_test : For predicted classes, and not scores.
    corrected_t_test : For results on several splits of one table.

    Examples
    --------
    >>> from rccnrs.evaluation import delong_test
    >>> y = [1, 0] * 30
    >>> a, b = [6, 5, 4, 3, 1, 2] * 10, [3, 1, 2, 5, 4, 6] * 10
    >>> round(delong_test(y, a, b).difference, 3)
    0.222
    """
    first, second = place_rows(y_true, pos_label, groups, a=a, b=b)
    gap, error = auc_and_error(first - second)
    if error > 0:
        warn_unless_normal(first, second)
    return t_test(gap, error, confidence)


def mcnemar_test(
    y_true: ArrayLike, a: ArrayLike, b: ArrayLike, *, confidence: float = 0.95
) -> Difference:
    """Compare the accuracies of two models' predictions on the same rows.

    Only the rows that exactly one model gets right count.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        Each row's true class. There may be more than two classes.
    a : array-like of shape (n_rows,)
        The first model's predicted classes.
    b : array-like of shape (n_rows,)
        The second model's predicted classes for the same rows.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    Difference
        The accuracy of ``a`` less that of ``b``. The p-value is the exact binomial one,
        the statistic is the signed root of McNemar's chi-squared, and the interval is
        Fay and Lumbard's (2021), which excludes 0 just when that p-value says so.

    See Also
    --------
    delong_test : For scores, and not predicted classes.
    corrected_t_test : For results on several splits of one table.

    Examples
    --------
    >>> from rccnrs.evaluation import mcnemar_test
    >>> mcnemar_test([1] * 8, [1] * 8, [1, 1, 0, 0, 0, 0, 0, 0]).pvalue
    0.03125
    """
    truth, first, second = as_columns(y_true=y_true, a=a, b=b)
    distinct_labels(y_true=truth, a=first, b=second)  # For its checks alone.
    return mcnemar_of(first == truth, second == truth, confidence)


def mcnemar_of(a_is_right: Flags, b_is_right: Flags, confidence: float) -> Difference:
    wins = int(np.sum(a_is_right & ~b_is_right))
    losses = int(np.sum(b_is_right & ~a_is_right))
    n_disputed = wins + losses
    ties, tail = len(a_is_right) - n_disputed, 1 - upper_tail(confidence)
    return Difference(
        difference=(wins - losses) / len(a_is_right),
        low=_lower_limit(wins, losses, ties, tail),
        high=-_lower_limit(losses, wins, ties, tail),
        statistic=(wins - losses) / max(n_disputed, 1) ** 0.5,
        pvalue=min(2 * float(special.bdtr(min(wins, losses), n_disputed, 0.5)), 1.0),
    )


@lru_cache(10_000)  # Among many pairs of models, the same counts recur.
def _lower_limit(wins: int, losses: int, ties: int, tail: float) -> float:
    """That quantile of D (2S - 1), where D and S have independent beta distributions.

    D is the share of rows that are disputed, and S the share of those that are won.
    Each is Clopper and Pearson's distribution, for the side that lowers the limit.
    """
    is_positive = bool(wins and special.betainc(wins, losses + 1, 0.5) < tail)
    shape = wins + losses + (not is_positive), ties + is_positive
    if not wins:
        return -float(special.betaincinv(*shape, 1 - tail)) if ties else -1.0
    disputed = (
        special.betaincinv(*shape, _LEVELS) if shape[1] else np.ones_like(_LEVELS)
    )

    def excess(limit: float) -> float:
        shares = (0.5 + limit / (2 * disputed)).clip(0, 1)
        return float(_LEVEL_WEIGHTS @ special.betainc(wins, losses + 1, shares) - tail)

    return float(optimize.brentq(excess, -1, 1, xtol=1e-9))


def corrected_t_test(
    a: ArrayLike,
    b: ArrayLike,
    n_train: float,
    n_test: float,
    *,
    confidence: float = 0.95,
) -> Difference:
    """Compare two learners from their results on the same resampled splits.

    The splits share rows, so the plain t-test is far too sure. Nadeau and Bengio
    (2003) multiply the variance by ``1 / splits + n_test / n_train`` instead.

    Parameters
    ----------
    a : array-like of shape (n_splits,)
        The first learner's result, such as its accuracy, on each of two or more splits.
    b : array-like of shape (n_splits,)
        The second learner's result on the same splits, in the same order.
    n_train : float
        The number of training rows in one split.
    n_test : float
        The number of test rows in one split.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    Difference
        The mean of ``a - b``, with its interval and a two-sided p-value. The statistic
        is t, on one degree of freedom fewer than the splits.

    See Also
    --------
    rank_test : For results on several separate tables.

    Examples
    --------
    >>> from rccnrs.evaluation import corrected_t_test
    >>> a, b = [0.8, 0.9, 0.85], [0.7, 0.85, 0.7]
    >>> round(corrected_t_test(a, b, n_train=200, n_test=100).statistic, 3)
    2.191
    """
    first, second = as_columns(a=a, b=b)
    gaps = as_numbers("a", first).astype(float) - as_numbers("b", second)
    if len(gaps) < 2:
        raise ValueError("a and b must hold results from at least two splits.")
    if not (n_train > 0 and n_test > 0):
        raise ValueError(f"n_train and n_test must be positive: {n_train}, {n_test}.")
    error = np.sqrt(gaps.var(ddof=1) * (1 / len(gaps) + n_test / n_train))
    return t_test(float(gaps.mean()), float(error), confidence, len(gaps) - 1)


def t_test(
    gap: float, error: float, confidence: float, df: float = np.inf
) -> Difference:
    half_width = margin(error, confidence, df)
    if error < 1e-15:
        why = "the difference never varies, so it has no standard error"
        statistic = 0.0 if abs(gap) < 1e-15 else undefined("The test", why)
    else:
        statistic = gap / error
    pvalue = float(2 * special.stdtr(df, -abs(statistic)))
    return Difference(gap, gap - half_width, gap + half_width, statistic, pvalue)


def pair_index(pairs: list[tuple[Any, Any]]) -> pd.MultiIndex:
    return pd.MultiIndex.from_tuples(pairs, names=["a", "b"])


def holm(pvalues: pd.Series) -> pd.Series:
    """Holm's adjustment: the smallest of m is multiplied by m, the next by m - 1."""
    rising = pvalues.sort_values()
    multiplied = rising * np.arange(len(rising), 0, -1)
    return multiplied.cummax().clip(upper=1).reindex(pvalues.index)
