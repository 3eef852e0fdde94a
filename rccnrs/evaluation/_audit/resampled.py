"""What bootstrap samples show of one model: its noise, and its cut-off's optimism."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._base.types import Array, Floats
from .._ranking.cutoffs import best_position, merit_of
from .._ranking.sweep import Sweep, sweep_of_totals
from .._uncertainty.bootstrap import Resampler, ScoreBands
from .task import Task

# The rows that a sample leaves out are further from it than new rows are from the data,
# so the gap between them overstates the optimism. This share of it is Efron's (1983).
_SHARE_OF_GAP = 0.632
_COLUMNS = ["average_precision", "break_even", "held_out", "recall_gap", "fpr_gap"]


@dataclass(frozen=True, eq=False)
class Resampled:
    """A line for each sample.

    Each sample chooses its own cut-off. ``held_out`` is the measure there on the rows
    that it left out, and the gaps are how much higher a rate is on the rows it drew.
    """

    lines: pd.DataFrame

    def without_optimism(self, counts: Floats) -> Floats:
        """What a cut-off chosen on these counts can be expected to give on new rows."""
        tp, fp, fn, tn = counts
        sizes = np.array([tp + fn, fp + tn])
        gaps = self.lines[["recall_gap", "fpr_gap"]].mean().fillna(0).to_numpy()
        flagged = np.clip([tp, fp] - _SHARE_OF_GAP * gaps * sizes, 0, sizes)
        return np.concatenate([flagged, sizes - flagged])


def resample(task: Task, scores: Array, chosen: Any) -> Resampled:
    """``chosen`` is the cut-off that all the rows chose, or None if it was given."""
    # In order of score, so that the order of the user's rows does not matter.
    order = np.argsort(scores, kind="stable")
    positive, groups = task.positive[order], task.units.take(order).group_of_row
    bands = ScoreBands.of(positive, scores[order], [] if chosen is None else [chosen])
    if groups is None:
        resampler = Resampler.of_each_class(positive)
    else:
        resampler = Resampler.of_groups(groups)

    lines = []
    for drawn, left_out in bands.samples(
        resampler, task.n_resamples, task.random_state
    ):
        if not drawn.sum(axis=1).all():
            continue  # The groups drawn are all of one class.
        sample = sweep_of_totals(np.arange(len(bands.edges)), drawn[0], drawn[1], True)
        line = {name: getattr(sample, name) for name in _COLUMNS[:2]}
        if chosen is not None:
            line |= _choose_and_test(task, sample, left_out)
        lines.append(line)
    return Resampled(pd.DataFrame(lines, columns=_COLUMNS, dtype=float))


def _choose_and_test(task: Task, sample: Sweep, left_out: Floats) -> dict[str, float]:
    counts = sample._counts
    if task.bounds and merit_of(counts, task.measure, task.bounds).max() == -np.inf:
        return {}
    best = best_position(counts, task.measure, task.bounds)
    first_flagged = sample.cutoffs[best]
    tn, fn = left_out[:, :first_flagged].sum(axis=1)
    fp, tp = left_out[:, first_flagged:].sum(axis=1)

    # Scaled up to all the rows, for measures that are totals and not rates.
    scale = len(task.positive) / max(left_out.sum(), 1)
    with np.errstate(invalid="ignore"):
        return {
            "held_out": float(
                task.measure._quietly(*np.array([tp, fp, fn, tn]) * scale)
            ),
            "recall_gap": sample.tp[best] / sample.positives - tp / (tp + fn),
            "fpr_gap": sample.fp[best] / sample.negatives - fp / (fp + tn),
        }
