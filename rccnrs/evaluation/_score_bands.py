"""Scores pooled into bands, so that counts can be resampled in place of rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .._base.types import Array, Flags, Floats, Positions
from ._resampling import Resampler

MOST_BANDS = 2_000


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
