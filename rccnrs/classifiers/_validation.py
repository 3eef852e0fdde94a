"""Checks on the tables and labels that every classifier here takes."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from .._base.limits import check_class_limit
from .._base.types import Array, Table


def check_table(estimator: Any, X: Any, *, reset: bool, sparse: bool = False) -> Table:
    """``X`` as a DataFrame or 2-D array, with every value left as it came."""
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


def number_classes(y: Array) -> tuple[Array, NDArray[np.int32]]:
    """The sorted classes, and each label's place among them."""
    labels, classes = pd.factorize(y, sort=True)
    check_class_limit("y", len(classes))
    return classes.astype(y.dtype), labels.astype(np.int32)


def with_nominal_input(tags: Any) -> Any:
    """Declare to scikit-learn that text and missing values are welcome."""
    tags.input_tags.string = tags.input_tags.allow_nan = True
    return tags
