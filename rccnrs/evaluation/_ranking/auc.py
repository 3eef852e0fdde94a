"""The AUC's interval, from each row's placement among the other class."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from ..._base.checks import check_choice
from ..._base.columns import as_scored_rows
from ..._base.confidence import margin
from ..._base.labels import find_positives
from ..._base.types import Array, Flags, Floats, Positions
from ..._base.warn import undefined, warn_caller
from .._results import Estimate
from .._uncertainty.intervals import (
    Interval,
    Variance,
    proportion_interval,
    variance_of,
)
from .._uncertainty.sample import Sample

# As with a share, the normal interval needs about five rows on its short side.
_ENOUGH_MISPLACED = 5


def auc_interval(
    y_true: ArrayLike,
    scores: ArrayLike,
    pos_label: Any = None,
    *,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    confidence: float = 0.95,
    method: Literal["effective_size", "delong"] = "effective_size",
) -> Estimate:
    """The AUC, with an interval that holds on few rows and near 1.

    The variance V is that of DeLong, DeLong and Clarke-Pearson (1988). The interval is
    Agresti and Coull's (1998), for a share of about ``AUC (1 - AUC) / V`` trials.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        Each row's true class, one of two.
    scores : array-like of shape (n_rows,)
        Any numbers that are higher for rows more likely to be positive.
    pos_label : label, default=None
        The positive class. It may be left out only if the labels are 0/1, -1/1 or
        booleans.
    groups : array-like of shape (n_rows,), default=None
        Each row's person, site or other cluster. The variance is then Obuchowski's
        (1997), which allows for the rows of one group being alike.
    sample_weight : array-like of shape (n_rows,), default=None
        How many cases of the population each row stands for, as in :func:`report`.
    confidence : float, default=0.95
        The level of the interval.
    method : {"effective_size", "delong"}, default="effective_size"
        ``"delong"`` gives the published normal interval, as other programs do. It warns
        where that is too narrow: if the rarer class's size times ``1 - AUC`` is under
        5.

    Returns
    -------
    Estimate
        The AUC as ``value``, with its standard error, and an interval that is kept
        between 0 and 1.

    Examples
    --------
    >>> from rccnrs.evaluation import auc_interval
    >>> auc_interval([1, 0] * 20, [6, 5, 4, 3, 1, 2, 7, 0] * 5)
    Estimate(value=0.75, low=0.5552, high=0.8798, standard_error=0.08111)
    """
    check_choice("method", method, ["effective_size", "delong"])
    (placed,) = place_rows(y_true, pos_label, groups, sample_weight, scores=scores)
    value, error = auc_and_error(placed)
    if method == "effective_size" and not np.isnan(error):
        return Estimate(*placed.interval(confidence), error)
    warn_unless_normal(placed)
    half_width = margin(error, confidence)
    low, high = np.clip([value - half_width, value + half_width], 0, 1).tolist()
    return Estimate(value, low, high, error)


@dataclass(frozen=True, eq=False)
class Placements:
    """For each row, the share of its pairs with the other class that are ranked right.

    Subtracting one model's from another's gives those of the difference in AUC.
    """

    shares: Floats
    positive: Flags
    sample: Sample

    @classmethod
    def of(cls, positive: Flags, scores: Array, sample: Sample) -> Self:
        _, ranks = np.unique(scores, return_inverse=True)
        return cls(placements(sample, positive, ranks), positive, sample)

    def __sub__(self, other: Self) -> Self:
        return replace(self, shares=self.shares - other.shares)

    @cached_property
    def mean(self) -> float:
        return self.sample.take(self.positive).mean(self.shares[self.positive])

    @cached_property
    def fewest_clusters(self) -> int:
        return self.sample.n_clusters_with_rarer(self.positive)

    @property
    def is_normal(self) -> bool:
        """Whether the AUC is far enough from its limits for a normal interval."""
        short_side = min(self.mean, 1 - self.mean)
        size = self.effective_size if self.sample.is_uneven else self.fewest_clusters
        return size * short_side >= _ENOUGH_MISPLACED - 1e-9

    @property
    def influence(self) -> Floats:
        return self._part(self.positive) + self._part(~self.positive)

    @cached_property
    def variance(self) -> Variance:
        """Obuchowski's (1997) variance. It is DeLong's if each row stands alone."""
        positives, negatives = self._part(self.positive), self._part(~self.positive)
        terms = [
            (positives @ positives, self.sample.n_clusters_with(self.positive)),
            (negatives @ negatives, self.sample.n_clusters_with(~self.positive)),
            (2 * positives @ negatives, len(positives)),
        ]
        variance = float(sum(total * n / max(n - 1, 1) for total, n in terms))
        return replace(variance_of(positives + negatives), value=max(variance, 0.0))

    @property
    def effective_size(self) -> float:
        """The AUC varies no more than a share of this many independent trials."""
        return min(map(self.sample.effective_size, (self.positive, ~self.positive)))

    def interval(self, confidence: float) -> Interval:
        return proportion_interval(
            self.mean, self.variance, self.effective_size, confidence
        )

    def _part(self, of_class: Flags) -> Floats:
        """Each cluster's influence through its rows of one class."""
        deviations = (self.shares - self.mean) * of_class
        return self.sample.by_cluster(deviations) / self.sample.total(of_class)


def placements(
    sample: Sample, positive: Flags, ranks: Positions, weights: Any = 1
) -> Floats:
    """Each row's share of rightly ranked pairs, where a tie counts half.

    ``ranks`` number the distinct scores from 0, the lowest first.
    """

    def share_below(of: Flags) -> Floats:
        counts = sample.count(ranks, values=of * weights)
        return np.asarray((counts.cumsum() - counts / 2) / (counts.sum() or 1))

    return np.where(
        positive, share_below(~positive)[ranks], 1 - share_below(positive)[ranks]
    )


def place_rows(
    y_true: ArrayLike,
    pos_label: Any,
    groups: Any,
    sample_weight: Any = None,
    **scores: Any,
) -> list[Placements]:
    truth, columns = as_scored_rows(y_true, **scores)
    positive, _ = find_positives(truth, pos_label)
    sample = Sample.of(groups, len(truth), y_true=y_true, **scores)
    sample, kept = sample.weighted_by(sample_weight, y_true=y_true)
    sample.warn_if_few_clusters(positive[kept])
    return [Placements.of(positive[kept], column[kept], sample) for column in columns]


def auc_and_error(placed: Placements) -> tuple[float, float]:
    if placed.fewest_clusters == 0:
        return undefined("AUC", "y_true has only one class"), np.nan
    if placed.fewest_clusters == 1:
        why = f"one class has a single {'group' if placed.sample.n_clusters else 'row'}"
        return placed.mean, undefined("The standard error of AUC", why)
    return placed.mean, placed.variance.error


def warn_unless_normal(*placed: Placements) -> None:
    if placed[0].fewest_clusters > 1 and not all(each.is_normal for each in placed):
        warn_caller(
            "DeLong's interval may be too narrow: the rarer class has too few rows for "
            "an AUC like this. report gives intervals that allow for that."
        )
