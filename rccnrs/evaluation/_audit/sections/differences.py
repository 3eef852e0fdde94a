"""The models beside each other, on the same rows."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import lru_cache
from itertools import combinations
from typing import Any

from ...._base.text import listed
from ..._uncertainty.differences import Measured
from ..._wording import title_of
from ..document import Block
from ..many_classes import ManyClassAudit
from ..score_measures import SCORE_MEASURES
from ..section import Advice, Audit, Findings, Kind, Section
from ..tables import (
    frame_of,
    frame_of_tests,
    interval_tables,
    rivals_alike,
    table_of_tests,
)
from ..two_classes import ScoredModel, TwoClassAudit
from .net_benefit import benefit_at, decisions_at, thresholds_of_interest

_METHOD = (
    "Differences between models have paired score intervals from the delta method, "
    "which reach further on the side of rare, large differences. Two made-up rows, one "
    "in favour of each model, keep them from being too narrow where the models seldom "
    "disagree. Uneven groups get fewer degrees of freedom."
)


class AgainstOneModel(Section):
    kind = Kind.TWO_CLASSES
    needs = "differences"

    def measure(self, audit: TwoClassAudit) -> dict[str, Any]:
        reference, confidence = _reference_in(audit), audit.confidence
        threshold = thresholds_of_interest(audit)[1]
        benefit, other = benefit_at(threshold), audit.models[reference]

        @lru_cache(2)
        def of_probabilities(model: ScoredModel) -> dict[str, Measured]:
            return {
                "brier": model.measured_by(SCORE_MEASURES["brier"]),
                benefit.name: decisions_at(model, threshold).measured(
                    benefit, confidence
                ),
            }

        lines = {}
        for name, model in audit.models.items():
            if model is other:
                continue
            lines[name, audit.chosen_by] = audit.difference(name, reference)
            if model.gives_probabilities and other.gives_probabilities:
                for title, own in of_probabilities(model).items():
                    test = own.minus(of_probabilities(other)[title], confidence)
                    lines.setdefault((name, title), test.interval)
        rivals = [name for name in audit.eligible if name != audit.best]
        tied = [
            name
            for name in rivals
            if not audit.difference(name, audit.best).excludes(
                0, confidence, len(rivals)
            )
        ]
        return {"differences": frame_of(lines, ["model", "measure"]), "tied": tied}

    def tables(self, found: Findings) -> Iterator[Block]:
        reference = found.model if found.passed is None else found.baseline_model
        note = (
            f"Each other model's figure minus that of {reference}, on the same rows, "
            "before any allowance for the choice of model. Where the range includes 0, "
            "these rows cannot tell the two apart."
        )
        if len(found.sweeps) > 2:
            note += " Ties are judged on wider ranges, since there are several rivals."
        if found.calibrations:
            note += " Net benefit is at the middle threshold."
        tables = interval_tables(found.differences, "model")
        yield Block(f"Against {reference}", note, tables)

    def method(self, audit: TwoClassAudit, found: Findings) -> dict[str, str]:
        return {"Differences": _METHOD}


class EveryPair(Section):
    kind = Kind.MANY_CLASSES
    needs = "comparisons"

    def measure(self, audit: ManyClassAudit) -> dict[str, Any]:
        reference = _reference_in(audit)

        def shared(a: Any, b: Any) -> list[str]:
            return [
                m for m in audit.models[a].measures if m in audit.models[b].measures
            ]

        tests = {
            (a, b, measure): audit.test(a, b, measure)
            for a, b in combinations(audit.models, 2)
            for measure in shared(a, b)
        }
        table = frame_of_tests(tests, ["a", "b", "measure"])
        gaps = {
            (name, measure): audit.difference(name, reference)
            if measure == audit.measure
            else astuple(audit.test(name, reference, measure))[:3]
            for name in audit.models
            if name != reference
            for measure in shared(name, reference)
        }
        chosen = table[table.index.isin([audit.measure], "measure")].droplevel(
            "measure"
        )
        return {
            "comparisons": table,
            "differences": frame_of(gaps, ["model", "measure"]),
            "tied": rivals_alike(chosen, audit.best, audit.confidence),
        }

    def advise(self, audit: ManyClassAudit, found: Findings) -> Iterator[Advice]:
        if beaten := [n for n in audit.models if n not in [audit.best, *found.tied]]:
            title = audit.measure_title
            yield f"Its {title} is clearly better than that of {listed(beaten)}."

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
            "Differences": f"{_METHOD} On independent rows of one weight, accuracy has "
            "McNemar's exact test and Fay and Lumbard's (2021) interval."
        }


def _reference_in(audit: Audit) -> Any:
    """The model from which the differences are measured."""
    return audit.gate.baseline if audit.gate else audit.best
