"""The models beside each other, on the same rows."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from ...._base.confidence import margin
from ...._base.types import Floats
from ..._comparisons.paired import Difference, mcnemar_test, t_test
from ..._counts.decisions import Decisions
from ..._counts.measures import Measure
from ..._uncertainty.intervals import Interval, paired_error
from ..document import Block
from ..many_classes import ClassModel, ManyClassAudit
from ..section import Findings, Kind, Section
from ..tables import (
    frame_of,
    frame_of_tests,
    interval_tables,
    rivals_told_apart,
    table_of_tests,
    title_of,
)
from ..two_classes import TwoClassAudit
from ..wording import listed
from .net_benefit import benefit_at, decisions_at, thresholds_of_interest

_METHOD = (
    "Differences between models have paired t intervals from the delta method. Two "
    "made-up rows, one in favour of each model, keep them from being too narrow where "
    "the models seldom disagree. Uneven groups get fewer degrees of freedom."
)


class AgainstTheBest(Section):
    kind = Kind.TWO_CLASSES
    needs = "differences"

    def measure(self, audit: TwoClassAudit) -> dict[str, Any]:
        best, measure = audit.winner, audit.measure
        threshold = thresholds_of_interest(audit)[1]
        benefit = benefit_at(threshold)

        def paired(gap: float, influence: Floats, row_effect: float) -> Interval:
            error = paired_error(influence, row_effect)
            reach = margin(error, audit.confidence, audit.sample.degrees_of_freedom)
            return Interval(gap, gap - reach, gap + reach)

        def gap_in(
            of: Measure, a: Decisions, b: Decisions, *counts: Floats
        ) -> Interval:
            first, second = (float(of._quietly(*each)) for each in counts)
            row_effect = max(a.row_effect(of), b.row_effect(of))
            return paired(first - second, a.influence(of) - b.influence(of), row_effect)

        lines = {}
        for name, rival in audit.models.items():
            if rival is best:
                continue
            expected = rival.expected_counts, best.expected_counts
            gap = gap_in(measure, rival.decisions, best.decisions, *expected)
            lines[name, measure.name] = gap.showing(rival.held_out - best.held_out)
            if rival.gives_probabilities and best.gives_probabilities:
                lines[name, "brier"] = paired(
                    rival.brier.value - best.brier.value,
                    rival.brier.influence - best.brier.influence,
                    0.25
                    / audit.sample.n_rows,  # A perfect probability, against a half.
                )
                a, b = decisions_at(rival, threshold), decisions_at(best, threshold)
                lines[name, benefit.name] = gap_in(benefit, a, b, a.counts, b.counts)
        return {"differences": frame_of(lines, ["model", "measure"])}

    def tables(self, found: Findings) -> Iterator[Block]:
        note = (
            f"Each other model's figure minus that of {found.model}, on the same rows. "
            "Where the range includes 0, these rows cannot tell the two apart."
        )
        if len(found.sweeps) > 2:
            note += " The verdict uses wider ranges, since it compares several models."
        if found.calibrations:
            note += " Net benefit is at the middle threshold."
        tables = interval_tables(found.differences, "model")
        yield Block(f"Against {found.model}", note, tables)

    def method(self, audit: TwoClassAudit, found: Findings) -> dict[str, str]:
        return {"Differences": _METHOD}


class EveryPair(Section):
    kind = Kind.MANY_CLASSES
    needs = "comparisons"

    def measure(self, audit: ManyClassAudit) -> dict[str, Any]:
        tests = {
            (a, b, measure): _test(audit, audit.models[a], audit.models[b], measure)
            for a, b in combinations(audit.models, 2)
            for measure in audit.models[a].measures
            if measure in audit.models[b].measures
        }
        return {"comparisons": frame_of_tests(tests, ["a", "b", "measure"])}

    def advise(self, audit: ManyClassAudit, found: Findings) -> Iterator[str]:
        title = title_of(audit.measure)
        tests = found.comparisons.xs(audit.measure, level="measure")
        beaten, close = rivals_told_apart(tests, found)
        if beaten:
            yield f"Its {title} is clearly better than that of {listed(beaten)}."
        if close:
            yield f"These rows cannot tell its {title} from that of {listed(close)}."

    def tables(self, found: Findings) -> Iterator[Block]:
        note = (
            "Each pair on the same rows. Where the range includes 0, these rows cannot "
            "tell the two apart. Holm's p-value allows for the several pairs in a "
            "table."
        )
        tables = [
            table_of_tests(tests.droplevel("measure"), title_of(measure))
            for measure, tests in found.comparisons.groupby("measure", sort=False)
        ]
        yield Block("Differences between models", note, tables)

    def method(self, audit: ManyClassAudit, found: Findings) -> dict[str, str]:
        return {
            "Differences": f"{_METHOD} On independent rows, accuracy has McNemar's "
            "exact test and Bonett and Price's (2012) interval."
        }


def _test(audit: ManyClassAudit, a: ClassModel, b: ClassModel, name: str) -> Difference:
    if name == "accuracy" and audit.sample.n_clusters is None:
        are_right = [model.places == audit.truth for model in (a, b)]
        all_right = np.ones(audit.sample.n_rows, dtype=bool)
        return mcnemar_test(all_right, *are_right, confidence=audit.confidence)
    first, second = a.measures[name], b.measures[name]
    row_effect = max(first.row_effect, second.row_effect)
    error = paired_error(first.influence - second.influence, row_effect)
    gap = first.interval.value - second.interval.value
    return t_test(gap, error, audit.confidence, audit.sample.degrees_of_freedom)
