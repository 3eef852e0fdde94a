"""The AUC as a mean of placements, which is the form that gives its variance."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from .._base.types import Array, Flags, Floats
from ._intervals import Interval, Spread, share_interval, spread_of
from ._units import Units

# As with a share, the normal interval needs about five rows on its short side.
_ENOUGH_MISPLACED = 5


@dataclass(frozen=True, eq=False)
class Placements:
    """For each row, the share of its pairs with the other class that are ranked right.

    Subtracting one model's from another's gives those of the difference in AUC.
    """

    shares: Floats
    positive: Flags
    units: Units

    @classmethod
    def of(cls, positive: Flags, scores: Array, units: Units) -> Self:
        return cls(placements(positive, scores), positive, units)

    def __sub__(self, other: Self) -> Self:
        return replace(self, shares=self.shares - other.shares)

    @cached_property
    def mean(self) -> float:
        return float(self.shares[self.positive].mean())

    @cached_property
    def fewest_units(self) -> int:
        return self.units.n_holding_rarer(self.positive)

    @property
    def is_normal(self) -> bool:
        """Whether the AUC is far enough from its limits for a normal interval."""
        short_side = min(self.mean, 1 - self.mean)
        return self.fewest_units * short_side >= _ENOUGH_MISPLACED - 1e-9

    @property
    def influence(self) -> Floats:
        return self._part(self.positive) + self._part(~self.positive)

    @cached_property
    def spread(self) -> Spread:
        """Obuchowski's (1997) variance. It is DeLong's if each row stands alone."""
        positives, negatives = self._part(self.positive), self._part(~self.positive)
        terms = [
            (positives @ positives, self.units.n_holding(self.positive)),
            (negatives @ negatives, self.units.n_holding(~self.positive)),
            (2 * positives @ negatives, len(positives)),
        ]
        variance = float(sum(total * n / max(n - 1, 1) for total, n in terms))
        return replace(spread_of(positives + negatives), variance=max(variance, 0.0))

    @property
    def least_worth(self) -> float:
        """The AUC varies no more than a share of this many independent trials."""
        return min(map(self.units.least_worth, (self.positive, ~self.positive)))

    def interval(self, confidence: float) -> Interval:
        return share_interval(self.mean, self.spread, self.least_worth, confidence)

    def _part(self, of_class: Flags) -> Floats:
        """Each unit's influence through its rows of one class."""
        deviations = (self.shares - self.mean) * of_class
        return self.units.totals(deviations) / np.count_nonzero(of_class)


def placements(positive: Flags, scores: Array, weights: Floats | None = None) -> Floats:
    """Each row's share of rightly ranked pairs, where a tie counts half."""
    _, places = np.unique(scores, return_inverse=True)

    def share_below(of: Flags) -> Floats:
        counts = np.bincount(places, of if weights is None else of * weights)
        return np.asarray((counts.cumsum() - counts / 2) / (counts.sum() or 1))

    return np.where(
        positive, share_below(~positive)[places], 1 - share_below(positive)[places]
    )
