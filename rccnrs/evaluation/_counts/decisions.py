"""Rows that were flagged or not, and the interval of any measure of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._base.confidence import upper_tail
from ..._base.types import Flags, Floats, Positions
from .._uncertainty.differences import Measured
from .._uncertainty.intervals import (
    UNKNOWN,
    Interval,
    agresti_coull,
    gradient,
    variance_of,
)
from .._uncertainty.sample import Sample
from . import formulas
from .measures import Measure

_N_DRAWS = 4_000
# What it does to tp, fp, fn and tn to flag one more positive, or one more negative.
_SWAPS = np.array([[1, 0, -1, 0], [0, 1, 0, -1]])
_SAME_CLASS = np.abs(_SWAPS.T @ _SWAPS)
# The measures that are a plain share, and which of tp, fp, fn and tn it is a share of.
_SHARE_OF: dict[Any, list[bool]] = {
    formulas.recall: [True, False, True, False],
    formulas.fpr: [False, True, False, True],
    formulas.specificity: [False, True, False, True],
    formulas.precision: [True, True, False, False],
    formulas.npv: [False, False, True, True],
    formulas.accuracy: [True, True, True, True],
    formulas.flagged: [True, True, True, True],
    formulas.prevalence: [True, True, True, True],
}


@dataclass(frozen=True, eq=False)
class Decisions:
    """Which rows are positive, and which a cut-off flags."""

    positive: Flags
    flagged: Flags
    sample: Sample

    @cached_property
    def counts(self) -> Floats:
        """tp, fp, fn and tn."""
        return self.sample.count(self._cell_of_row, 4).astype(float)

    def take(self, rows: Flags) -> "Decisions":
        return Decisions(
            self.positive[rows], self.flagged[rows], self.sample.take(rows)
        )

    def influence(self, measure: Measure) -> Floats:
        return self.sample.by_cluster(self._effects(measure))

    def measured(
        self, measure: Measure, confidence: float, around: Floats | None = None
    ) -> Measured:
        effects = self._row_effects(measure)
        per_weight = effects / self._class_weights[:2]
        return Measured(
            self.interval(measure, confidence, around),
            self.influence(measure),
            float(effects.max()),
            np.where(self.positive, *per_weight),
            self.sample,
        )

    def _row_effects(self, measure: Measure) -> Floats:
        """The most that deciding a positive, or a negative, otherwise changes it."""
        swaps = np.array([_SWAPS, -_SWAPS]) * self._class_weights
        # Of a cell with one row, rounding may leave a little less than nothing.
        is_possible = (self.counts + (1 - 1e-9) * swaps >= 0).all(axis=2)
        values = measure._quietly(*(self.counts + swaps).clip(min=0).reshape(4, 4).T)
        with np.errstate(invalid="ignore"):  # A ratio may be infinite.
            changes = np.abs(values - measure._quietly(*self.counts)).reshape(2, 2)
        changes[~(is_possible & np.isfinite(changes))] = 0
        return np.asarray(changes.max(axis=0))

    def likeliest_change(self, measure: Measure, change: float) -> Floats:
        """How luck would most likely move the four counts, to move the measure so."""
        tp, fp, fn, tn = self.counts
        variances = np.array([tp * fn / (tp + fn), fp * tn / (fp + tn)])
        variances *= self._class_weights[:2]
        slopes = _SWAPS @ self._slopes(measure)
        moves = variances * slopes / (variances @ slopes**2 or np.inf)
        return np.asarray(change * moves @ _SWAPS)

    def interval(
        self, measure: Measure, confidence: float, around: Floats | None = None
    ) -> Interval:
        """The measure of these counts, or of the counts ``around``, with its ends."""
        counts = self.counts if around is None else around
        value = float(measure._quietly(*counts))
        if np.isnan(value):
            return UNKNOWN
        effective = counts / self.weights_of_a_trial(measure)
        among = cells_behind(measure)
        if among is None or self.sample.is_uneven:
            low, high = self._simulated_ends(measure, effective, confidence)
        else:
            n_clusters = self.sample.n_clusters or np.inf
            low, high = agresti_coull(
                value, effective[among].sum(), confidence, n_clusters
            )
        return Interval(value, min(low, value), max(high, value))

    def weights_of_a_trial(self, measure: Measure) -> Floats:
        """How much of each count tells as much as one independent row would."""
        design_effect = self._design_effect(measure) * self.sample.inflation
        return self._cell_weights * design_effect

    def cautious_weights_of_a_trial(self, measure: Measure) -> Floats:
        """For a bound, which one heavy row that the sample lacks could break.

        If rows were picked by their scores, a miss weighs as much as the other passed
        rows do. So the emptiest cell gets what the other three imply, if that is more.
        """
        weights = self.weights_of_a_trial(measure)
        rows = np.bincount(self._cell_of_row, minlength=4)
        if np.count_nonzero(rows) >= 3:
            cell, means = rows.argmin(), self.counts / rows.clip(min=1)
            # Flipping a bit of the cell's number changes its class, or its side.
            implied = means[cell ^ 1] * means[cell ^ 2] / means[cell ^ 3]
            weights[cell] *= max(implied / self._cell_weights[cell], 1)
        return weights

    @cached_property
    def _cell_of_row(self) -> Positions:
        return np.asarray(2 * ~self.flagged + ~self.positive)

    @cached_property
    def _class_weights(self) -> Floats:
        """For each cell, the typical weight of a row of its class."""
        classes = self.positive, ~self.positive
        return np.tile([self.sample.typical_weight(rows) for rows in classes], 2)

    @cached_property
    def _cell_weights(self) -> Floats:
        """The typical weight in each cell. It may have few rows, so it borrows one."""
        if not self.sample.is_uneven:
            return self._class_weights
        squares = self.sample.count(self._cell_of_row, 4, self.sample.weights)
        borrowed = self._class_weights
        return np.asarray((squares + borrowed**2) / (self.counts + borrowed))

    def _slopes(self, measure: Measure) -> Floats:
        return gradient(lambda counts: measure._quietly(*counts.T), self.counts)

    def _effects(self, measure: Measure) -> Floats:
        """Each row's influence, for a weight of 1."""
        return self.sample.deviations(self._slopes(measure)[self._cell_of_row])

    def _design_effect(self, measure: Measure) -> float:
        """How many of these rows it takes to tell as much as one in no cluster."""
        sample = self.sample
        if sample.cluster_of_row is None:
            return 1.0
        rows = np.array(cells_behind(measure) or [True] * 4)[self._cell_of_row]
        unclustered = sample.total(rows) / sample.typical_weight(rows)
        at_worst = max(unclustered / (sample.effective_size(rows) or 1), 1)
        effects = self._effects(measure)
        if_independent = float(np.sum(sample.weighted(effects) ** 2))
        variance = variance_of(sample.by_cluster(effects))
        if variance.value == 0:
            return float(at_worst)
        return max(
            1 / variance.shrink(if_independent / variance.value, 1 / at_worst), 1
        )

    def _simulated_ends(
        self, measure: Measure, effective: Floats, confidence: float
    ) -> tuple[float, float]:
        """Jeffreys' interval: the measure over tables that fit these counts of rows."""
        # A fixed seed, so that the same counts always get the same interval.
        tables = np.random.RandomState(0).dirichlet(effective + 0.5, _N_DRAWS)
        tables *= self._cell_weights
        # Each is scaled to what is known: the total, or each class's.
        sums = np.ones((4, 4)) if self.sample.strata is None else _SAME_CLASS
        tables *= (self.counts @ sums) / (tables @ sums)
        tail = upper_tail(confidence)
        values = measure._quietly(*tables.T)
        low, high = np.nanquantile(values, [1 - tail, tail], method="nearest")
        return float(low), float(high)


def cells_behind(measure: Measure) -> list[bool] | None:
    """Which of tp, fp, fn and tn the measure is a share of, or None if it is none."""
    # A user's own formula may not be hashable.
    matches = (cells for known, cells in _SHARE_OF.items() if known is measure.formula)
    return next(matches, None)
