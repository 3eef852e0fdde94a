"""Three-way decisions: accept, reject, or defer to someone who knows more."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.checks import check_sweep
from ..._base.columns import as_columns, as_scores, declared_order
from ..._base.types import Array, Floats
from .._results import Result
from .cutoffs import first_best
from .sweep import Sweep

ACTIONS = ["accept", "defer", "reject"]


@dataclass(frozen=True, repr=False)
class ThreeWayRule(Result):
    """Two cut-offs. To accept a row is to call it positive.

    ``costs`` is, throughout, a mapping from ``"accept"``, ``"defer"`` and
    ``"reject"`` to a pair: that action's cost on a positive row, then on a negative.
    A pair with the labels ``"positive"`` and ``"negative"`` is read by those.

    Attributes
    ----------
    reject_below : float
        Scores below this are rejected.
    accept_from : float
        Scores of at least this are accepted. Those between are deferred.

    Examples
    --------
    >>> from rccnrs.evaluation import ThreeWayRule
    >>> costs = {"accept": (0, 5), "defer": (0.5, 0.5), "reject": (1, 0)}
    >>> rule = ThreeWayRule.for_probabilities(costs)
    >>> rule
    ThreeWayRule(reject_below=0.5, accept_from=0.9)
    >>> rule.decide([0.2, 0.7, 0.95]).tolist()
    ['reject', 'defer', 'accept']
    """

    reject_below: float
    accept_from: float

    _cutoff_fields = ("reject_below", "accept_from")

    def __post_init__(self) -> None:
        if not self.reject_below <= self.accept_from:
            raise ValueError("reject_below must not exceed accept_from.")

    @classmethod
    def for_probabilities(cls, costs: Any) -> "ThreeWayRule":
        """The rule of least expected cost for calibrated probabilities (Yao, 2010).

        Parameters
        ----------
        costs : mapping or DataFrame
            For each of ``"accept"``, ``"defer"`` and ``"reject"``, its cost on a
            positive row and then on a negative one.

        Returns
        -------
        ThreeWayRule
            Its cut-offs are probabilities of the positive class. They are equal if
            deferring never pays.

        See Also
        --------
        for_scores : For scores that are not calibrated probabilities.

        Examples
        --------
        >>> from rccnrs.evaluation import ThreeWayRule
        >>> costs = {"accept": (0, 5), "defer": (0.5, 0.5), "reject": (1, 0)}
        >>> ThreeWayRule.for_probabilities(costs)
        ThreeWayRule(reject_below=0.5, accept_from=0.9)
        """
        accept, defer, reject = _check_costs(costs)

        def break_even(bolder: Floats, shyer: Floats) -> float:
            saved = shyer[0] - bolder[0]
            risked = bolder[1] - shyer[1]
            if saved + risked == 0:
                return np.nan
            # Rounded, so that a rule of 0.88 accepts 0.88 and is not a hair above it.
            return float(f"{risked / (saved + risked):.15g}")

        low, high = break_even(defer, reject), break_even(accept, defer)
        if not low < high:  # Deferring never pays.
            low = high = break_even(accept, reject)
        return cls(low, high)

    @classmethod
    def for_scores(cls, validation: Sweep, costs: Any) -> "ThreeWayRule":
        """The cheapest rule on the validation rows. It suits any kind of score.

        Parameters
        ----------
        validation : Sweep
            The result of :func:`sweep` on the validation rows, with both classes.
        costs : mapping or DataFrame
            For each of ``"accept"``, ``"defer"`` and ``"reject"``, its cost on a
            positive row and then on a negative one.

        Returns
        -------
        ThreeWayRule
            Each cut-off is one of the observed scores, or is infinite. An infinite
            ``accept_from`` means that it is cheapest to accept no row.

        Examples
        --------
        >>> from rccnrs.evaluation import ThreeWayRule, sweep
        >>> costs = {"accept": (0, 5), "defer": (1, 1), "reject": (5, 0)}
        >>> validation = sweep([1, 1, 0, 1, 0, 0], [9, 8, 6, 5, 3, 1])
        >>> ThreeWayRule.for_scores(validation, costs)
        ThreeWayRule(reject_below=5, accept_from=8)
        """
        check_sweep("validation", validation)
        accept, defer, reject = _check_costs(costs)
        above = np.column_stack([np.r_[0, validation.tp], np.r_[0, validation.fp]])
        # What is saved by deferring, not rejecting, the rows above one cut-off, and
        # by accepting, not deferring, those above a higher one.
        by_deferring = above @ (reject - defer)
        by_accepting = above @ (defer - accept)
        low = first_best(by_deferring + np.maximum.accumulate(by_accepting))
        high = first_best(by_accepting[: low + 1])
        cutoffs = np.r_[np.inf, validation.cutoffs]
        rule = cls(float(cutoffs[low]), float(cutoffs[high]))
        return rule._chosen_from(validation.cutoffs)

    def decide(self, scores: ArrayLike) -> Array:
        """The action to take on each score.

        Parameters
        ----------
        scores : array-like of shape (n_rows,)
            Scores on the same scale as the cut-offs.

        Returns
        -------
        ndarray of shape (n_rows,)
            ``"accept"``, ``"defer"`` or ``"reject"`` for each score.

        Examples
        --------
        >>> from rccnrs.evaluation import ThreeWayRule
        >>> rule = ThreeWayRule(reject_below=0.5, accept_from=0.9)
        >>> rule.decide([0.2, 0.5, 0.9]).tolist()
        ['reject', 'defer', 'accept']
        """
        (column,) = as_columns(scores=scores)
        values = as_scores("scores", column, declared_order(scores))
        unless_accepted = np.where(values < self.reject_below, "reject", "defer")
        return np.where(values >= self.accept_from, "accept", unless_accepted)

    def outcomes(self, test: Sweep) -> pd.DataFrame:
        """How many positive and negative rows meet each action.

        Parameters
        ----------
        test : Sweep
            The result of :func:`sweep` on the rows to judge the rule on.

        Returns
        -------
        DataFrame of shape (3, 2)
            The counts. The rows are ``accept``, ``defer`` and ``reject``, and the
            columns are ``positive`` and ``negative``.

        Examples
        --------
        >>> from rccnrs.evaluation import ThreeWayRule, sweep
        >>> test = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
        >>> ThreeWayRule(0.5, 0.9).outcomes(test).loc["defer"].to_dict()
        {'positive': 1, 'negative': 1}
        """
        accepted, rest = test.at(self.accept_from).counts.T
        rejected = test.at(self.reject_below).counts[:, 1]
        counts = [accepted, rest - rejected, rejected]
        return pd.DataFrame(counts, ACTIONS, ["positive", "negative"])

    def cost(self, test: Sweep, costs: Any) -> float:
        """The mean cost per row.

        Parameters
        ----------
        test : Sweep
            The result of :func:`sweep` on the rows to judge the rule on.
        costs : mapping or DataFrame
            For each of ``"accept"``, ``"defer"`` and ``"reject"``, its cost on a
            positive row and then on a negative one.

        Returns
        -------
        float
            The total cost of the rule's actions, divided by the number of rows.

        Examples
        --------
        >>> from rccnrs.evaluation import ThreeWayRule, sweep
        >>> costs = {"accept": (0, 5), "defer": (0.5, 0.5), "reject": (1, 0)}
        >>> test = sweep([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
        >>> ThreeWayRule(0.5, 0.9).cost(test, costs)
        0.25
        """
        counts = self.outcomes(test).to_numpy()
        return float((counts * _check_costs(costs)).sum() / counts.sum())


def _check_costs(costs: Any) -> Floats:
    if isinstance(costs, pd.DataFrame) and "accept" in costs.index:
        costs = costs.T
    try:
        pairs = [_positive_first(costs[action]) for action in ACTIONS]
        table = np.array(pairs, float).reshape(3, 2)
    except (KeyError, IndexError, TypeError, ValueError):
        raise ValueError(
            f"costs must map each of {ACTIONS} to two numbers: its cost on a positive "
            "row and its cost on a negative one."
        ) from None
    accept, defer, reject = table
    accept_suits_positives = accept[0] <= defer[0] and accept[0] < reject[0]
    reject_suits_negatives = reject[1] <= defer[1] and reject[1] < accept[1]
    if not (
        np.isfinite(table).all() and accept_suits_positives and reject_suits_negatives
    ):
        raise ValueError(
            "costs must be finite, with accept the cheapest action on a positive row "
            "and reject the cheapest on a negative one. Is each pair in the order "
            "(positive, negative)?"
        )
    return table


def _positive_first(pair: Any) -> Any:
    """A pair of costs, read by name if it has the names that ``outcomes`` uses."""
    if not isinstance(pair, Mapping | pd.Series):
        return pair
    by_name = {str(name).lower(): cost for name, cost in pair.items()}
    if set(by_name) == {"positive", "negative"}:
        return by_name["positive"], by_name["negative"]
    return pair


def deferral_curve(swept: Sweep, cutoff: float) -> pd.DataFrame:
    """The error among decided rows, as those nearest ``cutoff`` are deferred.

    Parameters
    ----------
    swept : Sweep
        The result of :func:`sweep`, with both classes.
    cutoff : float
        A row that is not deferred is called positive if its score is at least this.

    Returns
    -------
    DataFrame
        A line for each distinct gap between a score and ``cutoff``. Rows with a gap
        below ``margin`` are deferred; ``deferred`` is their share, and ``error`` is
        the error rate on the rest.

    Examples
    --------
    >>> from rccnrs.evaluation import deferral_curve, sweep
    >>> deferral_curve(sweep([1, 0, 1, 0], [9, 6, 4, 2]), 5)["error"].tolist()
    [0.5, 0.0, 0.0]
    """
    check_sweep("swept", swept)
    if not np.isfinite(cutoff):
        raise ValueError(f"cutoff must be a finite number, not {cutoff!r}.")
    positives, negatives = np.diff(swept.tp, prepend=0), np.diff(swept.fp, prepend=0)
    wrong = np.where(swept.cutoffs >= cutoff, negatives, positives)
    # Rounded, so that 0.4 and 0.6 are equally far from 0.5.
    gaps = np.abs(swept.cutoffs.astype(float) - cutoff).round(15)
    margins, places = np.unique(gaps, return_inverse=True)

    def total_from_each_margin(amounts: Floats) -> Floats:
        return np.bincount(places, amounts)[::-1].cumsum()[::-1]

    decided = total_from_each_margin(positives + negatives)
    errors = total_from_each_margin(wrong)
    deferred = 1 - decided / decided[0]
    return pd.DataFrame(
        {"margin": margins, "deferred": deferred, "error": errors / decided}
    )
