"""In which subgroups the best model fares differently, in plain words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.types import Flags
from .._ranking.cutoffs import TOLERANCE
from .._uncertainty.intervals import Interval
from .one_model import ModelAudit
from .subgroups import Subgroups, reference_of
from .task import MIN_ROWS_PER_CLASS, Task
from .verdict import RULES, gain_over
from .wording import counted, listed, show_interval

_GAPS_NAMED = {
    "recall": "recall",
    "fpr": "false positive rate",
    "precision": "precision",
    "roc_auc": "AUC",
    "slope": "calibration slope",
    "intercept": "calibration intercept",
}
_MOST_GAPS_NAMED = 5


def on_subgroups(
    task: Task, measures: pd.DataFrame, sizes: pd.DataFrame
) -> Iterator[str]:
    small = sizes.index[sizes["too_small"]]
    judged = measures.drop(index=small, level="subgroup")
    yield from _on_gaps(task, judged, reference_of(measures))
    if len(small):
        yield (
            f"Too small to judge, with under {MIN_ROWS_PER_CLASS} rows of a class or "
            f"all from one group: subgroup {listed(small)}."
        )


def where_it_gains_nothing(
    best: ModelAudit, subgroups: Subgroups, sizes: pd.DataFrame
) -> Iterator[str]:
    """Among many subgroups some gain nothing by chance, so it must stand out too."""
    task, name = best.task, best.task.measure.name
    places = np.flatnonzero(~sizes["too_small"])

    def stands_out(rows: Flags, rule: str) -> bool:
        gain = gain_over(rule, task.measure)
        own = best.decisions.take(rows).interval(gain, task.confidence)
        if not own.value <= TOLERANCE:
            return False
        gap = own.minus(best.decisions.take(~rows).interval(gain, task.confidence))
        return gap.value < 0 and gap.excludes(0, task.confidence, len(places))

    behind = [
        subgroups.names[place]
        for place in (places if len(sizes) > 1 else [])
        if any(stands_out(subgroups.of_row == place, rule) for rule in RULES)
    ]
    if behind:
        yield (
            f"In subgroup {listed(behind)}, its {name} on these rows is no better than "
            "that of flagging nobody or everyone."
        )


def _on_gaps(task: Task, judged: pd.DataFrame, largest: Any) -> Iterator[str]:
    gaps = {
        (subgroup, measure): Interval(line["gap"], line["gap_low"], line["gap_high"])
        for (subgroup, measure), line in judged.dropna(subset="gap").iterrows()
        if measure in _GAPS_NAMED
    }
    shown = [
        key for key, gap in gaps.items() if gap.excludes(0, task.confidence, len(gaps))
    ]
    for subgroup, measure in shown[:_MOST_GAPS_NAMED]:
        own, gap = judged.loc[(subgroup, measure), "value"], gaps[subgroup, measure]
        yield (
            f"The {_GAPS_NAMED[measure]} is {own:.3f} in subgroup {subgroup}, against "
            f"{own - gap.value:.3f} in {largest}: a gap of {show_interval(gap)}."
        )
    if len(shown) > _MOST_GAPS_NAMED:
        yield (
            "The tables show "
            f"{counted(len(shown) - _MOST_GAPS_NAMED, 'more clear gap')}."
        )
    if gaps and not shown:
        yield (
            "No gap between subgroups is clear on these rows. The tables show how "
            "large one could still be."
        )
