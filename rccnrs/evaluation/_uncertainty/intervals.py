"""Intervals that still hold the truth on small samples and near a measure's limits.

Most start from each unit's *influence*: how far it moves the measure from its expected
value. The influences add up to 0, and their squares add up to the measure's variance.
Where a few units make up that sum, as when a model errs on three rows, the variance is
a poor guess and is usually too small. Each interval here leans on it only so far.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from ..._base.confidence import margin, upper_tail
from ..._base.types import Floats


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

    def showing(self, value: float) -> "Interval":
        """The same ends around another estimate, stretched if that lies outside."""
        ends = [self.low, self.high, value]
        return Interval(value, float(np.min(ends)), float(np.max(ends)))

    def excludes(self, number: float, confidence: float, n_looks: int = 1) -> bool:
        """Whether it does so still, once stretched to allow for several looks."""
        strict = bonferroni(confidence, n_looks)
        stretch = margin(1.0, strict) / margin(1.0, confidence)
        reach = self.value - self.low if self.value > number else self.high - self.value
        return bool(abs(self.value - number) > stretch * reach)


UNKNOWN = Interval(np.nan, np.nan, np.nan)


def bonferroni(confidence: float, n_looks: int) -> float:
    """The confidence for each of several looks, if they share the room for error."""
    return 1 - (1 - confidence) / n_looks


@dataclass(frozen=True)
class Spread:
    """A variance, the degrees of freedom that it rests on, and the number of units."""

    variance: float
    df: float
    n_units: int

    @property
    def error(self) -> float:
        return float(np.sqrt(self.variance))

    def temper(self, size: float, fewest: float) -> float:
        """Pull an estimated sample size toward a safe one, far if evidence is thin."""
        if size <= fewest:
            return size
        trust = self.df / (self.df + 4)
        return float(size**trust * fewest ** (1 - trust))


def spread_of(influence: Floats) -> Spread:
    n_units = len(influence)
    squares = influence**2
    total = float(squares.sum())
    if n_units < 2 or not total > 1e-28:
        return Spread(0.0, 0.0, n_units)
    # How many units the total effectively comes from.
    n_telling = total**2 / float(squares @ squares)
    df = min(2 * n_telling, n_units - 1)
    return Spread(total * n_units / (n_units - 1), df, n_units)


def agresti_coull(
    share: float, size: float, confidence: float, n_units: float = np.inf
) -> tuple[float, float]:
    """The interval of a share of ``size`` independent trials."""
    z = margin(1.0, confidence, max(n_units - 1, 1) if n_units < 1e3 else np.inf)
    padded = size + z**2
    centre = (share * size + z**2 / 2) / padded
    reach = z * np.sqrt(centre * (1 - centre) / padded)
    return float(max(centre - reach, 0)), float(min(centre + reach, 1))


def share_interval(
    value: float, spread: Spread, fewest: float, confidence: float, lowest: float = 0
) -> Interval:
    """For a measure from ``lowest`` to 1, taken as a share of some number of trials.

    That number is the one which would give the measure's variance. ``fewest`` is what
    the rows are worth at the least.
    """
    span = 1 - lowest
    share = float(np.clip((value - lowest) / span, 0, 1))
    size = fewest
    if spread.variance > 0 and 0 < share < 1:
        size = spread.temper(share * (1 - share) * span**2 / spread.variance, fewest)
    low, high = agresti_coull(share, size, confidence, spread.n_units)
    return Interval(value, min(lowest + span * low, value), lowest + span * high)


def skewed_interval(
    value: float, influence: Floats, jolt: float, confidence: float
) -> Interval:
    """For a mean of losses, by Fay and Feuer's (1997) gamma interval.

    The upper end allows for one more unit that adds ``jolt`` to the mean, or as much as
    the worst one seen did.
    """
    spread = spread_of(influence)
    tail = upper_tail(confidence)
    jolt = max(jolt, float(influence.max()))

    def quantile(level: float, mean: float, variance: float) -> float:
        if mean <= 0 or variance <= 0:
            return mean
        return float(stats.gamma.ppf(level, mean**2 / variance, scale=variance / mean))

    low = quantile(1 - tail, value, spread.variance)
    high = quantile(tail, value + jolt, spread.variance + jolt**2)
    return Interval(value, low, high)


def paired_spread(influence: Floats, step: float) -> Spread:
    """The spread of a difference between two models on the same rows.

    Two made-up rows are added, on which each model in turn is ahead by ``step``. Models
    that happen to agree on every row then still get an interval with some width.
    """
    return spread_of(np.concatenate([influence, [step, -step]]))


def paired_interval(
    gap: float, influence: Floats, step: float, confidence: float, df: float
) -> Interval:
    spread = paired_spread(influence, step)
    reach = margin(spread.error, confidence, df)
    return Interval(gap, gap - reach, gap + reach)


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
