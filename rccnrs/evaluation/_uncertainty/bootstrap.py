"""The bootstrap: as a splitter for scikit-learn, and on counts for the reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.metadata_routing import MetadataRequest

from ..._base.checks import check_count
from ..._base.types import Array, Flags, Floats, Positions
from .sample import as_groups

_MOST_UNITS = 2_000
_BATCH = 50

MOST_BANDS = 2_000


@dataclass(frozen=True)
class OutOfBagBootstrap:
    """Train on n rows drawn with replacement, and test on those never drawn.

    About 36.8% of the rows are left for testing. Pass it to scikit-learn as ``cv``.

    Parameters
    ----------
    n_splits : int, default=100
        How many samples to draw. One that leaves no row out is drawn again.
    random_state : int, RandomState or None, default=None
        Seeds the draws.

    Examples
    --------
    >>> from rccnrs.evaluation import OutOfBagBootstrap
    >>> train, test = next(OutOfBagBootstrap(random_state=0).split(range(5)))
    >>> train.tolist(), test.tolist()
    ([4, 0, 3, 3, 3], [1, 2])
    """

    n_splits: int = 100
    random_state: Any = None

    def __post_init__(self) -> None:
        check_count("n_splits", self.n_splits, 1)

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Positions, Positions]]:
        """Yield the positions of the training rows and of the test rows.

        Parameters
        ----------
        X : DataFrame or array-like
            The rows to split. Only their number matters.
        y : array-like, default=None
            Not used. It is here because scikit-learn passes it.
        groups : array-like of shape (n_rows,), default=None
            Each row's group. If given, whole groups are drawn, so that no group has
            rows on both sides.

        Yields
        ------
        train : ndarray of int
            The positions of the rows drawn, each as often as it was drawn.
        test : ndarray of int
            The positions of the rows never drawn, in rising order.

        Examples
        --------
        >>> from rccnrs.evaluation import OutOfBagBootstrap
        >>> bootstrap = OutOfBagBootstrap(n_splits=1, random_state=0)
        >>> for train, test in bootstrap.split(range(6), groups=[1, 1, 2, 2, 3, 3]):
        ...     print(train.tolist(), test.tolist())
        [0, 0, 1, 1, 2, 3] [4, 5]
        """
        resampler = _resampler_for(X, groups)
        random = check_random_state(self.random_state)
        n_left = self.n_splits
        while n_left:
            drawn = resampler.draw(random)
            weights = resampler.row_weights(drawn)
            test = np.flatnonzero(weights == 0)
            if len(test):
                n_left -= 1
                every_row = np.arange(len(weights))
                yield drawn if groups is None else every_row.repeat(weights), test

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits.

        Parameters
        ----------
        X : DataFrame or array-like, default=None
            Not used. All three arguments are here because scikit-learn passes them.
        y : array-like, default=None
            Not used.
        groups : array-like, default=None
            Not used.

        Returns
        -------
        int
            ``n_splits``, which is how many pairs :meth:`split` yields.

        Examples
        --------
        >>> from rccnrs.evaluation import OutOfBagBootstrap
        >>> OutOfBagBootstrap(n_splits=20).get_n_splits()
        20
        """
        return self.n_splits

    def get_metadata_routing(self) -> Any:
        """Ask for ``groups``, as ``GroupKFold`` does under metadata routing.

        Returns
        -------
        sklearn.utils.metadata_routing.MetadataRequest
            The request, which scikit-learn reads.

        Examples
        --------
        >>> from rccnrs.evaluation import OutOfBagBootstrap
        >>> OutOfBagBootstrap().get_metadata_routing().split.requests
        {'groups': True}
        """
        request = MetadataRequest(owner=type(self).__name__)
        request.split.add_request(param="groups", alias=True)
        return request


class Resampler:
    """Draws samples with replacement, of single rows or of whole groups.

    A *unit* is what is drawn: a row, or a group with all its rows. Build one with
    ``of_rows``, ``of_each_class`` or ``of_groups``.
    """

    def __init__(self, unit_of_row: Positions, strata: list[Positions]) -> None:
        self._unit_of_row = unit_of_row
        # Each stratum is a set of units that is resampled on its own.
        self._strata = strata
        self.n_units = sum(len(stratum) for stratum in strata)

    @classmethod
    def of_rows(cls, n_rows: int) -> Self:
        rows = np.arange(n_rows)
        return cls(rows, [rows])

    @classmethod
    def of_each_class(cls, positive: Flags) -> Self:
        """Every sample has as many positives, and as many negatives, as the data."""
        strata = [np.flatnonzero(positive), np.flatnonzero(~positive)]
        return cls(np.arange(len(positive)), strata)

    @classmethod
    def of_groups(cls, groups: Array) -> Self:
        """Rows with the same value in ``groups`` are drawn together or not at all."""
        group_of_row, distinct = pd.factorize(groups)
        return cls(group_of_row, [np.arange(len(distinct))])

    def in_bundles(self, most: int, random: np.random.RandomState) -> Self:
        """Deal each stratum's units at random into at most ``most`` equal bundles.

        Random bundles are independent as their units are, so a measure varies as much
        from sample to sample, while each sample is far quicker to draw.
        """
        bundle_of_unit = np.empty(self.n_units, dtype=np.intp)
        strata: list[Positions] = []
        for stratum in self._strata:
            dealt = np.arange(len(stratum))
            if len(stratum) > most:
                dealt = random.permutation(dealt % most)
            first = sum(map(len, strata))
            bundle_of_unit[stratum] = first + dealt
            strata.append(first + np.arange(min(len(stratum), most)))
        return type(self)(bundle_of_unit[self._unit_of_row], strata)

    def draw(self, random: np.random.RandomState) -> Positions:
        """The units of one sample, in the order in which they were drawn."""
        drawn = [
            stratum[random.randint(len(stratum), size=len(stratum))]
            for stratum in self._strata
        ]
        return np.concatenate(drawn)

    def row_weights(self, drawn: Positions) -> Positions:
        """How often each row is in the sample of these units."""
        return np.bincount(drawn, minlength=self.n_units)[self._unit_of_row]

    def counts(
        self, cell_of_row: Positions, n_cells: int, n_samples: int, random_state: Any
    ) -> Iterator[tuple[Floats, Floats]]:
        """For each sample, how many rows of each cell it draws and leaves out."""
        random = check_random_state(random_state)
        bundled = self.in_bundles(_MOST_UNITS, random)
        rows_in = sparse.csr_array(
            (np.ones(len(cell_of_row)), (cell_of_row, bundled._unit_of_row)),
            shape=(n_cells, bundled.n_units),
        )
        for start in range(0, n_samples, _BATCH):
            times_drawn = np.column_stack(
                [
                    np.bincount(bundled.draw(random), minlength=bundled.n_units)
                    for _ in range(min(_BATCH, n_samples - start))
                ]
            )
            drawn, left_out = rows_in @ times_drawn, rows_in @ (times_drawn == 0)
            yield from zip(drawn.T, left_out.T, strict=True)


def _resampler_for(X: Any, groups: Any) -> Resampler:
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if groups is None:
        if n_rows < 2:
            raise ValueError(f"The bootstrap needs at least two rows, not {n_rows}.")
        return Resampler.of_rows(n_rows)

    return Resampler.of_groups(as_groups(groups, n_rows, X=X))


@dataclass(frozen=True, eq=False)
class ScoreBands:
    """Each band runs from its edge up to the next. On few rows, each score has one."""

    edges: Array
    band_of_row: Positions
    positive: Flags

    @classmethod
    def of(cls, positive: Flags, scores: Array, keep: Sequence[Any] = ()) -> Self:
        """``keep`` are scores that must be edges."""
        edges = np.unique(scores)
        if len(edges) > MOST_BANDS:
            quantiles = [_quantiles(scores[rows]) for rows in (positive, ~positive)]
            edges = np.unique(np.concatenate([*quantiles, np.array(keep, edges.dtype)]))
        return cls(edges, edges.searchsorted(scores, side="right") - 1, positive)

    def totals(self, values: Array | None = None) -> Floats:
        """The rows of each band, or the sum of their values."""
        return np.bincount(self.band_of_row, values).astype(float)

    def samples(
        self, resampler: Resampler, n_samples: int, random_state: Any
    ) -> Iterator[tuple[Floats, Floats]]:
        """The rows drawn, and those left out, each as a 2 × bands table.

        Its first line counts the negatives, and its second the positives.
        """
        n_bands = len(self.edges)
        cells = self.positive * n_bands + self.band_of_row
        for drawn, left in resampler.counts(
            cells, 2 * n_bands, n_samples, random_state
        ):
            yield drawn.reshape(2, -1), left.reshape(2, -1)


def _quantiles(scores: Array) -> Array:
    """Some of one class's scores, densest in the tails, where each row matters."""
    ordered = np.sort(scores)
    if len(ordered) <= MOST_BANDS // 2:
        return ordered
    levels = np.sin(np.linspace(0, np.pi / 2, MOST_BANDS // 2)) ** 2
    return np.asarray(ordered[np.round(levels * (len(ordered) - 1)).astype(int)])
