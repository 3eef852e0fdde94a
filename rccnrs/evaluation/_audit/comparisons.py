"""Two-class models beside each other, and beside the rules that need no model."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..._base.types import Floats
from .._comparisons.paired import Difference, holm, pair_index, t_test
from .._counts.decisions import Decisions
from .._counts.formulas import NetBenefit
from .._counts.measures import Measure
from .._probabilities.losses import brier_of
from .._probabilities.net_benefit import decision_curve
from .._ranking.auc import Placements
from .._uncertainty.intervals import Interval, paired_interval, paired_spread
from .frames import frame_of
from .one_model import ModelAudit
from .task import Task, baseline_counts

Audits = Mapping[Any, ModelAudit]
TEST_COLUMNS = ["difference", "low", "high", "statistic", "pvalue"]


def compare_aucs(audits: Audits, confidence: float) -> pd.DataFrame:
    """A test of each pair, with Holm's adjusted p-value beside it."""
    pairs = list(combinations(audits, 2))
    tests = [
        asdict(_auc_test(audits[a].placed, audits[b].placed, confidence))
        for a, b in pairs
    ]
    table = pd.DataFrame(tests, pair_index(pairs), TEST_COLUMNS, dtype=float)
    return table.assign(pvalue_holm=holm(table["pvalue"]))


def _auc_test(a: Placements, b: Placements, confidence: float) -> Difference:
    gaps = a - b
    units = gaps.units
    df = units.degrees_of_freedom(len(gaps.shares)) if units.n_groups else np.inf
    if a.is_normal and b.is_normal:
        return t_test(gaps.mean, gaps.spread.error, confidence, df)
    # The made-up rows are placed a quarter of the way apart by the two models.
    spread = paired_spread(gaps.influence, 0.25 / gaps.least_worth)
    error = max(spread.error, gaps.spread.error)
    return t_test(gaps.mean, error, confidence, df)


def baselines(task: Task) -> pd.DataFrame:
    rules = baseline_counts(task.positive.sum(), (~task.positive).sum())
    values = task.baseline_values(task.positive)
    lines = {rule: [*rules[rule].astype(int), values[rule]] for rule in rules}
    columns = ["tp", "fp", "fn", "tn", "value"]
    return pd.DataFrame.from_dict(lines, "index", columns=columns).rename_axis("rule")


def thresholds_of_interest(task: Task, best: ModelAudit) -> list[float]:
    """The threshold that the user has implied, and those at half and twice its odds."""
    costs = task.costs
    if costs and costs["fp"] and costs["fn"]:
        middle = costs["fp"] / (costs["fp"] + costs["fn"])
    elif task.cutoffs_are_given and best.calibration and 0 < best.cutoff < 1:
        middle = float(best.cutoff)
    else:
        middle = _round_probability(task.positive.mean())
    odds = middle / (1 - middle)
    lower, higher = (
        _round_probability(each / (1 + each)) for each in (odds / 2, odds * 2)
    )
    return [lower, middle, higher]


def _round_probability(probability: float) -> float:
    """To two figures, counted from whichever of 0 and 1 is nearer."""
    gap = float(f"{min(probability, 1 - probability):.2g}")
    return gap if probability < 0.5 else round(1 - gap, 12)


def decision_curves(audits: Audits, thresholds: list[float]) -> dict[Any, pd.DataFrame]:
    highest = min(max(2 * thresholds[-1], 0.1), (1 + thresholds[-1]) / 2)
    grid: Floats = np.linspace(0, highest, 101)
    return {
        name: decision_curve(audit.swept, grid)
        for name, audit in audits.items()
        if audit.calibration
    }


def net_benefits(audits: Audits, thresholds: list[float]) -> pd.DataFrame:
    lines = {}
    for name, audit in audits.items():
        if audit.calibration is None:
            continue
        flag_all = decision_curve(audit.swept, np.array(thresholds))["flag_all"]
        for threshold in thresholds:
            decisions = audit.decisions_at(threshold)
            found = decisions.interval(_benefit_at(threshold), audit.task.confidence)
            lines[name, threshold] = [*found, flag_all[threshold]]
    return frame_of(lines, ["model", "threshold"], [*Interval._fields, "flag_all"])


def differences(audits: Audits, best_name: Any, threshold: float) -> pd.DataFrame:
    """Each other model's figures less the best one's, on the same rows."""
    best = audits[best_name]
    task = best.task
    benefit = _benefit_at(threshold)
    lines = {}
    for name, rival in audits.items():
        if name == best_name:
            continue
        lines[name, task.measure.name] = _gap_on_new_rows(rival, best)
        if rival.calibration and best.calibration:
            lines[name, "brier"] = _gap_in_brier(rival, best)
            a, b = rival.decisions_at(threshold), best.decisions_at(threshold)
            gap = float(benefit._quietly(*a.counts) - benefit._quietly(*b.counts))
            lines[name, benefit.name] = _gap_in(benefit, a, b, task.confidence, gap)
    return frame_of(lines, ["model", "measure"])


def _benefit_at(threshold: float) -> Measure:
    return Measure("net_benefit", NetBenefit(threshold))


def _gap_in(
    measure: Measure, a: Decisions, b: Decisions, confidence: float, gap: float
) -> Interval:
    influence = a.influence(measure) - b.influence(measure)
    step = max(a.step(measure), b.step(measure))
    df = a.units.degrees_of_freedom(len(a.positive))
    return paired_interval(gap, influence, step, confidence, df)


def _gap_on_new_rows(a: ModelAudit, b: ModelAudit) -> Interval:
    measure = a.task.measure
    first, second = (float(measure._quietly(*each.expected_counts)) for each in (a, b))
    found = _gap_in(
        measure, a.decisions, b.decisions, a.task.confidence, first - second
    )
    return found.showing(a.held_out - b.held_out)


def _gap_in_brier(a: ModelAudit, b: ModelAudit) -> Interval:
    task = a.task
    first, second = (
        brier_of(task.positive, each.probabilities, task.units) for each in (a, b)
    )
    return paired_interval(
        first.value - second.value,
        first.influence - second.influence,
        0.25 / len(task.positive),  # A perfect probability, against one half.
        task.confidence,
        task.units.degrees_of_freedom(len(task.positive)),
    )
