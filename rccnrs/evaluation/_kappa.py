"""Kappa as a result, and Cohen's kappa of a table of counts."""

from bisect import bisect_left
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .._base.columns import as_amounts
from .._base.intervals import margin
from .._base.types import Array, Floats
from .._base.warn import undefined
from ._results import Estimate

_BANDS = ["slight", "fair", "moderate", "substantial", "almost perfect"]


@dataclass(frozen=True, repr=False)
class Kappa(Estimate):
    """An :class:`Estimate` of ``(observed - chance) / (1 - chance)``.

    Attributes
    ----------
    observed : float
        The share of agreement, with partial credit if there are weights.
    chance : float
        The same share for raters who ignore the rows.
    band : str
        Landis and Koch's (1977) word for the value, which is a convention only.
    """

    observed: float
    chance: float
    band: str


def kappa_estimate(
    observed: float, chance: float, error: float, confidence: float, df: float = np.inf
) -> Kappa:
    value = float((observed - chance) / (1 - chance))
    half_width = margin(error, confidence, df)
    # The bands were published to two decimals: 0.21 to 0.40, and so on.
    rounded = round(value, 2)
    band = "poor" if rounded < 0 else _BANDS[bisect_left([0.2, 0.4, 0.6, 0.8], rounded)]
    # With weights, kappa itself can be below -1.
    low = max(value - half_width, min(-1.0, value))
    high = min(value + half_width, 1.0)
    return Kappa(value, low, high, float(error), float(observed), float(chance), band)


def undefined_kappa() -> Kappa:
    nan = undefined("Kappa", "chance agreement is 1, as when only one class is used")
    return Kappa(nan, nan, nan, nan, 1.0, 1.0, "undefined")


def kappa_of_counts(
    counts: Array, order: list[Any] | None, weights: Any, confidence: float
) -> Kappa:
    n_rows = float(counts.sum())
    first_rater = counts.sum(axis=1) / n_rows
    second_rater = counts.sum(axis=0) / n_rows
    # Only the cells that occur are worked with, since there may be many classes.
    rows, columns = np.nonzero(counts)
    shares = counts[rows, columns] / n_rows

    # Each cell's credit, and the credit that each class can expect by chance.
    if weights is None:
        credit = (rows == columns).astype(float)
        by_row, by_column = second_rater, first_rater
    else:
        credits = 1 - _penalties(weights, order, len(counts))
        credit = credits[rows, columns]
        by_row, by_column = credits @ second_rater, first_rater @ credits
    observed = shares @ credit
    chance = first_rater @ by_row
    if chance > 1 - 1e-14:
        return undefined_kappa()

    shortfall = (1 - observed) / (1 - chance)
    influence = credit - (by_row[rows] + by_column[columns]) * shortfall
    variance = shares @ (influence - shares @ influence) ** 2
    error = np.sqrt(variance / n_rows) / (1 - chance)
    return kappa_estimate(observed, chance, error, confidence)


def _penalties(weights: Any, order: list[Any] | None, n_classes: int) -> Floats:
    """The penalty of each disagreement, scaled so that the worst is 1."""
    if isinstance(weights, str) and weights not in ("linear", "quadratic"):
        raise ValueError(
            f'weights must be None, "linear", "quadratic" or a table, not {weights!r}.'
        )
    if order is None:
        raise ValueError(
            "Weighted kappa needs the order of the classes, and text has none. Pass "
            "labels=[lowest, ..., highest], or use an ordered categorical."
        )
    if isinstance(weights, str):
        numeric = all(isinstance(label, Real) for label in order)
        places = np.array(order if numeric else range(n_classes), dtype=float)
        table = np.abs(places[:, None] - places) ** (1 if weights == "linear" else 2)
    else:
        if isinstance(weights, pd.DataFrame) and set(weights.index) == set(order):
            weights = weights.loc[order, order]
        table = np.asarray(weights)
        if table.shape != (n_classes, n_classes) or table.diagonal().any():
            raise ValueError(
                f"weights must be a {n_classes} × {n_classes} table of penalties for "
                "disagreement, with zeros on its diagonal."
            )
        table = as_amounts("weights", table)
    return np.asarray(table / (table.max() or 1))
