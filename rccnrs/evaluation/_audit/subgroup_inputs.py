"""Which subgroup each row is in, from the columns that the user gave as ``by``."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..._base.column_names import name_of
from ..._base.columns import (
    as_columns,
    by_model,
    declared_order,
    holds_several_models,
    model_name,
)
from ..._base.labels import find_gaps, plain
from ..._base.limits import MAX_SUBGROUPS, check_limit
from ..._base.text import unused_name
from ..._base.types import Positions


@dataclass(frozen=True, eq=False)
class Subgroups:
    names: list[Any]
    of_row: Positions
    columns: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, by: Any, y_true: Any) -> Self:
        """From one column, or from every combination of several that occurs."""
        columns = by_model(by) if holds_several_models(by) else {name_of(by): by}
        first, *others = (cls._of_column(each, y_true) for each in columns.values())
        for other in others:
            first = first._crossed_with(other)
        return replace(first, columns=[str(n) for n in columns if n is not None])

    @classmethod
    def _of_column(cls, by: Any, y_true: Any) -> Self:
        _, column = as_columns(y_true=y_true, by=by)
        given = ~find_gaps(column)
        codes, distinct = pd.factorize(column[given])
        _check_number(len(distinct) + (not given.all()))
        found = [_as_name(value) for value in pd.Index(distinct)]
        order = [name for name in declared_order(by) or [] if name in found]
        names = order or sorted(found, key=lambda name: (type(name) is str, name))

        of_row = np.full(len(column), len(names))
        of_row[given] = np.array([names.index(name) for name in found], int)[codes]
        missing = unused_name("(missing)", names)
        return cls(names if given.all() else [*names, missing], of_row)

    def _crossed_with(self, other: Self) -> Self:
        width = len(other.names)
        cells, of_row = np.unique(
            self.of_row * width + other.of_row, return_inverse=True
        )
        _check_number(len(cells))
        names: list[str] = []
        for first, second in zip(*divmod(cells, width), strict=True):
            names.append(
                unused_name(f"{self.names[first]}, {other.names[second]}", names)
            )
        return type(self)(names, of_row)


def _as_name(value: Any) -> Any:
    # One gap is enough to turn a column of whole numbers into floats.
    value = model_name(plain(value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_number(n_subgroups: int) -> None:
    remedy = "Cut amounts into bands with pandas.cut. If these are people, use groups."
    check_limit("by", n_subgroups, MAX_SUBGROUPS, "subgroups", remedy)
