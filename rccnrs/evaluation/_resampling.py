"""The one bootstrap resampler. It says how often each row, or kind of row, is drawn."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_random_state

from .._base.types import Array, Flags, Floats, Positions

_MOST_UNITS = 2_000
_BATCH = 50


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
