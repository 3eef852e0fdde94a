"""The one bootstrap resampler. It says how often each row is drawn."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from .._base.types import Array, Flags, Positions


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

    def weights(self, n_samples: int, random_state: Any) -> Iterator[Positions]:
        """The row weights of each of ``n_samples`` samples."""
        random = check_random_state(random_state)
        for _ in range(n_samples):
            yield self.row_weights(self.draw(random))
