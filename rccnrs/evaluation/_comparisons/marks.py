"""Models that were given a mark on each item, as in a benchmark."""

from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.columns import as_columns, as_numbers, holds_several_models, named_models
from ..._base.confidence import margin as margin_of_error
from ..._base.limits import check_model_limit
from ..._base.text import counted, html_text, quoted, show_number
from ..._base.types import Floats
from .._uncertainty.intervals import (
    Interval,
    paired_error,
    proportion_interval,
    variance_of,
)
from .._uncertainty.sample import Sample
from .gate import Gate
from .paired import t_test
from .strays import refuse_numbering


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What :func:`compare` found.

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
    """

    means: pd.DataFrame
    differences: pd.DataFrame
    passed: bool | None
    baseline: Any
    verdict: str

    def __repr__(self) -> str:
        tables = [
            f"{title}\n{table.to_string(float_format=show_number)}"
            for title, table in self._tables()
        ]
        return "\n\n".join([fill(self.verdict, 80), *tables])

    def _repr_html_(self) -> str:
        parts = [f"<p>{html_text(self.verdict)}</p>"]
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
    confidence: float = 0.95,
) -> Comparison:
    """Compare models by their marks on the same items, where higher is better.

    Parameters
    ----------
    marks : DataFrame or mapping
        A column for each model, of up to 200, and a row for each item. A mark is 0 or 1
        for wrong or right, or any other number, such as a judge's grade.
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
    columns = list(map(_as_marks, titled, as_columns(**titled)))
    refuse_numbering("marks", dict(zip(given, columns, strict=True)))
    sample = Sample.of(groups, len(columns[0]), **titled)
    sample, kept = sample.weighted_by(sample_weight, **titled)
    if (sample.n_clusters or sample.n_rows) < 2:
        raise ValueError("marks must have at least two items, in two or more groups.")
    sample.warn_if_few_clusters(np.zeros(sample.n_rows))
    table = {name: column[kept] for name, column in zip(given, columns, strict=True)}

    reference = gate.baseline if gate else next(iter(table))
    means = {name: _mean(own, sample, confidence) for name, own in table.items()}
    span = float(np.ptp(list(table.values())))
    differences = {
        name: _difference(own - table[reference], span, sample, confidence)
        for name, own in table.items()
        if name != reference
    }
    gains = {name: Interval(*line[:3]) for name, line in differences.items()}
    how = (
        f" in {sample.n_clusters:,} groups"
        if sample.n_clusters
        else ", taken as independent"
    )
    about = (
        f"There are {counted(sample.n_rows, 'item')}{how}. Every range is a "
        f"{100 * confidence:g}% confidence interval."
    )
    return Comparison(
        _frame(means, [*Interval._fields]),
        _frame(differences, [*Interval._fields, "pvalue"]),
        gate.lets_through(gains) if gate else None,
        reference,
        f"{gate.verdict(gains, 'mean mark')} {about}" if gate else about,
    )


def _by_model(marks: Any) -> dict[Any, Any]:
    if not holds_several_models(marks):
        raise ValueError(
            "marks must be a data frame or a mapping, with a column for each model, "
            f"and not a {type(marks).__name__}."
        )
    given = named_models("marks", marks)
    check_model_limit("marks", len(given))
    return given


def _as_marks(title: str, column: Any) -> Floats:
    numbers = as_numbers(title, column).astype(float)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{title} must be finite, since its mean is wanted.")
    return numbers


def _mean(marks: Floats, sample: Sample, confidence: float) -> Interval:
    value, variance = sample.mean(marks), variance_of(_influence(marks, sample))
    if marks.min() >= 0 and marks.max() <= 1:
        return proportion_interval(value, variance, sample.effective_size(), confidence)
    half_width = margin_of_error(variance.error, confidence, max(variance.df, 1))
    return Interval(value, value - half_width, value + half_width)


def _difference(
    differences: Floats, span: float, sample: Sample, confidence: float
) -> list[float]:
    """Its value, ends and p-value. ``span`` is how far apart two marks can be."""
    # The made-up rows differ by as much as the real ones that differ at all.
    typical = (
        float(np.sqrt(np.mean(differences[differences != 0] ** 2)))
        if differences.any()
        else span or 1
    )
    error = paired_error(
        _influence(differences, sample), typical * sample.share_of_a_row
    )
    test = t_test(
        sample.mean(differences), error, confidence, sample.degrees_of_freedom
    )
    return [test.difference, test.low, test.high, test.pvalue]


def _influence(values: Floats, sample: Sample) -> Floats:
    """The delete-one jackknife's, for G clusters: (G - 1)/G · (mean - mean without it).

    The plain influence of a cluster with a share h of the weight is too small by a
    factor of 1 - h, since it draws the mean towards itself.
    """
    shares = sample.by_cluster(np.ones(sample.n_rows)) / sample.total_weight
    return sample.influence_on_mean(values) * (1 - 1 / len(shares)) / (1 - shares)


def _frame(lines: dict[Any, Any], columns: list[str]) -> pd.DataFrame:
    index = pd.Index(list(lines), name="model")
    return pd.DataFrame(list(map(list, lines.values())), index, columns, dtype=float)
