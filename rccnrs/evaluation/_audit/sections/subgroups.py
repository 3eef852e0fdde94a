"""The best model in each part of the population."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...._base.text import listed
from ...._base.types import Flags
from ..._counts.formulas import prevalence
from ..._counts.measures import Measure, as_measure
from ..._probabilities.calibration import calibration_measures
from ..._ranking.auc import Placements
from ..._ranking.cutoffs import TOLERANCE
from ..._uncertainty.intervals import UNKNOWN, Interval
from ..._uncertainty.subgroups import FEWEST_SHOWN
from ..._wording import title_of
from ..document import Block, Plate, Table, cell
from ..many_classes import ManyClassAudit
from ..section import MIN_ROWS_PER_CLASS, Advice, Audit, Findings, Section, Topic
from ..subgroup_gaps import advice_on_gaps, gaps_to_the_others
from ..tables import ENDS, frame_of, interval_plate, interval_tables
from ..two_classes import (
    FLAG_ALL,
    FLAG_NONE,
    RULES,
    TwoClassAudit,
    gain_over,
    without_a_model,
)

_SHARES = [
    Measure("prevalence", prevalence),
    *map(as_measure, ["recall", "fpr", "precision"]),
]
_OF_CALIBRATION = ("brier", "slope", "intercept")
# The rest would differ with the prevalence alone, whatever the model did.
_GAPS_NAMED = ["recall", "fpr", "precision", "roc_auc", "slope", "intercept"]
_SIZES = ["rows", "groups", "positives", "positive_groups"]
_METHOD = (
    "Each subgroup is judged as the whole is, on its own rows. The figures are not "
    "held out, so after a choice of cut-off or model they are a little optimistic. A "
    "gap's interval combines those of the subgroups by Newcombe's (1998) method, which "
    "takes them as independent. The advice names a gap only if it is clear after "
    "Bonferroni's rule for all the gaps, and names the largest first."
)

Judged = tuple[dict[str, Any], dict[str, Interval]]


class BySubgroup(Section):
    needs = "subgroups"

    def measure(self, audit: Audit) -> dict[str, Any]:
        sizes, lines = {}, {}
        for partition in audit.partitions:
            judged = {name: _judge(audit, rows) for name, rows in partition}
            _, largest = max(
                judged.values(), key=lambda j: (not j[0]["too_small"], j[0]["rows"])
            )
            for name, (size, measures) in judged.items():
                sizes[name] = size
                if len(audit.partitions) > 1:
                    size["column"] = listed(partition.columns)
                for measure, own in measures.items():
                    gap = (
                        UNKNOWN if measures is largest else own.minus(largest[measure])
                    )
                    lines[name, measure] = [*own, *gap]
        by = [column for each in audit.partitions for column in each.columns]
        if not lines:
            return {"by": by} | dict.fromkeys(
                ["subgroups", "subgroup_sizes", "subgroup_gaps"]
            )
        columns = [*ENDS, "gap", "gap_low", "gap_high"]
        table = frame_of(lines, ["subgroup", "measure"], columns)
        size_table = pd.DataFrame(sizes.values(), pd.Index([*sizes], name="subgroup"))
        return {
            "by": by,
            "subgroups": table,
            "subgroup_sizes": size_table,
            "subgroup_gaps": gaps_to_the_others(table, size_table),
        }

    def advise(self, audit: Audit, found: Findings) -> Iterator[Advice]:
        too_small = found.subgroup_sizes["too_small"]
        titles = {
            name: title
            for each in audit.partitions
            for name, title in zip(each.names, each.titles, strict=True)
        }
        named = ["accuracy", found.measure]
        if isinstance(audit, TwoClassAudit):
            named = _GAPS_NAMED
            # Under a bound, the rules without a model are seldom open to the user.
            if found.recommended and not audit.bounds:
                yield from _where_it_gains_nothing(audit, too_small, titles)
        gaps = found.subgroup_gaps
        gaps = gaps[gaps.index.isin(named, "measure")]
        yield from advice_on_gaps(gaps, audit.best, titles, audit.confidence)
        if any(each.before for each in audit.partitions):
            things = "groups" if audit.sample.n_clusters else "rows"
            yield (
                f"Subgroups of under {FEWEST_SHOWN} {things} are joined to others, so "
                "that nobody can be picked out."
            )
        if too_small.any():
            yield (
                f"Too small to judge, with under {MIN_ROWS_PER_CLASS} rows of a class "
                f"or few groups: {listed(map(titles.get, too_small.index[too_small]))}."
            )

    def tables(self, found: Findings) -> Iterator[Block]:
        sizes = found.subgroup_sizes
        # Made anew, since a report may have been pickled before it had them.
        gaps = gaps_to_the_others(found.subgroups, sizes)[ENDS]
        small = sizes.index[sizes["too_small"]]
        names = {name: f"{name} (too small to judge)" for name in small}
        sizes = sizes.rename(index=names)
        lines = found.subgroups.rename(index=names, level="subgroup")[ENDS]

        counts = sizes.filter(_SIZES).map("{:,}".format)
        headers = ["subgroup", *counts.columns.str.replace("_", " ")]
        tables = [Table(headers, list(counts.itertuples()))]
        note = f"The figures of {found.model} in each subgroup"
        if "flag_all" in sizes:
            note += ", at the one cut-off that they share."
            tables.append(_beside_the_rules(lines, sizes, found.measure.name))
            lines = lines.drop(index=found.measure.name, level="measure")
        else:
            note += ". A mean over classes is over those that occur there."
        title = f"Subgroups by {listed(found.by)}" if found.by else "Subgroups"
        yield Block(title, note, [*tables, *interval_tables(lines, "subgroup")])
        if len(gaps):
            yield Block(
                "Gaps between subgroups",
                "Each subgroup's figure minus the mean of the others' figures, where "
                "each counts by its size. Among many ranges, a few will exclude 0 by "
                "chance. The advice allows for that.",
                interval_tables(gaps, "subgroup"),
            )

    def figures(self, found: Findings) -> Iterator[Plate]:
        for measure in ["recall", "fpr"] if hasattr(found, "sweeps") else ["accuracy"]:
            lines = found.subgroups.xs(measure, level="measure")
            yield interval_plate(lines, measure, f"of {found.model} by subgroup")

    def method(self, audit: Audit, found: Findings) -> dict[str, str]:
        return {"Subgroups": _METHOD}


def _judge(audit: Audit, rows: Flags) -> Judged:
    """One subgroup's sizes, and its measures."""
    if isinstance(audit, TwoClassAudit):
        sizes, measures = _of_two_classes(audit, rows)
    else:
        assert isinstance(audit, ManyClassAudit)
        sizes, measures = _of_many_classes(audit, rows)
    sizes = {"rows": int(rows.sum())} | sizes | {"share": audit.sample.mean(rows)}
    if audit.sample.n_clusters:
        sizes["groups"] = audit.sample.n_clusters_with(rows)
    return sizes, measures


def _of_two_classes(audit: TwoClassAudit, rows: Flags) -> Judged:
    model, confidence = audit.winner, audit.confidence
    decisions = model.decisions.take(rows)
    positive, sample = decisions.positive, decisions.sample
    fewest_rows = min(positive.sum(), (~positive).sum())
    too_small = (
        fewest_rows < MIN_ROWS_PER_CLASS or sample.n_clusters_with_rarer(positive) < 2
    )
    rules = without_a_model(decisions.counts)
    sizes = {
        "positives": positive.sum(),
        "too_small": too_small,
        "flag_none": float(audit.measure._quietly(*rules[FLAG_NONE])),
        "flag_all": float(audit.measure._quietly(*rules[FLAG_ALL])),
    }
    if audit.sample.n_clusters:
        sizes["positive_groups"] = sample.n_clusters_with(positive)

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


def _of_many_classes(audit: ManyClassAudit, rows: Flags) -> Judged:
    is_mixed = bool(np.ptp(audit.truth[rows]))
    names = dict.fromkeys(["accuracy", "balanced_accuracy", "macro_f1", audit.measure])
    known = names if is_mixed else ["accuracy"]
    found = audit.figures_within(audit.best, rows, audit.sample.take(rows), known)
    lines = {name: found[name].interval if name in found else UNKNOWN for name in names}
    return {"too_small": audit.sample.n_clusters_with(rows) < FEWEST_SHOWN}, lines


def _beside_the_rules(lines: pd.DataFrame, sizes: pd.DataFrame, measure: str) -> Table:
    own = lines.xs(measure, level="measure").join(sizes[["flag_none", "flag_all"]])
    return Table(
        ["subgroup", title_of(measure), *RULES],
        [
            [name, cell(*ends), cell(none), cell(everyone)]
            for name, *ends, none, everyone in own.itertuples()
        ],
    )


def _where_it_gains_nothing(
    audit: TwoClassAudit, too_small: pd.Series, titles: dict[Any, str]
) -> Iterator[Advice]:
    """Among many subgroups some gain nothing by chance, so it must stand out too."""
    decisions, confidence = audit.winner.decisions, audit.confidence

    def stands_out(rows: Flags, rule: str) -> bool:
        gain = gain_over(rule, audit.measure)
        own = decisions.take(rows).interval(gain, confidence)
        if rows.all() or not own.value <= TOLERANCE:
            return False
        gap = own.minus(decisions.take(~rows).interval(gain, confidence))
        return gap.value < 0 and gap.excludes(0, confidence, int(np.sum(~too_small)))

    behind = [
        titles[name]
        for partition in audit.partitions
        for name, rows in partition
        if not too_small.loc[name] and any(stands_out(rows, rule) for rule in RULES)
    ]
    if behind:
        yield (
            Topic.RISK,
            f"In {listed(behind)}, the {audit.measure.name} of {audit.best} on these "
            "rows is no better than that of flagging nobody or everyone.",
        )
