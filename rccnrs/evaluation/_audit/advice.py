"""What a reader should know beside the verdict, in plain words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .._calibration import Calibration
from .._intervals import Interval
from .._measures import as_measure
from .comparisons import Audits
from .one_model import ModelAudit
from .task import MIN_ROWS_PER_CLASS
from .wording import (
    counted,
    listed,
    percent,
    percent_interval,
    positive_class,
    show_interval,
)

# A fault of calibration is named only if it is both shown and large enough to matter.
SLOPE_ALLOWED = (0.9, 1.1)
INTERCEPT_ALLOWED = (-0.1, 0.1)
GAP_ALLOWED = 0.02
SHARE_OF_ROWS_ALLOWED = 0.2

_GAPS_NAMED = {
    "recall": "recall",
    "fpr": "false positive rate",
    "precision": "precision",
    "roc_auc": "AUC",
    "slope": "calibration slope",
    "intercept": "calibration intercept",
}
_MOST_GAPS_NAMED = 5


def what_to_expect(best: ModelAudit) -> Iterator[str]:
    """How the best cut-off should do on new rows, and if it keeps the bounds."""
    recall, precision = (
        best.on_new_rows(as_measure(m)) for m in ("recall", "precision")
    )
    label = positive_class(best.task.pos_label)
    if np.isnan(precision.value):
        yield "At that cut-off it flags none of these rows."
    else:
        yield (
            f"On new rows, expect it to find {percent_interval(recall)} of those that "
            f"are {label}, and to be right about {percent_interval(precision)} of "
            "those that it flags."
        )
    for bound in best.task.bounds:
        found = best.on_new_rows(bound.measure)
        if not (
            found.high <= bound.limit if bound.is_ceiling else found.low >= bound.limit
        ):
            yield (
                f"These rows do not assure {bound}: on new rows, expect "
                f"{show_interval(found)}."
            )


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
            f"of {listed(close)}, so other grounds may decide between them."
        )
    if alike:
        yield f"These rows cannot tell its AUC from that of {listed(alike)}."

    backwards = [
        n for n, audit in audits.items() if audit.ranking["roc_auc"].high < 0.5
    ]
    if backwards:
        yield (
            f"The scores of {listed(backwards)} rank the rows backwards. They may be "
            f"scores for the other class, and not for {task.pos_label!r}."
        )


def on_probabilities(audits: Audits, best: Any) -> Iterator[str]:
    faults = {
        name: _fault_of(audit.calibration)
        for name, audit in audits.items()
        if audit.calibration
    }
    own = audits[best].calibration
    if own and faults[best]:
        yield (
            f"The probabilities of {best} cannot be trusted: {faults[best]}. Use them "
            "only to rank rows, or recalibrate them on other rows."
        )
    elif own:
        slope = Interval(*own.measures.loc["slope"])
        detail = (
            "" if np.isnan(slope.value) else f": their slope is {show_interval(slope)}"
        )
        yield f"These rows show no clear fault in the probabilities of {best}{detail}."

    sound = [name for name, fault in faults.items() if not fault and name != best]
    if sound and faults.get(best):
        yield (
            f"If you need probabilities, those of {listed(sound)} show no clear fault."
        )

    others = [name for name, fault in faults.items() if fault and name != best]
    for name in others[:3]:
        yield f"The probabilities of {name} cannot be trusted: {faults[name]}."
    if others[3:]:
        yield f"Nor can those of {listed(others[3:])}."


def _fault_of(found: Calibration) -> str | None:
    if found.n_certain_and_wrong:
        rows = counted(found.n_certain_and_wrong, "row")
        return f"it was certain, with a probability of 0 or 1, and wrong on {rows}"
    faults = []
    for name, (least, most), if_below, if_above in [
        ("slope", SLOPE_ALLOWED, "too extreme", "too timid"),
        ("intercept", INTERCEPT_ALLOWED, "too high", "too low"),
    ]:
        line = Interval(*found.measures.loc[name])
        if line.high < least or line.low > most:
            word = if_below if line.high < least else if_above
            faults.append(f"{word}, with a calibration {name} of {show_interval(line)}")
    if faults:
        return f"they are {', and '.join(faults)}"

    curve = found.curve
    outside = np.maximum(
        curve["low"] - curve["probability"], curve["probability"] - curve["high"]
    )
    share = curve["rows"][outside > GAP_ALLOWED].sum() / curve["rows"].sum()
    if share >= SHARE_OF_ROWS_ALLOWED:
        return (
            f"they lie outside the calibration curve's band for {percent(share)} of "
            "the rows"
        )
    return None


def on_subgroups(
    measures: pd.DataFrame, sizes: pd.DataFrame, confidence: float
) -> Iterator[str]:
    largest = sizes["rows"].idxmax()
    small = sizes.index[sizes["too_small"]]
    gaps = {
        (subgroup, measure): Interval(line["gap"], line["gap_low"], line["gap_high"])
        for (subgroup, measure), line in measures.dropna(subset="gap").iterrows()
        if measure in _GAPS_NAMED and subgroup not in small
    }
    shown = [key for key, gap in gaps.items() if gap.excludes(0, confidence, len(gaps))]
    for subgroup, measure in shown[:_MOST_GAPS_NAMED]:
        own, theirs = (measures.loc[(s, measure), "value"] for s in (subgroup, largest))
        yield (
            f"The {_GAPS_NAMED[measure]} is {own:.3f} in subgroup {subgroup}, against "
            f"{theirs:.3f} in {largest}: a gap of "
            f"{show_interval(gaps[subgroup, measure])}."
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
    if len(small):
        yield (
            f"Too small to judge, with under {MIN_ROWS_PER_CLASS} rows of a class or "
            f"all from one group: subgroup {listed(small)}."
        )
