"""Tables of ratings: a row for each subject, and a column for each rater."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._base.columns import as_scores, declared_order
from ..._base.labels import find_gaps, is_blank
from ..._base.tables import as_table
from ..._base.types import Floats
from .rater_columns import (
    check_layout,
    columns_with_own_labels,
    odd_numeric_columns,
    text_among_numbers,
    warn_if_transposed,
)

_RATERS = re.compile(r"(rater|annotator|judge|coder|worker)s?([ _](id|name))?")


def as_ratings(ratings: Any) -> pd.DataFrame:
    """Ratings of any kind, with every blank as a missing value."""
    table = _as_frame(ratings)
    suspects = odd_numeric_columns(table)
    if any(dtype.kind == "O" for dtype in table.dtypes):
        table = table.astype(object)
        table = table.mask(table.map(is_blank))
    suspects |= columns_with_own_labels(table)
    check_layout(table, suspects)
    warn_if_transposed(table, on_a_scale=False)
    return table


def as_numeric_ratings(ratings: Any, *, allow_gaps: bool = False) -> pd.DataFrame:
    """Ratings as finite floats, or NaN for a gap. Ordered grades become 0, 1, 2."""
    table = _as_frame(ratings)
    columns = [table.iloc[:, place] for place in range(table.shape[1])]
    orders = [declared_order(column) for column in columns]
    check_layout(table, odd_numeric_columns(table) | text_among_numbers(table))

    grades = [order for order in orders if order and isinstance(order[0], str)]
    if any(order != grades[0] for order in grades):
        raise ValueError(
            "The columns of ratings list different grades. Give them all one ordered "
            "pandas.CategoricalDtype."
        )
    floats = np.full(table.shape, np.nan)
    for place, (column, order) in enumerate(zip(columns, orders, strict=True)):
        name = f"Column {column.name!r} of ratings"
        given = ~find_gaps(column.to_numpy())
        if not (allow_gaps or given.all()):
            raise ValueError(
                f"{name} holds {np.sum(~given)} NaN or blanks among its {len(given)} "
                "values. Drop those subjects, as drop_incomplete=True does, or use "
                "krippendorff_alpha, which allows gaps."
            )
        floats[given, place] = as_scores(name, column.to_numpy()[given], order)
    if np.isinf(floats).any():
        raise ValueError("ratings must be finite.")
    numbers = pd.DataFrame(floats, columns=table.columns)
    warn_if_transposed(numbers, on_a_scale=True)
    return numbers


def complete_subjects(table: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The subjects that every rater rated, and how many others there were."""
    complete = table.dropna()
    if len(complete) < 2:
        raise ValueError(
            f"Only {len(complete)} of the {len(table)} subjects have every rating, and "
            "two are needed. krippendorff_alpha uses incomplete subjects too."
        )
    return complete, len(table) - len(complete)


def _as_frame(ratings: Any) -> pd.DataFrame:
    table: Any = as_table(ratings)
    if table.ndim != 2 or min(table.shape) < 2:
        raise ValueError(
            "ratings must be a table with a row for each subject and a column for each "
            f"rater, at least 2 × 2, but its shape is {table.shape}."
        )
    if not isinstance(table, pd.DataFrame):
        raters = [f"rater {number + 1}" for number in range(table.shape[1])]
        return pd.DataFrame(np.asarray(table), columns=raters).infer_objects()
    has_raters_as_rows = _RATERS.fullmatch(str(table.index.name).lower())
    return table.T if has_raters_as_rows else table


def as_full_table(ratings: ArrayLike, drop_incomplete: bool) -> tuple[Floats, int]:
    table = as_numeric_ratings(ratings, allow_gaps=drop_incomplete)
    complete, n_dropped = complete_subjects(table)
    return complete.to_numpy(), n_dropped
