"""One sort of the scores, and everything that depends on a cut-off."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.columns import (
    as_scores,
    as_weighted_columns,
    declared_order,
    grades_of,
)
from ..._base.labels import find_positives, other_label
from ..._base.types import Array, Flags, Floats, Positions
from ..._base.warn import undefined, warn_caller
from .._counts.confusion import ConfusionMatrix
from .._counts.measures import MeasureLike, as_measure, tabulate
from .._results import Result
from .cutoffs import TOLERANCE, as_bounds, best_position, merit_of


@dataclass(frozen=True, repr=False)
class Cutoff(Result):
    """The best cut-off for a measure. A row is positive if its score is at least this.

    Attributes
    ----------
    cutoff : float
        One of the observed scores.
    value : float
        The measure there, on the rows that chose it, and so optimistic.
    measure : str
        The measure's name.
    """

    cutoff: float
    value: float
    measure: str

    _cutoff_fields = ("cutoff",)


@dataclass(frozen=True, repr=False, eq=False)
class Sweep:
    """The counts at every distinct score, as made by :func:`sweep`.

    Attributes
    ----------
    cutoffs : ndarray
        The distinct scores, highest first.
    tp : ndarray
        The positives that score at least each cut-off.
    fp : ndarray
        The negatives that score at least each cut-off.
    pos_label : object
        The positive class.
    grades : list or None
        If the scores were ordered grades, those that 0, 1, 2 and so on stand for.
    neg_label : object
        The other class, or None if no row has it.
    squared_weights : ndarray or None
        With weights: the sum of their squares at each score, in a line for the
        positives and one for the negatives. It tells how many rows are behind a count.

    Examples
    --------
    >>> from rccnrs.evaluation import sweep
    >>> swept = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> swept.cutoffs.tolist()
    [0.9, 0.8, 0.7, 0.1]
    >>> swept.tp.tolist(), swept.fp.tolist()
    ([1.0, 1.0, 2.0, 2.0], [0.0, 1.0, 1.0, 2.0])
    """

    cutoffs: Array
    tp: Floats
    fp: Floats
    pos_label: Any
    grades: list[Any] | None = None
    neg_label: Any = None
    squared_weights: Floats | None = None

    @property
    def positives(self) -> float:
        """The number, or total weight, of positive rows."""
        return float(self.tp[-1])

    @property
    def negatives(self) -> float:
        """The number, or total weight, of negative rows."""
        return float(self.fp[-1])

    @property
    def roc_curve(self) -> pd.DataFrame:
        """``cutoff``, ``fpr`` and ``tpr``, from (0, 0), where none is flagged."""
        scale = 1.0 if self._has_both_classes("The ROC curve") else np.nan
        columns = {"cutoff": np.concatenate([[np.inf], self.cutoffs])}
        for name, counts in [("fpr", self.fp), ("tpr", self.tp)]:
            columns[name] = np.zeros(len(counts) + 1)
            np.divide(counts, counts[-1] * scale, out=columns[name][1:])
        return pd.DataFrame(columns, copy=False)

    @property
    def pr_curve(self) -> pd.DataFrame:
        """``cutoff``, ``recall`` and ``precision``, at the observed scores only."""
        scale = 1.0 if self._has_both_classes("The P-R curve") else np.nan
        columns = {
            "cutoff": self.cutoffs.copy(),
            "recall": self.tp / (self.positives * scale),
            "precision": self.tp / (self.tp + self.fp),
        }
        return pd.DataFrame(columns, copy=False)

    @cached_property
    def roc_auc(self) -> float:
        """The chance that a positive outscores a negative, a tie counting half."""
        if not self._has_both_classes("AUC"):
            return np.nan
        tp_before, fp_before, tp, fp = self._rises
        outscored_by = (tp - tp_before) @ (fp + fp_before) / 2
        pairs = self.positives * self.negatives
        return float(np.clip((pairs - outscored_by) / pairs, 0, 1))

    @cached_property
    def average_precision(self) -> float:
        """The mean, over the positive rows, of the precision at each one's score."""
        if not self._has_both_classes("Average precision"):
            return np.nan
        tp_before, _, tp, fp = self._rises
        return float((tp - tp_before) @ (tp / (tp + fp)) / self.positives)

    @cached_property
    def break_even(self) -> float:
        """Precision among the top P rows, P being the number of positives.

        Recall is the same there. A block of tied scores counts in proportion.
        """
        if not self._has_both_classes("The break-even point"):
            return np.nan
        flagged = np.r_[0, self.tp + self.fp]
        found = np.r_[0, self.tp]
        return float(np.interp(self.positives, flagged, found) / self.positives)

    def partial_auc(self, max_fpr: float) -> float:
        """The area under the ROC curve, up to a false positive rate.

        Parameters
        ----------
        max_fpr : float
            The false positive rate at which to stop, from 0 to 1.

        Returns
        -------
        float
            The area. It is not rescaled, so it is at most ``max_fpr``. With only one
            class it is NaN, with a warning.

        Examples
        --------
        >>> from rccnrs.evaluation import sweep
        >>> swept = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
        >>> swept.partial_auc(0.5), swept.partial_auc(1)
        (0.25, 0.75)
        """
        if not 0 <= max_fpr <= 1:
            raise ValueError(f"max_fpr must be from 0 to 1, not {max_fpr!r}.")
        if not self._has_both_classes("Partial AUC"):
            return np.nan
        fpr, tpr = self.roc_curve[["fpr", "tpr"]].to_numpy().T
        # The points up to the cap, and then the point on the curve at the cap.
        stop = np.searchsorted(fpr, max_fpr, side="right")
        last = np.interp(max_fpr, fpr[stop - 1 : stop + 1], tpr[stop - 1 : stop + 1])
        return float(np.trapezoid(np.r_[tpr[:stop], last], np.r_[fpr[:stop], max_fpr]))

    def table(self, measures: Any = ("tp", "fp", "fn", "tn")) -> pd.DataFrame:
        """The given measures at every cut-off.

        Parameters
        ----------
        measures : measure or list, default=("tp", "fp", "fn", "tn")
            One measure or several. Each is a name, a :class:`Measure` or a function.

        Returns
        -------
        DataFrame
            Indexed by ``cutoff``, highest first, with a column for each measure, under
            its name.

        Examples
        --------
        >>> from rccnrs.evaluation import sweep
        >>> swept = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
        >>> swept.table(["precision", "recall"])["recall"].to_dict()
        {0.9: 0.5, 0.8: 0.5, 0.7: 1.0, 0.1: 1.0}
        """
        index = pd.Index(self.cutoffs, name="cutoff")
        return pd.DataFrame(tabulate(measures, *self._counts), index)

    def at(self, cutoff: Any) -> ConfusionMatrix:
        """The confusion matrix at any cut-off.

        Parameters
        ----------
        cutoff : float or grade
            A row is positive if its score is at least this. It need not be one of the
            observed scores.

        Returns
        -------
        ConfusionMatrix
            Its labels are True (positive) and False. The positive class comes first
            here, but last in :func:`confusion_matrix` of 0s and 1s. So read the
            matrix's ``tp``, ``fp``, ``fn`` and ``tn`` by name.

        Examples
        --------
        >>> from rccnrs.evaluation import sweep
        >>> matrix = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]).at(0.5)
        >>> matrix.tp, matrix.fp, matrix.fn, matrix.tn
        (2.0, 1.0, 0.0, 1.0)
        """
        last = np.count_nonzero(self.cutoffs >= self._as_score(cutoff)) - 1
        tp, fp = (self.tp[last], self.fp[last]) if last >= 0 else (0, 0)
        counts = np.array([[tp, self.positives - tp], [fp, self.negatives - fp]])
        whole = not (counts % 1).any()
        matrix = ConfusionMatrix(counts.astype(int) if whole else counts, [True, False])
        if self.squared_weights is None:
            return matrix
        sides = np.hsplit(self.squared_weights, [last + 1])
        return matrix._weighted_by(np.transpose([side.sum(axis=1) for side in sides]))

    def best_cutoff(
        self,
        measure: MeasureLike,
        *,
        at_most: Mapping[Any, float] | None = None,
        at_least: Mapping[Any, float] | None = None,
    ) -> Cutoff:
        """The observed score at which ``measure`` is best.

        A tie goes to the highest, unless a lower one finds more positives with no more
        false alarms. It warns if flagging no row would be better.

        Parameters
        ----------
        measure : str, Measure or function
            What to choose the cut-off for. :class:`Measure` lists the names.
        at_most : mapping, default=None
            Upper bounds by measure, such as ``{"fpr": 0.2}``.
        at_least : mapping, default=None
            Lower bounds by measure, such as ``{"recall": 0.9}``. Only the cut-offs that
            meet every bound are allowed, and it is an error if none does.

        Returns
        -------
        Cutoff
            The cut-off, and the measure's value there. With only one class both are
            NaN, with a warning.

        Examples
        --------
        >>> from rccnrs.evaluation import sweep
        >>> swept = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
        >>> swept.best_cutoff("recall", at_most={"fpr": 0.2})
        Cutoff(cutoff=0.9, value=0.5, measure='recall')
        """
        measure = as_measure(measure)
        if not self._has_both_classes("The best cut-off"):
            return Cutoff(np.nan, np.nan, measure.name)
        counts, bounds = self._counts, as_bounds(at_most, at_least)
        best = best_position(counts, measure, bounds)
        value = float(measure._quietly(*counts)[best])

        flagging_nobody = merit_of(self._counts_flagging_nobody, measure, bounds)
        if flagging_nobody > measure._sign * value + TOLERANCE:
            warn_caller(
                f"Flagging no row gives a better {measure.name} than any cut-off."
            )
        chosen = Cutoff(self.cutoffs[best].item(), value, measure.name)
        return chosen._chosen_from(self.cutoffs)

    def _as_score(self, cutoff: Any) -> Any:
        if self.grades and not isinstance(cutoff, Real) and cutoff in self.grades:
            return self.grades.index(cutoff)
        if isinstance(cutoff, str) or np.ndim(cutoff) or pd.isna(cutoff):
            raise ValueError(f"cutoff must be a number or a grade, not {cutoff!r}.")
        return cutoff

    def __repr__(self) -> str:
        return (
            f"Sweep({len(self.cutoffs):,} cut-offs, {self.positives:,.10g} positives, "
            f"{self.negatives:,.10g} negatives, pos_label={self.pos_label!r})"
        )

    @property
    def _counts(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.tp, self.fp, self.positives - self.tp, self.negatives - self.fp

    @property
    def _counts_flagging_nobody(self) -> tuple[float, float, float, float]:
        return 0, 0, self.positives, self.negatives

    @cached_property
    def _rises(self) -> tuple[Floats, Floats, Floats, Floats]:
        """tp and fp before and after each cut-off that finds a new positive."""
        after = np.flatnonzero(np.r_[self.tp[0] > 0, self.tp[1:] > self.tp[:-1]])
        tp_before, fp_before = self.tp[after - 1], self.fp[after - 1]
        if after[0] == 0:
            tp_before[0] = fp_before[0] = 0
        return tp_before, fp_before, self.tp[after], self.fp[after]

    def _has_both_classes(self, what: str) -> bool:
        both = self.positives > 0 and self.negatives > 0
        if not both:
            absent = "negative" if self.positives else "positive"
            undefined(what, f"y_true has only one class, with no {absent} row")
        return both


def sweep(
    y_true: ArrayLike,
    scores: ArrayLike,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> Sweep:
    """Count the hits and false alarms at every distinct score, with one sort.

    A row is called positive when its score is at least the cut-off.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        Each row's true class, one of two.
    scores : array-like of shape (n_rows,)
        Any numbers that are higher for rows more likely to be positive. The grades
        of an ordered categorical count as 0, 1, 2 and so on, and so do the cut-offs.
    pos_label : label, default=None
        The positive class. It may be left out only if the labels are 0/1, -1/1 or
        booleans.
    sample_weight : array-like of shape (n_rows,), default=None
        How many cases of the population each row stands for. A row of weight 0 gives no
        cut-off.

    Returns
    -------
    Sweep
        The counts at every cut-off. It gives the ROC and P-R curves, the AUC, the
        matrix at any cut-off, and the best cut-off for a measure.

    Examples
    --------
    >>> from rccnrs.evaluation import sweep
    >>> s = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> s.roc_auc, s.break_even
    (0.75, 0.5)
    >>> s.best_cutoff("f1")
    Cutoff(cutoff=0.7, value=0.8, measure='f1')
    """
    (truth, values), weights = as_weighted_columns(
        sample_weight, y_true=y_true, scores=scores
    )
    positive, pos_label = find_positives(truth, pos_label)
    values = as_scores("scores", values, declared_order(scores))
    if weights is None:
        swept = Sweep(*_count(positive, values), pos_label)
    else:
        cutoffs, ranks = np.unique(values, return_inverse=True)
        swept = sweep_of_ranks(cutoffs, ranks, positive, weights, pos_label)
    return replace(
        swept, grades=grades_of(scores), neg_label=other_label(truth, positive)
    )


def _count(positive: Flags, scores: Array) -> tuple[Array, Floats, Floats]:
    # Sorting values is many times faster than finding the order that sorts them.
    ordered = np.sort(scores)
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    cutoffs = ordered if len(starts) == len(ordered) else ordered[starts]
    places = cutoffs.searchsorted(np.sort(scores.compress(positive)))
    tp = np.bincount(places, minlength=len(cutoffs))[::-1].cumsum().astype(float)
    fp = np.subtract(len(scores), starts[::-1], dtype=float)
    fp -= tp
    return cutoffs[::-1], tp, fp


def sweep_of_ranks(
    cutoffs: Array, ranks: Positions, positive: Flags, weights: Any, pos_label: Any
) -> Sweep:
    """``ranks`` has each row's place among the rising ``cutoffs``."""

    def by_class(amounts: Any) -> Floats:
        totals = np.bincount(2 * ranks + positive, amounts, 2 * len(cutoffs))
        return totals.reshape(-1, 2).T.astype(float)

    negatives, positives = by_class(weights)
    swept = sweep_of_totals(cutoffs, negatives, positives, pos_label)
    if weights is None:
        return swept
    squares = by_class((1.0 * weights) ** 2)[:, negatives + positives > 0]
    return replace(swept, squared_weights=squares[::-1, ::-1])


def sweep_of_totals(
    cutoffs: Array, negatives: Array, positives: Array, pos_label: Any
) -> Sweep:
    """From rising ``cutoffs``, and how much of each class has each as its score."""
    used = np.flatnonzero(negatives + positives)[::-1]
    tp, fp = positives[used].cumsum(), negatives[used].cumsum()
    return Sweep(cutoffs[used], tp, fp, pos_label)
