"""Everything a practitioner asks of some models' scores, in one call."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from .._base.checks import check_count
from .._base.columns import by_model, scores_by_model
from .._base.intervals import upper_tail
from .._base.labels import find_positives
from .._base.types import Flags
from ._comparison import auc_interval
from ._measures import Measure, MeasureLike, as_measure
from ._pairs import compare_pairs
from ._report_text import as_html, as_text
from ._resampled_measures import resampled_measures
from ._results import Estimate
from ._sweep import Sweep, sweep

MIN_ROWS_PER_CLASS = 5


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """What :func:`report` found. Print it, or draw it with ``display.plot_report``.

    Attributes
    ----------
    measures : DataFrame
        ``value``, ``low`` and ``high`` of AUC, average precision and BEP, by model.
    comparisons : DataFrame
        DeLong's test for each pair of models. ``pvalue_holm`` allows for there being
        several pairs.
    cutoffs : DataFrame
        Each model's best ``cutoff``, with ``precision``, ``recall`` and the chosen
        measure's ``value`` there. That value is optimistic; ``held_out``, ``low``
        and ``high`` show what such a choice gives on rows that took no part in it.
    model : str
        The model with the best ``held_out`` value. The printed report says if flagging
        no row, or every row, does as well.
    cutoff : float
        Its cut-off, exactly. The printed report shortens each cut-off only so far that
        it flags the same rows; pandas, when it shows ``cutoffs``, simply rounds.
    measure : Measure
        What the cut-offs were chosen for.
    sweeps : dict
        Each model's :class:`Sweep`.
    confidence : float
        The level of the intervals, and of the tests behind the advice.
    """

    measures: pd.DataFrame
    comparisons: pd.DataFrame
    cutoffs: pd.DataFrame
    model: str
    cutoff: float
    measure: Measure
    sweeps: dict[str, Sweep]
    confidence: float = 0.95

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def report(
    y_true: ArrayLike,
    scores: Any,
    pos_label: Any = None,
    *,
    measure: MeasureLike = "kappa",
    confidence: float = 0.95,
    n_resamples: int = 500,
    random_state: Any = 0,
) -> Report:
    """Measures with intervals, paired comparisons and a recommended cut-off.

    The AUC interval is DeLong's. The others are percentile intervals from resampling
    each class. Each resample also chooses a cut-off, which is then scored on the rows
    that it left out.

    Parameters
    ----------
    y_true : array-like
        Each row's true class, one of two, with at least five rows of each.
    scores : array-like, mapping or DataFrame
        One model's scores, or several models' by name, on rows not used in training.
    pos_label : optional
        The positive class, as in :func:`sweep`.
    measure : str, Measure or function
        What to choose the cut-off for, such as ``expected_cost(fp=1, fn=5)``.
    confidence : float
        The level of the intervals, and of the tests behind the advice.
    n_resamples : int
        Bootstrap resamples. Each takes time in proportion to the number of rows.
    random_state : int, RandomState or None
        Seeds them.

    Examples
    --------
    >>> y = [1, 1, 1, 1, 0, 1, 0, 0, 0, 0]
    >>> found = report(y, {"mine": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]})
    >>> found.model, found.cutoff
    ('mine', 6)
    """
    check_count("n_resamples", n_resamples, 1)
    truth, columns = scores_by_model(y_true, scores)
    positive, pos_label = find_positives(truth, pos_label)
    _check_class_sizes(positive)
    measure = as_measure(measure)
    tails = [1 - upper_tail(confidence), upper_tail(confidence)]

    sweeps = {}
    rankings = {}
    choices = {}
    for name, as_given in by_model(scores).items():
        swept = sweeps[name] = replace(sweep(positive, as_given), pos_label=pos_label)
        column = columns[name]
        draws = resampled_measures(positive, column, measure, n_resamples, random_state)
        ends = draws.quantile(tails).set_axis(["low", "high"])
        auc = auc_interval(positive, column, confidence=confidence)
        for quantity, line in _ranking(swept, auc, ends).items():
            rankings[name, quantity] = line
        held_out = {"held_out": draws["held_out"].mean(), **ends["held_out"]}
        choices[name] = _choice(swept, measure) | held_out

    index = pd.MultiIndex.from_tuples(rankings, names=["model", "measure"])
    cutoffs = pd.DataFrame.from_dict(choices, orient="index")
    model = (measure._sign * cutoffs["held_out"]).idxmax()
    return Report(
        measures=pd.DataFrame(list(rankings.values()), index),
        comparisons=compare_pairs(positive, columns, confidence),
        cutoffs=cutoffs,
        model=model,
        cutoff=choices[model]["cutoff"],
        measure=measure,
        sweeps=sweeps,
        confidence=confidence,
    )


def _check_class_sizes(positive: Flags) -> None:
    fewest = min(positive.sum(), (~positive).sum())
    if fewest < MIN_ROWS_PER_CLASS:
        raise ValueError(
            f"A report needs {MIN_ROWS_PER_CLASS} rows of each class, but y_true has "
            f"{fewest} of one. sweep gives the measures without intervals."
        )


def _ranking(
    swept: Sweep, auc: Estimate, ends: pd.DataFrame
) -> dict[str, dict[str, float]]:
    lines = {"roc_auc": {"value": auc.value, "low": auc.low, "high": auc.high}}
    for name in ("average_precision", "break_even"):
        lines[name] = {"value": getattr(swept, name), **ends[name]}
    return lines


def _choice(swept: Sweep, measure: Measure) -> dict[str, float]:
    best = swept.best_cutoff(measure)
    matrix = swept.at(best.cutoff)
    return {
        "cutoff": best.cutoff,
        "precision": matrix.measure("precision"),
        "recall": matrix.measure("recall"),
        "value": best.value,
    }
