"""Checks on the tables, labels and parameters that every classifier here takes."""

from collections.abc import Collection
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.validation import validate_data

from ._encoding import EncodedTable, Table

MAX_CLASSES = 10_000


def check_table(estimator: Any, X: Any, *, reset: bool, sparse: bool = False) -> Table:
    """``X`` as a DataFrame or 2-D array, with every value left as it came."""
    if isinstance(X, EncodedTable):
        X.introduce_to(estimator)
        return X
    # NumPy alone would turn the row [1, "a"] into text.
    table = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
    if getattr(table, "shape", None) == (0,):
        raise ValueError("The table is empty: it has no rows.")
    if not isinstance(X, pd.DataFrame):
        table = check_array(
            table,
            accept_sparse="csr" if sparse else False,
            dtype=None,
            ensure_all_finite=False,
            estimator=estimator,
        )
    elif X.empty:
        raise ValueError(
            f"The table is empty: it has {len(X)} rows and {X.shape[1]} columns."
        )
    try:
        named = X if hasattr(X, "columns") else table
        validate_data(estimator, named, reset=reset, skip_check_array=True)
    except ValueError as error:
        if reset or not hasattr(estimator, "feature_names_in_"):
            raise
        names = estimator.feature_names_in_.tolist()
        raise ValueError(f"{error}\nPass the columns {names}.") from None
    return table


def check_labels(X: Table, y: Any, name: str = "y") -> NDArray[Any]:
    """One class label for each row of ``X``."""
    if y is None:
        raise ValueError(
            f"This classifier requires {name} to be passed, but the target "
            f"{name} is None."
        )
    _check_row_order(X, y, name)
    if isinstance(y, list | tuple):
        y = np.array(y, dtype=object)  # NumPy would turn NaN among text into "nan".
    labels = column_or_1d(np.asarray(y), warn=True)
    if len(labels) != X.shape[0]:
        raise ValueError(
            f"Found inconsistent numbers of samples: the table has {X.shape[0]} "
            f"rows but {name} has {len(labels)} labels."
        )
    if n_missing := pd.isna(labels).sum():
        raise ValueError(
            f"{name} contains NaN: {n_missing} of its labels are missing. "
            "Drop those rows or label them."
        )
    if labels.dtype == object and pd.api.types.infer_dtype(labels) != "string":
        if any(isinstance(label, str) for label in labels):
            raise ValueError(
                f"{name} mixes text with other types. Convert it with astype(str)."
            )
        labels = np.array(labels.tolist())
    if labels.dtype.kind == "f" and not (
        np.isfinite(labels).all() and (labels == np.round(labels)).all()
    ):
        raise ValueError(
            f"Unknown label type: {name} is continuous, but a classifier needs "
            "classes. Cut it into some, for instance with pandas.qcut."
        )
    return np.asarray(labels)


def number_classes(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The sorted classes, and each label's place among them."""
    labels, classes = pd.factorize(y, sort=True)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} distinct labels; the limit is {MAX_CLASSES:,}. "
            "If it is a continuous amount, cut it into classes with pandas.qcut."
        )
    return classes.astype(y.dtype), labels.astype(np.int32)


def _check_row_order(X: Table, y: Any, name: str) -> None:
    if (
        isinstance(X, pd.DataFrame)
        and isinstance(y, pd.Series)
        and not X.index.equals(y.index)
        and set(X.index) == set(y.index)
    ):
        raise ValueError(
            f"The table and {name} have the same index in different orders. "
            f"Align them first: {name}.loc[X.index]."
        )


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            f"{name} must be a whole number of at least {least}, not {value!r}."
        )
