"""Everything that a two-class report measures of one model."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._base.probabilities import are_probabilities
from ..._base.types import Array, Floats
from .._counts.decisions import Decisions
from .._counts.measures import Measure, as_measure
from .._probabilities.calibration import Calibration, calibrate
from .._probabilities.net_benefit import as_cutoffs
from .._ranking.auc import Placements
from .._ranking.cutoffs import merit_of
from .._ranking.sweep import Sweep, sweep
from .._uncertainty.intervals import Interval
from .ranking import ranking_intervals
from .resampled import resample
from .task import Task

_AT_EVERY_CUTOFF = ("recall", "fpr", "precision", "npv", "flagged")


@dataclass(frozen=True, eq=False)
class ModelAudit:
    """``expected_counts`` and ``held_out`` allow for a chosen cut-off's optimism."""

    task: Task
    scores: Array
    swept: Sweep
    placed: Placements
    ranking: dict[str, Interval]
    calibration: Calibration | None
    cutoff: Any
    decisions: Decisions
    expected_counts: Floats
    held_out: float

    @property
    def meets_bounds(self) -> bool:
        return all(bound.allows(self.decisions.counts) for bound in self.task.bounds)

    @property
    def probabilities(self) -> Floats:
        """The scores, if it has a ``calibration``."""
        return self.scores.astype(float).clip(0, 1)

    @property
    def best_youden(self) -> float:
        return float(as_measure("youden")._quietly(*self.swept._counts).max())

    @property
    def measures_shown(self) -> list[Measure]:
        task = self.task
        bounded = [bound.measure for bound in task.bounds]
        by_name: dict[str, Measure] = {}
        for measure in [task.measure, *map(as_measure, _AT_EVERY_CUTOFF), *bounded]:
            by_name.setdefault(measure.name, measure)
        return list(by_name.values())

    def value(self, measure: Measure) -> float:
        """A measure at the cut-off, on the rows given."""
        return float(measure._quietly(*self.decisions.counts))

    def on_new_rows(self, measure: Measure) -> Interval:
        """The same as it can be expected on other rows."""
        confidence = self.task.confidence
        found = self.decisions.interval(measure, confidence, self.expected_counts)
        return found.showing(self.held_out) if measure == self.task.measure else found

    def decisions_at(self, threshold: float) -> Decisions:
        cutoff = as_cutoffs(threshold, self.scores.dtype)
        return replace(self.decisions, flagged=self.scores >= cutoff)


def audit_model(task: Task, as_given: Any, scores: Array, cutoff: Any) -> ModelAudit:
    """``as_given`` may be grades, which ``scores`` has as numbers."""
    labels = {"pos_label": task.pos_label, "neg_label": task.neg_label}
    swept = replace(sweep(task.positive, as_given), **labels)
    if task.cutoffs_are_given:
        cutoff = swept._as_score(cutoff)
    if gives_labels(swept) and not (task.cutoffs_are_given and 0 < cutoff <= 1):
        cutoff = 1
    if cutoff is not None:
        resampled = resample(task, scores, None)
    else:
        # A model that cannot meet the bounds is still shown, at its best without them.
        can_meet = merit_of(swept._counts, task.measure, task.bounds).max() > -np.inf
        bounds = task.bounds if can_meet else []
        cutoff = swept._best_within(task.measure, bounds).cutoff
        resampled = resample(replace(task, bounds=bounds), scores, cutoff)

    decisions = Decisions(task.positive, scores >= cutoff, task.units)
    expected_counts = resampled.without_optimism(decisions.counts)
    held_out = float(resampled.lines["held_out"].mean())
    # Under a bound, the samples' cut-offs stray too far to speak for the one chosen.
    # A ratio's mean is lost to one sample that divides by 0.
    if task.bounds or not np.isfinite(held_out):
        held_out = float(task.measure._quietly(*expected_counts))

    placed = Placements.of(task.positive, scores, task.units)
    return ModelAudit(
        task=task,
        scores=scores,
        swept=swept,
        placed=placed,
        ranking=ranking_intervals(task, swept, placed, resampled),
        calibration=_calibration(task, swept, scores),
        cutoff=cutoff,
        decisions=decisions,
        expected_counts=expected_counts,
        held_out=held_out,
    )


def gives_labels(swept: Sweep) -> bool:
    """Whether the scores are bare 0s and 1s."""
    return not swept.grades and bool(np.isin(swept.cutoffs[:3], [0, 1]).all())


def _calibration(task: Task, swept: Sweep, scores: Array) -> Calibration | None:
    """None for scores that are no probabilities, such as grades or labels."""
    if swept.grades or gives_labels(swept) or not are_probabilities(swept.cutoffs):
        return None
    return calibrate(
        task.positive,
        scores.astype(float).clip(0, 1),
        task.units,
        task.confidence,
        task.n_resamples,
        task.random_state,
    )
