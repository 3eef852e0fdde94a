"""The calibration curve, as an isotonic fit with a band (Dimitriadis et al. 2021)."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from ..._base.confidence import margin, upper_tail
from ..._base.types import Flags, Floats
from .._uncertainty.bootstrap import Resampler, ScoreBands
from .._uncertainty.sample import Units

# Every refitted curve is kept, and more of them would not move the band visibly.
_MOST_RESAMPLES = 2_000


def isotonic_fit(positive: Flags, probabilities: Floats) -> Floats:
    """For each row, the share of positives on the rising curve that fits best."""
    _, places, sizes = np.unique(probabilities, return_inverse=True, return_counts=True)
    shares = np.bincount(places, positive) / sizes
    return np.asarray(isotonic_regression(shares, weights=sizes).x[places])


def curve_with_band(
    positive: Flags,
    probabilities: Floats,
    fitted: Floats,
    units: Units,
    confidence: float,
    n_resamples: int,
    random_state: Any,
) -> pd.DataFrame:
    order = np.lexsort([positive, probabilities])
    positive, probabilities, units = (
        positive[order],
        probabilities[order],
        units.take(order),
    )
    bands = ScoreBands.of(positive, probabilities)
    sizes = bands.totals()
    value = bands.totals(fitted[order]) / sizes

    groups = units.group_of_row
    resampler = (
        Resampler.of_rows(len(order)) if groups is None else Resampler.of_groups(groups)
    )
    samples = bands.samples(resampler, min(n_resamples, _MOST_RESAMPLES), random_state)
    refitted = [_refit(*drawn) for drawn, _ in samples]
    tail = upper_tail(confidence)
    low, high = np.quantile(refitted, [1 - tail, tail], axis=0)

    # A stretch with no positives has none in any resample either, so there the band has
    # no width. It is made at least as wide as the rows near each point can justify.
    n_rows = len(order)
    worth = _worth_of_a_row(positive - fitted[order], units)
    # An isotonic fit averages over about this many rows.
    n_near = 0.7 * np.cbrt((worth * n_rows) ** 2 / max(positive.var(), 1 / n_rows))
    ceiling = _ceiling(value, worth * sizes, n_near, confidence)
    floor = 1 - _ceiling(1 - value[::-1], worth * sizes[::-1], n_near, confidence)[::-1]
    return pd.DataFrame(
        {
            "probability": bands.totals(probabilities) / sizes,
            "value": value,
            "low": np.min([low, floor, value], axis=0),
            "high": np.max([high, ceiling, value], axis=0),
            "rows": sizes.astype(int),
        }
    )


def _worth_of_a_row(residuals: Floats, units: Units) -> float:
    """How much of an independent row each is: less, the more a group's are alike."""
    if_copies = units.effective_number(len(residuals)) / len(residuals)
    totals = units.totals(residuals)
    seen = (residuals @ residuals) / (totals @ totals) if totals.any() else 0
    # A few rows may not show how alike they are, so the geometric middle is the most.
    return float(np.clip(seen, if_copies, np.sqrt(if_copies)))


def _refit(negatives: Floats, positives: Floats) -> Floats:
    """The fit to one resample, with lines drawn across the bands that it left empty."""
    sizes = negatives + positives
    used = np.flatnonzero(sizes)
    fit = isotonic_regression(positives[used] / sizes[used], weights=sizes[used]).x
    return np.asarray(np.interp(np.arange(len(sizes)), used, fit))


def _ceiling(shares: Floats, sizes: Floats, n_near: float, confidence: float) -> Floats:
    """Wilson's upper limit for each share, on the rows just below. It never falls."""
    z = margin(1.0, confidence)
    n = np.minimum(sizes.cumsum(), n_near)
    reach = z * np.sqrt(n * np.abs(shares * (1 - shares)) + z**2 / 4)
    limits = np.minimum((n * shares + z**2 / 2 + reach) / (n + z**2), 1)
    return np.asarray(np.minimum.accumulate(limits[::-1])[::-1])
