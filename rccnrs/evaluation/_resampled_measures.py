"""One model's measures on bootstrap samples, and on the rows that each leaves out."""

from typing import Any

import numpy as np
import pandas as pd

from .._base.types import Array, Flags
from ._choosing import best_position
from ._measures import Measure
from ._resampling import Resampler
from ._sweep import sweep_of_places


def resampled_measures(
    positive: Flags, scores: Array, measure: Measure, n_resamples: int, seed: Any
) -> pd.DataFrame:
    """A line for each sample: ``average_precision``, ``break_even`` and ``held_out``.

    The last is ``measure`` on the rows left out, at the cut-off that the sample chose.
    """
    order = np.argsort(scores, kind="stable")
    positive, scores = positive[order], scores[order]
    cutoffs, places = np.unique(scores, return_inverse=True)

    lines = []
    for weights in Resampler.of_each_class(positive).weights(n_resamples, seed):
        sample = sweep_of_places(cutoffs, places, positive, weights, pos_label=True)
        flagged = scores >= sample.cutoffs[best_position(sample._counts, measure)]
        lines.append(
            {
                "average_precision": sample.average_precision,
                "break_even": sample.break_even,
                "held_out": _on_left_out_rows(measure, positive, flagged, weights == 0),
            }
        )
    return pd.DataFrame(lines)


def _on_left_out_rows(
    measure: Measure, positive: Flags, flagged: Flags, left_out: Flags
) -> float:
    cell_of_row = 2 * positive + flagged
    tn, fp, fn, tp = np.bincount(cell_of_row[left_out], minlength=4)
    # Scaled up to all the rows, for measures that are totals and not rates.
    counts = np.array([tp, fp, fn, tn]) * len(positive) / max(left_out.sum(), 1)
    return float(measure._quietly(*counts))
