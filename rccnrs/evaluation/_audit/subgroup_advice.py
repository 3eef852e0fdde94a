"""In which subgroups the best model fares differently, in plain words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from .._intervals import Interval
from .task import MIN_ROWS_PER_CLASS, Task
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
    task: Task, measures: pd.DataFrame, sizes: pd.DataFrame, *, is_recommended: bool
) -> Iterator[str]:
    small = sizes.index[sizes["too_small"]]
    judged = measures.drop(index=small, level="subgroup")
    # Under a bound, the rules without a model are seldom a choice that the user has.
    if is_recommended and not task.bounds:
        yield from _where_it_gains_nothing(task, judged, sizes)
    largest = sizes["rows"].idxmax()
    if largest not in small:
        yield from _on_gaps(task, judged, largest)
    if len(small):
        yield (
            f"Too small to judge, with under {MIN_ROWS_PER_CLASS} rows of a class or "
            f"all from one group: subgroup {listed(small)}."
        )


def _where_it_gains_nothing(
    task: Task, judged: pd.DataFrame, sizes: pd.DataFrame
) -> Iterator[str]:
    sign, name = task.measure._sign, task.measure.name
    best_rule = (sign * sizes[["flag_none", "flag_all"]]).max(axis=1)
    behind = [
        subgroup
        for (subgroup, measure), value in judged["value"].items()
        if measure == name and sign * value <= best_rule[subgroup]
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
