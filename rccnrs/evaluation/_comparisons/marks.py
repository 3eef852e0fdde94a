"""Models that were given a mark on each item, as in a benchmark."""

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.columns import (
    as_columns,
    as_scores,
    grades_of,
    holds_several_models,
    named_models,
)
from ..._base.confidence import margin as margin_of_error
from ..._base.limits import check_model_limit
from ..._base.text import counted, html_text, listed, quoted, show_number
from ..._base.types import Floats
from .._uncertainty.differences import Measured, PairedTest
from .._uncertainty.intervals import (
    Interval,
    proportion_interval,
    variance_of,
)
from .._uncertainty.sample import Sample
from .._uncertainty.subgroups import Subgroups
from .gate import Contest, Gate
from .strays import refuse_numbering

_METHODS = {
    "Means": "Variances are the jackknife's, over items or groups. Marks from 0 to 1 "
    "have Agresti and Coull's interval, and others a t interval.",
    "Differences": "They are paired, item by item, and have a score interval. In a "
    "gate it allows for groups on which a model fails wholly, and which this sample "
    "happens to lack. A model passes if all of it is better than a loss of the margin, "
    "and if it is not shown to lose more than that in any subgroup.",
}


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What :func:`compare` found. Print it, or pass it to ``display.save_report``.

    Attributes
    ----------
    means : DataFrame
        Each model's mean mark as ``value``, with its interval from ``low`` to ``high``.
    differences : DataFrame
        The same for each other model's marks minus those of ``baseline``, item by item,
        with a two-sided ``pvalue`` for there being no difference.
    passed : bool or None
        Whether every other model is shown to be no worse than the baseline by more than
        the margin. It is None if no baseline was named.
    baseline : str
        The model from which the differences are measured.
    verdict : str
        What was compared, and whether it passed, in words.
    margin : float or None
        The margin of the gate.
    """

    means: pd.DataFrame
    differences: pd.DataFrame
    passed: bool | None
    baseline: Any
    verdict: str
    margin: float | None = None

    @property
    def methods(self) -> dict[str, str]:
        """How each part was computed, in words."""
        return dict(_METHODS)

    def __repr__(self) -> str:
        tables = [
            f"{title}\n{table.to_string(float_format=show_number)}"
            for title, table in self._tables()
        ]
        return "\n\n".join([fill(self.verdict, 80), *tables])

    def _repr_html_(self) -> str:
        parts = [f'<p class="verdict">{html_text(self.verdict)}</p>']
        for title, table in self._tables():
            safe = table.rename(index=lambda name: html_text(str(name)))
            cells = safe.to_html(escape=False, float_format=show_number, border=0)
            parts += [f"<p>{html_text(title)}</p>", cells]
        return "".join(parts)

    def _tables(self) -> list[tuple[str, pd.DataFrame]]:
        tables = {"Mean marks": self.means, f"Minus {self.baseline}": self.differences}
        return [(title, table) for title, table in tables.items() if len(table)]


def compare(
    marks: Any,
    *,
    baseline: Any = None,
    margin: float = 0,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    by: Any = None,
    separately: bool = False,
    confidence: float = 0.95,
) -> Comparison:
    """Compare models by their marks on the same items, where higher is better.

    Parameters
    ----------
    marks : DataFrame or mapping
        A column for each model, of up to 200, and a row for each item. A mark is 0 or 1
        for wrong or right, or any other number, such as a judge's grade. The grades of
        an ordered categorical count as 0, 1, 2 and so on.
    baseline : str, default=None
        The model that the others must match. Without one there is no gate, and the
        differences are from the first model.
    margin : float, default=0
        How much lower than the baseline's a mean may be. At 0 it must be shown higher.
    groups : array-like of shape (n_items,), default=None
        What each item shares with others, such as its passage. Several samples of one
        question are rows of one group.
    sample_weight : array-like of shape (n_items,), default=None
        How many items of the population each row stands for, as in :func:`report`.
    by : array-like, mapping or DataFrame, default=None
        Each item's subgroup, such as its topic. A model does not pass if it is shown to
        be worse than the baseline in one, by more than the margin.
    separately : bool, default=False
        Judge each column of ``by`` on its own, and do not cross them.
    confidence : float, default=0.95
        The level of the intervals. The gate reads their lower ends.

    Returns
    -------
    Comparison
        The means, the paired differences, and whether the gate was passed. Each
        interval and p-value is for one model, and does not allow for the others.

    See Also
    --------
    multiclass_report : For predicted classes, which show more than right or wrong.
    rank_test : For one result on each of several tables.

    Examples
    --------
    >>> from rccnrs.evaluation import compare
    >>> marks = {"old": [1, 0, 1, 0, 1] * 20, "new": [1, 1, 1, 0, 1] * 20}
    >>> found = compare(marks, baseline="old")
    >>> found.passed, found.differences.loc["new", ["value", "low"]].round(3).tolist()
    (True, [0.2, 0.115])
    """
    given = _by_model(marks)
    gate = Gate.of(baseline, margin, list(given))
    titled = {f"marks[{quoted(name)}]": column for name, column in given.items()}
    grades = _shared_grades(given.values())
    columns = [
        _as_marks(title, column, grades)
        for title, column in zip(titled, as_columns(**titled), strict=True)
    ]
    refuse_numbering("marks", dict(zip(given, columns, strict=True)))
    sample = Sample.of(groups, len(columns[0]), **titled)
    sample, kept = sample.weighted_by(sample_weight, **titled)
    if (sample.n_clusters or sample.n_rows) < 2:
        raise ValueError("marks must have at least two items, in two or more groups.")
    sample.warn_if_few_clusters(np.zeros(sample.n_rows))
    table = {name: column[kept] for name, column in zip(given, columns, strict=True)}

    if by is not None and not gate:
        raise ValueError("Subgroups are for the gate, so name a baseline too.")
    partitions = Subgroups.of(by, sample, kept, separately, **titled)

    reference = gate.baseline if gate else next(iter(table))
    lowest, highest = _scale_of(table, grades)

    def measured(name: Any, rows: Any = None) -> Measured:
        own, part = table[name], sample if rows is None else sample.subgroup(rows)
        # The made-up rows differ by as much as the real ones that differ at all.
        gaps = (own - table[reference])[own != table[reference]]
        typical = np.sqrt(np.mean(gaps**2)) if len(gaps) else highest - lowest
        own = own if rows is None else own[rows]
        influence = _influence(own, part)
        return Measured(
            _mean(own, influence, part, confidence, max(len(grades or []) - 1, 1)),
            influence,
            0 if name == reference else typical * part.share_of_a_row,
            (highest - lowest) / part.total_weight,
            part,
        )

    def contests(name: Any, rows: Any) -> list[Contest]:
        return [(measured(name, rows), measured(reference, rows), 1)]

    means = {name: measured(name) for name in table}
    tests = {
        name: own.minus(means[reference], confidence, sign=int(bool(gate)))
        for name, own in means.items()
        if name != reference
    }
    differences, span = _frame(tests, PairedTest), highest - lowest
    differences[["low", "high"]] = differences[["low", "high"]].clip(-span, span)
    passed, verdict = None, _about(sample, confidence, grades)
    if gate:
        gate.refuse_if_open(means[reference].interval, lowest, highest, "mean mark")
        losses = gate.losses_in_subgroups(contests, tests, partitions, confidence)
        gains = {name: test.interval for name, test in tests.items()}
        passed, opening = gate.decide(gains, losses, "mean mark")
        verdict = f"{opening} {verdict}"
    return Comparison(
        _frame({name: each.interval for name, each in means.items()}, Interval),
        differences.drop(columns="statistic"),
        passed,
        reference,
        verdict,
        gate.margin if gate else None,
    )


def _about(sample: Sample, confidence: float, grades: list[Any] | None) -> str:
    n_groups = sample.n_clusters
    how = f" in {n_groups:,} groups" if n_groups else ", taken as independent"
    counting = [f"{quoted(grade)} as {n}" for n, grade in enumerate(grades or [])]
    return (
        f"There are {counted(sample.n_rows, 'item')}{how}. Every range is a "
        f"{100 * confidence:g}% confidence interval."
    ) + (f" It counts {listed(counting, 12)}." if grades else "")


def _by_model(marks: Any) -> dict[Any, Any]:
    if not holds_several_models(marks):
        raise ValueError(
            "marks must be a data frame or a mapping, with a column for each model, "
            f"and not a {type(marks).__name__}."
        )
    given = named_models("marks", marks)
    check_model_limit("marks", len(given))
    return given


def _shared_grades(columns: Iterable[Any]) -> list[Any] | None:
    first, *others = map(grades_of, columns)
    if any(grades != first for grades in others):
        raise ValueError(
            "The columns of marks list different grades. Give them all one ordered "
            "pandas.CategoricalDtype."
        )
    return first


def _scale_of(
    table: dict[Any, Floats], grades: list[Any] | None
) -> tuple[float, float]:
    """The worst mark and the best. A failed item may get 0, though none here did."""
    if grades:
        return 0, len(grades) - 1
    lowest, highest = np.min([*table.values()]), np.max([*table.values()])
    return (0, max(highest, 1)) if lowest >= 0 else (lowest, max(highest, 0))


def _as_marks(title: str, column: Any, grades: list[Any] | None) -> Floats:
    numbers = as_scores(title, column, grades).astype(float)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{title} must be finite, since its mean is wanted.")
    return numbers


def _mean(
    marks: Floats, influence: Floats, sample: Sample, confidence: float, top: float
) -> Interval:
    """Marks from 0 to ``top`` count as shares of it. So do any that never vary."""
    value, variance = sample.mean(marks), variance_of(influence)
    top = top if variance.value else max(top, value)
    if marks.min() >= 0 and marks.max() <= top:
        size, variance = sample.effective_size(), variance_of(influence / top)
        share = proportion_interval(value / top, variance, size, confidence)
        return Interval(value, top * share.low, top * share.high)
    half_width = margin_of_error(variance.error, confidence, max(variance.df, 1))
    return Interval(value, value - half_width, value + half_width)


def _influence(values: Floats, sample: Sample) -> Floats:
    """The delete-one jackknife's, for G clusters: (G - 1)/G · (mean - mean without it).

    The plain influence of a cluster with a share h of the weight is too small by a
    factor of 1 - h, since it draws the mean towards itself.
    """
    shares = sample.by_cluster(np.ones(sample.n_rows)) / sample.total_weight
    factors: Floats = (1 - 1 / len(shares)) / (1 - shares).clip(min=1e-12)
    return sample.influence_on_mean(values) * factors


def _frame(lines: dict[Any, Any], kind: Any) -> pd.DataFrame:
    index, columns = pd.Index(list(lines), name="model"), list(kind._fields)
    return pd.DataFrame(list(map(list, lines.values())), index, columns, dtype=float)
