"""What the browser is told of one model: its stops, and its histograms."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from ..._base.probabilities import are_probabilities
from ..._base.text import show_cutoff
from ..._base.types import Array, Floats
from ...evaluation import Sweep, roc_hull
from .._plots.curves import histogram_edges
from .pooling import PooledSweep

# A bar that holds more distinct scores than this, and over half of them all, is too
# crowded to drag through.
_FEW_SCORES = 20
# No probability is above 1, so the bar of those at 1 spans no values on its axis.
_NO_WIDTH = 1e-12


def describe_model(
    name: object, swept: Sweep, start: float, marks: Iterable[float], most_stops: int
) -> dict[str, Any]:
    """Stop 0 flags nobody. However few stops remain, ``marks`` are among them."""
    kept = _thinned(swept, [start, *marks], most_stops)
    source = swept.source if isinstance(swept, PooledSweep) else swept
    places = len(source.cutoffs) - 1 - source.cutoffs[::-1].searchsorted(swept.cutoffs)
    # The next lower score is all that decides how short a cut-off can be written.
    pairs = (source.cutoffs[place : place + 2] for place in places[kept])
    labels = ["inf", *(show_cutoff(pair[0], pair) for pair in pairs)]
    histograms = _axis(source)
    edges = np.array(histograms["edges"], float)
    if source is not swept and len(source.cutoffs) > _FEW_SCORES:
        histograms |= _bars_of_whole_steps(edges, np.array(labels[1:-1], float))
        edges = np.array(histograms["barEdges"], float)
    return {
        "name": str(name),
        "nScores": len(swept.cutoffs),
        "cutoffs": [label.replace("inf", "Infinity") for label in labels],
        "tp": _compactly(np.r_[0, swept.tp[kept]]),
        "fp": _compactly(np.r_[0, swept.fp[kept]]),
        "start": int(np.count_nonzero(swept.cutoffs[kept] >= start)),
        # A board that was asked to open at 0.5 says 0.5, and not the next score up.
        "startLabel": show_cutoff(start, source.cutoffs).replace("inf", "Infinity"),
        "positives": _bars(swept, swept.tp, edges),
        "negatives": _bars(swept, swept.fp, edges),
        **histograms,
    }


def _bars(swept: Sweep, totals: Floats, edges: Floats) -> list[float]:
    inside = swept.cutoffs.astype(float).clip(edges[0], edges[-1])
    return _compactly(
        np.histogram(inside, edges, weights=np.diff(totals, prepend=0))[0]
    )


def _bars_of_whole_steps(edges: Floats, stops: Floats) -> dict[str, Any]:
    """Each edge moves to the nearest stop, and a bar's area then counts its rows."""
    stops = np.r_[edges[0], stops[(edges[0] < stops) & (stops < edges[-1])], edges[-1]]
    on_axis = np.asarray(np.interp(stops, edges, np.arange(len(edges))))
    nearest = np.abs(on_axis - np.arange(len(edges))[:, None]).argmin(axis=1)
    chosen = sorted({0, len(stops) - 1, *nearest}, key=lambda place: stops[place])
    return {
        "barEdges": _compactly(stops[chosen]),
        "barWidths": _compactly(np.diff(on_axis[chosen]).clip(min=0.01).round(2)),
        "hasBarOfOnes": bool(stops[chosen[-2]] == 1 < edges[-1] < 1 + 2 * _NO_WIDTH),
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


def _axis(swept: Sweep) -> dict[str, Any]:
    """The browser draws every bar equally wide, so the edges also shape the axis."""
    scores = swept.cutoffs.astype(float)
    edges, ticks = _even_edges(scores)
    fullest = np.histogram(scores, edges)[0].max()
    is_uneven = bool(fullest > max(len(scores) / 2, _FEW_SCORES))
    if is_uneven:
        edges, ticks = _edges_by_rank(swept)
    # A score on the last edge is flagged there, so its bar must lie to the right.
    has_bar_of_ones = are_probabilities(scores) and bool(scores[0] == edges[-1] == 1)
    if has_bar_of_ones:
        edges = np.append(edges, 1 + _NO_WIDTH)
        ticks = np.append(ticks[ticks < 1], 1 + _NO_WIDTH / 2)
    elif scores[0] >= edges[-1]:
        beyond = 2 * edges[-1] - edges[-2]
        edges = np.append(
            edges, min(beyond, 1) if are_probabilities(scores) else beyond
        )
    return {
        "areProbabilities": are_probabilities(scores),
        "hasBarOfOnes": has_bar_of_ones,
        "isUneven": is_uneven,
        "ticks": _compactly(ticks),
        "edges": _compactly(edges),  # So that 0.3 opens the bar from 0.3.
    }


def _even_edges(scores: Floats) -> tuple[Floats, Floats]:
    low, high = histogram_edges(scores)[[0, -1]]
    ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high))
    bars_to_a_tick = 4 if len(scores) < 2000 else 10
    n_bars = bars_to_a_tick * (len(ticks) - 1)
    return np.linspace(ticks[0], ticks[-1], n_bars + 1), ticks


def _edges_by_rank(swept: Sweep) -> tuple[Floats, Floats]:
    """Edges that give crowded scores more room, and each class half of the axis."""
    finite = np.isfinite(swept.cutoffs.astype(float))
    scores = swept.cutoffs[finite].astype(float)
    # Distinct scores are counted, not rows, since a tie is only one stop.
    held = [np.diff(totals, prepend=0)[finite] > 0 for totals in (swept.tp, swept.fp)]
    room = np.cumsum(sum(each / max(each.sum(), 1) for each in held))
    chosen = room.searchsorted(np.linspace(0, room[-1], 25))
    exact = np.unique(scores[chosen])
    for digits in range(2, 15):
        edges = np.unique([float(f"{edge:.{digits}g}") for edge in exact])
        if len(edges) > 0.8 * len(exact):
            return edges, edges[::4]
    return _even_edges(scores)


def _compactly(values: Floats) -> list[float]:
    """Whole numbers without ".0", and others without their rounding error."""
    rounded = (float(f"{value:.14g}") for value in values)
    return [int(value) if value.is_integer() else value for value in rounded]
