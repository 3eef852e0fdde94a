"""Data frames of other libraries, such as polars, as pandas objects."""

from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd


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
