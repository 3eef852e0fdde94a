"""The out-of-bag bootstrap, as a scikit-learn splitter."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._base.types import Positions
from ._resampling import Resampler


@dataclass(frozen=True)
class OutOfBagBootstrap:
    """Train on n rows drawn with replacement, and test on those never drawn.

    About 36.8% of the rows are left for testing. Pass it to scikit-learn as ``cv``.

    Parameters
    ----------
    n_splits : int
        How many samples to draw. One that leaves no row out is drawn again.
    random_state : int, RandomState or None
        Seeds the draws.

    Examples
    --------
    >>> train, test = next(OutOfBagBootstrap(random_state=0).split(range(5)))
    >>> train.tolist(), test.tolist()
    ([4, 0, 3, 3, 3], [1, 2])
    """

    n_splits: int = 100
    random_state: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.n_splits, int | np.integer) or self.n_splits < 1:
            raise ValueError(f"n_splits must be 1 or more, not {self.n_splits!r}.")

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Positions, Positions]]:
        """Yield the positions of the training rows and of the test rows."""
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        if n_rows < 2:
            raise ValueError(f"The bootstrap needs at least two rows, not {n_rows}.")
        resampler = Resampler.of_rows(n_rows)
        random = check_random_state(self.random_state)
        n_left = self.n_splits
        while n_left:
            train = resampler.draw(random)
            test = np.flatnonzero(resampler.row_weights(train) == 0)
            if len(test):
                n_left -= 1
                yield train, test

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits."""
        return self.n_splits
