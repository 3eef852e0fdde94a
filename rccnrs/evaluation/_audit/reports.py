"""The two public functions: each checks its input, and starts the engine."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.checks import check_choice, check_resamples
from ..._base.columns import by_model, grades_of, model_name, scores_by_model
from ..._base.confidence import upper_tail
from ..._base.labels import find_positives, other_label
from ..._base.limits import check_model_limit
from ..._base.probabilities import add_up_to_one, are_probabilities
from ..._base.text import listed, quoted
from ..._base.types import Array
from .._comparisons.gate import Gate
from .._comparisons.strays import refuse_row_numbers
from .._counts.many_classes import OF_ALL_CLASSES
from .._counts.measures import MeasureLike, as_measure
from .._ranking.cutoffs import as_bounds
from .._uncertainty.sample import Sample
from .._uncertainty.subgroups import Subgroups
from .class_inputs import read_predictions
from .engine import run
from .many_classes import OF_PROBABILITIES, ManyClassAudit
from .results import MulticlassReport, Report
from .score_measures import SCORE_MEASURES, ScoreMeasure
from .section import MIN_ROWS_PER_CLASS
from .two_classes import Scores, TwoClassAudit


def report(
    y_true: ArrayLike,
    scores: Any,
    pos_label: Any = None,
    *,
    measure: MeasureLike = "kappa",
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    prevalence: float | None = None,
    by: Any = None,
    separately: bool = False,
    baseline: Any = None,
    margin: float = 0,
    cutoff: Any = None,
    at_least: Mapping[Any, float] | None = None,
    at_most: Mapping[Any, float] | None = None,
    confidence: float = 0.95,
    n_resamples: int = 500,
    random_state: Any = 0,
    progress: bool = False,
) -> Report:
    """Audit two-class models, and recommend one with its cut-off, or none.

    The models are compared on ranking and at their cut-offs, beside flagging everyone
    and nobody. Those whose scores are probabilities are also compared on calibration
    and net benefit. Every figure has an interval, and ``methods`` in the result says
    how it was found. ``display.save_report`` writes it all as one HTML file.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        Each row's true class, one of two, with at least five rows of each.
    scores : array-like, mapping or DataFrame
        One model's scores, or up to 200 models' by name, on rows not used in training.
        Two columns that are named after the classes, and add up to 1, are one model's.
        Scores that are all 0 or 1 are labels, where 1 flags the row: they have no
        cut-off to choose.
    pos_label : label, default=None
        The positive class. It may be left out only if the labels are 0/1, -1/1 or
        booleans.
    measure : str, Measure or function, default="kappa"
        What to choose the cut-off and the model for, such as
        ``expected_cost(fp=1, fn=5)``. ``"roc_auc"``, ``"log_loss"`` and ``"brier"``
        need no cut-off. They choose the model, and kappa then chooses a cut-off to
        show.
    groups : array-like of shape (n_rows,), default=None
        Each row's person, site or other cluster, whose rows are not independent.
    sample_weight : array-like of shape (n_rows,), default=None
        How many cases of the population each row stands for. Every figure then
        describes the population. The intervals are for the rows observed, so scaling
        all the weights changes none. A row of weight 0 is left out.
    prevalence : float, default=None
        The positives' share of the population, if the rows were picked by their class.
        The two classes are weighted to it, on top of any ``sample_weight``.
    by : array-like, mapping or DataFrame, default=None
        Each row's subgroup, such as its sex, in which to judge the best model. Several
        columns are crossed. At most 100 subgroups, of which missing values make one.
        Those with under ten rows or groups are joined to others.
    separately : bool, default=False
        Judge each column of ``by`` on its own, and do not cross them.
    baseline : str, default=None
        The name of the model that the others must match, such as the one in use. The
        result says if they ``passed``, and its ``differences`` are from this model.
        Scores then need a ``cutoff``, or a measure that needs none. A model that is
        shown to be worse in a subgroup does not pass.
    margin : float, default=0
        How much worse than the baseline a model may be, in the units of ``measure``.
        At 0 it must be shown to be better.
    cutoff : float, grade or mapping, default=None
        A cut-off to audit, or one for each model by name. It must not have been tuned
        on these rows. By default each model's best is chosen.
    at_least : mapping, default=None
        Lower bounds, such as ``{"recall": 0.9}``. The cut-off must be shown to meet
        them on new rows, with the given ``confidence``.
    at_most : mapping, default=None
        Upper bounds that it must meet, such as ``{"fpr": 0.2}``.
    confidence : float, default=0.95
        The level of the intervals, and of the tests behind the advice.
    n_resamples : int, default=500
        Bootstrap resamples, up to 100,000.
    random_state : int, RandomState or None, default=0
        Seeds them.
    progress : bool, default=False
        Show a progress bar if the work takes long.

    Returns
    -------
    Report
        The advice, the best model with its cut-off, and the tables behind them. Read
        ``recommended`` before you use that model.

    See Also
    --------
    multiclass_report : For predicted classes, or for more than two classes.
    sweep : For the curves and measures alone, without intervals.

    Examples
    --------
    >>> from rccnrs.evaluation import report
    >>> y = [1, 1, 1, 1, 0, 1, 0, 0, 0, 0]
    >>> found = report(y, {"mine": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]})
    >>> found.model, found.cutoff
    ('mine', 6)
    """
    check_resamples(n_resamples)
    upper_tail(confidence)  # For its check alone, before any long work.
    as_given = by_model(scores)
    check_model_limit("scores", len(as_given))
    truth, columns = scores_by_model(y_true, scores)
    positive, pos_label = find_positives(truth, pos_label)
    if _are_class_probabilities(columns, truth):
        as_given = {"model": as_given[pos_label]}
        columns = {"model": columns[pos_label]}
    refuse_row_numbers("scores", columns)
    gate = Gate.of(baseline, margin, list(columns))
    classes = [other_label(truth, positive), pos_label]
    sample = Sample.of(groups, len(truth), y_true=y_true, scores=scores)
    sample, kept = sample.weighted_by(sample_weight, y_true=y_true, scores=scores)
    positive = positive[kept]
    if (fewest := min(positive.sum(), (~positive).sum())) < MIN_ROWS_PER_CLASS:
        weighing = "" if kept.all() else " with a weight above 0"
        raise ValueError(
            f"A report needs {MIN_ROWS_PER_CLASS} rows of each class, but one has "
            f"{fewest}{weighing}. sweep gives the measures without intervals."
        )
    if sample.n_clusters_with_rarer(positive) < 2:
        raise ValueError(
            "A report needs each class in two or more groups, but all the rows of one "
            "are in a single group. To compare parts of the data, make them subgroups."
        )
    if prevalence is not None:
        sample = sample.at_prevalence(prevalence, positive)
    models = {
        name: Scores(column[kept], grades_of(as_given[name]), None)
        for name, column in columns.items()
    }
    score_measure = SCORE_MEASURES.get(measure) if isinstance(measure, str) else None
    bounds = as_bounds(at_most, at_least)
    _check_probabilities(models, score_measure)
    if cutoff is not None:
        models = _with_cutoffs(models, cutoff)
    elif gate and (bounds or not score_measure):
        _refuse_to_tune(models)
    audit = TwoClassAudit(
        sample,
        positive,
        classes,
        confidence,
        gate,
        Subgroups.of(by, sample, kept, separately, y_true=y_true),
        measure=as_measure("kappa" if score_measure else measure),
        score_measure=score_measure,
        bounds=bounds,
        n_models=len(models),
        cutoffs_are_given=cutoff is not None,
        n_resamples=n_resamples,
        random_state=random_state,
    )
    return Report._of(run(audit, models, progress))


def _are_class_probabilities(columns: dict[Any, Array], truth: Array) -> bool:
    """Whether these are one model's two columns from ``predict_proba``."""
    if len(columns) != 2 or set(columns) != set(pd.unique(truth)):
        return False
    return bool(add_up_to_one(np.column_stack(list(columns.values()))).all())


def _check_probabilities(
    models: dict[Any, Scores], measure: ScoreMeasure | None
) -> None:
    for name, model in models.items() if measure and measure.is_loss else []:
        if model.grades or model.are_labels or not are_probabilities(model.values):
            raise ValueError(
                f"A loss needs probabilities, which {quoted(name)} does not give."
            )


def _refuse_to_tune(models: dict[Any, Scores]) -> None:
    if scored := [name for name, model in models.items() if not model.are_labels]:
        raise ValueError(
            "A gate judges each model as it will be shipped, so it needs the cutoff of "
            f"{listed(map(quoted, scored))}: one number, or one for each model. Or "
            "choose a measure that needs none, roc_auc, log_loss or brier, and no "
            "bound."
        )


def _with_cutoffs(models: dict[Any, Scores], cutoff: Any) -> dict[Any, Scores]:
    given = dict.fromkeys(models, cutoff)
    if isinstance(cutoff, Mapping | pd.Series):
        given = {model_name(name): value for name, value in cutoff.items()}
    needed = [name for name, model in models.items() if not model.are_labels]
    if any(given.get(name) is None for name in needed) or given.keys() - models.keys():
        raise ValueError(f"cutoff must name the models {needed}, not {list(given)}.")
    return {n: model._replace(cutoff=given.get(n)) for n, model in models.items()}


def multiclass_report(
    y_true: ArrayLike,
    predictions: Any,
    groups: ArrayLike | None = None,
    *,
    labels: Sequence[Any] | None = None,
    measure: str = "accuracy",
    sample_weight: ArrayLike | None = None,
    by: Any = None,
    separately: bool = False,
    baseline: Any = None,
    margin: float = 0,
    confidence: float = 0.95,
    progress: bool = False,
) -> MulticlassReport:
    """Judge models of two classes or more, overall and by class, with intervals.

    The measures are ``accuracy``, ``balanced_accuracy``, ``macro_f1``, ``kappa`` and
    ``mcc``. Probabilities add ``log_loss``, ``roc_auc`` (the mean of each class against
    the rest) and ``roc_auc_ovo`` (Hand and Till's mean over pairs of classes). Every
    pair of models is compared on each, row by row. It needs no seed.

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
    sample_weight : array-like of shape (n_rows,), default=None
        How many cases of the population each row stands for, as in :func:`report`.
    by : array-like, mapping or DataFrame, default=None
        Each row's subgroup, in which to judge the best model, as in :func:`report`.
    separately : bool, default=False
        Judge each column of ``by`` on its own, and do not cross them.
    baseline : str, default=None
        The name of the model that the others must match, as in :func:`report`.
    margin : float, default=0
        How much worse than the baseline a model may be, in the units of ``measure``.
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
    for name, model in models.items():
        if measure in OF_PROBABILITIES and model.probabilities is None:
            raise ValueError(
                f"{measure} needs probabilities, but {name!r} gives labels."
            )
    gate = Gate.of(baseline, margin, list(models))
    sample = Sample.of(groups, len(places), y_true=y_true)
    sample, kept = sample.weighted_by(sample_weight, y_true=y_true)
    if not kept.all():
        places, models = places[kept], {n: m.take(kept) for n, m in models.items()}
    if len(np.unique(places)) < 2:
        raise ValueError("sample_weight must be above 0 in two classes or more.")
    partitions = Subgroups.of(by, sample, kept, separately, y_true=y_true)
    audit = ManyClassAudit(
        sample, places, classes, confidence, gate, partitions, measure
    )
    return MulticlassReport._of(run(audit, models, progress))
