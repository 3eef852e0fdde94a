"""Operations on the rows of a user's table: pairing, taking and stacking them."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing

from .types import Positions, Table


def as_table(X: Any) -> Table:
    """Nested lists as an array, and anything that has a shape as it is."""
    if hasattr(X, "shape"):
        return X
    # Without dtype=object, NumPy would turn the row [1, "a"] into text.
    return np.array(X, dtype=object)


def check_row_order(**named: Any) -> None:
    """Refuse pandas objects that hold the same rows in different orders.

    Rows are paired by position, so such objects would be paired wrongly.
    """
    indexes = {
        name: values.index
        for name, values in named.items()
        if isinstance(values, pd.Series | pd.DataFrame)
    }
    for one, other in combinations(indexes, 2):
        first, second = indexes[one], indexes[other]
        if first.equals(second):
            continue
        if first.isin(second).all() and second.isin(first).all():
            raise ValueError(
                f"{one} and {other} have the same index in different orders. Align "
                f"them first, for instance with {other}.loc[{one}.index]."
            )


def take_rows(table: Table, positions: Positions) -> Table:
    return _safe_indexing(table, positions)


def stack_rows(top: Table, bottom: Any) -> Table:
    if sparse.issparse(top) or sparse.issparse(bottom):
        return sparse.vstack([top, bottom], format="csr")
    if isinstance(top, pd.DataFrame):
        bottom = pd.DataFrame(bottom).set_axis(top.columns, axis=1)
        return pd.concat([top, bottom], ignore_index=True)
    return np.concatenate([top, bottom])
