"""A user's table, from any library: reading it, and pairing and taking its rows."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing

from .amounts import NUMBER_AS_TEXT
from .matching import in_types_of
from .types import Array, Positions, Table


def as_table(X: Any) -> Table:
    """Any frame as a pandas one, nested lists as an array, and the rest as it is."""
    X = as_pandas(X)
    if np.ma.isMaskedArray(X):
        return unmasked(X)
    if hasattr(X, "shape"):
        return X
    # Without dtype=object, NumPy would turn the row [1, "a"] into text.
    return np.array(X, dtype=object)


def unmasked(values: Any) -> Array:
    """A masked array with None in its masked cells. NumPy would just drop the mask."""
    if not np.ma.is_masked(values):
        return np.asarray(values)
    return np.where(values.mask, np.array(None), values.data.astype(object))


def check_row_order(**named: Any) -> None:
    """Refuse pandas objects whose indexes show that their rows do not correspond.

    Rows are paired by position. An index from 0 to n - 1 names no rows, unless the
    other holds the same numbers in another order.
    """
    indexes = {
        name: part.index
        for name, values in named.items()
        for part in (values.values() if isinstance(values, Mapping) else [values])
        if isinstance(part, pd.Series | pd.DataFrame)
    }
    for (one, first), (other, second) in combinations(indexes.items(), 2):
        if first.equals(second) or len(first) != len(second):
            continue
        if first.isin(second).all() and second.isin(first).all():
            raise ValueError(
                f"{one} and {other} have the same index in different orders. Align "
                f"them first, for instance with {other}.loc[{one}.index]."
            )
        if not any(map(pd.RangeIndex(len(first)).equals, (first, second))):
            raise ValueError(
                f"{one} and {other} name different rows in their indexes. Keep those "
                "that they share, or to pair them by position, reset both indexes."
            )


def take_rows(table: Table, positions: Positions) -> Table:
    return _safe_indexing(table, positions)


def stack_rows(top: Table, bottom: Any) -> Table:
    """One table of both, in the form and the column types of ``top``."""
    if sparse.issparse(top) or sparse.issparse(bottom):
        return sparse.vstack([top, bottom], format="csr")
    upper, lower = pd.DataFrame(top), pd.DataFrame(bottom)
    columns = [
        _stack_columns(upper.iloc[:, place], lower.iloc[:, place])
        for place in range(upper.shape[1])
    ]
    stacked = pd.concat(columns, axis=1).set_axis(upper.columns, axis=1)
    return stacked if isinstance(top, pd.DataFrame) else stacked.to_numpy()


def _stack_columns(top: pd.Series, bottom: pd.Series) -> pd.Series:
    if top.dtype == bottom.dtype and top.dtype != object:
        return pd.concat([top, bottom], ignore_index=True)
    bottom = in_types_of(top, bottom)
    if top.dtype.kind in "iuf":
        bottom = bottom.map(_number_if_spelt).astype(object)
    stacked = pd.concat([top.astype(object), bottom], ignore_index=True)
    if isinstance(top.dtype, pd.CategoricalDtype):
        # pandas would give up the categories, and whole-number codes would be binned.
        categories = dict.fromkeys([*top.cat.categories, *bottom.dropna().unique()])
        return stacked.astype(pd.CategoricalDtype(list(categories), top.cat.ordered))
    stacked = stacked.where(stacked.notna(), np.nan)
    return stacked if top.dtype == object else stacked.infer_objects()


def _number_if_spelt(value: Any) -> Any:
    is_spelt = isinstance(value, str) and NUMBER_AS_TEXT.fullmatch(value)
    return pd.to_numeric(value) if is_spelt else value


def as_pandas(data: Any) -> Any:
    """Another library's frame or series as a pandas one, and anything else as it is.

    The result has a fresh index, so compare row orders before calling this.
    """
    if isinstance(data, pd.DataFrame | pd.Series):
        return data
    wrapped = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise ValueError("A lazy frame has no rows yet. Collect it first.")
    if isinstance(wrapped, nw.DataFrame):
        columns = {name: _as_series(wrapped[name]) for name in wrapped.columns}
        return pd.DataFrame(columns)
    if isinstance(wrapped, nw.Series):
        return _as_series(wrapped)
    return data


def _as_series(series: Any) -> pd.Series:
    # Through NumPy, because the libraries' own to_pandas needs pyarrow.
    if series.dtype == nw.Enum:
        values = pd.Categorical(series.to_list(), series.dtype.categories, ordered=True)
    elif series.dtype == nw.Categorical:
        values = pd.Categorical(series.to_list())
    else:
        values = series.to_numpy()
    return pd.Series(values, name=series.name)


def name_of(column: Any) -> str | None:
    name = getattr(as_pandas(column), "name", None)
    return None if name in (None, "") else str(name)
