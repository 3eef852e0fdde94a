"""From two columns of labels to their confusion matrix, and to Cohen's kappa."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._base.columns import as_columns, as_weighted_columns, declared_order
from .._base.labels import distinct_labels, find_gaps, plain
from .._base.limits import check_class_limit
from .._base.ratings import complete_subjects
from .._base.types import Array
from ._confusion import ConfusionMatrix
from ._kappa import Kappa


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    labels: Sequence[Any] | None = None,
    sample_weight: ArrayLike | None = None,
) -> ConfusionMatrix:
    """Count how often each true class met each predicted class.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        Each row's true class, of at most 10,000. Blank text is a missing label, unless
        ``labels`` lists it.
    y_pred : array-like of shape (n_rows,)
        Each row's predicted class, of the same type as ``y_true``.
    labels : list, default=None
        Every class, in the order wanted. By default they are sorted, or in the order
        of an ordered categorical.
    sample_weight : array-like of shape (n_rows,), default=None
        What each row counts for. Kappa's interval takes the weights for frequencies,
        so that a weight of 3 stands for three rows.

    Returns
    -------
    ConfusionMatrix
        The counts, with a row for each true class and a column for each predicted one.

    Examples
    --------
    >>> from rccnrs.evaluation import confusion_matrix
    >>> confusion_matrix(["a", "a", "b"], ["a", "b", "b"]).counts.tolist()
    [[1, 1], [0, 1]]
    """
    return _count({"y_true": y_true, "y_pred": y_pred}, labels, sample_weight)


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
        labels = _declared_order(pair) if labels is None else labels
        pair, n_dropped = _without_gaps(pair)
    elif n_gaps := sum(int(pd.isna(column).sum()) for column in as_columns(**pair)):
        raise ValueError(
            f"a and b have {n_gaps} missing labels. Drop those subjects, as "
            "drop_incomplete=True does, or use krippendorff_alpha, which allows gaps."
        )
    kappa = _count(pair, labels, None).kappa(weights, confidence)
    return replace(kappa, n_dropped=n_dropped)


def _without_gaps(pair: dict[str, Any]) -> tuple[dict[str, Any], int]:
    columns = dict(zip(pair, as_columns(**pair), strict=True))
    table = pd.DataFrame(columns).mask(
        np.transpose([*map(find_gaps, columns.values())])
    )
    complete, n_dropped = complete_subjects(table)
    return dict(complete.infer_objects().items()), n_dropped


def _count(
    pair: dict[str, Any], labels: Sequence[Any] | None, sample_weight: Any
) -> ConfusionMatrix:
    columns, weights = as_weighted_columns(sample_weight, **pair)
    order = _declared_order(pair) if labels is None else list(labels)
    found = distinct_labels(order or [], **dict(zip(pair, columns, strict=True)))
    classes = found if order is None else order
    unlisted = set(found) - set(classes)
    if unlisted:
        raise ValueError(
            f"labels leaves out {sorted(unlisted)[:10]}. List every class."
        )
    check_class_limit("labels", len(classes))
    place = {label: position for position, label in enumerate(classes)}

    def places(column: Array) -> Array:
        codes, distinct = pd.factorize(column)
        return np.asarray(np.array([place[plain(label)] for label in distinct])[codes])

    cells = places(columns[0]) * len(classes) + places(columns[1])
    counts = np.bincount(cells, weights, minlength=len(classes) ** 2)
    ordered = order is not None or not isinstance(classes[0], str)
    return ConfusionMatrix(counts.reshape(len(classes), -1), classes, ordered)


def _declared_order(pair: dict[str, Any]) -> list[Any] | None:
    orders = [order for order in map(declared_order, pair.values()) if order]
    if len(orders) > 1 and orders[0] != orders[1]:
        raise ValueError(
            f"{' and '.join(pair)} order their categories differently. Pass labels."
        )
    return orders[0] if orders else None
