"""What to expect of the best model, and how its rivals compare, in plain words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.text import quoted, show_number
from .._counts.measures import as_measure
from .._ranking.cutoffs import merit_of
from .._uncertainty.intervals import Interval
from .comparisons import Audits
from .one_model import ModelAudit
from .verdict import RULES, cutoff_in
from .wording import listed, percent_interval, positive_class, show_interval


def on_the_gain(best: ModelAudit) -> Iterator[str]:
    """What a recommended model gains over having none, or what its bounds cost."""
    task, measure = best.task, best.task.measure
    expected = best.on_new_rows(measure)
    values = task.baseline_values(task.positive)
    against = [
        f"{show_number(value)} for {RULES[rule]}"
        for rule, value in values.items()
        if not np.isnan(value)
    ]
    sentence = f"On new rows, expect its {measure.name} to be {show_interval(expected)}"
    yield f"{sentence}, against {listed(against)}." if against else f"{sentence}."

    # Whoever asks for the fewest false alarms knows that flagging nobody has none.
    if task.costs:
        for rule, cost in values.items():
            if cost < expected.value:
                yield (
                    f"So {RULES[rule]} would cost less. The model is recommended only "
                    f"because you asked for {listed(task.bounds)}."
                )


def on_the_cutoff_given(best: ModelAudit) -> Iterator[str]:
    task, measure, swept = best.task, best.task.measure, best.swept
    top = merit_of(swept._counts, measure, task.bounds).max()
    given = best.on_new_rows(measure)
    best_end = given.high if measure.greater_is_better else given.low
    if top > measure._sign * best_end:
        cutoff = swept._best_within(measure, task.bounds).cutoff
        yield (
            "Another cut-off may do better: on these rows, which flatter it, the "
            f"{measure.name} at {cutoff_in(swept, cutoff, is_given=False)} is "
            f"{show_number(measure._sign * top)}. To judge that choice fairly, run the "
            "report again with no cut-off given."
        )


def what_to_expect(best: ModelAudit) -> Iterator[str]:
    """How the best cut-off should do on new rows, and if it keeps the bounds."""
    recall, precision = (
        best.on_new_rows(as_measure(m)) for m in ("recall", "precision")
    )
    label = positive_class(best.task.pos_label)
    if np.isnan(precision.value):
        yield "It flags none of these rows."
    else:
        yield (
            f"Expect it to find {percent_interval(recall)} of the rows that are "
            f"{label}, and to be right about {percent_interval(precision)} of those "
            "that it flags."
        )
    for bound in best.task.bounds:
        found = best.on_new_rows(bound.measure)
        ends_within = [
            end <= bound.limit if bound.is_ceiling else end >= bound.limit
            for end in (found.low, found.high)
        ]
        if not all(ends_within):
            doubt = "These rows do not assure" if any(ends_within) else "It misses"
            yield f"{doubt} {bound}: on new rows, expect {show_interval(found)}."


def on_rivals(
    audits: Audits, best: Any, comparisons: pd.DataFrame, differences: pd.DataFrame
) -> Iterator[str]:
    task = audits[best].task
    failing = [name for name, audit in audits.items() if not audit.meets_bounds]
    if failing and not task.cutoffs_are_given:
        yield (
            f"No cut-off of {listed(failing)} has {listed(task.bounds)}. The tables "
            "show the best without that bound."
        )
    elif failing and best not in failing:
        yield (
            f"At the cut-off given, {listed(failing)} cannot meet "
            f"{listed(task.bounds)}."
        )

    rivals = [name for name in audits if name != best and name not in failing]
    gaps = {
        name: Interval(*differences.loc[name, task.measure.name]) for name in rivals
    }
    close = [
        name
        for name, gap in gaps.items()
        if not gap.excludes(0, task.confidence, len(rivals))
    ]
    unsure = comparisons.index[~(comparisons["pvalue_holm"] < 1 - task.confidence)]
    alike = [b if a == best else a for a, b in unsure if best in (a, b)]
    if close:
        yield (
            f"These rows cannot show that its {task.measure.name} is better than that "
            f"of {listed(close)}."
        )
    if alike:
        yield f"These rows cannot tell its AUC from that of {listed(alike)}."

    backwards = [
        n for n, audit in audits.items() if audit.ranking["roc_auc"].high < 0.5
    ]
    if backwards:
        yield (
            f"The scores of {listed(backwards)} rank the rows backwards. They may be "
            f"scores for the other class, and not for {quoted(task.pos_label)}."
        )
