"""The confusion matrix, and the measures that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.columns import as_amounts
from ..._base.labels import plain, positive_label
from ..._base.tables import as_pandas
from ..._base.types import Array, Floats
from .._agreement.kappa import Kappa, agreement_credits, kappa_of_counts
from .averages import Averages, average
from .counting import count_pairs
from .crosstabs import Order, has_labels, judge_order, read_crosstab, refuse_totals
from .measures import MeasureLike, as_measure, tabulate


@dataclass(frozen=True, repr=False, eq=False, init=False)
class ConfusionMatrix:
    """How often each true class (a row) met each predicted class (a column).

    Build one from counts here, or from labels with :func:`confusion_matrix`.

    To get the four counts of two classes, use ``tp``, ``fp``, ``fn`` and ``tn``, or
    ``measure("tp", pos_label)``. Do not unpack ``counts``, whose order is that of
    ``labels``: :meth:`Sweep.at` puts the positive class first, while
    :func:`confusion_matrix` sorts the classes, and so puts 1 last.

    Parameters
    ----------
    counts : array-like or DataFrame
        A square table. A DataFrame, such as one from ``pandas.crosstab``, is read by
        its labels: a class that one side lacks gets zeros, margins are dropped, and
        axes with names such as "predicted" and "true" may come in either order.
    labels : list, default=None
        The classes. If a DataFrame already has these labels, they set its order.
    ordered : bool, default=None
        Whether the order of the classes means something. By default it does, unless
        a crosstab has text labels in alphabetical order.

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
    >>> from rccnrs.evaluation import ConfusionMatrix
    >>> matrix = ConfusionMatrix([[3, 1], [2, 4]], labels=["ill", "well"])
    >>> matrix.accuracy, matrix.measure("precision", pos_label="ill")
    (0.7, 0.6)
    """

    counts: Array
    labels: list[Any]
    ordered: bool
    _order_may_be_accidental = False
    _squares = None  # Of weighted rows: each cell's sum of squared weights.

    def __init__(
        self,
        counts: Any,
        labels: Sequence[Any] | None = None,
        ordered: bool | None = None,
    ) -> None:
        listed = None if labels is None else [plain(label) for label in labels]
        table, classes, order = _read_counts(counts, listed)
        if table.ndim != 2 or table.shape[0] != table.shape[1] or table.size == 0:
            raise ValueError(f"counts must be a square table, not {table.shape}.")
        if not len(classes) == len(set(classes)) == len(table):
            raise ValueError(f"labels must name the {len(table)} classes, once each.")
        table = as_amounts("counts", table)
        if listed is None:
            refuse_totals(table, classes[-1])
        if ordered is not None:
            order = "chosen" if ordered else "none"
        # The dataclass is frozen, so its fields are set behind its back.
        vars(self).update(
            counts=table,
            labels=classes,
            ordered=order != "none",
            _order_may_be_accidental=order == "doubtful",
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.counts, dtype=dtype, copy=copy)

    @property
    def tp(self) -> float:
        """The true positives, where the labels are 0/1, -1/1 or booleans."""
        return self._named_count("tp")

    @property
    def fp(self) -> float:
        """The false positives, for the same labels."""
        return self._named_count("fp")

    @property
    def fn(self) -> float:
        """The false negatives, for the same labels."""
        return self._named_count("fn")

    @property
    def tn(self) -> float:
        """The true negatives, for the same labels."""
        return self._named_count("tn")

    @property
    def accuracy(self) -> float:
        """The share of rows on the diagonal."""
        return float(self.counts.trace() / self.counts.sum())

    def measure(self, measure: MeasureLike, pos_label: Any = None) -> float:
        """One measure, with ``pos_label`` as positive and the rest negative.

        Parameters
        ----------
        measure : str, Measure or function
            What to compute. :class:`Measure` lists the names.
        pos_label : label, default=None
            The positive class. It may be left out only if the labels are 0/1, -1/1 or
            booleans.

        Returns
        -------
        float
            The measure's value. If it is undefined, this is NaN, with a warning.

        Examples
        --------
        >>> from rccnrs.evaluation import ConfusionMatrix
        >>> matrix = ConfusionMatrix([[3, 1], [2, 4]], labels=["ill", "well"])
        >>> matrix.measure("recall", pos_label="ill")
        0.75
        """
        return float(as_measure(measure)(*self._four_counts(pos_label)))

    def per_class(
        self, measures: Any = ("precision", "recall", "specificity", "f1")
    ) -> pd.DataFrame:
        """Measures with each class in turn as the positive one.

        Parameters
        ----------
        measures : measure or list, default=("precision", "recall", "specificity", "f1")
            One measure or several. Each is a name, a :class:`Measure` or a function.

        Returns
        -------
        DataFrame
            A row for each ``class``, in the order of ``labels``, and a column for each
            measure, under its name.

        Examples
        --------
        >>> from rccnrs.evaluation import ConfusionMatrix
        >>> matrix = ConfusionMatrix([[3, 1], [2, 4]], labels=["ill", "well"])
        >>> matrix.per_class()["precision"].to_dict()
        {'ill': 0.6, 'well': 0.8}
        """
        columns = tabulate(measures, *self._one_against_rest())
        return pd.DataFrame(columns, pd.Index(self.labels, name="class"))

    def averages(
        self, beta: float = 1, classes: Sequence[Any] | None = None
    ) -> Averages:
        """Macro and micro averages of precision, recall and F over the classes.

        Parameters
        ----------
        beta : float, default=1
            How many times as important recall is as precision, in the F-measure.
        classes : list, default=None
            The classes to average over, each taken against all the rest. None means
            every class.

        Returns
        -------
        Averages
            The macro averages, in which every class counts alike, and the micro
            averages, which are of the summed counts.

        See Also
        --------
        average_runs : For one positive class, over several runs.

        Examples
        --------
        >>> from rccnrs.evaluation import ConfusionMatrix
        >>> found = ConfusionMatrix([[8, 0], [3, 1]]).averages()
        >>> found.macro_recall, found.micro_recall
        (0.625, 0.75)
        """
        over = self.labels if classes is None else list(classes)
        place = {label: position for position, label in enumerate(self.labels)}
        if not over or len(set(over) & set(place)) < len(over):
            raise ValueError(
                f"classes must be some of {self.labels}, once each, not {over}."
            )
        chosen = [place[label] for label in over]
        return average(self._one_against_rest()[:, chosen], beta, over, "classes")

    def kappa(self, weights: Any = None, confidence: float = 0.95) -> Kappa:
        """Cohen's kappa of this table; see :func:`cohen_kappa`.

        The interval is for the rows that were counted, whatever their weights.

        Parameters
        ----------
        weights : None, "linear", "quadratic" or square array, default=None
            The penalty for each disagreement, as in :func:`cohen_kappa`. Weights need
            ordered classes, unless they come in a table labelled by class.
        confidence : float, default=0.95
            The level of the interval.

        Returns
        -------
        Kappa
            Kappa as ``value``, with its interval, and the observed and chance
            agreement.

        Examples
        --------
        >>> from rccnrs.evaluation import ConfusionMatrix
        >>> kappa = ConfusionMatrix([[20, 5], [10, 15]]).kappa()
        >>> round(kappa.value, 2), kappa.band
        (0.4, 'fair')
        """
        if isinstance(weights, str) and self._order_may_be_accidental:
            raise ValueError(
                f"Weighted kappa needs an order, and {self.labels[:10]} "
                "may be an accident. Pass labels=[lowest, ..., highest] to "
                "ConfusionMatrix, to confirm or to change it."
            )
        credits = agreement_credits(weights, self.labels, self.ordered)
        return kappa_of_counts(self.counts, credits, confidence, self._squares)

    def to_frame(self) -> pd.DataFrame:
        """The counts, with the classes as index and columns.

        Returns
        -------
        DataFrame of shape (n_classes, n_classes)
            The index is named ``true`` and the columns ``predicted``. Both are in the
            order of ``labels``.
        """
        frame = pd.DataFrame(
            self.counts,
            pd.Index(self.labels, name="true"),
            pd.Index(self.labels, name="predicted"),
        )
        if self.ordered and not self._order_may_be_accidental:
            frame.attrs["order"] = self.labels
        return frame

    def __repr__(self) -> str:
        return repr(self.to_frame())

    def _weighted_by(self, squares: Any) -> "ConfusionMatrix":
        vars(self)["_squares"] = squares
        return self

    def _named_count(self, name: str) -> float:
        try:
            return self.measure(name)
        except ValueError as error:
            raise ValueError(f'{error} Use measure("{name}", pos_label).') from None

    def _one_against_rest(self) -> Floats:
        """Rows tp, fp, fn and tn; a column for each class."""
        tp = self.counts.diagonal().astype(float)
        fp, fn = self.counts.sum(axis=0) - tp, self.counts.sum(axis=1) - tp
        rest = self.counts.sum() - tp - fp - fn
        return np.array([tp, fp, fn, rest.clip(min=0)])

    def _four_counts(self, pos_label: Any) -> Floats:
        positive = positive_label(self.labels, pos_label)
        if positive not in self.labels:
            return np.array([0.0, 0.0, 0.0, self.counts.sum()])
        return self._one_against_rest()[:, self.labels.index(positive)]


def _read_counts(
    counts: Any, labels: list[Any] | None
) -> tuple[Array, list[Any], Order]:
    """The counts, their classes, and how far the order of those can be trusted."""
    if isinstance(counts, ConfusionMatrix):
        counts = counts.to_frame()
    counts = as_pandas(counts)
    if isinstance(counts, pd.DataFrame) and counts.size and has_labels(counts):
        table, classes = read_crosstab(counts, labels)
        return table, classes, "chosen" if labels else judge_order(counts, classes)
    table = np.atleast_1d(np.asarray(counts))
    return table, list(range(len(table))) if labels is None else labels, "chosen"


def average_runs(
    matrices: Sequence[ConfusionMatrix], pos_label: Any = None, beta: float = 1
) -> Averages:
    """Macro and micro averages over several runs' matrices, for one positive class.

    Parameters
    ----------
    matrices : list of ConfusionMatrix
        One matrix for each run, such as each fold of a cross-validation.
    pos_label : label, default=None
        The positive class. It may be left out only if the labels are 0/1, -1/1 or
        booleans.
    beta : float, default=1
        How many times as important recall is as precision, in the F-measure.

    Returns
    -------
    Averages
        The macro averages, in which every run counts alike, and the micro averages,
        which are of the summed counts.

    See Also
    --------
    ConfusionMatrix.averages : For one run, over its classes.

    Examples
    --------
    >>> from rccnrs.evaluation import ConfusionMatrix, average_runs
    >>> runs = [ConfusionMatrix([[8, 0], [1, 1]]), ConfusionMatrix([[2, 3], [2, 3]])]
    >>> result = average_runs(runs)
    >>> result.macro_precision, round(result.micro_precision, 3)
    (0.75, 0.571)
    """
    if not matrices or not all(isinstance(m, ConfusionMatrix) for m in matrices):
        raise ValueError("matrices must be a list of one or more ConfusionMatrix.")
    counts = np.transpose([matrix._four_counts(pos_label) for matrix in matrices])
    return average(counts, beta, list(range(len(matrices))), "runs")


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
        How many cases of the population each row stands for. Scaling all the weights
        changes no measure, and no interval.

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
    pair = {"y_true": y_true, "y_pred": y_pred}
    counts, classes, ordered, squares = count_pairs(pair, labels, sample_weight)
    return ConfusionMatrix(counts, classes, ordered)._weighted_by(squares)
