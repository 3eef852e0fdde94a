"""The Brier score and the log loss: means of a loss on each row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..._base.types import Flags, Floats
from .._uncertainty.differences import Measured
from .._uncertainty.intervals import (
    Interval,
    gamma_interval,
    proportion_interval,
    variance_of,
)
from .._uncertainty.sample import Sample

# The log loss of a row whose true class was given 1%. A small sample may hold none.
_SURPRISE = float(np.log(100))


@dataclass(frozen=True, eq=False)
class MeanLoss:
    value: float
    influence: Floats
    effective_size: float

    @classmethod
    def of(cls, losses: Floats, sample: Sample) -> Self:
        influence = sample.influence_on_mean(losses)
        return cls(sample.mean(losses), influence, sample.effective_size())

    def bounded_interval(self, confidence: float) -> Interval:
        """For losses from 0 to 1."""
        variance = variance_of(self.influence)
        return proportion_interval(
            self.value, variance, self.effective_size, confidence
        )

    def unbounded_interval(self, confidence: float) -> Interval:
        """For log losses."""
        largest_term = _SURPRISE / self.effective_size
        return gamma_interval(self.value, self.influence, largest_term, confidence)


def log_losses(of_true_class: Floats) -> Floats:
    """A probability of 0 would cost infinity, so it is clipped as in scikit-learn."""
    smallest = np.finfo(float).eps
    return np.asarray(-np.log(np.clip(of_true_class, smallest, 1 - smallest)))


def brier_of(positive: Flags, probabilities: Floats, sample: Sample) -> MeanLoss:
    return MeanLoss.of((probabilities - positive) ** 2, sample)


def log_loss_of(of_true_class: Floats, sample: Sample, confidence: float) -> Measured:
    """The loss has no ceiling, so a failure is given a size.

    A failed row gave its true class 1%. A failed group gave it 10% on all its rows.
    """
    loss = MeanLoss.of(log_losses(of_true_class), sample)
    interval = loss.unbounded_interval(confidence)
    stakes = _SURPRISE / (2 if sample.n_clusters else 1) / sample.total_weight
    return Measured(interval, loss.influence, sample.share_of_a_row, stakes, sample)
