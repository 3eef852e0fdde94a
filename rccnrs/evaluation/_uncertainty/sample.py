"""The rows that were observed: which are independent, and what each stands for."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ..._base.columns import as_amounts, as_columns
from ..._base.confidence import margin
from ..._base.groups import number_groups
from ..._base.tables import check_row_order, name_of
from ..._base.types import Array, Flags, Floats, Positions
from ..._base.warn import warn_caller
from .intervals import variance_of

# Below these, the variance between clusters is itself poorly known.
FEW_CLUSTERS = 30
FEW_CLUSTERS_OF_A_CLASS = 10
FEW_EFFECTIVE_CLUSTERS = 20
_FEWEST_CLUSTERS_TESTED = 5


@dataclass(frozen=True, eq=False)
class Sample:
    """The reports, the AUC and calibration take their counts, sums and means here.

    So this is the one place that says how much a row counts for. Its *weight* is how
    many cases of the population it stands for, and is 1 if ``weights`` is None.

    A *cluster* is one of the user's ``groups``, whose rows are not independent. They
    are numbered from 0. If ``cluster_of_row`` is None, each row is its own cluster.

    If the user stated the prevalence, ``strata`` has each row's class. The two classes'
    total weights are then known, and would be the same in any other sample.
    """

    n_rows: int
    cluster_of_row: Positions | None = None
    name: str | None = None
    weights: Floats | None = None
    strata: Flags | None = None

    @classmethod
    def of(cls, groups: Any, n_rows: int, **beside: Any) -> Self:
        """From the user's ``groups``, if any, which go with the columns ``beside``."""
        if groups is None:
            return cls(n_rows)
        clusters = _as_clusters(number_groups(groups, n_rows, **beside))
        return cls(n_rows, clusters, name_of(groups))

    def weighted_by(self, sample_weight: Any, **beside: Any) -> tuple["Sample", Flags]:
        """With the user's weights, if any, and which rows it keeps: those above 0."""
        if sample_weight is None:
            return self, np.ones(self.n_rows, dtype=bool)
        (column,) = as_columns(sample_weight=sample_weight)
        if len(column) != self.n_rows:
            raise ValueError(
                f"sample_weight must have a value for each of the {self.n_rows} rows, "
                f"but it has {len(column)}."
            )
        check_row_order(**beside, sample_weight=sample_weight)
        weights = as_amounts("sample_weight", column).astype(float)
        return replace(self, weights=weights).take(weights > 0), weights > 0

    def at_prevalence(self, prevalence: float, positive: Flags) -> "Sample":
        """With the same total weight, of which the positives have this share."""
        if not isinstance(prevalence, Real) or not 0 < prevalence < 1:
            raise ValueError(
                "prevalence must be a share between 0 and 1, such as 0.02 for 2%, not "
                f"{prevalence!r}."
            )
        seen = self.mean(positive)
        factors = np.where(positive, prevalence / seen, (1 - prevalence) / (1 - seen))
        return replace(self, weights=self.weighted(factors), strata=positive)

    def take(self, rows: Array) -> "Sample":
        """The rows that a mask picks, or all of them in another order."""
        n_rows = int(rows.sum()) if rows.dtype == bool else len(rows)
        clusters, weights, strata = self.cluster_of_row, self.weights, self.strata
        return Sample(
            n_rows,
            None if clusters is None else _as_clusters(clusters[rows]),
            self.name,
            None if weights is None else weights[rows],
            # The classes' totals are known for all the rows, and not for a part.
            None if strata is None or n_rows < self.n_rows else strata[rows],
        )

    def subgroup(self, rows: Flags) -> "Sample":
        """Of very few clusters, a gate asks about those very ones, by their rows."""
        part = self.take(rows)
        is_few = (part.n_clusters or np.inf) < _FEWEST_CLUSTERS_TESTED
        return replace(part, cluster_of_row=None) if is_few else part

    # Counting. Where a row is put in a *cell*, the cells are numbered from 0.

    def weighted(self, values: Any) -> Any:
        return values if self.weights is None else values * self.weights

    @cached_property
    def total_weight(self) -> float:
        return float(self.n_rows if self.weights is None else self.weights.sum())

    def count(self, cell_of_row: Array, n_cells: int = 0, values: Any = None) -> Array:
        """The weight in each cell. With ``values``, each row's is times its value."""
        amounts = self.weights if values is None else self.weighted(values)
        return np.bincount(cell_of_row, amounts, n_cells)

    def crosstab(self, first: Array, second: Array, shape: tuple[int, int]) -> Any:
        """The weight in each pair of cells, as a sparse table."""
        amounts = self.weighted(np.ones(self.n_rows))
        return sparse.csr_array((amounts, (first, second)), shape)

    def total(self, values: Array) -> float:
        return float(self.weighted(values).sum())

    def mean(self, values: Array) -> float:
        return self.total(values) / self.total_weight

    def mean_products(self, first: Floats, second: Floats) -> Floats:
        """``first @ second.T`` as means over the rows, which are the last axes."""
        return np.asarray(first @ self.weighted(second).T / self.total_weight)

    def by_cluster(self, values: Array) -> Floats:
        """The weighted sum of the rows' ``values`` in each cluster."""
        if self.cluster_of_row is None:
            return np.asarray(self.weighted(values), dtype=float)
        return self.count(self.cluster_of_row, values=values)

    def deviations(self, values: Array) -> Floats:
        """From the mean, or from that of the row's stratum."""
        if self.strata is None:
            return np.asarray(values - self.mean(values))
        means = self.count(self.strata, values=values) / self.count(self.strata)
        return np.asarray(values - means[self.strata.astype(np.intp)])

    def influence_on_mean(self, values: Array) -> Floats:
        """How far each cluster moves the mean of ``values``."""
        return self.by_cluster(self.deviations(values)) / self.total_weight

    # How much independent evidence the rows hold.

    @cached_property
    def is_uneven(self) -> bool:
        """Whether some rows weigh more than others."""
        return self.weights is not None and bool(np.ptp(self.weights) > 0)

    def typical_weight(self, rows: Flags | None = None) -> float:
        """Σw² / Σw over these rows, or over all if there is none.

        Σw divided by it is Kish's (1965) effective sample size, (Σw)² / Σw².
        """
        if self.weights is None:
            return 1.0
        weights = self.weights if rows is None or not rows.any() else self.weights[rows]
        return float(weights @ weights / weights.sum())

    @property
    def share_of_a_row(self) -> float:
        return self.typical_weight() / self.total_weight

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
        return float(sizes.sum() ** 2 / (sizes @ sizes or 1))

    @cached_property
    def degrees_of_freedom(self) -> float:
        return max(self.effective_size() - 1, 1)

    @cached_property
    def inflation(self) -> float:
        """For a variance that rests on a few heavy rows: t over z, squared."""
        if not self.is_uneven:
            return 1.0
        df = variance_of(self.weighted(1 / self.total_weight)).df
        return float(margin(1.0, 0.95, max(df, 1)) / margin(1.0, 0.95)) ** 2

    def largest_stake(self, stakes: Any) -> float:
        """What a typical cluster has at stake: on all its rows, or on the costliest.

        It is Σs² / Σs, since the large clusters may be just those that fail.
        """
        stakes = np.broadcast_to(stakes, self.n_rows)
        totals = map(self.by_cluster, [stakes, stakes * (stakes == stakes.max())])
        return max(float(each @ each / (each.sum() or 1)) for each in totals)

    def warn_if_few_clusters(self, classes: Array) -> list[str]:
        """Any warning is returned as well."""
        if self.n_clusters is None and not self.is_uneven:
            return []
        n_clusters = self.n_clusters or np.inf
        rarest = np.inf
        if self.n_clusters:
            rarest = pd.Series(self.cluster_of_row).groupby(classes).nunique().min()
        things = "groups" if self.n_clusters else "rows"
        if n_clusters < FEW_CLUSTERS:
            cause = f"There are only {n_clusters} groups"
        elif rarest < FEW_CLUSTERS_OF_A_CLASS:
            cause = f"One class is in only {rarest} of the groups"
        elif self.effective_size() < FEW_EFFECTIVE_CLUSTERS:
            cause = (
                f"The {self.n_clusters or self.n_rows:,} {things} are so uneven in "
                f"{'weight' if self.is_uneven else 'size'} that they count as about "
                f"{self.effective_size():.0f}"
            )
        else:
            return []
        effect = f"With so few {things} the intervals are rough, and may be narrow."
        warn_caller(message := f"{cause}. {effect}")
        return [message]


def _as_clusters(groups: Array) -> Positions | None:
    codes, distinct = pd.factorize(groups, sort=True)
    return codes if len(distinct) < len(groups) else None
