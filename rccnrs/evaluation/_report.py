"""Everything a practitioner asks of some models' scores, in one call."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import combinations
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._base.columns import as_columns, as_numbers
from .._base.intervals import upper_tail
from .._base.labels import find_positives
from .._base.types import Array, Flags, Floats
from ._comparison import auc_interval, delong_test
from ._measures import Measure, MeasureLike, as_measure
from ._sweep import Sweep, sweep, sweep_of_places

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
        The model with the best ``held_out`` value.
    cutoff : float
        Its recommended cut-off.
    measure : Measure
        What the cut-offs were chosen for.
    sweeps : dict
        Each model's :class:`Sweep`.
    """

    measures: pd.DataFrame
    comparisons: pd.DataFrame
    cutoffs: pd.DataFrame
    model: str
    cutoff: float
    measure: Measure
    sweeps: dict[str, Sweep]

    def __repr__(self) -> str:
        tables = {
            "Ranking": self.measures,
            "Differences in AUC": self.comparisons.drop(columns="statistic"),
            f"Cut-offs by {self.measure.name}": self.cutoffs,
        }
        parts = [
            f"{title}\n{table.to_string(float_format='{:.3f}'.format)}"
            for title, table in tables.items()
            if len(table)
        ]
        advice = (
            f"Recommended: {self.model}, calling a row "
            f"{self.sweeps[self.model].pos_label!r} from a score of about "
            f"{self.cutoff:.4g}."
        )
        unsure = self.comparisons.index[self.comparisons["pvalue_holm"] >= 0.05]
        rivals = [
            a if b == self.model else b for a, b in unsure if self.model in (a, b)
        ]
        if rivals:
            names = ", ".join(map(str, rivals))
            advice += f" These rows cannot tell its AUC from that of {names}."
        return "\n\n".join([*parts, fill(advice, 80)])


def report(
    y_true: ArrayLike,
    scores: Any,
    pos_label: Any = None,
    *,
    measure: MeasureLike = "kappa",
    confidence: float = 0.95,
    n_resamples: int = 500,
    random_state: int = 0,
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
        The level of the intervals.
    n_resamples : int
        Bootstrap resamples. Each takes time in proportion to the number of rows.
    random_state : int
        Seeds them.

    Examples
    --------
    >>> y = [1, 1, 1, 1, 0, 1, 0, 0, 0, 0]
    >>> found = report(y, {"mine": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]})
    >>> found.model, found.cutoff
    ('mine', 6)
    """
    named = scores if isinstance(scores, Mapping | pd.DataFrame) else {"model": scores}
    if not (names := list(named)) or len(set(names)) < len(names):
        raise ValueError("scores must hold one or more models, with distinct names.")
    if n_resamples < 1:
        raise ValueError(f"n_resamples must be 1 or more, not {n_resamples!r}.")
    titled = {f"scores[{name!r}]": named[name] for name in names}
    truth, *raw = as_columns(y_true=y_true, **titled)
    columns = dict(zip(names, map(as_numbers, titled, raw), strict=True))
    positive, pos_label = find_positives(truth, pos_label)
    if (fewest := min(positive.sum(), (~positive).sum())) < MIN_ROWS_PER_CLASS:
        raise ValueError(
            f"A report needs {MIN_ROWS_PER_CLASS} rows of each class, but y_true has "
            f"{fewest} of one. sweep gives the measures without intervals."
        )
    measure, tails = (
        as_measure(measure),
        [1 - upper_tail(confidence), upper_tail(confidence)],
    )

    sweeps = {}
    measures: dict[tuple[str, str], tuple[float, ...]] = {}
    cutoffs: dict[str, tuple[Any, ...]] = {}
    for name, column in columns.items():
        swept = sweeps[name] = sweep(truth, column, pos_label)
        draws = _resample(positive, column, measure, n_resamples, random_state)
        precision_ends, break_even_ends, held_out_ends = np.nanquantile(
            draws, tails, 0
        ).T
        auc = auc_interval(positive, column, confidence=confidence)
        measures[name, "roc_auc"] = auc.value, auc.low, auc.high
        measures[name, "average_precision"] = swept.average_precision, *precision_ends
        measures[name, "break_even"] = swept.break_even, *break_even_ends
        best = swept.best_cutoff(measure)
        rates = [swept.at(best.cutoff).measure(m) for m in ("precision", "recall")]
        held_out = np.nanmean(draws[:, 2])
        cutoffs[name] = best.cutoff, *rates, best.value, held_out, *held_out_ends

    headings = ["cutoff", "precision", "recall", "value", "held_out", "low", "high"]
    chosen = pd.DataFrame.from_dict(cutoffs, orient="index", columns=headings)
    model = (chosen["held_out"] * (1 if measure.greater_is_better else -1)).idxmax()
    index = pd.MultiIndex.from_tuples(measures, names=["model", "measure"])
    return Report(
        pd.DataFrame(list(measures.values()), index, ["value", "low", "high"]),
        _compare_pairs(positive, columns, confidence),
        chosen,
        model,
        cutoffs[model][0],
        measure,
        sweeps,
    )


def _resample(
    positive: Flags, scores: Array, measure: Measure, n_resamples: int, seed: int
) -> Floats:
    """For each resample: average precision, BEP, and the out-of-bag measure."""
    order = np.argsort(scores, kind="stable")
    positive, scores = positive[order], scores[order]
    cutoffs, places = np.unique(scores, return_inverse=True)
    classes = np.flatnonzero(positive), np.flatnonzero(~positive)
    random, draws = np.random.RandomState(seed), []
    for _ in range(n_resamples):
        times = np.empty(len(scores))
        for rows in classes:
            drawn = random.randint(len(rows), size=len(rows))
            times[rows] = np.bincount(drawn, minlength=len(rows))
        inside = sweep_of_places(cutoffs, places, positive, times, True)
        with warnings.catch_warnings(action="ignore"):
            flagged = scores >= inside.best_cutoff(measure).cutoff
        left_out = times == 0
        tn, fp, fn, tp = np.bincount((2 * positive + flagged)[left_out], minlength=4)
        # Scaled up to all the rows, for measures that are totals and not rates.
        counts = np.array([tp, fp, fn, tn]) * len(scores) / max(left_out.sum(), 1)
        held_out = measure._quietly(*counts)
        draws.append((inside.average_precision, inside.break_even, held_out))
    return np.array(draws)


def _compare_pairs(
    positive: Flags, columns: dict[str, Array], confidence: float
) -> pd.DataFrame:
    pairs = list(combinations(columns, 2))
    tests = [
        asdict(delong_test(positive, columns[a], columns[b], confidence=confidence))
        for a, b in pairs
    ]
    table = pd.DataFrame(
        tests,
        pd.MultiIndex.from_tuples(pairs, names=["a", "b"]),
        ["difference", "low", "high", "statistic", "pvalue"],
        dtype=float,
    )
    rising = table["pvalue"].sort_values()
    table["pvalue_holm"] = (
        (rising * np.arange(len(pairs), 0, -1)).cummax().clip(upper=1)
    )
    return table
