"""A table of any values, as scores for its amounts and slots for its other values."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from ...._base.amounts import as_floats
from ...._base.types import Floats, Ints, Positions, Table
from ..._engine.cells import Cells, split_table
from ..._engine.encoding import Encoder
from ..._engine.kernels import Rows
from ..._engine.vocabulary import Vocabulary
from ..._engine.weights import TOP_RANK
from ..forest import thinned

Scores = NDArray[np.float32]
Slots = NDArray[np.uint16]

_MOST_SLOTS = 2000
_MOST_KNOTS = 1024


class Cases(NamedTuple):
    """Rows as attributes. The amounts are numbered first, and the nominal ones next."""

    scores: Scores
    """Rows × amounts: the normal score of each value's rank, and NaN for a gap."""
    slots: Slots
    """Rows × nominal attributes: 1 for the commonest value, 2 for the next, and so on.

    0 stands for any value that has no slot of its own.
    """

    @property
    def n_rows(self) -> int:
        return len(self.scores)

    @property
    def n_amounts(self) -> int:
        return int(self.scores.shape[1])

    def take(self, positions: NDArray[np.integer]) -> "Cases":
        return Cases(self.scores.take(positions, 0), self.slots.take(positions, 0))

    def codes(self) -> Ints:
        """Attributes × rows, with a rank for each amount. A gap is in the middle."""
        ranks = np.rint(ndtr(np.nan_to_num(self.scores.T)) * TOP_RANK)
        return np.ascontiguousarray(np.vstack([ranks, self.slots.T]), np.int32)


class _Ruler(NamedTuple):
    """Some of a column's amounts, in order, with the normal scores of their ranks."""

    knots: Floats
    scores: Floats


@dataclass(frozen=True)
class Reader:
    """Turns tables into cases.

    A column of amounts that also has gaps or words gives two attributes, so that a
    member can ask both "how much?" and "is it missing?".
    """

    encoder: Encoder
    rulers: dict[int, _Ruler]
    """By position, for each column that holds amounts."""
    slot_of: dict[int, Slots]
    """By position, for each column that holds other values: the slot of each code."""

    @classmethod
    def learn(cls, X: Table, groups: Positions) -> tuple["Reader", Cases]:
        """Learn to read ``X``, whose rows are in these ``groups``, and read it."""
        # With a single bin, the codes only tell amounts from all other values.
        table = Encoder.learn(X, "amounts", n_bins=1)
        encoder = table.encoder
        rulers, slot_of = {}, {}
        for column, cells in enumerate(split_table(X, encoder.names)):
            vocabulary = encoder.vocabularies[column]
            if vocabulary.edges is not None:
                rulers[column] = _ruler(_amounts(cells, encoder, column), cells)
            if vocabulary.code_of:
                codes = table.rows.codes[column]
                slots = slot_of[column] = _slots(codes, groups, vocabulary)
                encoder.vocabularies[column] = _only_with_slots(
                    vocabulary, codes, slots
                )
        reader = cls(encoder, rulers, slot_of)
        return reader, reader._cases(X, table.rows)

    def read(self, X: Table) -> Cases:
        return self._cases(X, self.encoder.encode(X))

    @property
    def columns(self) -> Positions:
        """By attribute: the position of the column that it came from."""
        return np.array([*self.rulers, *self.slot_of], np.intp)

    def _cases(self, X: Table, rows: Rows) -> Cases:
        scores, slots = [], []
        for column, cells in enumerate(split_table(X, self.encoder.names)):
            if column in self.rulers:
                amounts = _amounts(cells, self.encoder, column)
                by_value = np.interp(amounts, *self.rulers[column])
                by_value[np.isnan(amounts)] = np.nan
                # A missing value has place -1, so it picks the appended entry.
                scores.append(np.append(by_value, np.nan)[cells.places])
            if column in self.slot_of:
                slots.append(self.slot_of[column][rows.codes[column]])
        shape = (-1, rows.n_rows)
        return Cases(
            np.array(scores, np.float32).reshape(shape).T.copy(),
            np.array(slots, np.uint16).reshape(shape).T.copy(),
        )


def _amounts(cells: Cells, encoder: Encoder, column: int) -> Floats:
    """The distinct values as finite floats, and NaN for those that are no amounts."""
    scale = encoder.vocabularies[column].scale
    largest = np.finfo(float).max / 2  # So that any two have a finite difference.
    return as_floats(cells.distinct, scale, read_text=True).clip(-largest, largest)


def _ruler(amounts: Floats, cells: Cells) -> _Ruler:
    is_amount = ~np.isnan(amounts)
    knots, places = np.unique(amounts[is_amount], return_inverse=True)
    counts = np.bincount(places, cells.counts()[0][is_amount])
    scores = ndtri((counts.cumsum() - counts / 2) / counts.sum())
    scores -= np.average(scores, weights=counts)
    kept = thinned(np.arange(len(knots)), _MOST_KNOTS)
    return _Ruler(knots[kept], scores[kept])


def _slots(codes: Ints, groups: Positions, vocabulary: Vocabulary) -> Slots:
    """By code, its slot. A last entry serves the code -1, of an unseen value."""
    counts = np.bincount(codes)
    if vocabulary.edges is not None:
        counts[0] = 0
    # A value that only one group has would tell that group's class and nothing else.
    a_holder = np.zeros(len(counts), np.intp)
    a_holder[codes] = groups
    is_shared = (np.bincount(codes, groups != a_holder[codes]) > 0) & (counts > 0)
    commonest = np.argsort(-counts, kind="stable")
    commonest = commonest[is_shared[commonest]][:_MOST_SLOTS]
    slots = np.zeros(len(counts) + 1, np.uint16)
    slots[commonest] = np.arange(1, len(commonest) + 1)
    return slots


def _only_with_slots(vocabulary: Vocabulary, codes: Ints, slots: Slots) -> Vocabulary:
    """The other values change no prediction, and may be people's names."""
    counts = np.bincount(codes)
    kept = {v: c for v, c in vocabulary.code_of.items() if slots[c] or v is None}
    n_alone = sum(counts[c] for v, c in vocabulary.code_of.items() if v not in kept)
    return replace(vocabulary, code_of=kept, n_alone=int(n_alone))
