"""The best model in each part of the population, at the cut-off that all share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...._base.types import Flags, Positions
from ..._counts.formulas import prevalence
from ..._counts.measures import Measure, as_measure
from ..._probabilities.calibration import calibration_measures
from ..._ranking.auc import Placements
from ..._ranking.cutoffs import TOLERANCE
from ..._uncertainty.intervals import UNKNOWN, Interval
from ..document import Block, Table, cell
from ..section import MIN_ROWS_PER_CLASS, Findings, Kind, Plate, Section, interval_plate
from ..tables import ENDS, frame_of, interval_tables, title_of
from ..two_classes import (
    FLAG_ALL,
    FLAG_NONE,
    RULES,
    TwoClassAudit,
    gain_over,
    without_a_model,
)
from ..wording import counted, listed, show_interval

_SHARES = [
    Measure("prevalence", prevalence),
    *map(as_measure, ["recall", "fpr", "precision"]),
]
_OF_CALIBRATION = ("brier", "slope", "intercept")
_GAP = ["gap", "gap_low", "gap_high"]
_GAPS_NAMED = {
    "recall": "recall",
    "fpr": "false positive rate",
    "precision": "precision",
    "roc_auc": "AUC",
    "slope": "calibration slope",
    "intercept": "calibration intercept",
}
_MOST_GAPS_NAMED = 5
_METHOD = (
    "Each subgroup is judged as the whole is, on its own rows. The figures are not "
    "held out, so at a chosen cut-off they are a little optimistic. A gap's interval "
    "combines the two subgroups' by Newcombe's (1998) method, which takes them as "
    "independent. The advice names a gap only if it is clear after Bonferroni's rule "
    "for all the gaps. It says that the model gains nothing in a subgroup only if its "
    "gain there is also clearly less than on the other rows, by the same rule."
)


class BySubgroup(Section):
    kind = Kind.TWO_CLASSES
    needs = "subgroups"

    def measure(self, audit: TwoClassAudit) -> dict[str, Any]:
        if audit.subgroups is None:
            return {"by": [], "subgroups": None, "subgroup_sizes": None}
        names, of_row = audit.subgroups.names, audit.subgroups.of_row
        judged = [_judge(audit, of_row == place) for place in range(len(names))]
        sizes = pd.DataFrame(
            [size for size, _ in judged], pd.Index(names, name="subgroup")
        )
        can_be_judged = ~sizes["too_small"] | sizes["too_small"].all()
        _, reference = judged[(sizes["rows"] * can_be_judged).argmax()]
        lines = {}
        for name, (_, measures) in zip(names, judged, strict=True):
            for measure, own in measures.items():
                gap = (
                    UNKNOWN if measures is reference else own.minus(reference[measure])
                )
                lines[name, measure] = [*own, *gap]
        table = frame_of(lines, ["subgroup", "measure"], [*ENDS, *_GAP])
        return {
            "by": audit.subgroups.columns,
            "subgroups": table,
            "subgroup_sizes": sizes,
        }

    def advise(self, audit: TwoClassAudit, found: Findings) -> Iterator[str]:
        too_small = found.subgroup_sizes["too_small"]
        # Under a bound, the rules without a model are seldom open to the user.
        if found.recommended and not audit.bounds and len(too_small) > 1:
            yield from _where_it_gains_nothing(audit, np.flatnonzero(~too_small))
        small = too_small.index[too_small]
        judged = found.subgroups.drop(index=small, level="subgroup")
        yield from _on_gaps(audit, judged, _reference_of(found.subgroups))
        if len(small):
            yield (
                f"Too small to judge, with under {MIN_ROWS_PER_CLASS} rows of a class "
                f"or all from one group: subgroup {listed(small)}."
            )

    def tables(self, found: Findings) -> Iterator[Block]:
        sizes, measure = found.subgroup_sizes, found.measure.name
        small = sizes.index[sizes["too_small"]]
        names = {name: f"{name} (too small to judge)" for name in small}
        sizes = sizes.rename(index=names)
        lines = found.subgroups.rename(index=names, level="subgroup")
        own = lines.xs(measure, level="measure")[ENDS].join(sizes)
        rows, beside_rules = [], []
        for name, *ends, n_rows, n_positives, _, none, everyone in own.itertuples():
            rows.append([name, f"{n_rows:,}", f"{n_positives:,}"])
            beside_rules.append([name, cell(*ends), cell(none), cell(everyone)])
        others = lines.drop(index=measure, level="measure")
        yield Block(
            f"Subgroups by {listed(found.by)}" if found.by else "Subgroups",
            f"The figures of {found.model} in each subgroup, at the one cut-off that "
            "they share.",
            [
                Table(["subgroup", "rows", "positives"], rows),
                Table(["subgroup", title_of(measure), *RULES], beside_rules),
                *interval_tables(others[ENDS], "subgroup"),
            ],
        )
        if len(sizes) > 1:
            reference = _reference_of(lines)
            gaps = lines.drop(index=reference, level="subgroup")[_GAP]
            yield Block(
                "Gaps between subgroups",
                f"Each subgroup's figure minus that of {reference}, the largest that "
                "can be judged. Among many ranges, a few will exclude 0 by chance. The "
                "advice allows for that.",
                interval_tables(gaps, "subgroup"),
            )

    def figures(self, found: Findings) -> Iterator[Plate]:
        for measure, label in [("recall", "Recall"), ("fpr", "False positive rate")]:
            lines = found.subgroups.xs(measure, level="measure")
            yield interval_plate(lines, label, f"{label} of {found.model} by subgroup")

    def method(self, audit: TwoClassAudit, found: Findings) -> dict[str, str]:
        return {"Subgroups": _METHOD}


def _judge(
    audit: TwoClassAudit, rows: Flags
) -> tuple[dict[str, Any], dict[str, Interval]]:
    """One subgroup's sizes and baselines, and its measures."""
    model, confidence = audit.winner, audit.confidence
    decisions = model.decisions.take(rows)
    positive, sample = decisions.positive, decisions.sample
    fewest_rows = min(positive.sum(), (~positive).sum())
    too_small = (
        fewest_rows < MIN_ROWS_PER_CLASS or sample.n_clusters_with_rarer(positive) < 2
    )
    rules = without_a_model(decisions.counts)
    sizes = {
        "rows": sample.n_rows,
        "positives": positive.sum(),
        "too_small": too_small,
        "flag_none": float(audit.measure._quietly(*rules[FLAG_NONE])),
        "flag_all": float(audit.measure._quietly(*rules[FLAG_ALL])),
    }

    lines = {
        m.name: decisions.interval(m, confidence) for m in [*_SHARES, audit.measure]
    }
    of_calibration = _OF_CALIBRATION if model.gives_probabilities else ()
    if too_small:
        return sizes, lines | dict.fromkeys(["roc_auc", *of_calibration], UNKNOWN)
    placed = Placements.of(positive, model.scores[rows], sample)
    lines["roc_auc"] = placed.interval(confidence)
    if of_calibration:
        found = calibration_measures(
            positive, model.probabilities[rows], sample, confidence
        )
        lines |= {name: found[name] for name in of_calibration}
    return sizes, lines


def _reference_of(measures: pd.DataFrame) -> Any:
    """The subgroup from which the gaps are measured, which alone has none."""
    return measures["gap"].xs("prevalence", level="measure").isna().idxmax()


def _where_it_gains_nothing(audit: TwoClassAudit, judged: Positions) -> Iterator[str]:
    """Among many subgroups some gain nothing by chance, so it must stand out too."""
    assert audit.subgroups is not None
    decisions, confidence = audit.winner.decisions, audit.confidence

    def stands_out(rows: Flags, rule: str) -> bool:
        gain = gain_over(rule, audit.measure)
        own = decisions.take(rows).interval(gain, confidence)
        if not own.value <= TOLERANCE:
            return False
        gap = own.minus(decisions.take(~rows).interval(gain, confidence))
        return gap.value < 0 and gap.excludes(0, confidence, len(judged))

    behind = [
        audit.subgroups.names[place]
        for place in judged
        if any(stands_out(audit.subgroups.of_row == place, rule) for rule in RULES)
    ]
    if behind:
        yield (
            f"In subgroup {listed(behind)}, its {audit.measure.name} on these rows is "
            "no better than that of flagging nobody or everyone."
        )


def _on_gaps(audit: TwoClassAudit, judged: pd.DataFrame, largest: Any) -> Iterator[str]:
    gaps = {
        (subgroup, measure): Interval(*line[_GAP])
        for (subgroup, measure), line in judged.dropna(subset="gap").iterrows()
        if measure in _GAPS_NAMED
    }
    shown = [
        key for key, gap in gaps.items() if gap.excludes(0, audit.confidence, len(gaps))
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
