"""Which subgroup each row is in, from the columns that the user gave as ``by``."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self

import numpy as np
import pandas as pd

from ..._base.columns import (
    as_columns,
    by_model,
    declared_order,
    holds_several_models,
    model_name,
)
from ..._base.labels import find_gaps, plain
from ..._base.limits import MAX_SUBGROUPS, check_limit
from ..._base.tables import name_of
from ..._base.text import unused_name
from ..._base.types import Flags, Positions


@dataclass(frozen=True, eq=False)
class Subgroups:
    names: list[Any]
    of_row: Positions
    columns: list[str]

    def __iter__(self) -> Iterator[tuple[Any, Flags]]:
        """Each subgroup's name, and its rows."""
        return ((name, self.of_row == i) for i, name in enumerate(self.names))

    @classmethod
    def of(cls, by: Any, y_true: Any, kept: Flags, separately: bool) -> list[Self]:
        """Of the rows that are ``kept``: by each column, or by all of them at once."""
        if by is None:
            if separately:
                raise ValueError(
                    "Only subgroups can be judged separately, and none are named."
                )
            return []
        columns = by_model(by) if holds_several_models(by) else {name_of(by): by}
        each = [
            cls._of_column(n, column, y_true, kept) for n, column in columns.items()
        ]
        if not separately or len(each) == 1:
            return [reduce(cls._crossed_with, each)]
        _check_number(sum(len(part.names) for part in each))
        return [
            replace(part, names=[f"{part.columns[0]}: {name}" for name in part.names])
            for part in each
        ]

    @classmethod
    def _of_column(cls, title: Any, by: Any, y_true: Any, kept: Flags) -> Self:
        column = as_columns(y_true=y_true, by=by)[1][kept]
        given = ~find_gaps(column)
        codes, distinct = pd.factorize(column[given])
        _check_number(len(distinct) + (not given.all()))
        found = [_as_name(value) for value in pd.Index(distinct)]
        order = [name for name in declared_order(by) or [] if name in found]
        names = order or sorted(found, key=lambda name: (type(name) is str, name))

        of_row = np.full(len(column), len(names))
        of_row[given] = np.array([names.index(name) for name in found], int)[codes]
        if not given.all():
            names.append(unused_name("(missing)", names))
        return cls(names, of_row, [] if title is None else [str(title)])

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
        return type(self)(names, of_row, self.columns + other.columns)


def _as_name(value: Any) -> Any:
    # One gap is enough to turn a column of whole numbers into floats.
    value = model_name(plain(value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_number(n_subgroups: int) -> None:
    remedy = "Cut amounts into bands. If these are people, give them as the groups."
    check_limit("by", n_subgroups, MAX_SUBGROUPS, "subgroups", remedy)
