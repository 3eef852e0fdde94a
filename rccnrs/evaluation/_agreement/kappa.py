"""Cohen's kappa, plain and weighted."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.amounts import as_floats
from ..._base.columns import as_amounts, as_columns
from ..._base.confidence import margin
from ..._base.labels import find_gaps
from ..._base.tables import as_pandas
from ..._base.types import Array, Floats
from ..._base.warn import undefined
from .._counts.counting import count_pairs, shared_order
from .._counts.crosstabs import has_labels, with_truth_in_rows
from .._results import Estimate
from .ratings import complete_subjects

_BANDS = ["slight", "fair", "moderate", "substantial", "almost perfect"]


@dataclass(frozen=True, repr=False)
class Kappa(Estimate):
    """An :class:`Estimate` of ``(observed - chance) / (1 - chance)``.

    Attributes
    ----------
    value : float
        Kappa: 1 for perfect agreement, and 0 for what chance would give.
    low : float
        The lower end of the confidence interval.
    high : float
        Its upper end, which is at most 1.
    standard_error : float
        The estimated standard deviation of ``value``.
    observed : float
        The share of agreement, with partial credit if there are weights.
    chance : float
        The same share for raters who ignore the rows.
    band : str
        Landis and Koch's (1977) word for the value, which is a convention only.
    n_dropped : int
        How many subjects ``drop_incomplete`` left out.
    """

    observed: float
    chance: float
    band: str
    n_dropped: int = 0


def cohen_kappa(
    a: ArrayLike,
    b: ArrayLike,
    weights: Any = None,
    labels: Sequence[Any] | None = None,
    *,
    confidence: float = 0.95,
    drop_incomplete: bool = False,
) -> Kappa:
    """Agreement between two raters beyond what chance would give, from -1 to 1.

    The interval uses the standard error of Fleiss, Cohen and Everitt (1969). It is
    too narrow on a few dozen rows, and has no width if the raters never disagree.

    Parameters
    ----------
    a : array-like of shape (n_rows,)
        The first rater's class for each row. For a classifier, this is the truth.
    b : array-like of shape (n_rows,)
        The second rater's class for each row. For a classifier, this is the prediction.
    weights : None, "linear", "quadratic" or square array, default=None
        The penalty for each disagreement: all alike, by the gap between the classes,
        by its square, or from your own table, which has a zero diagonal. Numeric
        classes are spaced by value, and others evenly.
    labels : list, default=None
        Every class, in order. Weights on text need this or an ordered categorical.
    confidence : float, default=0.95
        The level of the interval.
    drop_incomplete : bool, default=False
        Leave out the subjects that lack a rating, and count them in ``n_dropped``.

    Returns
    -------
    Kappa
        Kappa as ``value``, with its interval, and the observed and chance agreement.

    See Also
    --------
    fleiss_kappa : For more than two raters, with classes that have no order.
    krippendorff_alpha : For any number of raters, with gaps, on any kind of scale.

    Examples
    --------
    >>> from rccnrs.evaluation import cohen_kappa
    >>> round(cohen_kappa([1, 2, 5, 5, 1, 2], [2, 1, 5, 2, 1, 5], "quadratic").value, 4)
    0.4231
    """
    pair = {"a": a, "b": b}
    n_dropped = 0
    if drop_incomplete:
        # The columns are about to become arrays, which forget their order.
        labels = shared_order(pair) if labels is None else labels
        pair, n_dropped = _without_gaps(pair)
    elif n_gaps := sum(int(pd.isna(column).sum()) for column in as_columns(**pair)):
        raise ValueError(
            f"a and b have {n_gaps} missing labels. Drop those subjects, as "
            "drop_incomplete=True does, or use krippendorff_alpha, which allows gaps."
        )
    counts, classes, ordered, _ = count_pairs(pair, labels, None)
    credits = agreement_credits(weights, classes, ordered)
    kappa = kappa_of_counts(counts, credits, confidence)
    return replace(kappa, n_dropped=n_dropped)


def _without_gaps(pair: dict[str, Any]) -> tuple[dict[str, Any], int]:
    columns = dict(zip(pair, as_columns(**pair), strict=True))
    table = pd.DataFrame(columns).mask(
        np.transpose([*map(find_gaps, columns.values())])
    )
    complete, n_dropped = complete_subjects(table)
    return dict(complete.infer_objects().items()), n_dropped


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
    counts: Array, credits: Floats | None, confidence: float, squares: Any = None
) -> Kappa:
    """If the counts are sums of weights, ``squares`` has the sums of their squares."""
    n_rows = float(counts.sum())
    first_rater = counts.sum(axis=1) / n_rows
    second_rater = counts.sum(axis=0) / n_rows
    # Only the cells that occur are worked with, since there may be many classes.
    rows, columns = np.nonzero(counts)
    shares = counts[rows, columns] / n_rows

    # Each cell's credit, and the credit that each class can expect by chance.
    if credits is None:
        credit = (rows == columns).astype(float)
        by_row, by_column = second_rater, first_rater
    else:
        credit = credits[rows, columns]
        by_row, by_column = credits @ second_rater, first_rater @ credits
    observed = shares @ credit
    chance = first_rater @ by_row
    if chance > 1 - 1e-14:
        return undefined_kappa()

    shortfall = (1 - observed) / (1 - chance)
    influence = credit - (by_row[rows] + by_column[columns]) * shortfall
    sizes = (counts if squares is None else squares)[rows, columns]
    variance = sizes @ (influence - shares @ influence) ** 2
    error = np.sqrt(variance) / n_rows / (1 - chance)
    if squares is None and not np.allclose(sizes, sizes.round(), rtol=1e-12, atol=1e-9):
        why = "the counts are no numbers of rows. Give confusion_matrix the weights"
        error = undefined("Kappa's interval", why)
    return kappa_estimate(observed, chance, error, confidence)


def agreement_credits(weights: Any, classes: list[Any], ordered: bool) -> Floats | None:
    """The credit for each pair of classes: 1 for agreeing, down to 0 for the worst."""
    if weights is None:
        return None
    if isinstance(weights, str) and weights not in ("linear", "quadratic"):
        raise ValueError(
            f'weights must be None, "linear", "quadratic" or a table, not {weights!r}.'
        )
    weights = as_pandas(weights)
    if _names_classes(weights, classes):
        table = _checked_penalties(_in_order(weights, classes), len(classes))
    elif not ordered:
        raise ValueError(
            "Weighted kappa needs the order of the classes, and text has none. Pass "
            "labels=[lowest, ..., highest], or use an ordered categorical."
        )
    elif isinstance(weights, str):
        table = _penalties_by_gap(classes, power=1 if weights == "linear" else 2)
    else:
        table = _checked_penalties(weights, len(classes))
    # In place, since at the limit on classes each copy would take 800 MB.
    table /= table.max() or 1
    return np.asarray(np.subtract(1, table, out=table))


def _names_classes(weights: Any, classes: list[Any]) -> bool:
    if not isinstance(weights, pd.DataFrame) or not has_labels(weights):
        return False
    return not set(classes).isdisjoint([*weights.index, *weights.columns])


def _in_order(weights: pd.DataFrame, classes: list[Any]) -> pd.DataFrame:
    if not set(classes) <= set(weights.index) & set(weights.columns):
        raise ValueError(
            f"weights must name each of {classes[:10]} in its rows and in its columns."
        )
    return with_truth_in_rows(weights).reindex(index=classes, columns=classes)


def _penalties_by_gap(classes: list[Any], power: int) -> Floats:
    places = as_floats(np.fromiter(classes, dtype=object), "number")
    if np.isnan(places).any():
        places = np.arange(len(classes), dtype=float)
    table = places[:, None] - places
    np.abs(table, out=table)
    table **= power
    return table


def _checked_penalties(weights: Any, n_classes: int) -> Floats:
    table = np.asarray(weights)
    if table.shape != (n_classes, n_classes) or table.diagonal().any():
        raise ValueError(
            f"weights must be a {n_classes} × {n_classes} table of penalties for "
            "disagreement, with zeros on its diagonal."
        )
    return as_amounts("weights", table).astype(float)
