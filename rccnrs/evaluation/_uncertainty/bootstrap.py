"""The bootstrap: as a splitter for scikit-learn, and on counts for the reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.metadata_routing import MetadataRequest

from ..._base.checks import check_count
from ..._base.types import Array, Flags, Floats, Positions
from .sample import Sample

_MOST_BUNDLES = 2_000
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
        """
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        resampler = Resampler.of(Sample.of(groups, n_rows, X=X))
        if n_rows < 2:
            raise ValueError(f"The bootstrap needs at least two rows, not {n_rows}.")
        random = check_random_state(self.random_state)
        n_left = self.n_splits
        while n_left:
            drawn = resampler.draw(random)
            weights = resampler.times_drawn(drawn)[resampler.cluster_of_row]
            test = np.flatnonzero(weights == 0)
            if len(test):
                n_left -= 1
                every_row = np.arange(n_rows)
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
        """
        return self.n_splits

    def get_metadata_routing(self) -> Any:
        """Ask for ``groups``, as ``GroupKFold`` does under metadata routing.

        Returns
        -------
        sklearn.utils.metadata_routing.MetadataRequest
            The request, which scikit-learn reads.
        """
        request = MetadataRequest(owner=type(self).__name__)
        request.split.add_request(param="groups", alias=True)
        return request


@dataclass(frozen=True, eq=False)
class Resampler:
    """Draws whole clusters with replacement. Each stratum keeps its number of them."""

    cluster_of_row: Positions
    strata: list[Positions]

    @classmethod
    def of(cls, sample: Sample, positive: Flags | None = None) -> Self:
        """Independent rows are drawn within their class, if ``positive`` gives it."""
        if sample.cluster_of_row is not None:
            return cls(sample.cluster_of_row, [np.arange(sample.n_clusters or 0)])
        rows = np.arange(sample.n_rows)
        by_class = [rows] if positive is None else [rows[positive], rows[~positive]]
        return cls(rows, by_class)

    @property
    def n_clusters(self) -> int:
        return sum(map(len, self.strata))

    def in_bundles(self, random: np.random.RandomState) -> "Resampler":
        """Deal each stratum's clusters at random into a few thousand equal bundles.

        Random bundles are independent as their clusters are, so a measure varies as
        much from resample to resample, while each is far quicker to draw.
        """
        bundle_of_cluster = np.empty(self.n_clusters, dtype=np.intp)
        strata: list[Positions] = []
        for stratum in self.strata:
            dealt = np.arange(len(stratum))
            if len(stratum) > _MOST_BUNDLES:
                dealt = random.permutation(dealt % _MOST_BUNDLES)
            first = sum(map(len, strata))
            bundle_of_cluster[stratum] = first + dealt
            strata.append(first + np.arange(min(len(stratum), _MOST_BUNDLES)))
        return Resampler(bundle_of_cluster[self.cluster_of_row], strata)

    def draw(self, random: np.random.RandomState) -> Positions:
        """The clusters of one resample, in the order in which they were drawn."""
        drawn = [s[random.randint(len(s), size=len(s))] for s in self.strata]
        return np.concatenate(drawn)

    def times_drawn(self, drawn: Positions) -> Positions:
        return np.bincount(drawn, minlength=self.n_clusters)


@dataclass(frozen=True, eq=False)
class ScoreBands:
    """Scores pooled into bands, so that counts can be resampled in place of rows.

    Each band runs from its edge up to the next. On few rows, each score has one.
    """

    sample: Sample
    positive: Flags
    edges: Array
    band_of_row: Positions

    @classmethod
    def of(
        cls, sample: Sample, positive: Flags, scores: Array, keep: Sequence[Any] = ()
    ) -> Self:
        """``keep`` are scores that must be edges."""
        edges = np.unique(scores)
        if len(edges) > MOST_BANDS:
            quantiles = [_quantiles(scores[rows]) for rows in (positive, ~positive)]
            edges = np.unique(np.concatenate([*quantiles, np.array(keep, edges.dtype)]))
        return cls(sample, positive, edges, edges.searchsorted(scores, "right") - 1)

    def resamples(
        self, n_resamples: int, random_state: Any, *, by_class: bool
    ) -> Iterator[tuple[Floats, Floats]]:
        """The rows drawn, and those left out, each as a 2 × bands table.

        Its first line counts the negatives, and its second the positives.
        """
        random, n_bands = check_random_state(random_state), len(self.edges)
        strata = self.positive if by_class else None
        bundles = Resampler.of(self.sample, strata).in_bundles(random)
        cells = self.positive * n_bands + self.band_of_row
        shape = 2 * n_bands, bundles.n_clusters
        rows_in = self.sample.crosstab(cells, bundles.cluster_of_row, shape)
        for start in range(0, n_resamples, _BATCH):
            draws = [bundles.draw(random) for _ in range(n_resamples)[start:][:_BATCH]]
            times = np.column_stack(list(map(bundles.times_drawn, draws)))
            drawn, left_out = (rows_in @ each for each in (times, times == 0))
            for one, other in zip(drawn.T, left_out.T, strict=True):
                yield one.reshape(2, -1), other.reshape(2, -1)


def _quantiles(scores: Array) -> Array:
    """Some of one class's scores, densest in the tails, where each row matters."""
    ordered = np.sort(scores)
    if len(ordered) <= MOST_BANDS // 2:
        return ordered
    levels = np.sin(np.linspace(0, np.pi / 2, MOST_BANDS // 2)) ** 2
    return np.asarray(ordered[np.round(levels * (len(ordered) - 1)).astype(int)])
