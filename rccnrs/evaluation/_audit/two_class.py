"""Everything a practitioner asks of some models' scores, in one call."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.checks import check_resamples
from ..._base.column_names import warn_of_ids
from ..._base.columns import by_model, model_name, scores_by_model
from ..._base.confidence import upper_tail
from ..._base.labels import find_positives, other_label
from ..._base.limits import check_model_limit
from ..._base.probabilities import add_up_to_one
from ..._base.progress import with_progress
from ..._base.types import Array, Flags
from .._counts.measures import MeasureLike, as_measure
from .._ranking.cutoffs import as_bounds
from .._uncertainty.intervals import Interval
from .._uncertainty.sample import as_units, warn_if_few
from . import advice, comparisons, methods
from .calibration_advice import on_probabilities
from .comparisons import Audits
from .frames import frame_of
from .leaks import on_leaks
from .one_model import ModelAudit, audit_model, gives_labels
from .results import Report
from .subgroup_advice import on_subgroups, where_it_gains_nothing
from .subgroups import Subgroups, subgroup_measures, subgroup_sizes
from .task import MIN_ROWS_PER_CLASS, Task, fewest_of_a_class
from .verdict import verdict


def report(
    y_true: ArrayLike,
    scores: Any,
    pos_label: Any = None,
    *,
    measure: MeasureLike = "kappa",
    groups: ArrayLike | None = None,
    by: Any = None,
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
        ``expected_cost(fp=1, fn=5)``.
    groups : array-like of shape (n_rows,), default=None
        Each row's person, site or other cluster, whose rows are not independent.
    by : array-like, mapping or DataFrame, default=None
        Each row's subgroup, such as its sex, in which to judge the best model. Several
        columns are crossed. At most 100 subgroups, of which missing values make one.
    cutoff : float, grade or mapping, default=None
        A cut-off to audit, or one for each model by name. It must not have been tuned
        on these rows. By default each model's best is chosen.
    at_least : mapping, default=None
        Lower bounds that the cut-off must meet, such as ``{"recall": 0.9}``.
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
    warn_of_ids("scores", as_given)
    _check_class_sizes(positive)
    subgroups = None if by is None else Subgroups.of(by, y_true)
    cutoffs = _cutoff_by_model(cutoff, list(as_given))
    task = Task(
        positive=positive,
        pos_label=pos_label,
        neg_label=other_label(truth, positive),
        units=as_units(groups, y_true=y_true, scores=scores),
        measure=as_measure(measure),
        bounds=as_bounds(at_most, at_least),
        cutoffs_are_given=cutoff is not None,
        confidence=confidence,
        n_resamples=n_resamples,
        random_state=random_state,
    )
    _check_groups(task)
    cautions = warn_if_few(task.units, positive)

    audits = {
        name: audit_model(task, as_given[name], columns[name], cutoffs[name])
        for name in with_progress(list(as_given), "model", show=progress)
    }
    return _assemble(task, audits, subgroups, cautions)


def _are_class_probabilities(columns: dict[Any, Array], truth: Array) -> bool:
    """Whether these are one model's two columns from ``predict_proba``."""
    if len(columns) != 2 or set(columns) != set(pd.unique(truth)):
        return False
    return bool(add_up_to_one(np.column_stack(list(columns.values()))).all())


def _check_class_sizes(positive: Flags) -> None:
    fewest = fewest_of_a_class(positive)
    if fewest < MIN_ROWS_PER_CLASS:
        raise ValueError(
            f"A report needs {MIN_ROWS_PER_CLASS} rows of each class, but y_true has "
            f"{fewest} of one. sweep gives the measures without intervals."
        )


def _check_groups(task: Task) -> None:
    if task.units.n_holding_rarer(task.positive) < 2:
        raise ValueError(
            "A report needs each class in two or more groups, but all the rows of one "
            "are in a single group. To compare parts of the data, use by."
        )


def _cutoff_by_model(cutoff: Any, names: list[Any]) -> dict[Any, Any]:
    if not isinstance(cutoff, Mapping | pd.Series):
        return dict.fromkeys(names, cutoff)
    given = {model_name(name): value for name, value in cutoff.items()}
    if set(given) != set(names):
        raise ValueError(f"cutoff must name the models {names}, not {list(given)}.")
    return given


def _best_model(task: Task, audits: Audits) -> Any:
    allowed = [name for name, audit in audits.items() if audit.meets_bounds]
    if not allowed and not task.cutoffs_are_given:
        limits = ", ".join(map(str, task.bounds))
        raise ValueError(f"No cut-off has {limits}, in any model. Loosen the bounds.")

    def merit(name: Any) -> tuple[float, float]:
        audit = audits[name]
        held_out = task.measure._sign * audit.held_out
        # Models that rank the rows alike tie, so the better probabilities then win.
        brier = audit.calibration.brier if audit.calibration else np.inf
        return -np.inf if np.isnan(held_out) else held_out, -brier

    return max(allowed or audits, key=merit)


def _assemble(
    task: Task, audits: Audits, subgroups: Subgroups | None, cautions: list[str]
) -> Report:
    name = _best_model(task, audits)
    best = audits[name]
    thresholds = comparisons.thresholds_of_interest(task, best)
    auc_tests = comparisons.compare_aucs(audits, task.confidence)
    differences = comparisons.differences(audits, name, thresholds[1])

    recommended, decision = verdict(name, best, len(audits))
    sentences = [
        decision,
        *on_leaks({n: a.best_youden for n, a in audits.items()}, task.positive),
    ]
    if recommended:
        sentences += advice.on_the_gain(best)
    sentences += advice.what_to_expect(best)
    if task.cutoffs_are_given and not gives_labels(best.swept):
        sentences += advice.on_the_cutoff_given(best)
    sentences += advice.on_rivals(audits, name, auc_tests, differences)
    sentences += on_probabilities(audits, name)

    by_subgroup = sizes = None
    if subgroups is not None:
        sizes = subgroup_sizes(subgroups, best)
        by_subgroup = subgroup_measures(subgroups, best, sizes)
        # Under a bound, the rules without a model are seldom open to the user.
        if recommended and not task.bounds:
            sentences += where_it_gains_nothing(best, subgroups, sizes)
        sentences += on_subgroups(task, by_subgroup, sizes)

    calibrations = {n: a.calibration for n, a in audits.items() if a.calibration}
    rankings = {
        (n, m): line for n, a in audits.items() for m, line in a.ranking.items()
    }
    at_cutoff = {
        (n, m): line for n, a in audits.items() for m, line in _at_cutoff(a).items()
    }
    return Report(
        measures=frame_of(rankings, ["model", "measure"]),
        comparisons=auc_tests,
        cutoffs=pd.DataFrame.from_dict(
            {n: _choice(a) for n, a in audits.items()}, "index"
        ),
        model=name,
        cutoff=best.cutoff,
        measure=task.measure,
        sweeps={name: audit.swept for name, audit in audits.items()},
        confidence=task.confidence,
        recommended=recommended,
        advice=sentences + cautions,
        at_cutoff=frame_of(
            at_cutoff, ["model", "measure"], ["value", "held_out", "low", "high"]
        ),
        cutoffs_are_given=task.cutoffs_are_given,
        baselines=comparisons.baselines(task),
        costs=task.costs,
        differences=differences,
        calibrations=calibrations,
        net_benefit=comparisons.net_benefits(audits, thresholds),
        decision_curves=comparisons.decision_curves(audits, thresholds),
        by=[] if subgroups is None else subgroups.columns,
        subgroups=by_subgroup,
        subgroup_sizes=sizes,
        n_groups=task.units.n_groups,
        methods=methods.of_two_classes(
            task, len(audits), bool(calibrations), bool(subgroups)
        ),
    )


def _at_cutoff(audit: ModelAudit) -> dict[str, list[float]]:
    return {
        measure.name: [audit.value(measure), *audit.on_new_rows(measure)]
        for measure in audit.measures_shown
    }


def _choice(audit: ModelAudit) -> dict[str, float]:
    expected: Interval = audit.on_new_rows(audit.task.measure)
    return {
        "cutoff": audit.cutoff,
        "precision": audit.value(as_measure("precision")),
        "recall": audit.value(as_measure("recall")),
        "value": audit.value(audit.task.measure),
        "held_out": expected.value,
        "low": expected.low,
        "high": expected.high,
    }
