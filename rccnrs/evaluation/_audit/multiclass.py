"""A report on models of any number of classes."""

from collections.abc import Sequence
from dataclasses import astuple
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.checks import check_choice
from ..._base.confidence import upper_tail
from ..._base.progress import with_progress
from .._comparisons.paired import Difference, holm, mcnemar_test, t_test
from .._counts.confusion import ConfusionMatrix
from .._counts.many_classes import OF_ALL_CLASSES
from .._uncertainty.intervals import paired_spread
from .._uncertainty.sample import as_units, warn_if_few
from . import methods
from .class_advice import class_advice, class_verdict, on_class_probabilities
from .class_inputs import Predictions, read_predictions
from .class_measures import OF_PROBABILITIES, Measured, Truth, by_class, overall
from .comparisons import TEST_COLUMNS
from .frames import frame_of
from .leaks import on_leaks
from .results import MulticlassReport


def multiclass_report(
    y_true: ArrayLike,
    predictions: Any,
    groups: ArrayLike | None = None,
    *,
    labels: Sequence[Any] | None = None,
    measure: str = "accuracy",
    confidence: float = 0.95,
    progress: bool = False,
) -> MulticlassReport:
    """Judge models of two classes or more, overall and by class, with intervals.

    The measures are ``accuracy``, ``balanced_accuracy``, ``macro_f1``, ``kappa`` and
    ``mcc``. Probabilities add ``log_loss``, ``roc_auc`` (the mean of each class against
    the rest) and ``roc_auc_ovo`` (Hand and Till's mean over pairs of classes). Every
    pair of models is compared on each, row by row. Nothing here is random.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        Each row's true class, of at most 1,000.
    predictions : array-like, DataFrame or mapping
        One model's labels, or its probabilities in a frame with a column named after
        each class. For up to 200 models, a mapping of their names to either, or a frame
        with a column of labels for each.
    groups : array-like of shape (n_rows,), default=None
        Each row's person, site or other cluster, whose rows are not independent.
    labels : list, default=None
        Every class, in the order wanted. It also names the columns of a bare array of
        probabilities, for which pass ``model.classes_``. Without it they are 0, 1, ...
    measure : str, default="accuracy"
        Which of the measures chooses the best model.
    confidence : float, default=0.95
        The level of the intervals, and of the tests behind the advice.
    progress : bool, default=False
        Show a progress bar if the work takes long.

    Returns
    -------
    MulticlassReport
        The advice, the best model, and the tables behind them. Read ``recommended``
        before you use that model.

    See Also
    --------
    report : For two-class scores, when a cut-off must be chosen or checked.

    Examples
    --------
    >>> from rccnrs.evaluation import multiclass_report
    >>> y = ["cat", "dog", "hen"] * 20
    >>> found = multiclass_report(y, {"mine": ["cat", "dog", "dog"] * 20})
    >>> found.measures.loc["mine", "accuracy"].round(3).tolist()
    [0.667, 0.536, 0.776]
    """
    check_choice("measure", measure, [*OF_ALL_CLASSES, *OF_PROBABILITIES])
    upper_tail(confidence)  # For its check alone, before any long work.
    classes, places, models = read_predictions(y_true, predictions, labels)
    without = [name for name, model in models.items() if model.probabilities is None]
    if measure in OF_PROBABILITIES and without:
        raise ValueError(
            f"{measure} needs probabilities, but {without[0]!r} gives labels."
        )
    truth = Truth(places, len(classes), as_units(groups, y_true=y_true), confidence)
    cautions = warn_if_few(truth.units, places)

    measured, class_lines = {}, {}
    for name in with_progress(list(models), "model", show=progress):
        measured[name] = overall(truth, models[name])
        for place, label in enumerate(classes):
            for quantity, line in by_class(truth, models[name], place).items():
                class_lines[name, label, quantity] = line
    lines = {(n, m): found.interval for n in models for m, found in measured[n].items()}

    measures = frame_of(lines, ["model", "measure"])
    class_table = frame_of(class_lines, ["model", "class", "measure"])
    tests = _compare(truth, models, measured)
    has_probabilities = len(without) < len(models)
    baseline = _baseline(truth, has_probabilities)
    best, recommended, verdict = class_verdict(measures, measure, baseline, confidence)
    matrices = {name: _matrix(truth, model, classes) for name, model in models.items()}
    advice = [
        verdict,
        *on_leaks({n: m["kappa"].interval.value for n, m in measured.items()}, places),
        *class_advice(best, measure, tests, class_table, matrices[best], confidence),
    ]
    for name, model in models.items():
        if model.probabilities is not None:
            advice += on_class_probabilities(name, truth, model.probabilities, baseline)
    return MulticlassReport(
        advice=advice + cautions,
        recommended=recommended,
        model=best,
        measure=measure,
        measures=measures,
        by_class=class_table,
        comparisons=tests,
        baseline=baseline,
        matrices=matrices,
        n_groups=truth.units.n_groups,
        confidence=confidence,
        methods=methods.of_many_classes(
            truth.units, measure, len(models), has_probabilities
        ),
    )


def _matrix(truth: Truth, model: Predictions, classes: list[Any]) -> ConfusionMatrix:
    side = truth.n_classes
    counts = np.bincount(truth.places * side + model.places, minlength=side**2)
    return ConfusionMatrix(counts.reshape(side, side), classes, ordered=False)


def _baseline(truth: Truth, has_probabilities: bool) -> dict[str, float]:
    shares = truth.sizes[truth.present] / len(truth.places)
    found = {
        "accuracy": shares.max(),
        "balanced_accuracy": 1 / len(shares),
        "macro_f1": 1 / len(shares),
        "kappa": 0,
        "mcc": 0,
    }
    if has_probabilities:
        found |= {
            "log_loss": -shares @ np.log(shares),
            "roc_auc": 0.5,
            "roc_auc_ovo": 0.5,
        }
    return {name: float(value) for name, value in found.items()}


def _compare(
    truth: Truth,
    models: dict[Any, Predictions],
    measured: dict[Any, dict[str, Measured]],
) -> pd.DataFrame:
    lines = {}
    for a, b in combinations(models, 2):
        for name in [name for name in measured[a] if name in measured[b]]:
            if name == "accuracy" and truth.units.n_groups is None:
                are_right = [models[each].places == truth.places for each in (a, b)]
                all_right = np.ones(len(truth.places), dtype=bool)
                test = mcnemar_test(all_right, *are_right, confidence=truth.confidence)
            else:
                test = _paired_test(truth, measured[a][name], measured[b][name])
            lines[a, b, name] = astuple(test)
    table = frame_of(lines, ["a", "b", "measure"], TEST_COLUMNS)
    table["pvalue_holm"] = (
        table["pvalue"]
        .groupby(level="measure")
        .transform(lambda pvalues: holm(pvalues).reindex(pvalues.index))
    )
    return table


def _paired_test(truth: Truth, a: Measured, b: Measured) -> Difference:
    influence = a.influence - b.influence
    error = paired_spread(influence, max(a.step, b.step)).error
    df = truth.units.degrees_of_freedom(len(truth.places))
    return t_test(a.interval.value - b.interval.value, error, truth.confidence, df)
