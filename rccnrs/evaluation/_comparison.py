"""Intervals and tests: is the difference between two models real?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from .._base.columns import as_columns, as_numbers, as_scored_rows
from .._base.intervals import margin
from .._base.labels import distinct_labels, find_positives
from .._base.types import Array, Flags, Floats
from .._base.warn import undefined, warn_caller
from ._results import Estimate, Result


@dataclass(frozen=True, repr=False)
class Difference(Result):
    """A two-sided paired test of model ``a`` against model ``b``.

    Attributes
    ----------
    difference : float
        ``a``'s measure less ``b``'s.
    low, high : float
        The confidence interval of that difference.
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


def auc_interval(
    y_true: ArrayLike,
    scores: ArrayLike,
    pos_label: Any = None,
    *,
    confidence: float = 0.95,
) -> Estimate:
    """The AUC, with the normal interval of DeLong, DeLong and Clarke-Pearson (1988).

    It is too narrow when a class has few rows or the AUC is near 1.

    Examples
    --------
    >>> auc_interval([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    Estimate(value=0.8889, low=0.5809, high=1, standard_error=0.1571)
    """
    truth, (values,) = as_scored_rows(y_true, scores=scores)
    positive, _ = find_positives(truth, pos_label)
    value, error = _delong(*_placements(positive, values))
    if error == 0:
        warn_caller("The AUC interval has no width: these rows show no spread.")
    half_width = margin(error, confidence)
    low, high = np.clip([value - half_width, value + half_width], 0, 1).tolist()
    return Estimate(value, low, high, error)


def delong_test(
    y_true: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    pos_label: Any = None,
    *,
    confidence: float = 0.95,
) -> Difference:
    """Compare the AUCs of two models' scores on the same rows, in O(n log n).

    The statistic is a z-score.

    Examples
    --------
    >>> y = [1, 1, 1, 0, 0, 0]
    >>> round(delong_test(y, [6, 5, 3, 4, 2, 1], [6, 2, 1, 5, 4, 3]).difference, 3)
    0.556
    """
    truth, (first, second) = as_scored_rows(y_true, a=a, b=b)
    positive, _ = find_positives(truth, pos_label)
    a_positives, a_negatives = _placements(positive, first)
    b_positives, b_negatives = _placements(positive, second)
    gap, error = _delong(a_positives - b_positives, a_negatives - b_negatives)
    return _test(gap, error, confidence)


def mcnemar_test(
    y_true: ArrayLike, a: ArrayLike, b: ArrayLike, *, confidence: float = 0.95
) -> Difference:
    """Compare the accuracies of two models' predictions on the same rows.

    Only the rows that exactly one model gets right count. The p-value is the exact
    binomial one, the statistic is the signed root of McNemar's chi-squared, and the
    interval is Bonett and Price's (2012) adjusted Wald interval.

    Examples
    --------
    >>> mcnemar_test([1] * 8, [1] * 8, [1, 1, 0, 0, 0, 0, 0, 0]).pvalue
    0.03125
    """
    truth, first, second = as_columns(y_true=y_true, a=a, b=b)
    distinct_labels(y_true=truth, a=first, b=second)  # For its checks alone.
    a_is_right, b_is_right = first == truth, second == truth
    wins = int(np.sum(a_is_right & ~b_is_right))
    losses = int(np.sum(b_is_right & ~a_is_right))
    n_disputed = wins + losses

    # The adjustment adds one made-up win and one made-up loss.
    n_adjusted = len(truth) + 2
    centre = (wins - losses) / n_adjusted
    variance = ((n_disputed + 2) / n_adjusted - centre**2) / n_adjusted
    half_width = margin(np.sqrt(variance), confidence)
    return Difference(
        difference=(wins - losses) / len(truth),
        low=max(centre - half_width, -1.0),
        high=min(centre + half_width, 1.0),
        statistic=(wins - losses) / max(n_disputed, 1) ** 0.5,
        pvalue=float(stats.binomtest(wins, n_disputed).pvalue) if n_disputed else 1.0,
    )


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
    a, b : array-like
        Each learner's result, such as its accuracy, on each split.
    n_train, n_test : float
        The sizes of one split's two parts.
    confidence : float
        The level of the interval.

    Examples
    --------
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
    return _test(float(gaps.mean()), float(error), confidence, len(gaps) - 1)


def _placements(positive: Flags, scores: Array) -> tuple[Floats, Floats]:
    """For each positive, then each negative: the share of its pairs ranked right."""
    distinct, places = np.unique(scores, return_inverse=True)

    def share_below(of: Flags) -> Floats:
        counts = np.bincount(places[of], minlength=len(distinct))
        below = (counts.cumsum() - counts / 2) / max(counts.sum(), 1)
        return np.asarray(below[places[~of]])

    return share_below(~positive), 1 - share_below(positive)


def _delong(positives: Floats, negatives: Floats) -> tuple[float, float]:
    """The mean placement and its standard error."""
    fewest = min(len(positives), len(negatives))
    if fewest == 0:
        return undefined("AUC", "y_true has only one class"), np.nan
    if fewest == 1:
        why = "one class has a single row"
        return float(positives.mean()), undefined("The standard error of AUC", why)
    variance = sum(part.var(ddof=1) / len(part) for part in (positives, negatives))
    return float(positives.mean()), float(np.sqrt(variance))


def _test(
    gap: float, error: float, confidence: float, df: float = np.inf
) -> Difference:
    half_width = margin(error, confidence, df)
    if error < 1e-15:
        why = "the difference never varies, so it has no standard error"
        statistic = 0.0 if abs(gap) < 1e-15 else undefined("The test", why)
    else:
        statistic = gap / error
    pvalue = float(2 * stats.t.sf(abs(statistic), df))
    return Difference(gap, gap - half_width, gap + half_width, statistic, pvalue)
