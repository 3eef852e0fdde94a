"""The intervals of AUC, average precision and the break-even point."""

from dataclasses import replace

import numpy as np

from .._ranking.auc import Placements
from .._ranking.sweep import Sweep
from .._uncertainty.intervals import Interval, Spread, share_interval
from .resampled import Resampled
from .task import Task


def ranking_intervals(
    task: Task, swept: Sweep, placed: Placements, resampled: Resampled
) -> dict[str, Interval]:
    lines = {"roc_auc": placed.interval(task.confidence)}
    # The other two are means over the positive rows.
    fewest = task.units.least_worth(task.positive)
    n_units = task.units.n_groups or len(task.positive)
    for name in ("average_precision", "break_even"):
        value, samples = getattr(swept, name), resampled.lines[name]
        variance = float(np.nan_to_num(samples.var()))
        if task.units.n_groups is None:
            # The samples keep the classes' sizes. We cannot know if the user's did, by
            # design, so we take the variance halfway between the two cases.
            variance += _variance_from_class_sizes(swept, name) / 2
        spread = Spread(variance, 2 * fewest * min(value, 1 - value), n_units)
        found = share_interval(value, spread, fewest, task.confidence)
        # On few positives these run high, by about as much as the samples exceed them.
        bias = max(0.0, float(samples.mean()) - value)
        lines[name] = found._replace(low=max(found.low - bias, 0.0))
    return lines


def _variance_from_class_sizes(swept: Sweep, name: str) -> float:
    """From moving the odds of a positive by one standard error each way."""
    error = np.sqrt(1 / swept.positives + 1 / swept.negatives)
    more, fewer = (
        getattr(replace(swept, tp=swept.tp * np.exp(shift)), name)
        for shift in (error, -error)
    )
    return float((more - fewer) / 2) ** 2
