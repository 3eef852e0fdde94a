"""Confusion matrices, from labels or from counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._base.columns import as_amounts, as_columns, as_weights
from .._base.labels import (
    distinct_labels,
    plain,
    positive_label,
    refuse_scores_as_labels,
)
from .._base.limits import check_class_limit
from .._base.types import Array, Floats
from ._averages import Averages, average
from ._kappa import Kappa, kappa_of_counts
from ._measures import MeasureLike, as_measure, tabulate


@dataclass(frozen=True, repr=False, eq=False, init=False)
class ConfusionMatrix:
    """How often each true class (a row) met each predicted class (a column).

    Build one from counts here, or from labels with :func:`confusion_matrix`.

    Attributes
    ----------
    counts : ndarray
        The square table. Counts may be fractional, as sums of weights are.
    labels : list
        The classes, in the order of the rows and columns; 0, 1, ... by default.
    ordered : bool
        Whether that order means something, as weighted kappa requires.

    Examples
    --------
    >>> matrix = ConfusionMatrix([[3, 1], [2, 4]], labels=["ill", "well"])
    >>> matrix.accuracy, matrix.measure("precision", pos_label="ill")
    (0.7, 0.6)
    """

    counts: Array
    labels: list[Any]
    ordered: bool

    def __init__(
        self,
        counts: Any,
        labels: Sequence[Any] | None = None,
        ordered: bool = True,
    ) -> None:
        if isinstance(counts, pd.DataFrame) and labels is None:
            if set(counts.index) != set(counts.columns):
                raise ValueError("The rows and columns of counts name other classes.")
            counts, labels = counts.loc[:, list(counts.index)], list(counts.index)
        table = np.asarray(counts)
        if table.ndim != 2 or table.shape[0] != table.shape[1] or table.size == 0:
            raise ValueError(f"counts must be a square table, not {table.shape}.")
        names = list(range(len(table)) if labels is None else map(plain, labels))
        if not len(names) == len(set(names)) == len(table):
            raise ValueError(f"labels must name the {len(table)} classes, once each.")
        vars(self).update(
            counts=as_amounts("counts", table), labels=names, ordered=ordered
        )

    @property
    def accuracy(self) -> float:
        """The share of rows on the diagonal."""
        return float(self.counts.trace() / self.counts.sum())

    def measure(self, measure: MeasureLike, pos_label: Any = None) -> float:
        """A :class:`Measure`, with ``pos_label`` as positive and the rest negative."""
        return float(as_measure(measure)(*self._four_counts(pos_label)))

    def per_class(
        self, measures: Any = ("precision", "recall", "specificity", "f1")
    ) -> pd.DataFrame:
        """Measures with each class in turn as the positive one, a class to a row."""
        columns = tabulate(measures, *self._one_against_rest())
        return pd.DataFrame(columns, pd.Index(self.labels, name="class"))

    def averages(
        self, beta: float = 1, classes: Sequence[Any] | None = None
    ) -> Averages:
        """Macro and micro averages over ``classes``, by default every one."""
        over = self.labels if classes is None else list(classes)
        chosen = pd.Index(self.labels).get_indexer(over)
        if len(chosen) == 0 or (chosen < 0).any():
            raise ValueError(f"classes must be some of {self.labels}, not {over}.")
        return average(self._one_against_rest()[:, chosen], beta, over, "classes")

    def kappa(self, weights: Any = None, confidence: float = 0.95) -> Kappa:
        """Cohen's kappa of this table; see :func:`cohen_kappa`."""
        order = self.labels if self.ordered else None
        return kappa_of_counts(self.counts, order, weights, confidence)

    def to_frame(self) -> pd.DataFrame:
        """The counts, with the classes as index and columns."""
        return pd.DataFrame(
            self.counts,
            pd.Index(self.labels, name="true"),
            pd.Index(self.labels, name="predicted"),
        )

    def __repr__(self) -> str:
        return repr(self.to_frame())

    def _one_against_rest(self) -> Floats:
        """Rows tp, fp, fn and tn; a column for each class."""
        tp = self.counts.diagonal().astype(float)
        fp, fn = self.counts.sum(axis=0) - tp, self.counts.sum(axis=1) - tp
        rest = self.counts.sum() - tp - fp - fn
        return np.array([tp, fp, fn, rest.clip(min=0)])

    def _four_counts(self, pos_label: Any) -> Floats:
        if (positive := positive_label(self.labels, pos_label)) not in self.labels:
            return np.array([0.0, 0.0, 0.0, self.counts.sum()])
        return self._one_against_rest()[:, self.labels.index(positive)]


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    labels: Sequence[Any] | None = None,
    sample_weight: ArrayLike | None = None,
) -> ConfusionMatrix:
    """Count how often each true class met each predicted class.

    Parameters
    ----------
    y_true, y_pred : array-like
        A class for each row, of one type in both. At most 10,000 classes.
    labels : list, optional
        Every class, in the order wanted. By default they are sorted, or in the order
        of an ordered categorical.
    sample_weight : array-like, optional
        What each row counts for.

    Examples
    --------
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
) -> Kappa:
    """Agreement between two raters beyond what chance would give, from -1 to 1.

    The interval uses the standard error of Fleiss, Cohen and Everitt (1969). It is
    too narrow on a few dozen rows, and has no width if the raters never disagree.

    Parameters
    ----------
    a, b : array-like
        Each rater's class for each row; for a classifier, truth and prediction.
    weights : None, "linear", "quadratic" or square array
        The penalty for each disagreement: all alike, by the gap between the classes,
        by its square, or from your own table, which has a zero diagonal. Numeric
        classes are spaced by value, and others evenly.
    labels : list, optional
        Every class, in order. Weights on text need this or an ordered categorical.
    confidence : float
        The level of the interval.

    Examples
    --------
    >>> round(cohen_kappa([1, 2, 5, 5, 1, 2], [2, 1, 5, 2, 1, 5], "quadratic").value, 4)
    0.4231
    """
    return _count({"a": a, "b": b}, labels, None).kappa(weights, confidence)


def average_runs(
    matrices: Sequence[ConfusionMatrix], pos_label: Any = None, beta: float = 1
) -> Averages:
    """Macro and micro averages over several runs' matrices, for one positive class.

    Examples
    --------
    >>> runs = [ConfusionMatrix([[8, 0], [1, 1]]), ConfusionMatrix([[2, 3], [2, 3]])]
    >>> result = average_runs(runs)
    >>> result.macro_precision, round(result.micro_precision, 3)
    (0.75, 0.571)
    """
    if not matrices or not all(isinstance(m, ConfusionMatrix) for m in matrices):
        raise ValueError("matrices must be a list of one or more ConfusionMatrix.")
    counts = np.transpose([matrix._four_counts(pos_label) for matrix in matrices])
    return average(counts, beta, list(range(len(matrices))), "runs")


def _count(
    pair: dict[str, Any], labels: Sequence[Any] | None, sample_weight: Any
) -> ConfusionMatrix:
    *columns, weights = as_columns(**pair, sample_weight=sample_weight)
    found = distinct_labels(**dict(zip(pair, columns, strict=True)))
    order = _declared_order(pair) if labels is None else list(labels)
    if order is None:
        refuse_scores_as_labels(found)
    elif unlisted := set(found) - set(order):
        raise ValueError(
            f"labels leaves out {sorted(unlisted)[:10]}. List every class."
        )
    classes = found if order is None else order
    check_class_limit("labels", len(classes))
    place = {label: position for position, label in enumerate(classes)}

    def places(column: Array) -> Array:
        codes, distinct = pd.factorize(column)
        return np.asarray(np.array([place[plain(label)] for label in distinct])[codes])

    cells = places(columns[0]) * len(classes) + places(columns[1])
    counts = np.bincount(cells, as_weights(weights), len(classes) ** 2)
    ordered = order is not None or not isinstance(classes[0], str)
    return ConfusionMatrix(counts.reshape(len(classes), -1), classes, ordered)


def _declared_order(pair: dict[str, Any]) -> list[Any] | None:
    dtypes = [getattr(values, "dtype", None) for values in pair.values()]
    orders = {tuple(d.categories) for d in dtypes if getattr(d, "ordered", False)}  # type: ignore[union-attr]
    if len(orders) > 1:
        raise ValueError(
            f"{' and '.join(pair)} order their categories differently. Pass labels."
        )
    return list(orders.pop()) if orders else None
