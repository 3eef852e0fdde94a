"""Whether the other models are shown to match the baseline that the user named."""

from collections.abc import Iterator
from typing import Any

from ..._uncertainty.intervals import Interval
from ..._wording import show_interval
from ..section import Advice, Audit, Findings, Section, Topic
from .verdict import objection_to

_MOST_NAMED = 3


class AgainstTheBaseline(Section):
    needs = "baseline_model"

    def measure(self, audit: Audit) -> dict[str, Any]:
        if (gate := audit.gate) is None:
            return dict.fromkeys(["baseline_model", "margin", "passed"])
        baseline = audit.measured(gate.baseline).interval.times(audit.sign)
        no_model, perfect = (audit.sign * value for value in audit.extremes)
        gate.refuse_if_open(baseline, no_model, perfect, audit.measure_title)
        return {
            "baseline_model": gate.baseline,
            "margin": gate.margin,
            "passed": _decision(audit)[0],
        }

    def advise(self, audit: Audit, found: Findings) -> Iterator[Advice]:
        yield Topic.VERDICT, _decision(audit)[1]
        gains = _gains(audit)
        better = "Higher" if audit.sign > 0 else "Lower"
        for name in sorted(gains, key=lambda name: gains[name].low)[:_MOST_NAMED]:
            gap = show_interval(audit.difference(name, found.baseline_model))
            yield (
                Topic.GAIN,
                f"The {audit.measure_title} of {name}, minus that of "
                f"{found.baseline_model}, is {gap}. {better} is better.",
            )

    def method(self, audit: Audit, found: Findings) -> dict[str, str]:
        return {
            "The gate": "A model passes if the whole interval of its paired difference "
            f"from {found.baseline_model} is better than a loss of {found.margin:g} in "
            f"{audit.measure_title}. That is a one-sided test of non-inferiority, at a "
            f"level of {50 * (1 - audit.confidence):g}%. That interval allows for "
            "rows or groups on which a model fails wholly, and which this sample "
            "happens to lack. Every model must pass, so it is not widened for their "
            "number. A model must also be shown to beat having none, and to keep any "
            "bounds. It fails if it is shown to lose more than the margin in a "
            "subgroup, after Bonferroni's rule for their number."
        }


def _decision(audit: Audit) -> tuple[bool, str]:
    assert audit.gate is not None
    gains = _gains(audit)
    faults = audit.gate.losses_in_subgroups(
        audit.contests, gains, audit.partitions, audit.confidence
    )
    for name, gain in gains.items():
        if name not in audit.eligible:
            faults[name] = "not shown to meet the bounds"
        elif gain.low > -audit.gate.margin and objection_to(audit, name):
            faults.setdefault(name, "not shown to beat having no model")
    return audit.gate.decide(gains, faults, audit.measure_title)


def _gains(audit: Audit) -> dict[Any, Interval]:
    assert audit.gate is not None
    return {
        name: audit.difference(name, audit.gate.baseline).times(audit.sign)
        for name in audit.models
        if name != audit.gate.baseline
    }
