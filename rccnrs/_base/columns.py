"""Columns of labels, scores and weights, as checked NumPy arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .rows import check_row_order
from .types import Array, Floats


def as_columns(**named: Any) -> list[Array]:
    """The arguments as 1-D arrays whose rows correspond. None is passed through."""
    given = {name: values for name, values in named.items() if values is not None}
    columns = {name: _as_column(name, values) for name, values in given.items()}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(c)}" for name, c in columns.items())
        raise ValueError(f"The inputs must have the same length, but {lengths}.")
    check_row_order(**given)
    return [columns.get(name) for name in named]  # type: ignore[misc]


def _as_column(name: str, values: Any) -> Array:
    column = np.asarray(values)
    if column.dtype.kind in "US" and not isinstance(values, np.ndarray):
        column = np.array(values, dtype=object)  # NumPy made text of any 1 or NaN.
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(
            f"{name} must hold one value for each row, but has shape {column.shape}. "
            "From predict_proba, pass the positive class's column."
        )
    if len(column) == 0:
        raise ValueError(f"{name} is empty.")
    return column


def as_numbers(name: str, values: Array) -> Array:
    """``values`` in a numeric dtype, their own if possible, with none missing."""
    if n_missing := np.count_nonzero(pd.isna(values)):
        raise ValueError(
            f"{name} holds {n_missing} NaN among its {values.size} values. "
            "Drop those rows or fill them in."
        )
    if values.dtype.kind in "iuf":
        return values
    try:
        return values.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}.") from None


def as_amounts(name: str, values: Array) -> Array:
    """Counts or weights: finite, not negative, and not all zero."""
    values = as_numbers(name, values)
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise ValueError(f"{name} must be finite, not negative, and not all zero.")
    return values


def as_weights(values: Array | None) -> Floats | None:
    return None if values is None else as_amounts("sample_weight", values).astype(float)


def scores_by_model(y_true: Any, scores: Any) -> tuple[Array, dict[Any, Array]]:
    """The labels, and one model's or several models' scores for them, by name."""
    named = scores if isinstance(scores, Mapping | pd.DataFrame) else {"model": scores}
    names = list(named)
    if not names or len(set(names)) < len(names):
        raise ValueError("scores must hold one or more models, with distinct names.")
    titled = {f"scores[{name!r}]": named[name] for name in names}
    truth, *columns = as_columns(y_true=y_true, **titled)
    numbers = map(as_numbers, titled, columns)
    return truth, dict(zip(names, numbers, strict=True))
