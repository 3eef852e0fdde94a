"""Choosing the best of a sweep's cut-offs, within bounds on other measures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..._base.types import Flags, Floats
from .._counts.decisions import cells_behind
from .._counts.measures import Measure, as_measure

# Sums of weights carry rounding error, which must not decide a tie or a constraint.
TOLERANCE = 1e-12
_STEP = 1e-3  # Of a trial, to find a slope.


@dataclass(frozen=True)
class Bound:
    """A ceiling or a floor on one measure."""

    measure: Measure
    limit: float
    is_ceiling: bool

    def allows(self, counts: Iterable[Any]) -> Flags:
        excess = self.measure._quietly(*counts) - self.limit
        return (excess if self.is_ceiling else -excess) <= TOLERANCE

    def __str__(self) -> str:
        return f"{self.measure.name} {'<=' if self.is_ceiling else '>='} {self.limit}"


@dataclass(frozen=True)
class AssuredBound(Bound):
    """A bound that is met only if the measure's confidence limit meets it.

    The limit is ``z`` standard errors away, by the delta method, once each count has
    z²/2 made-up trials. For recall or precision that is Agresti and Coull's limit.
    """

    weights_of_a_trial: Floats
    z: float

    def allows(self, counts: Iterable[Any]) -> Flags:
        counts = list(counts)
        units = self.weights_of_a_trial
        trials = [n / u + self.z**2 / 2 for n, u in zip(counts, units, strict=True)]

        def with_more_of(cell: int | None) -> Floats:
            more = [n + _STEP * (place == cell) for place, n in enumerate(trials)]
            return self.measure._quietly(*map(np.multiply, more, units))

        value = with_more_of(None)
        slopes = [(with_more_of(cell) - value) / _STEP for cell in range(4)]
        variance = sum(n * slope**2 for n, slope in zip(trials, slopes, strict=True))
        room = self.limit - value if self.is_ceiling else value - self.limit
        return np.asarray(super().allows(counts) & (room >= self.z * variance**0.5))


def as_bounds(
    at_most: Mapping[Any, float] | None, at_least: Mapping[Any, float] | None
) -> list[Bound]:
    bounds = []
    for limits, is_ceiling in [(at_most, True), (at_least, False)]:
        pairs = {} if limits is None else limits
        if not hasattr(pairs, "items") or not all(
            isinstance(limit, Real) for _, limit in pairs.items()
        ):
            raise ValueError(
                f"{'at_most' if is_ceiling else 'at_least'} must map measures to "
                f"numbers, as {{'recall': 0.9}} does, and not be {limits!r}."
            )
        for measure, limit in pairs.items():
            bounds.append(Bound(as_measure(measure), limit, is_ceiling))
    for bound in bounds:
        if bound.limit > 1 and cells_behind(bound.measure):
            raise ValueError(
                f"{bound.measure.name} runs from 0 to 1, but its bound is "
                f"{bound.limit:g}. For {bound.limit:g}%, give {bound.limit / 100:g}."
            )
    return bounds


def merit_of(
    counts: Iterable[Any], measure: Measure, bounds: Sequence[Bound] = ()
) -> Floats:
    """The measure, signed so that more is better, and -inf where it is ruled out."""
    values = measure._quietly(*counts)
    allowed = ~np.isnan(values)
    for bound in bounds:
        allowed &= bound.allows(counts)
    return np.where(allowed, measure._sign * values, -np.inf)


def ties_for_best(merit: Floats) -> Flags:
    top = merit.max()
    slack = TOLERANCE * abs(top) if np.isfinite(top) else 0
    return np.asarray(merit >= top - slack)


def first_best(merit: Floats) -> int:
    return int(ties_for_best(merit).argmax())


def best_position(
    counts: Sequence[Floats], measure: Measure, bounds: Sequence[Bound] = ()
) -> int:
    """Which cut-off is best, given tp, fp, fn and tn at each from the highest down."""
    merit = merit_of(counts, measure, bounds)
    if merit.max() > -np.inf:
        _, false_alarms, _, _ = counts
        tied = ties_for_best(merit)
        # Of the cut-offs with equally few false alarms, the lowest finds the most.
        undominated = tied & (false_alarms == false_alarms[tied.argmax()])
        return int(np.flatnonzero(undominated)[-1])
    if bounds:
        limits = ", ".join(map(str, bounds))
        raise ValueError(f"No cut-off has {limits}. Loosen the bounds.")
    raise ValueError(f"{measure.name} is undefined at every cut-off.")
