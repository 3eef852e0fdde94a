"""Measures that are functions of the four counts of a two-class matrix."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

from ..._base.types import Floats
from ..._base.warn import undefined
from . import formulas

Formula = Callable[[Floats, Floats, Floats, Floats], Any]


class NotAScorerError(ValueError, AttributeError):
    """A measure was passed where scikit-learn wants a scorer."""

    def __str__(self) -> str:
        return (
            "a Measure is not a scikit-learn scorer. Wrap it: "
            "scoring=rccnrs.evaluation.scorer(measure)"
        )


@dataclass(frozen=True)
class Measure:
    """A named function of the four counts.

    Anywhere a measure is asked for you may pass a name, a ``Measure``, or a bare
    function, which is taken to be better when greater. The names are ``accuracy``,
    ``balanced_accuracy``, ``precision`` (or ``ppv``), ``npv``, ``recall`` (or ``tpr``
    or ``sensitivity``), ``specificity``, ``fpr``, ``f1``, ``kappa``, ``mcc``,
    ``youden``, ``positive_likelihood_ratio``, ``negative_likelihood_ratio``,
    ``flagged`` (the share of rows called positive), and the counts ``tp``, ``fp``,
    ``fn`` and ``tn``. To use one in scikit-learn, wrap it in :func:`scorer`.

    Parameters
    ----------
    name : str
        What tables and plots call it.
    formula : callable
        Takes the arrays ``tp, fp, fn, tn``, in that order, and returns an array.
    greater_is_better : bool, default=True
        Whether the best cut-off has the highest value or the lowest.
    undefined_when : str, default="its formula gives NaN"
        The reason given when the formula returns NaN.

    Examples
    --------
    >>> from rccnrs.evaluation import Measure, confusion_matrix
    >>> jaccard = Measure("jaccard", lambda tp, fp, fn, tn: tp / (tp + fp + fn))
    >>> confusion_matrix([1, 1, 0], [1, 0, 0]).measure(jaccard)
    0.5
    """

    name: str
    formula: Formula = field(repr=False)
    greater_is_better: bool = True
    undefined_when: str = field(default="its formula gives NaN", repr=False)

    def __call__(self, tp: Any, fp: Any, fn: Any = None, tn: Any = None) -> Any:
        if hasattr(tp, "fit"):
            # scikit-learn turns what a scorer raises into a score of NaN and goes on.
            # It does stop at a score that is no number, and prints it.
            if sys._getframe(1).f_globals["__name__"].startswith("sklearn."):
                return NotAScorerError()
            raise NotAScorerError
        if fn is None or tn is None:
            raise TypeError(f"{self.name} takes the four counts tp, fp, fn and tn.")
        values = self._quietly(tp, fp, fn, tn)
        if np.isnan(values).any():
            undefined(self.name, self.undefined_when)
        return values

    @property
    def _score_func(self) -> NoReturn:
        """What ``TunedThresholdClassifierCV`` first asks of its ``scoring``."""
        raise NotAScorerError

    @property
    def _sign(self) -> int:
        """What to multiply a value by, so that more is better."""
        return 1 if self.greater_is_better else -1

    @property
    def _costs(self) -> dict[str, float] | None:
        """Those of a false alarm and a miss, if it came from ``expected_cost``."""
        if not isinstance(self.formula, formulas.Cost):
            return None
        return {"fp": self.formula.false_alarm, "fn": self.formula.miss}

    def _quietly(self, *counts: Any) -> Floats:
        # Floats, so that no product of counts overflows.
        tp, fp, fn, tn = (np.asarray(count, dtype=float) for count in counts)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(self.formula(tp, fp, fn, tn), dtype=float)


MeasureLike = str | Measure | Formula


def f_beta(beta: float) -> Measure:
    """The F-measure that counts recall ``beta`` times as important as precision.

    Parameters
    ----------
    beta : float
        A positive number. Above 1 it favours recall, and below 1 precision.

    Returns
    -------
    Measure
        A measure from 0 to 1, which is better when greater. Its name is ``"f2"`` for a
        ``beta`` of 2, and so on.

    Examples
    --------
    >>> from rccnrs.evaluation import f_beta
    >>> float(f_beta(2)(tp=3, fp=1, fn=1, tn=5))
    0.75
    """
    if not 0 < beta < np.inf:
        raise ValueError(f"beta must be a positive number, not {beta!r}.")
    return Measure(
        f"f{beta:g}",
        formulas.FBeta(beta),
        undefined_when="no row is positive, in truth or in prediction",
    )


def expected_cost(*, fp: float, fn: float) -> Measure:
    """The mean cost per row, if a false positive costs ``fp`` and a miss ``fn``.

    Parameters
    ----------
    fp : float
        The cost of one false positive. It must be finite, and at least 0.
    fn : float
        The cost of one miss (a false negative), in the same unit.

    Returns
    -------
    Measure
        A measure named ``"cost"``, which is better when lower.

    Examples
    --------
    >>> from rccnrs.evaluation import expected_cost
    >>> float(expected_cost(fp=1, fn=5)(tp=3, fp=2, fn=1, tn=4))
    0.7
    """
    if not (0 <= fp < np.inf and 0 <= fn < np.inf):
        raise ValueError(f"Costs must be finite and not negative, not {fp} and {fn}.")
    return Measure(
        "cost", formulas.Cost(false_alarm=fp, miss=fn), greater_is_better=False
    )


_NO_POSITIVE = "no row truly has the class"
_NO_NEGATIVE = "every row truly has the class"
_ONE_CLASS = "the true labels are all of one class"
_NONE_FLAGGED = "no row is predicted to have the class"
_ALL_FLAGGED = "every row is predicted to have the class"
_MEASURES = [
    Measure("tp", formulas.true_positives),
    Measure("fp", formulas.false_positives, greater_is_better=False),
    Measure("fn", formulas.false_negatives, greater_is_better=False),
    Measure("tn", formulas.true_negatives),
    Measure("accuracy", formulas.accuracy),
    Measure("flagged", formulas.flagged),
    Measure("precision", formulas.precision, undefined_when=_NONE_FLAGGED),
    Measure("ppv", formulas.precision, undefined_when=_NONE_FLAGGED),
    Measure("npv", formulas.npv, undefined_when=_ALL_FLAGGED),
    Measure("recall", formulas.recall, undefined_when=_NO_POSITIVE),
    Measure("tpr", formulas.recall, undefined_when=_NO_POSITIVE),
    Measure("sensitivity", formulas.recall, undefined_when=_NO_POSITIVE),
    Measure("specificity", formulas.specificity, undefined_when=_NO_NEGATIVE),
    Measure("fpr", formulas.fpr, greater_is_better=False, undefined_when=_NO_NEGATIVE),
    f_beta(1),
    Measure("kappa", formulas.kappa, undefined_when="chance agreement is 1"),
    Measure("youden", formulas.youden, undefined_when=_ONE_CLASS),
    Measure("balanced_accuracy", formulas.balanced_accuracy, undefined_when=_ONE_CLASS),
    Measure(
        "mcc", formulas.mcc, undefined_when=f"{_ONE_CLASS}, or the predictions are"
    ),
    Measure(
        "positive_likelihood_ratio",
        formulas.positive_likelihood_ratio,
        undefined_when=f"{_ONE_CLASS}, or {_NONE_FLAGGED}",
    ),
    Measure(
        "negative_likelihood_ratio",
        formulas.negative_likelihood_ratio,
        greater_is_better=False,
        undefined_when=f"{_ONE_CLASS}, or {_ALL_FLAGGED}",
    ),
]
NAMED = {measure.name: measure for measure in _MEASURES}
_OF_WHOLE_CURVE = {"auc", "roc_auc", "ap", "average_precision", "bep", "break_even"}


def as_measure(measure: MeasureLike) -> Measure:
    if isinstance(measure, Measure):
        return measure
    if callable(measure):
        return Measure(getattr(measure, "__name__", "measure"), measure)
    if isinstance(measure, str) and measure in NAMED:
        return NAMED[measure]
    if str(measure).lower() in _OF_WHOLE_CURVE:
        raise ValueError(
            f"{measure} sums up a whole curve and does not depend on a cut-off. "
            'Use a measure that does, such as "kappa", "f1" or "youden". A report can '
            'also go by "roc_auc".'
        )
    raise ValueError(
        f"There is no measure named {measure!r}. Use one of {list(NAMED)}, f_beta, "
        "expected_cost, or a function of tp, fp, fn, tn."
    )


def tabulate(measures: Any, *counts: Any) -> dict[str, Floats]:
    """Each of one or several measures on these counts, by name."""
    single = isinstance(measures, str) or callable(measures)
    chosen = [as_measure(each) for each in ([measures] if single else measures)]
    names = [measure.name for measure in chosen]
    if len(set(names)) < len(names):
        raise ValueError(f"Two of {names} share a name. Rename one with Measure.")
    return {measure.name: measure(*counts) for measure in chosen}
