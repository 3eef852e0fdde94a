"""The codes of one column: which small whole number stands for which value."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from ..._base.amounts import Scale, as_floats, commonest_scale, from_float
from ..._base.labels import plain
from ..._base.matching import NO_MATCH, match_across_types
from ..._base.types import Array, Floats, Ints, Positions
from ..._base.unseen import TrainingValues
from .cells import Cells

UNSEEN = -1

# A fraction changes by at most this share when it passes through float32.
_FLOAT32_ERROR = 2.0**-23


@dataclass(frozen=True)
class Vocabulary:
    """One column's codes: its bins if it has any, its other values, then missing."""

    edges: Floats | None
    code_of: dict[Hashable, int]
    # Older saved models lack the fields below, and take these defaults.
    scale: Scale = "number"
    slack: Floats | float = 0.0
    """How far above each edge a value still counts as that edge."""
    n_given: int = 0
    """The number of training rows that had a value."""
    n_alone: int = 0
    """The number of those whose value no other row had."""

    @classmethod
    def learn(cls, cells: Cells, n_bins: int | None) -> "Vocabulary":
        counts, n_missing = cells.counts()
        is_nominal = counts > 0  # A categorical may list values that it does not use.
        edges = None
        scale: Scale = "number"
        slack: Floats | float = 0.0
        if n_bins is not None:
            scale = commonest_scale(cells.distinct)
            amounts = as_floats(cells.distinct, scale, read_text=True)
            is_binned = is_nominal & ~np.isnan(amounts)
            if is_binned.any():
                edges = quantile_edges(amounts[is_binned], counts[is_binned], n_bins)
                slack = rounding_slack(edges, amounts[is_binned])
                is_nominal &= ~is_binned

        # Sorting makes the codes, and so every tie, independent of the rows' order.
        values = sorted(set(cells.distinct[is_nominal].tolist()), key=_content_order)
        if n_missing:
            values.append(None)
        first = 0 if edges is None else len(edges) + 1
        code_of = {value: code for code, value in enumerate(values, first)}
        n_alone = int(np.sum(counts[is_nominal] == 1))
        return cls(edges, code_of, scale, slack, int(counts.sum()), n_alone)

    def encode(self, cells: Cells) -> Ints:
        counts, n_missing = cells.counts()
        codes = self._bins(cells.distinct)
        to_look_up = counts > 0
        if cells.distinct.dtype != object:
            to_look_up &= codes == UNSEEN
        codes[to_look_up] = self._look_up(
            cells.distinct[to_look_up], codes[to_look_up], cells.name
        )
        # A missing value has place -1, so it picks the entry that is appended here.
        missing = np.array([UNSEEN], np.int32)
        if n_missing:
            missing = self._look_up(np.array([None]), missing, cells.name)
        return np.append(codes, missing).take(cells.places)

    def surprise(self, cells: Cells, codes: Ints) -> str | None:
        """What is wrong with a column that was given these codes, if anything is."""
        is_unseen = codes == UNSEEN
        if not is_unseen.any():
            return None
        places = np.unique(cells.places[is_unseen])
        unseen = [None if at < 0 else plain(cells.distinct[at]) for at in places]
        n_rows = int(np.sum(is_unseen | (cells.places >= 0)))
        training = TrainingValues(self.code_of, self.n_given, self.n_alone)
        return training.surprise(unseen, int(is_unseen.sum()), n_rows)

    def values(self) -> list[Hashable]:
        """What each code stands for."""
        bins = [] if self.edges is None else bin_names(self.edges, self.scale)
        return [*bins, *self.code_of]

    def _bins(self, values: Array) -> Ints:
        """The bin of each value, and UNSEEN for those that belong in none."""
        codes = np.full(len(values), UNSEEN, np.int32)
        if self.edges is not None:
            amounts = as_floats(values, self.scale, read_text=True)
            edges = np.maximum(
                self.edges + self.slack, _rounded_like(values, self.edges)
            )
            is_amount = ~np.isnan(amounts)
            codes[is_amount] = np.searchsorted(edges, amounts[is_amount])
        return codes

    def _look_up(self, values: Array, bins: Ints, column: Hashable) -> Ints:
        """Each value's own code, or else its bin, or else its code in another type."""
        listed = values.tolist()
        codes = np.fromiter(map(self.code_of.get, listed, bins.tolist()), np.int32)
        unseen = np.flatnonzero(codes == UNSEEN)
        if len(unseen):
            known = list(self.code_of)
            if values.dtype == np.float16:
                known = [
                    _rounded_like(values, v).item() if type(v) is float else v
                    for v in known
                ]
            known_codes = list(self.code_of.values())
            matches = match_across_types([listed[at] for at in unseen], known, column)
            for at, match in zip(unseen, matches, strict=True):
                if match != NO_MATCH:
                    codes[at] = known_codes[match]
        return codes


def _rounded_like(values: Array, numbers: Any) -> Array:
    """``numbers`` as they would be after rounding to the precision of ``values``."""
    precision = values.dtype if values.dtype.kind == "f" else np.float64
    with np.errstate(over="ignore"):
        return np.asarray(numbers).astype(precision)


def _content_order(value: object) -> tuple[str, Any]:
    if isinstance(value, Real | np.bool_):
        return "", value
    return "text" if isinstance(value, str) else type(value).__name__, str(value)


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
