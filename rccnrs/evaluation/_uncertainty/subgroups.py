"""Which subgroup each row is in, from the columns that the user gave as ``by``."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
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
from .sample import Sample

# With fewer rows or people, a figure would tell of single ones.
FEWEST_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Subgroups:
    """``titles`` are for sentences: "stage 1", where the name is 1.

    If some were too small to show, ``before`` has the subgroups as they were given.
    """

    names: list[Any]
    titles: list[str]
    of_row: Positions
    columns: list[str]
    before: "Subgroups | None" = None

    def __iter__(self) -> Iterator[tuple[Any, Flags]]:
        """Each subgroup's name, and its rows."""
        return ((name, self.of_row == i) for i, name in enumerate(self.names))

    @classmethod
    def of(
        cls, by: Any, sample: Sample, kept: Flags, separately: bool, **beside: Any
    ) -> list["Subgroups"]:
        """Of the rows that are ``kept``: by each column, or by all of them at once."""
        if by is None:
            if separately:
                raise ValueError(
                    "Only subgroups can be judged separately, and none are named."
                )
            return []
        columns = by_model(by) if holds_several_models(by) else {name_of(by): by}
        each = [
            cls._of_column(title, column, kept, beside)
            for title, column in columns.items()
        ]
        if not separately or len(each) == 1:
            return [reduce(cls._crossed_with, each)._with_small_ones_joined(sample)]
        _check_number(sum(len(part.names) for part in each))
        joined = [part._with_small_ones_joined(sample) for part in each]
        for first, second in combinations(joined, 2):
            first._refuse_if_nearly(second)
        return [
            replace(part, names=[f"{part.columns[0]}: {name}" for name in part.names])
            for part in joined
        ]

    def _refuse_if_nearly(self, other: "Subgroups") -> None:
        shared = pd.crosstab(self.of_row, other.of_row).to_numpy()
        differing = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - 2 * shared
        if ((differing > 0) & (differing < FEWEST_SHOWN)).any():
            raise ValueError(
                f"A subgroup by {self.columns[0]} and one by {other.columns[0]} differ "
                "in only a few rows, which subtraction would reveal. Cross the two "
                "columns, or leave one out."
            )

    @classmethod
    def _of_column(cls, title: Any, by: Any, kept: Flags, beside: Any) -> Self:
        column = as_columns(**beside, by=by)[-1][kept]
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
        titles = [f"{'subgroup' if title is None else title} {name}" for name in names]
        return cls(names, titles, of_row, [] if title is None else [str(title)])

    def _crossed_with(self, other: Self) -> Self:
        width = len(other.names)
        cells, of_row = np.unique(
            self.of_row * width + other.of_row, return_inverse=True
        )
        _check_number(len(cells))
        names: list[str] = []
        titles = []
        for first, second in zip(*divmod(cells, width), strict=True):
            names.append(
                unused_name(f"{self.names[first]}, {other.names[second]}", names)
            )
            titles.append(f"{self.titles[first]} with {other.titles[second]}")
        return type(self)(names, titles, of_row, self.columns + other.columns)

    def _with_small_ones_joined(self, sample: Sample) -> "Subgroups":
        """Leaving one out would not do: the whole, less the others, would show it."""
        sizes = np.array([sample.n_clusters_with(rows) for _, rows in self])
        is_joined = sizes < FEWEST_SHOWN
        if not is_joined.any():
            return self
        # Their own names are not shown, since a rare one may point at a person.
        name, title = "(small subgroups)", "the small subgroups"
        n_joined = sample.n_clusters_with(is_joined[self.of_row])
        if n_joined < FEWEST_SHOWN and not is_joined.all():
            host = int(np.where(is_joined, np.inf, sizes).argmin())
            is_joined[host] = True
            name, title = (
                f"{each[host]} and smaller ones" for each in (self.names, self.titles)
            )
        kept = np.flatnonzero(~is_joined)
        names = [self.names[place] for place in kept]
        places = np.where(is_joined, len(kept), np.cumsum(~is_joined) - 1)
        return Subgroups(
            [*names, unused_name(name, names)],
            [*(self.titles[place] for place in kept), title],
            places[self.of_row],
            self.columns,
            self,
        )


def _as_name(value: Any) -> Any:
    # One gap is enough to turn a column of whole numbers into floats.
    value = model_name(plain(value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_number(n_subgroups: int) -> None:
    remedy = "Cut amounts into bands. If these are people, give them as the groups."
    check_limit("by", n_subgroups, MAX_SUBGROUPS, "subgroups", remedy)
