"""The Brier score and the log loss: means of a loss on each row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..._base.types import Flags, Floats
from .._uncertainty.intervals import (
    Interval,
    share_interval,
    skewed_interval,
    spread_of,
)
from .._uncertainty.sample import Units

# The log loss of a row whose true class was given 1%. A small sample may hold none.
_SURPRISE = float(np.log(100))


@dataclass(frozen=True, eq=False)
class MeanLoss:
    value: float
    influence: Floats
    least_worth: float

    @classmethod
    def of(cls, losses: Floats, units: Units) -> Self:
        mean = float(losses.mean())
        influence = units.totals(losses - mean) / len(losses)
        return cls(mean, influence, units.effective_number(len(losses)))

    def bounded_interval(self, confidence: float) -> Interval:
        """For losses from 0 to 1."""
        spread = spread_of(self.influence)
        return share_interval(self.value, spread, self.least_worth, confidence)

    def unbounded_interval(self, confidence: float) -> Interval:
        """For log losses."""
        jolt = _SURPRISE / self.least_worth
        return skewed_interval(self.value, self.influence, jolt, confidence)


def log_losses(of_true_class: Floats) -> Floats:
    """A probability of 0 would cost infinity, so it is clipped as in scikit-learn."""
    smallest = np.finfo(float).eps
    return np.asarray(-np.log(np.clip(of_true_class, smallest, 1 - smallest)))


def brier_of(positive: Flags, probabilities: Floats, units: Units) -> MeanLoss:
    return MeanLoss.of((probabilities - positive) ** 2, units)
