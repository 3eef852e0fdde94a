"""Turning a table of any values into small whole numbers, once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, pairwise
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._kernels import Floats, Ints, Rows, pack

UNSEEN = -1
# Whole numbers with up to this many values (months, grades, codes) stay nominal.
MAX_NOMINAL_INTEGERS = 12

Table: TypeAlias = "pd.DataFrame | NDArray[Any] | EncodedTable"
BinColumns = Literal["auto"] | Sequence[str | int]


def take(rows: Rows, positions: NDArray[np.integer]) -> Rows:
    """A copy of the rows at ``positions``."""
    return Rows(rows.codes.take(positions, -1), rows.planes.take(positions, -1))


@dataclass(frozen=True)
class _Cells:
    """A column as its distinct values and each row's place among them."""

    places: NDArray[np.integer]  # -1 where the value is missing
    distinct: NDArray[Any]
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


def _split_column(column: Any) -> _Cells:
    if isinstance(column.dtype, pd.CategoricalDtype):
        categorical = column.array
        return _Cells(
            categorical.codes, np.asarray(categorical.categories, object), True
        )
    try:
        places, distinct = pd.factorize(column)
    except TypeError:  # A list or dict in a cell is known by its text.
        hashable = [v if isinstance(v, Hashable) else repr(v) for v in column]
        places, distinct = pd.factorize(pd.Series(hashable, dtype=object))
    numeric = distinct.dtype.kind in "iuf"
    return _Cells(places, np.asarray(distinct, None if numeric else object))


def _split_table(X: Any) -> Iterable[_Cells]:
    if isinstance(X, pd.DataFrame):
        return (_split_column(column) for _, column in X.items())
    return (_split_column(column) for column in X.T)


def _content_order(value: object) -> tuple[str, Any]:
    if isinstance(value, Real | np.bool_):
        return "", value
    return "text" if isinstance(value, str) else type(value).__name__, str(value)


@dataclass(frozen=True)
class _Vocabulary:
    """One column's codes: its bins if it has any, its other values, then missing."""

    edges: Floats | None
    code_of: dict[Hashable, int]

    @classmethod
    def learn(cls, cells: _Cells, n_bins: int | None) -> "_Vocabulary":
        # The first count is of missing cells. A categorical may list unused values.
        counts = np.bincount(
            cells.places.astype(np.intp) + 1, minlength=len(cells.distinct) + 1
        )
        nominal, edges = counts[1:] > 0, None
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

    def encode(self, cells: _Cells) -> Ints:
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


def _quantile_edges(numbers: Floats, counts: NDArray[np.intp], n_bins: int) -> Floats:
    levels = np.arange(1, n_bins) / n_bins
    edges = np.quantile(numbers, levels, weights=counts, method="inverted_cdf")
    # A quantile at the maximum would bound an empty bin: cut just below it instead.
    below_top = numbers[numbers < numbers.max()]
    if len(below_top) == 0:
        return np.zeros(0)
    return np.asarray(np.unique(np.minimum(edges, below_top.max())))


@dataclass(frozen=True)
class Encoder:
    """The vocabulary of every column of a training table."""

    names: list[Hashable]
    vocabularies: list[_Vocabulary]
    n_values: list[int]
    named: bool
    merged: dict[int, Ints] = field(default_factory=dict)
    """By attribute, a new code for each old one, where some values count as one."""

    @classmethod
    def learn(cls, X: Table, bin_columns: BinColumns, n_bins: int) -> "EncodedTable":
        """Learn the vocabularies of ``X``, and encode it in the same pass."""
        if isinstance(X, EncodedTable):
            return X
        names = list(getattr(X, "columns", (f"x{a}" for a in range(X.shape[1]))))
        chosen = None if isinstance(bin_columns, str) else _find(bin_columns, names)
        vocabularies, codes = [], np.empty(X.shape[::-1], np.int32)
        for a, cells in enumerate(_split_table(X)):
            binned = cells.look_continuous(n_bins) if chosen is None else a in chosen
            vocabulary = _Vocabulary.learn(cells, n_bins if binned else None)
            if binned and vocabulary.edges is None:
                raise ValueError(
                    f"bin_columns names {names[a]!r}, which holds no numbers. "
                    "Convert it with pandas.to_numeric, or leave it out."
                )
            vocabularies.append(vocabulary)
            codes[a] = vocabulary.encode(cells)
        n_values = [len(vocabulary.values()) for vocabulary in vocabularies]
        named = hasattr(X, "columns") and all(isinstance(name, str) for name in names)
        return EncodedTable(cls(names, vocabularies, n_values, named), pack(codes))

    def encode(self, X: Table) -> Rows:
        if isinstance(X, EncodedTable):
            return self._merge(X.rows)
        codes = np.empty(X.shape[::-1], np.int32)
        for a, cells in enumerate(_split_table(X)):
            codes[a] = self.vocabularies[a].encode(cells)
        return self._merge(pack(codes))

    def decode(self, rows: Rows) -> pd.DataFrame:
        columns = [
            pd.Series(self._values(a), dtype=object).array.take(codes)
            for a, codes in enumerate(rows.codes)
        ]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(self.names, axis=1)

    def name_differences(self, unequal: NDArray[np.bool_]) -> list[tuple[Any, ...]]:
        """For each column of ``unequal``, the names of the attributes that it marks."""
        return [tuple(compress(self.names, marks)) for marks in unequal.T.tolist()]

    def _merge(self, rows: Rows) -> Rows:
        if not self.merged:
            return rows
        codes = rows.codes.copy()
        for a, groups in self.merged.items():
            codes[a] = np.append(groups, UNSEEN).take(codes[a])
        return pack(codes)

    def _values(self, a: int) -> list[Hashable]:
        values = self.vocabularies[a].values()
        if (groups := self.merged.get(a)) is None:
            return values
        return [" | ".join(map(str, compress(values, groups == g))) for g in (0, 1)]


@dataclass(frozen=True)
class EncodedTable:
    """Stands in for a table, so that the many models fitted on it encode it once.

    A model fitted on one must be given only raw tables, or parts of the same one.
    """

    encoder: Encoder
    rows: Rows

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.codes.shape[::-1]

    def take(self, positions: NDArray[np.integer]) -> "EncodedTable":
        return EncodedTable(self.encoder, take(self.rows, positions))

    def merge(self, merged: dict[int, Ints]) -> "EncodedTable":
        """The same rows, with the values of some attributes put into two groups."""
        encoder = replace(self.encoder, merged=merged)
        return EncodedTable(encoder, encoder.encode(self))

    def introduce_to(self, estimator: Any) -> None:
        """Record the columns on ``estimator``, as scikit-learn's validation would."""
        estimator.n_features_in_ = self.shape[1]
        if self.encoder.named:
            estimator.feature_names_in_ = np.array(self.encoder.names, dtype=object)


def _find(columns: Sequence[str | int], names: list[Hashable]) -> set[int]:
    positions = set()
    for column in columns:
        if column in names:
            positions.add(names.index(column))
        elif column in range(len(names)):
            positions.add(int(column))
        else:
            raise ValueError(
                f"bin_columns names {column!r}, which is not a column of X. "
                f"Use positions from 0 to {len(names) - 1}, or names from {names}."
            )
    return positions
