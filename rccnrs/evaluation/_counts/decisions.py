"""Rows that were flagged or not, and the interval of any measure of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._base.confidence import upper_tail
from ..._base.types import Flags, Floats, Positions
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
        return self.sample.by_cluster(self._effects(measure)[self._cell_of_row])

    def row_effect(self, measure: Measure) -> float:
        """The most that deciding one row the other way changes the measure."""
        swaps = np.array([[1, 0, -1, 0], [0, 1, 0, -1]])
        nearby = self.counts + np.vstack([swaps, -swaps])
        values = measure._quietly(*nearby[(nearby >= 0).all(axis=1)].T)
        with np.errstate(invalid="ignore"):  # A ratio may be infinite.
            changes = np.abs(values - measure._quietly(*self.counts))
        return float(changes[np.isfinite(changes)].max(initial=0))

    def interval(
        self, measure: Measure, confidence: float, around: Floats | None = None
    ) -> Interval:
        """The measure of these counts, or of the counts ``around``, with its ends."""
        counts = self.counts if around is None else around
        value = float(measure._quietly(*counts))
        if np.isnan(value):
            return UNKNOWN
        effective = counts / self._design_effect(measure)
        among = cells_behind(measure)
        if among is None:
            low, high = _simulated_ends(measure, effective, counts.sum(), confidence)
        else:
            n_clusters = self.sample.n_clusters or np.inf
            low, high = agresti_coull(
                value, effective[among].sum(), confidence, n_clusters
            )
        return Interval(value, min(low, value), max(high, value))

    @cached_property
    def _cell_of_row(self) -> Positions:
        return np.asarray(2 * ~self.flagged + ~self.positive)

    def _effects(self, measure: Measure) -> Floats:
        """The influence of a row in each of the four cells."""
        slopes = gradient(lambda counts: measure._quietly(*counts.T), self.counts)
        return slopes - float(np.average(slopes, weights=self.counts))

    def _design_effect(self, measure: Measure) -> float:
        """How many of these rows it takes to tell as much as one independent row."""
        if self.sample.cluster_of_row is None:
            return 1.0
        rows = np.array(cells_behind(measure) or [True] * 4)[self._cell_of_row]
        at_worst = max(rows.sum() / (self.sample.effective_size(rows) or 1), 1)
        if_independent = float(self._effects(measure) ** 2 @ self.counts)
        variance = variance_of(self.influence(measure))
        if variance.value == 0:
            return float(at_worst)
        return max(
            1 / variance.shrink(if_independent / variance.value, 1 / at_worst), 1
        )


def cells_behind(measure: Measure) -> list[bool] | None:
    """Which of tp, fp, fn and tn the measure is a share of, or None if it is none."""
    # A user's own formula may not be hashable.
    matches = (cells for known, cells in _SHARE_OF.items() if known is measure.formula)
    return next(matches, None)


def _simulated_ends(
    measure: Measure, effective: Floats, n_rows: float, confidence: float
) -> tuple[float, float]:
    """Jeffreys' interval: the measure over the cells' shares that fit these counts."""
    # A fixed seed, so that the same counts always get the same interval.
    shares = np.random.RandomState(0).dirichlet(effective + 0.5, _N_DRAWS)
    tail = upper_tail(confidence)
    values = measure._quietly(*(n_rows * shares).T)
    low, high = np.nanquantile(values, [1 - tail, tail], method="nearest")
    return float(low), float(high)
