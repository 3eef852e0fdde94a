"""Intervals that still hold the truth on small samples and near a measure's limits.

Most start from each cluster's *influence*: how far it moves the measure from its
expected value. The influences add up to 0, and their squares add up to the measure's
variance. Where a few clusters make up that sum, as when a model errs on three rows, it
is a poor guess and is usually too small. Each interval here leans on it only so far.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from ..._base.confidence import margin, upper_tail
from ..._base.types import Floats

# This and the 4 in Variance.shrink were set by the simulations of coverage.
_MOST_SHRINKAGE = 4


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def minus(self, other: "Interval") -> "Interval":
        """The gap between two independent estimates, by Newcombe's square-and-add."""
        gap = self.value - other.value
        down = np.hypot(self.value - self.low, other.high - other.value)
        up = np.hypot(self.high - self.value, other.value - other.low)
        return Interval(gap, float(gap - down), float(gap + up))

    def times(self, sign: int) -> "Interval":
        low, high = (self.low, self.high)[::sign]
        return Interval(sign * self.value, sign * low, sign * high)

    def showing(self, value: float) -> "Interval":
        """The same ends around another estimate, stretched if that lies outside."""
        return Interval(value, value, value).reaching_over(self)

    def reaching_over(self, other: "Interval") -> "Interval":
        """The same estimate, with ends that take in the other's too."""
        ends = [self.low, self.high, other.low, other.high]
        return Interval(self.value, float(np.min(ends)), float(np.max(ends)))

    def excludes(
        self, number: float, confidence: float, n_comparisons: int = 1
    ) -> bool:
        """Whether it does so still, once stretched for several comparisons."""
        strict = bonferroni(confidence, n_comparisons)
        stretch = margin(1.0, strict) / margin(1.0, confidence)
        reach = self.value - self.low if self.value > number else self.high - self.value
        return bool(abs(self.value - number) > stretch * reach)


UNKNOWN = Interval(np.nan, np.nan, np.nan)


def bonferroni(confidence: float, n_comparisons: float) -> float:
    """The confidence for each of several comparisons that share the room for error."""
    return 1 - (1 - confidence) / n_comparisons


@dataclass(frozen=True)
class Variance:
    """A variance, the degrees of freedom that it rests on, and how many clusters."""

    value: float
    df: float
    n_clusters: int

    @property
    def error(self) -> float:
        return float(np.sqrt(self.value))

    def shrink(self, size: float, least_size: float) -> float:
        """Shrink an estimated sample size toward a safe one, the more on few df.

        With large groups the safe size is tiny, so it counts only down to a limit.
        """
        if size <= least_size:
            return size
        trust = self.df / (self.df + 4)
        safe_size = max(least_size, size / _MOST_SHRINKAGE)
        return float(size**trust * safe_size ** (1 - trust))


def variance_of(influence: Floats) -> Variance:
    n_clusters = len(influence)
    squares = influence**2
    total = float(squares.sum())
    if n_clusters < 2 or not total > 1e-28:
        return Variance(0.0, 0.0, n_clusters)
    # How many clusters the total effectively comes from.
    n_effective = total**2 / float(squares @ squares)
    df = min(2 * n_effective, n_clusters - 1)
    return Variance(total * n_clusters / (n_clusters - 1), df, n_clusters)


def agresti_coull(
    share: float, size: float, confidence: float, n_clusters: float = np.inf
) -> tuple[float, float]:
    """The interval of a share of ``size`` independent trials."""
    z = margin(1.0, confidence, max(n_clusters - 1, 1) if n_clusters < 1e3 else np.inf)
    padded = size + z**2
    centre = (share * size + z**2 / 2) / padded
    reach = z * np.sqrt(centre * (1 - centre) / padded)
    return float(max(centre - reach, 0)), float(min(centre + reach, 1))


def proportion_interval(
    value: float,
    variance: Variance,
    least_size: float,
    confidence: float,
    lowest: float = 0,
) -> Interval:
    """For a measure from ``lowest`` to 1, taken as a share of some number of trials.

    That number is the one which would give the measure's variance. ``least_size`` is
    the rows' effective size at the worst.
    """
    span = 1 - lowest
    share = float(np.clip((value - lowest) / span, 0, 1))
    size = least_size
    if variance.value > 0 and 0 < share < 1:
        size = variance.shrink(
            share * (1 - share) * span**2 / variance.value, least_size
        )
    low, high = agresti_coull(share, size, confidence, variance.n_clusters)
    return Interval(value, min(lowest + span * low, value), lowest + span * high)


def gamma_interval(
    value: float, influence: Floats, largest_term: float, confidence: float
) -> Interval:
    """For a mean of losses, by Fay and Feuer's (1997) gamma interval.

    The upper end allows for one more cluster that adds ``largest_term`` to the mean, or
    as much as the worst one seen did.
    """
    variance = variance_of(influence)
    tail = upper_tail(confidence)
    largest_term = max(largest_term, float(influence.max()))

    def quantile(level: float, mean: float, variance: float) -> float:
        if mean <= 0 or variance <= 0:
            return mean
        return float(stats.gamma.ppf(level, mean**2 / variance, scale=variance / mean))

    low = quantile(1 - tail, value, variance.value)
    high = quantile(tail, value + largest_term, variance.value + largest_term**2)
    return Interval(value, low, high)


def paired_error(influence: Floats, row_effect: float) -> float:
    """The standard error of a difference between two models on the same rows.

    Two made-up rows are added, on which each in turn is ahead by ``row_effect``. Models
    that happen to agree on every row then still get an interval with some width.
    """
    return variance_of(np.concatenate([influence, [row_effect, -row_effect]])).error


def gradient(function: Callable[[Floats], Floats], counts: Floats) -> Floats:
    """What one more row of each kind does to a function of the counts of each kind.

    ``function`` must take many sets of counts at once, one to a row.
    """
    steps = np.diag(1e-5 * counts)
    with np.errstate(divide="ignore", invalid="ignore"):
        rises = function(counts + steps) - function(counts - steps)
        slopes = rises / (2 * steps.diagonal())
    # No row is of a kind whose count is 0, so its slope is never needed.
    return np.where(np.isfinite(slopes), slopes, 0.0)
