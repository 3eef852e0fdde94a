"""What the browser is told of one model: its stops, and its histograms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from ..._base.text import show_cutoff
from ..._base.types import Array, Floats
from ...evaluation import Sweep, roc_hull
from .._curves import histogram_edges


def describe_model(
    name: object, swept: Sweep, start: float, marks: Iterable[float], most_stops: int
) -> dict[str, Any]:
    """Stop 0 flags nobody. However few stops remain, ``marks`` are among them."""
    kept = _thinned(swept, [start, *marks], most_stops)
    # The next lower score is all that decides how short a cut-off can be written.
    labels = [show_cutoff(swept.cutoffs[i], swept.cutoffs[i : i + 2]) for i in kept]
    labels = ["inf", *labels]
    first_stop = int(np.count_nonzero(swept.cutoffs[kept] >= start))
    if first_stop and swept.cutoffs.dtype.kind == "f":
        # A board that was asked to open at 0.5 says 0.5, and not the next score up.
        labels[first_stop] = show_cutoff(start, swept.cutoffs)
    return {
        "name": str(name),
        "nScores": len(swept.cutoffs),
        "cutoffs": [label.replace("inf", "Infinity") for label in labels],
        "tp": _compactly(np.r_[0, swept.tp[kept]]),
        "fp": _compactly(np.r_[0, swept.fp[kept]]),
        "start": first_stop,
        **_histograms(swept),
    }


def _thinned(swept: Sweep, marks: list[float], most_stops: int) -> Array:
    """The positions of the cut-offs to keep."""
    n_scores = len(swept.cutoffs)
    if n_scores <= most_stops:
        return np.arange(n_scores)
    n_each = (most_stops - len(marks) - 2) // 4

    def positions_of(cutoffs: Any) -> Array:
        return np.asarray(n_scores - 1 - swept.cutoffs[::-1].searchsorted(cutoffs))

    def evenly_through(counts: Floats) -> Array:
        return counts.searchsorted(np.linspace(0, counts[-1], n_each))

    # Whatever the costs and the prevalence, the cheapest cut-off is a corner.
    corners = roc_hull(swept)["cutoff"].to_numpy()
    corners = corners[np.linspace(0, len(corners) - 1, n_each).round().astype(int)]
    edges = histogram_edges(swept.cutoffs.astype(float))
    kept = np.r_[
        0,
        n_scores - 1,
        positions_of(marks),
        positions_of(corners),
        positions_of(np.linspace(edges[0], edges[-1], n_each)),
        evenly_through(swept.tp),
        evenly_through(swept.fp),
    ]
    return np.unique(kept[kept >= 0])


def _histograms(swept: Sweep) -> dict[str, Any]:
    scores = swept.cutoffs.astype(float)
    low, high = histogram_edges(scores)[[0, -1]]
    are_probabilities = bool(scores[-1] >= 0 and scores[0] <= 1)
    locator = MaxNLocator(6, steps=[1, 2, 5, 10])
    ticks = np.asarray(locator.tick_values(low, high))
    bars_to_a_tick = 4 if len(scores) < 2000 else 10
    edges = np.linspace(ticks[0], ticks[-1], bars_to_a_tick * (len(ticks) - 1) + 1)

    def bars(totals: Floats) -> list[float]:
        rows = np.diff(totals, prepend=0)
        inside = scores.clip(edges[0], edges[-1])
        return _compactly(np.histogram(inside, edges, weights=rows)[0])

    return {
        "areProbabilities": are_probabilities,
        "ticks": _compactly(ticks),
        "edges": _compactly(edges),
        "positives": bars(swept.tp),
        "negatives": bars(swept.fp),
    }


def _compactly(values: Floats) -> list[float]:
    """Whole numbers without ".0", and others without their rounding error."""
    rounded = (float(f"{value:.14g}") for value in values)
    return [int(value) if value.is_integer() else value for value in rounded]
