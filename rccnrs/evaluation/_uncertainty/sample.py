"""What is independent in the data: each row, or each group of rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..._base.column_names import name_of
from ..._base.columns import as_columns
from ..._base.labels import find_gaps
from ..._base.tables import check_row_order
from ..._base.types import Array, Flags, Floats, Positions
from ..._base.warn import warn_caller

# Below these, the spread between groups is itself poorly known.
FEW_GROUPS = 30
FEW_GROUPS_OF_A_CLASS = 10
FEW_EFFECTIVE_GROUPS = 20


@dataclass(frozen=True, eq=False)
class Units:
    """The rows' groups, numbered from 0, or None if each row stands alone."""

    group_of_row: Positions | None = None
    name: str | None = None

    @classmethod
    def of_groups(cls, groups: Array) -> Self:
        codes, distinct = pd.factorize(groups)
        return cls(codes if len(distinct) < len(groups) else None)

    @property
    def noun(self) -> str:
        return "row" if self.group_of_row is None else "group"

    @property
    def n_groups(self) -> int | None:
        return None if self.group_of_row is None else int(self.group_of_row.max()) + 1

    def take(self, rows: Array) -> Self:
        """The units of some of the rows, or of all in another order."""
        if self.group_of_row is None:
            return self
        return self.of_groups(self.group_of_row[rows])

    def totals(self, values: Array) -> Floats:
        """A value for each row, summed within each unit."""
        if self.group_of_row is None:
            return np.asarray(values, dtype=float)
        return np.asarray(np.bincount(self.group_of_row, values), dtype=float)

    def n_holding(self, rows: Flags) -> int:
        """How many units have any of these rows."""
        return int(np.count_nonzero(self.totals(rows)))

    def n_holding_rarer(self, positive: Flags) -> int:
        """How many units hold the class that fewer hold."""
        return min(self.n_holding(positive), self.n_holding(~positive))

    def least_worth(self, rows: Flags) -> float:
        """How many independent rows these are worth, if a group's rows are copies.

        This is Kish's effective size: the number of groups, or less if they are uneven.
        """
        sizes = self.totals(rows)
        return float(sizes.sum() ** 2 / max(sizes @ sizes, 1))

    def effective_number(self, n_rows: int) -> float:
        """The number of units, or fewer if some groups are much larger than others."""
        return self.least_worth(np.ones(n_rows, dtype=bool))

    def degrees_of_freedom(self, n_rows: int) -> float:
        return max(self.effective_number(n_rows) - 1, 1)


def as_groups(groups: Any, n_rows: int, **beside: Any) -> Array:
    """A checked column that names two or more groups, for the rows of ``beside``."""
    (column,) = as_columns(groups=groups)
    n_named = len(column) - int(find_gaps(column).sum())
    if not len(column) == n_named == n_rows:
        raise ValueError(
            f"groups must name a group for each of the {n_rows} rows, but it has "
            f"{len(column)} values, of which {len(column) - n_named} are missing."
        )
    check_row_order(**beside, groups=groups)
    if (column == column[0]).all():
        raise ValueError("groups must name at least two groups, but there is one.")
    return column


def as_units(groups: Any, *, y_true: Any, **beside: Any) -> Units:
    if groups is None:
        return Units()
    column = as_groups(groups, len(y_true), y_true=y_true, **beside)
    return replace(Units.of_groups(column), name=name_of(groups))


def warn_if_few(units: Units, classes: Array) -> list[str]:
    """Warn if the groups are too few to trust. Any warning is returned as well."""
    if units.group_of_row is None:
        return []
    n_groups = units.n_groups or 0
    rarest = pd.Series(units.group_of_row).groupby(classes).nunique().min()
    if n_groups < FEW_GROUPS:
        cause = f"There are only {n_groups} groups"
    elif rarest < FEW_GROUPS_OF_A_CLASS:
        cause = f"One class is in only {rarest} of the groups"
    elif (n_effective := units.effective_number(len(classes))) < FEW_EFFECTIVE_GROUPS:
        cause = (
            f"The {n_groups:,} groups are so uneven in size that they count as about "
            f"{n_effective:.0f}"
        )
    else:
        return []
    message = f"{cause}. With so few groups the intervals are rough, and may be narrow."
    warn_caller(message)
    return [message]
