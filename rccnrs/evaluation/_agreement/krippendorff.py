"""Krippendorff's alpha, for raters with gaps, on any level of measurement."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from ..._base.checks import check_choice
from ..._base.labels import distinct_labels, refuse_scores_as_labels
from ..._base.limits import MAX_CLASSES, check_limit
from ..._base.types import Array, Floats, Positions
from ..._base.warn import undefined
from .._results import Estimate
from .._uncertainty.intervals import proportion_interval, variance_of
from .ratings import as_numeric_ratings, as_ratings

_LEVELS = ("nominal", "ordinal", "interval", "ratio")
Distance = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True, repr=False)
class Alpha(Estimate):
    """An :class:`Estimate` of Krippendorff's alpha.

    Attributes
    ----------
    n_subjects : int
        The subjects with two ratings or more. The others say nothing of agreement.
    """

    n_subjects: int


def krippendorff_alpha(
    ratings: ArrayLike, level: str = "nominal", *, confidence: float = 0.95
) -> Alpha:
    """Agreement among raters who need not all have rated every subject.

    Alpha is 1 less the ratio of two disagreements: that between ratings of one subject,
    and that between any two ratings (Krippendorff 2011). It is 1 for perfect agreement
    and 0 for chance. The interval is from a jackknife over the subjects, and takes the
    raters as given. It keeps a width even when the raters never disagree.

    Parameters
    ----------
    ratings : array-like of shape (n_subjects, n_raters)
        A row for each subject and a column for each rater. None, NaN or blank text is
        a rating not given.
    level : {"nominal", "ordinal", "interval", "ratio"}, default="nominal"
        What makes two ratings far apart: being different, how many ratings lie between
        them, their difference, or their difference over their sum. All but the first
        need numbers or ordered categoricals.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    Estimate
        Alpha as ``value``, with its interval. It also has ``n_subjects``, the number of
        subjects with two ratings or more. The others say nothing of agreement.

    Examples
    --------
    >>> from rccnrs.evaluation import krippendorff_alpha
    >>> ratings = [[1, 1, None], [2, 2, 3], [3, 3, 3], [None, 1, 1], [2, None, 2]]
    >>> round(krippendorff_alpha(ratings).value, 3)
    0.771
    >>> round(krippendorff_alpha(ratings, "ordinal").value, 3)
    0.885
    """
    check_choice("level", level, _LEVELS)
    table = _as_codes(ratings) if level == "nominal" else _as_amounts(ratings, level)
    table = table[(~np.isnan(table)).sum(axis=1) >= 2]
    if len(table) < 2:
        raise ValueError("Alpha needs two subjects with two ratings each.")
    subject, rater = np.nonzero(~np.isnan(table))
    values = table[subject, rater]
    if (values == values[0]).all():
        nan = undefined("Alpha", "every rating is the same")
        return Alpha(nan, nan, nan, nan, len(table))
    if level == "ordinal":
        # The ratings between two grades are counted by the gap in their mean ranks.
        values = stats.rankdata(values)

    sizes = np.bincount(subject)
    within = _within_subjects(values, subject, _DISTANCES[level])
    to_all = np.bincount(subject, _distance_to_all(values, level))
    return _estimate(within, to_all, sizes, confidence)


def _as_codes(ratings: ArrayLike) -> Floats:
    table = as_ratings(ratings).to_numpy()
    given = pd.notna(table)
    refuse_scores_as_labels(distinct_labels(ratings=table[given]))
    codes = np.full(table.shape, np.nan)
    codes[given] = pd.factorize(table[given])[0]
    return codes


def _as_amounts(ratings: ArrayLike, level: str) -> Floats:
    table: Floats = as_numeric_ratings(ratings, allow_gaps=True).to_numpy()
    if level == "ratio" and (table < 0).any():
        raise ValueError('Ratings cannot be negative at level="ratio". Use "interval".')
    return table


def _differ(a: Floats, b: Floats) -> Floats:
    return np.asarray(a != b, dtype=float)


def _squared_gap(a: Floats, b: Floats) -> Floats:
    return (a - b) ** 2


def _squared_relative_gap(a: Floats, b: Floats) -> Floats:
    return ((a - b) / np.where(a + b > 0, a + b, 1)) ** 2


_DISTANCES: dict[str, Distance] = {
    "nominal": _differ,
    "ordinal": _squared_gap,
    "interval": _squared_gap,
    "ratio": _squared_relative_gap,
}


def _within_subjects(values: Floats, subject: Positions, distance: Distance) -> Floats:
    """Each subject's total distance, over the ordered pairs of its ratings."""
    sizes = np.bincount(subject)
    totals = np.zeros(len(sizes))
    # A subject's ratings lie side by side, so its pairs are 1, 2, ... places apart.
    for lag in range(1, sizes.max()):
        paired = subject[lag:] == subject[:-lag]
        distances = distance(values[lag:], values[:-lag]) * paired
        totals += 2 * np.bincount(subject[lag:], distances, len(sizes))
    return totals


def _distance_to_all(values: Floats, level: str) -> Floats:
    """For each rating, its total distance to every other."""
    n_ratings = len(values)
    distinct, places, counts = np.unique(
        values, return_inverse=True, return_counts=True
    )
    if level == "nominal":
        totals = n_ratings - counts
    elif level == "ratio":
        check_limit("ratings", len(distinct), MAX_CLASSES, "values", "Round them.")
        totals = np.array(
            [_squared_relative_gap(v, distinct) @ counts for v in distinct]
        )
    else:
        totals = n_ratings * ((distinct - values.mean()) ** 2 + values.var())
    return np.asarray(totals[places], dtype=float)


def _estimate(within: Floats, to_all: Array, sizes: Array, confidence: float) -> Alpha:
    """From each subject's number of ratings, and its distances within and to all."""
    n_ratings, n_subjects = int(sizes.sum()), len(sizes)
    observed = within / (sizes - 1)
    alpha = float(1 - (n_ratings - 1) * observed.sum() / to_all.sum())

    # The jackknife: alpha without each subject. It is 0 if the rest are all alike.
    among_the_rest = to_all.sum() - 2 * to_all + within
    varies = among_the_rest > 1e-12 * to_all.sum()
    disagreement = (n_ratings - sizes - 1) * (observed.sum() - observed)
    without = varies * (1 - disagreement / np.where(varies, among_the_rest, 1))
    variance = variance_of((without.mean() - without) * (n_subjects - 1) / n_subjects)

    # Each subject counts as one trial of agreement, on a scale from -1 to 1.
    _, low, high = proportion_interval(
        alpha, variance, n_subjects, confidence, lowest=-1
    )
    return Alpha(alpha, low, high, variance.error, n_subjects)
