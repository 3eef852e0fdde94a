"""The rows that were observed: which are independent, and what they add up to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ..._base.column_names import name_of
from ..._base.columns import as_columns
from ..._base.labels import find_gaps
from ..._base.tables import check_row_order
from ..._base.types import Array, Flags, Floats, Positions
from ..._base.warn import warn_caller

# Below these, the variance between clusters is itself poorly known.
FEW_CLUSTERS = 30
FEW_CLUSTERS_OF_A_CLASS = 10
FEW_EFFECTIVE_CLUSTERS = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """The reports, the AUC and calibration take their counts, sums and means here.

    So this is the one place that says how much a row counts for, which today is 1.

    A *cluster* is one of the user's ``groups``, whose rows are not independent. They
    are numbered from 0. If ``cluster_of_row`` is None, each row is its own cluster.
    """

    n_rows: int
    cluster_of_row: Positions | None = None
    name: str | None = None

    @classmethod
    def of(cls, groups: Any, n_rows: int, **beside: Any) -> Self:
        """From the user's ``groups``, if any, which go with the columns ``beside``."""
        if groups is None:
            return cls(n_rows)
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
        return cls(n_rows, _as_clusters(column), name_of(groups))

    def take(self, rows: Array) -> "Sample":
        """The rows that a mask picks, or all of them in another order."""
        if self.cluster_of_row is None:
            return Sample(int(rows.sum()) if rows.dtype == bool else len(rows))
        clusters = self.cluster_of_row[rows]
        return Sample(len(clusters), _as_clusters(clusters))

    # Counting. Where a row is put in a *cell*, the cells are numbered from 0.

    def count(self, cell_of_row: Array, n_cells: int = 0, values: Any = None) -> Array:
        """The rows in each cell. With ``values``, each counts as its value."""
        return np.bincount(cell_of_row, values, n_cells)

    def crosstab(self, first: Array, second: Array, shape: tuple[int, int]) -> Any:
        """The rows in each pair of cells, as a sparse table."""
        return sparse.csr_array((np.ones(self.n_rows), (first, second)), shape)

    def total(self, values: Array) -> float:
        return float(values.sum())

    def mean(self, values: Array) -> float:
        return self.total(values) / self.n_rows

    def products(self, first: Floats, second: Floats) -> Floats:
        """``first @ second.T``: sums over the rows, which run along the last axes."""
        return first @ second.T

    def by_cluster(self, values: Array) -> Floats:
        """The sum of the rows' ``values`` in each cluster."""
        if self.cluster_of_row is None:
            return np.asarray(values, dtype=float)
        return self.count(self.cluster_of_row, values=values)

    def influence_on_mean(self, values: Array) -> Floats:
        """How far each cluster moves the mean of ``values``."""
        return self.by_cluster(values - self.mean(values)) / self.n_rows

    # How much independent evidence the rows hold.

    @property
    def n_clusters(self) -> int | None:
        """None if the rows are independent."""
        clusters = self.cluster_of_row
        return None if clusters is None else int(clusters.max()) + 1

    def n_clusters_with(self, rows: Flags) -> int:
        return int(np.count_nonzero(self.by_cluster(rows)))

    def n_clusters_with_rarer(self, positive: Flags) -> int:
        """How many clusters hold the class that fewer hold."""
        return min(self.n_clusters_with(positive), self.n_clusters_with(~positive))

    def effective_size(self, rows: Flags | None = None) -> float:
        """How many independent rows these are worth at the least, or all if None.

        It is Kish's effective size: the number of clusters, or less if they are uneven.
        """
        sizes = self.by_cluster(np.ones(self.n_rows) if rows is None else rows)
        return float(sizes.sum() ** 2 / max(sizes @ sizes, 1))

    @cached_property
    def degrees_of_freedom(self) -> float:
        return max(self.effective_size() - 1, 1)

    def warn_if_few_clusters(self, classes: Array) -> list[str]:
        """Any warning is returned as well."""
        if self.n_clusters is None:
            return []
        rarest = pd.Series(self.cluster_of_row).groupby(classes).nunique().min()
        if self.n_clusters < FEW_CLUSTERS:
            cause = f"There are only {self.n_clusters} groups"
        elif rarest < FEW_CLUSTERS_OF_A_CLASS:
            cause = f"One class is in only {rarest} of the groups"
        elif self.effective_size() < FEW_EFFECTIVE_CLUSTERS:
            cause = (
                f"The {self.n_clusters:,} groups are so uneven in size that they count "
                f"as about {self.effective_size():.0f}"
            )
        else:
            return []
        effect = "With so few groups the intervals are rough, and may be narrow."
        warn_caller(message := f"{cause}. {effect}")
        return [message]


def _as_clusters(groups: Array) -> Positions | None:
    codes, distinct = pd.factorize(groups)
    return codes if len(distinct) < len(groups) else None
