"""Quantile bins: where their edges go, and what each bin is called."""

from itertools import pairwise

import numpy as np

from .._base.amounts import Scale, from_float
from .._base.types import Floats, Positions

# A fraction changes by at most this share when it passes through float32.
_FLOAT32_ERROR = 2.0**-23


def quantile_edges(amounts: Floats, counts: Positions, n_bins: int) -> Floats:
    """The upper ends of all bins but the last. Each is one of ``amounts``."""
    levels = np.arange(1, n_bins) / n_bins
    edges = np.quantile(amounts, levels, weights=counts, method="inverted_cdf")
    # A quantile at the maximum would bound an empty bin: cut just below it instead.
    below_top = amounts[amounts < amounts.max()]
    if len(below_top) == 0:
        return np.zeros(0)
    return np.asarray(np.unique(np.minimum(edges, below_top.max())))


def rounding_slack(edges: Floats, amounts: Floats) -> Floats:
    """How far above each edge a value may be, and still be that edge after rounding.

    It never reaches the next of the training ``amounts``.
    """
    slack = np.zeros(len(edges))
    for place in np.flatnonzero(edges != np.round(edges)):
        edge = edges[place]
        gap = amounts[amounts > edge].min() - edge
        slack[place] = min(abs(edge) * _FLOAT32_ERROR, gap / 4)
    return slack


def bin_names(edges: Floats, scale: Scale) -> list[str]:
    bounds = ["-inf", *_edge_names(edges, scale), "inf"]
    return [f"({low}, {high}]" for low, high in pairwise(bounds)]


def _edge_names(edges: Floats, scale: Scale) -> list[str]:
    if scale != "number":
        return [str(from_float(e, scale)).removesuffix(" 00:00:00") for e in edges]
    # Six digits, or more where that would round off units or merge two edges.
    largest = np.abs(edges[np.isfinite(edges)]).max(initial=0)
    for n_digits in range(min(max(6, len(str(int(largest)))), 17), 18):
        names = [f"{edge:.{n_digits}g}" for edge in edges]
        if len(set(names)) == len(names):
            break
    return names
