"""The out-of-bag bootstrap, as a scikit-learn splitter."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.metadata_routing import MetadataRequest

from .._base.checks import check_count
from .._base.types import Positions
from ._resampling import Resampler
from ._units import as_groups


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


def _resampler_for(X: Any, groups: Any) -> Resampler:
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if groups is None:
        if n_rows < 2:
            raise ValueError(f"The bootstrap needs at least two rows, not {n_rows}.")
        return Resampler.of_rows(n_rows)

    return Resampler.of_groups(as_groups(groups, n_rows, X=X))
