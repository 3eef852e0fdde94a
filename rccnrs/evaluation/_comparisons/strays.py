"""Refusing, by their values, rows and columns that are no model's results."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._base.text import quoted
from ..._base.types import Array, Floats

_MOST_GRADES = 11  # From 0 to 10.


def refuse_numbering(argument: str, columns: Mapping[Any, Floats]) -> None:
    """Models that are compared share a scale. A column of IDs or folds lies off it."""
    numbering = [name for name, column in columns.items() if _may_number(column)]
    results = [column for name, column in columns.items() if name not in numbering]
    for name in numbering if results and np.ptp(results) else []:
        column, lowest, highest = columns[name], np.min(results), np.max(results)
        is_outside = (column < lowest) | (column > highest)
        is_far = np.ptp(column) > 2 * (highest - lowest) or is_outside.all()
        if is_far and is_outside.mean() >= 0.5 and _is_serial(column, highest):
            raise ValueError(
                f"Every column of {argument} must be a model's, but {quoted(name)} "
                f"holds whole numbers from {column.min():g} to {column.max():g}, where "
                f"the others run from {lowest:g} to {highest:g}. If it numbers the "
                "rows or their groups, leave it out. If not, put all on one scale."
            )


def _may_number(column: Floats) -> bool:
    """Whole numbers that are equally frequent, or are too many to be grades."""
    if (column % 1).any():
        return False
    sizes = np.unique_counts(column).counts
    return len(sizes) > _MOST_GRADES or (len(sizes) > 2 and np.ptp(sizes) == 0)


def _is_serial(column: Floats, highest_result: float) -> bool:
    """With no gaps, unless the results are shares, which it then cannot be among."""
    return bool(highest_result <= 1 or (np.diff(np.unique(column)) == 1).all())


def refuse_means(argument: str, table: Floats) -> None:
    """A last row or column that is the mean of the others would count them twice."""
    for line, cells in [("row", table), ("column", table.T)]:
        *others, last = cells
        varies = len(others) > 1 and np.ptp(others, axis=0).all()
        is_mean = np.allclose(last, np.mean(others, axis=0), rtol=1e-9, atol=0)
        if varies and is_mean and cells.size >= 12:
            raise ValueError(
                f"The last {line} of {argument} is the mean of the others. Drop it."
            )


def refuse_row_numbers(argument: str, columns: Mapping[Any, Array]) -> None:
    """Scores need share no scale, so only a column that counts the rows is known."""
    for name, column in columns.items() if len(columns) > 1 else []:
        may_count = column.dtype.kind in "iu" and len(column) > _MOST_GRADES
        if may_count and (np.diff(column) == 1).all():
            raise ValueError(
                f"Every column of {argument} must be a model's, but {quoted(name)} "
                "counts the rows. Leave it out."
            )
