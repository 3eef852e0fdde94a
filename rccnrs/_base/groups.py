"""The user's ``groups``: which rows belong to one person, site or other cluster."""

from typing import Any

import numpy as np
import pandas as pd

from .columns import as_columns
from .labels import find_gaps
from .matching import look_alikes, show_look_alikes
from .tables import check_row_order
from .types import Positions


def number_groups(groups: Any, n_rows: int, **beside: Any) -> Positions:
    """Each row's group, counted from 0. They go with the columns ``beside``."""
    (column,) = as_columns(groups=groups)
    n_named = len(column) - int(find_gaps(column).sum())
    if not len(column) == n_named == n_rows:
        raise ValueError(
            f"groups must name a group for each of the {n_rows} rows, but it has "
            f"{len(column)} values, of which {len(column) - n_named} are missing."
        )
    check_row_order(**beside, groups=groups)
    codes, names = pd.factorize(column, sort=True)  # Whatever the rows' order.
    if column.dtype.kind in "OU" and (alike := look_alikes(names)):
        raise ValueError(
            f"groups has names that look alike: {show_look_alikes(alike)}. If they are "
            "one group, write them alike. If not, number the groups."
        )
    if not codes.any():
        raise ValueError("groups must name at least two groups, but there is one.")
    return np.asarray(codes)
