"""One model in each part of the population, at the cut-off that all parts share."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..._base.column_names import name_of
from ..._base.columns import (
    as_columns,
    by_model,
    declared_order,
    holds_several_models,
    model_name,
)
from ..._base.labels import find_gaps, plain
from ..._base.limits import MAX_SUBGROUPS, check_limit
from ..._base.text import unused_name
from ..._base.types import Flags, Positions
from .._counts.formulas import prevalence
from .._counts.measures import Measure, as_measure
from .._probabilities.calibration import calibration_measures
from .._ranking.auc import Placements
from .._uncertainty.intervals import UNKNOWN, Interval
from .frames import frame_of
from .one_model import ModelAudit
from .task import MIN_ROWS_PER_CLASS, fewest_of_a_class

_SHARES = [
    Measure("prevalence", prevalence),
    *map(as_measure, ["recall", "fpr", "precision"]),
]
_OF_CALIBRATION = ("brier", "slope", "intercept")
_COLUMNS = [*Interval._fields, "gap", "gap_low", "gap_high"]


@dataclass(frozen=True, eq=False)
class Subgroups:
    names: list[Any]
    of_row: Positions
    columns: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, by: Any, y_true: Any) -> Self:
        """From one column, or from every combination of several that occurs."""
        columns = by_model(by) if holds_several_models(by) else {name_of(by): by}
        first, *others = (cls._of_column(each, y_true) for each in columns.values())
        for other in others:
            first = first._crossed_with(other)
        return replace(first, columns=[str(n) for n in columns if n is not None])

    @classmethod
    def _of_column(cls, by: Any, y_true: Any) -> Self:
        _, column = as_columns(y_true=y_true, by=by)
        given = ~find_gaps(column)
        codes, distinct = pd.factorize(column[given])
        _check_number(len(distinct) + (not given.all()))
        found = [_as_name(value) for value in pd.Index(distinct)]
        order = [name for name in declared_order(by) or [] if name in found]
        names = order or sorted(found, key=lambda name: (type(name) is str, name))

        of_row = np.full(len(column), len(names))
        of_row[given] = np.array([names.index(name) for name in found], int)[codes]
        missing = unused_name("(missing)", names)
        return cls(names if given.all() else [*names, missing], of_row)

    def _crossed_with(self, other: Self) -> Self:
        width = len(other.names)
        cells, of_row = np.unique(
            self.of_row * width + other.of_row, return_inverse=True
        )
        _check_number(len(cells))
        names: list[str] = []
        for first, second in zip(*divmod(cells, width), strict=True):
            names.append(
                unused_name(f"{self.names[first]}, {other.names[second]}", names)
            )
        return type(self)(names, of_row)


def _as_name(value: Any) -> Any:
    # One gap is enough to turn a column of whole numbers into floats.
    value = model_name(plain(value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_number(n_subgroups: int) -> None:
    remedy = "Cut amounts into bands with pandas.cut. If these are people, use groups."
    check_limit("by", n_subgroups, MAX_SUBGROUPS, "subgroups", remedy)


def subgroup_sizes(subgroups: Subgroups, audit: ModelAudit) -> pd.DataFrame:
    task = audit.task
    lines = []
    for place in range(len(subgroups.names)):
        rows = subgroups.of_row == place
        positive = task.positive[rows]
        flag_none, flag_all = task.baseline_values(positive).values()
        lines.append(
            {
                "rows": len(positive),
                "positives": int(positive.sum()),
                "too_small": _is_too_small(audit, rows),
                "flag_none": flag_none,
                "flag_all": flag_all,
            }
        )
    return pd.DataFrame(lines, pd.Index(subgroups.names, name="subgroup"))


def subgroup_measures(
    subgroups: Subgroups, audit: ModelAudit, sizes: pd.DataFrame
) -> pd.DataFrame:
    """Each measure in each subgroup, and its gap to the largest that can be judged."""
    found = [_judge(audit, subgroups.of_row == p) for p in range(len(subgroups.names))]
    can_be_judged = ~sizes["too_small"] | sizes["too_small"].all()
    largest = found[(sizes["rows"] * can_be_judged).argmax()]
    lines = {}
    for name, measures in zip(subgroups.names, found, strict=True):
        for measure, own in measures.items():
            gap = UNKNOWN if measures is largest else own.minus(largest[measure])
            lines[name, measure] = [*own, *gap]
    return frame_of(lines, ["subgroup", "measure"], _COLUMNS)


def reference_of(measures: pd.DataFrame) -> Any:
    """The subgroup from which the gaps are measured, which alone has none."""
    return measures["gap"].xs("prevalence", level="measure").isna().idxmax()


def _is_too_small(audit: ModelAudit, rows: Flags) -> bool:
    positive, units = audit.task.positive[rows], audit.task.units.take(rows)
    fewest_units = units.n_holding_rarer(positive)
    return fewest_of_a_class(positive) < MIN_ROWS_PER_CLASS or fewest_units < 2


def _judge(audit: ModelAudit, rows: Flags) -> dict[str, Interval]:
    task, confidence = audit.task, audit.task.confidence
    decisions = audit.decisions.take(rows)
    positive, scores, units = decisions.positive, audit.scores[rows], decisions.units
    lines = {
        m.name: decisions.interval(m, confidence) for m in [*_SHARES, task.measure]
    }

    of_calibration = _OF_CALIBRATION if audit.calibration else ()
    if _is_too_small(audit, rows):
        return lines | dict.fromkeys(["roc_auc", *of_calibration], UNKNOWN)
    lines["roc_auc"] = Placements.of(positive, scores, units).interval(confidence)
    if of_calibration:
        found = calibration_measures(
            positive, audit.probabilities[rows], units, confidence
        )
        lines |= {name: found[name] for name in of_calibration}
    return lines
