"""What every model in a two-class report is judged on, and for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._base.types import Flags, Floats
from .._counts.formulas import Cost
from .._counts.measures import Measure
from .._ranking.cutoffs import Bound
from .._uncertainty.sample import Units

MIN_ROWS_PER_CLASS = 5
FLAG_ALL, FLAG_NONE = "flag everyone", "flag nobody"


@dataclass(frozen=True, eq=False)
class Task:
    """The checked arguments of ``report`` that all models share."""

    positive: Flags
    pos_label: Any
    neg_label: Any
    units: Units
    measure: Measure
    bounds: list[Bound]
    cutoffs_are_given: bool
    confidence: float
    n_resamples: int
    random_state: Any

    @property
    def costs(self) -> dict[str, float] | None:
        formula = self.measure.formula
        if not isinstance(formula, Cost):
            return None
        return {"fp": formula.false_alarm, "fn": formula.miss}

    def baseline_values(self, positive: Flags) -> dict[str, float]:
        """The measure, on rows of these classes, of each rule that needs no model."""
        rules = baseline_counts(positive.sum(), (~positive).sum())
        return {
            rule: float(self.measure._quietly(*counts))
            for rule, counts in rules.items()
        }


def fewest_of_a_class(positive: Flags) -> int:
    return int(min(positive.sum(), (~positive).sum()))


def baseline_counts(positives: Any, negatives: Any) -> dict[str, Floats]:
    """tp, fp, fn and tn of the two rules that need no model."""
    none = np.zeros_like(positives)
    return {
        FLAG_NONE: np.array([none, none, positives, negatives], dtype=float),
        FLAG_ALL: np.array([positives, negatives, none, none], dtype=float),
    }
