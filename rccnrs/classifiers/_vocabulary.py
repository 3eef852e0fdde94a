"""The codes of one column: which small whole number stands for which value."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._base.limits import MAX_NOMINAL_INTEGERS
from .._base.types import Array, Floats, Ints, Positions

UNSEEN = -1


@dataclass(frozen=True)
class Cells:
    """A column as its distinct values and each row's place among them."""

    places: NDArray[np.integer]  # -1 where the value is missing
    distinct: Array
    declared_nominal: bool = False

    def numbers(self) -> Floats:
        """The distinct values as floats, NaN for those that are no numbers."""
        if self.distinct.dtype.kind in "iuf":
            return self.distinct.astype(float)
        return np.array(
            [value if isinstance(value, Real) else np.nan for value in self.distinct],
            dtype=float,
        )

    def look_continuous(self, n_bins: int) -> bool:
        if self.declared_nominal or len(self.distinct) <= min(
            n_bins, MAX_NOMINAL_INTEGERS
        ):
            return False
        numbers = self.numbers()
        numbers = numbers[~np.isnan(numbers)]
        whole = (numbers == np.round(numbers)).all()
        return len(numbers) > (MAX_NOMINAL_INTEGERS if whole else n_bins)


def _split_column(column: Any) -> Cells:
    if isinstance(column.dtype, pd.CategoricalDtype):
        categorical = column.array
        return Cells(
            categorical.codes, np.asarray(categorical.categories, object), True
        )
    try:
        places, distinct = pd.factorize(column)
    except TypeError:  # A list or dict in a cell is known by its text.
        hashable = [v if isinstance(v, Hashable) else repr(v) for v in column]
        places, distinct = pd.factorize(pd.Series(hashable, dtype=object))
    numeric = distinct.dtype.kind in "iuf"
    return Cells(places, np.asarray(distinct, None if numeric else object))


def split_table(X: Any) -> Iterable[Cells]:
    if isinstance(X, pd.DataFrame):
        return (_split_column(column) for _, column in X.items())
    return (_split_column(column) for column in X.T)


def _content_order(value: object) -> tuple[str, Any]:
    if isinstance(value, Real | np.bool_):
        return "", value
    return "text" if isinstance(value, str) else type(value).__name__, str(value)


@dataclass(frozen=True)
class Vocabulary:
    """One column's codes: its bins if it has any, its other values, then missing."""

    edges: Floats | None
    code_of: dict[Hashable, int]

    @classmethod
    def learn(cls, cells: Cells, n_bins: int | None) -> "Vocabulary":
        # The first count is of missing cells. A categorical may list unused values.
        counts = np.bincount(
            cells.places.astype(np.intp) + 1, minlength=len(cells.distinct) + 1
        )
        nominal = counts[1:] > 0
        edges = None
        if n_bins is not None:
            numbers = cells.numbers()
            binned = nominal & ~np.isnan(numbers)
            if binned.any():
                edges = _quantile_edges(numbers[binned], counts[1:][binned], n_bins)
                nominal &= ~binned
        # Sorting makes the codes, and so every tie, independent of the rows' order.
        values = sorted(set(cells.distinct[nominal].tolist()), key=_content_order)
        values += [None] if counts[0] else []
        first = 0 if edges is None else len(edges) + 1
        return cls(edges, {value: code for code, value in enumerate(values, first)})

    def encode(self, cells: Cells) -> Ints:
        table = np.full(len(cells.distinct) + 1, UNSEEN, np.int32)
        table[-1] = self.code_of.get(None, UNSEEN)
        nominal = np.ones(len(cells.distinct), bool)
        if self.edges is not None:
            numbers = cells.numbers()
            table[:-1] = np.searchsorted(self.edges, numbers)
            nominal = np.isnan(numbers)
        table[:-1][nominal] = [
            self.code_of.get(value, UNSEEN)
            for value in cells.distinct[nominal].tolist()
        ]
        return table.take(cells.places)

    def values(self) -> list[Hashable]:
        """What each code stands for."""
        bounds = [] if self.edges is None else [-np.inf, *self.edges, np.inf]
        bins = [f"({low:.6g}, {high:.6g}]" for low, high in pairwise(bounds)]
        return [*bins, *self.code_of]


def _quantile_edges(numbers: Floats, counts: Positions, n_bins: int) -> Floats:
    levels = np.arange(1, n_bins) / n_bins
    edges = np.quantile(numbers, levels, weights=counts, method="inverted_cdf")
    # A quantile at the maximum would bound an empty bin: cut just below it instead.
    below_top = numbers[numbers < numbers.max()]
    if len(below_top) == 0:
        return np.zeros(0)
    return np.asarray(np.unique(np.minimum(edges, below_top.max())))
