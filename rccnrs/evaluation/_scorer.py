"""Our measures in the form that scikit-learn's model selection takes."""

from dataclasses import dataclass, field
from inspect import isfunction
from typing import Any, NoReturn, Self

import numpy as np
from sklearn.metrics import log_loss, make_scorer, roc_auc_score

from .._base.columns import as_columns
from .._base.labels import find_positives
from ._counts.confusion import confusion_matrix
from ._counts.many_classes import OF_ALL_CLASSES
from ._counts.measures import Measure, MeasureLike, as_measure
from ._ranking.sweep import sweep

_OF_SCORES = ("roc_auc", "average_precision", "break_even", "brier", "log_loss")
_SCORES = ("decision_function", "predict_proba")


def scorer(measure: MeasureLike, pos_label: Any = None) -> Any:
    """A measure as ``scoring=`` for scikit-learn.

    It serves ``GridSearchCV``, ``cross_validate`` and ``TunedThresholdClassifierCV``,
    alone or beside other scorers, and a search that holds it can be pickled. Since
    scikit-learn takes the greatest score for the best, a measure that is better when
    lower comes back negated.

    Where a measure is undefined, as precision is when no row is flagged, the score is
    what tossing a coin would get. A NaN would win the search for a threshold.

    Parameters
    ----------
    measure : str, Measure or function
        Any :class:`Measure`, or ``"macro_f1"``. Also ``"roc_auc"``,
        ``"average_precision"``, ``"break_even"``, ``"brier"`` and ``"log_loss"``,
        which judge the scores, and so cannot tune a threshold. A function of your own
        can be pickled only if it is defined in a module, and is no lambda.
    pos_label : label, default=None
        The positive class, if the labels are not 0/1, -1/1 or booleans. Without it,
        ``accuracy``, ``balanced_accuracy``, ``macro_f1``, ``kappa``, ``mcc``,
        ``roc_auc`` and ``log_loss`` take any number of classes, and treat all alike.

    Returns
    -------
    callable
        A scikit-learn scorer. It takes ``(model, X, y)`` and returns a float, which is
        better when greater.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from rccnrs.evaluation import expected_cost, scorer
    >>> X, y = [[0]] * 4, ["good", "good", "good", "bad"]
    >>> cost = scorer(expected_cost(fp=1, fn=5), pos_label="bad")
    >>> cost(DummyClassifier().fit(X, y), X, y)
    -1.25
    """
    name = measure if isinstance(measure, str) else None
    if name in _OF_SCORES:
        return ScorerOfScores(name, pos_label, _make_scorer_of_scores(name, pos_label))
    if name == "macro_f1" or (name in OF_ALL_CLASSES and pos_label is None):
        return make_scorer(_of_all_classes, measure=name)
    _refuse_function_of_rows(measure)
    chosen = as_measure(measure)
    return make_scorer(
        _of_four_counts,
        greater_is_better=chosen.greater_is_better,
        measure=chosen,
        pos_label=pos_label,
    )


@dataclass
class ScorerOfScores:
    """One of scikit-learn's scorers, kept apart from the others in a ``scoring`` dict.

    Those share a model's scores, whichever class each takes for positive. So the first
    to ask would decide which way up the rest see them. Any other callable asks afresh.
    """

    measure: str
    pos_label: Any
    wrapped: Any = field(repr=False)

    def __call__(self, *arguments: Any, **metadata: Any) -> float:
        return float(self.wrapped(*arguments, **metadata))

    def set_score_request(self, **requests: Any) -> Self:
        self.wrapped.set_score_request(**requests)
        return self

    def get_metadata_routing(self) -> Any:
        return self.wrapped.get_metadata_routing()

    def _accept_sample_weight(self) -> bool:
        """What a search asks, when metadata routing is off."""
        return True

    @property
    def _score_func(self) -> NoReturn:
        """What ``TunedThresholdClassifierCV`` first asks of its ``scoring``."""
        raise ValueError(
            f"{self.measure} judges the scores, so it cannot tune a threshold. Use a "
            'measure that depends on one, such as "kappa" or a cost.'
        )


def _make_scorer_of_scores(name: str, pos_label: Any) -> Any:
    loss = {"response_method": "predict_proba", "greater_is_better": False}
    if name == "log_loss":
        return make_scorer(_log_loss, **loss)
    if name == "brier":
        return make_scorer(_brier, pos_label=pos_label, **loss)
    if name == "roc_auc" and pos_label is None:
        return make_scorer(_roc_auc, response_method=_SCORES[::-1])
    return make_scorer(
        _of_ranking, response_method=_SCORES, measure=name, pos_label=pos_label
    )


def _refuse_function_of_rows(measure: MeasureLike) -> None:
    home = str(getattr(measure, "__module__", ""))
    if isfunction(measure) and home.startswith(("sklearn.", "rccnrs.")):
        raise ValueError(
            f"{measure.__name__} takes columns, and a measure takes the four counts. "
            'Name the measure, as in scorer("kappa"), or use make_scorer from '
            "scikit-learn."
        )


def _of_four_counts(
    y_true: Any,
    y_pred: Any,
    *,
    measure: Measure,
    pos_label: Any,
    sample_weight: Any = None,
) -> float:
    matrix = confusion_matrix(y_true, y_pred, sample_weight=sample_weight)
    tp, fp, fn, tn = matrix._four_counts(pos_label)
    value = measure._quietly(tp, fp, fn, tn)
    if np.isnan(value):
        half_of_each_class = (tp + fn) / 2, (fp + tn) / 2
        value = measure(*half_of_each_class, *half_of_each_class)
    return float(value)


def _of_all_classes(
    y_true: Any, y_pred: Any, *, measure: str, sample_weight: Any = None
) -> float:
    counts = confusion_matrix(y_true, y_pred, sample_weight=sample_weight).counts
    counts = counts.astype(float)
    with np.errstate(invalid="ignore"):
        value = OF_ALL_CLASSES[measure](counts.diagonal(), counts.sum(1), counts.sum(0))
    # Only kappa and MCC can be undefined, and for both a coin gets 0.
    return float(np.nan_to_num(value))


def _of_ranking(
    y_true: Any, scores: Any, *, measure: str, pos_label: Any, sample_weight: Any = None
) -> float:
    return float(getattr(sweep(y_true, scores, pos_label, sample_weight), measure))


def _roc_auc(y_true: Any, scores: Any, *, sample_weight: Any = None) -> float:
    return float(
        roc_auc_score(y_true, scores, multi_class="ovr", sample_weight=sample_weight)
    )


def _log_loss(y_true: Any, probabilities: Any, *, sample_weight: Any = None) -> float:
    return float(log_loss(y_true, probabilities, sample_weight=sample_weight))


def _brier(
    y_true: Any, probabilities: Any, *, pos_label: Any, sample_weight: Any = None
) -> float:
    truth, values = as_columns(y_true=y_true, probabilities=probabilities)
    positive, _ = find_positives(truth, pos_label)
    return float(np.average((values - positive) ** 2, weights=sample_weight))
