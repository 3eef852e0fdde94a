"""Turning a table of any values into small whole numbers, once."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._base.types import Flags, Ints, Positions, Table
from ..._base.unseen import warn_of_surprises
from ..._base.warn import warn_caller
from .cells import Cells, split_table
from .kernels import Rows, pack
from .vocabulary import UNSEEN, Vocabulary

BinColumns = Literal["auto"] | Sequence[str | int | bool]


@dataclass(frozen=True)
class Encoder:
    """The vocabulary of every column of a training table."""

    names: list[Hashable]
    vocabularies: list[Vocabulary]
    n_values: list[int]
    named: bool
    """Whether the names are text that came with the table."""
    merged: dict[int, Ints] = field(default_factory=dict)
    """By attribute, a new code for each old one, where some values count as one."""

    @classmethod
    def learn(
        cls, X: Table, bin_columns: BinColumns | Literal["amounts"], n_bins: int
    ) -> "EncodedTable":
        """Learn the vocabularies of ``X``, and encode it in the same pass.

        "amounts" bins every column with numbers or dates in it, however few.
        """
        n_rows, n_columns = X.shape
        if isinstance(X, pd.DataFrame):
            names = list(X.columns)
            named = all(isinstance(name, str) for name in names)
        else:
            names = [f"x{attribute}" for attribute in range(n_columns)]
            named = False
        chosen = None if isinstance(bin_columns, str) else _find(bin_columns, names)

        vocabularies = []
        codes = np.empty((n_columns, n_rows), np.int32)
        for attribute, cells in enumerate(split_table(X, names)):
            if chosen is None:
                is_auto = bin_columns == "auto"
                binned = (
                    cells.look_continuous(n_bins) if is_auto else cells.hold_amounts()
                )
                if not binned and cells.spell_amounts():
                    _warn_of_amounts_as_text(cells)
            else:
                binned = attribute in chosen
            vocabulary = Vocabulary.learn(cells, n_bins if binned else None)
            if binned and vocabulary.edges is None:
                raise ValueError(
                    f"bin_columns names {names[attribute]!r}, which holds no numbers. "
                    "Convert it with pandas.to_numeric, or leave it out."
                )
            vocabularies.append(vocabulary)
            codes[attribute] = vocabulary.encode(cells)

        n_values = [len(vocabulary.values()) for vocabulary in vocabularies]
        return EncodedTable(cls(names, vocabularies, n_values, named), pack(codes))

    def encode(self, X: Table) -> Rows:
        """The rows of a checked table with the columns of the training table."""
        n_rows, n_columns = X.shape
        codes = np.empty((n_columns, n_rows), np.int32)
        surprises = {}
        for attribute, cells in enumerate(split_table(X, self.names)):
            vocabulary = self.vocabularies[attribute]
            codes[attribute] = vocabulary.encode(cells)
            surprise = vocabulary.surprise(cells, codes[attribute])
            if surprise:
                surprises[cells.name] = surprise
        warn_of_surprises(surprises)
        return self.apply_merges(pack(codes))

    def apply_merges(self, rows: Rows) -> Rows:
        """Rows that were encoded before any merging, as this encoder sees them."""
        if not self.merged:
            return rows
        codes = rows.codes.copy()
        for attribute, groups in self.merged.items():
            # UNSEEN is -1, so it picks the entry that is appended here.
            codes[attribute] = np.append(groups, UNSEEN).take(codes[attribute])
        return pack(codes)

    def decode(self, rows: Rows) -> pd.DataFrame:
        columns = {}
        for attribute, codes in enumerate(rows.codes):
            values = pd.Series(self._values(attribute), dtype=object)
            columns[attribute] = values.array.take(codes)
        return pd.DataFrame(columns).set_axis(self.names, axis=1)

    @property
    def n_bins(self) -> Positions:
        """For each attribute, how many of its first codes stand for bins."""
        counts = [
            0 if vocabulary.edges is None else len(vocabulary.edges) + 1
            for vocabulary in self.vocabularies
        ]
        for attribute in self.merged:
            if counts[attribute]:
                counts[attribute] = 2
        return np.array(counts)

    def names_where(self, marks: Flags) -> list[tuple[Any, ...]]:
        """For each column of ``marks``, the names of the attributes that it marks."""
        return [tuple(compress(self.names, column)) for column in marks.T.tolist()]

    def introduce_to(self, estimator: Any) -> None:
        """Record the columns on ``estimator``, as scikit-learn's validation would."""
        estimator.n_features_in_ = len(self.names)
        if self.named:
            estimator.feature_names_in_ = np.array(self.names, dtype=object)

    def _values(self, attribute: int) -> list[Hashable]:
        values = self.vocabularies[attribute].values()
        if attribute not in self.merged:
            return values
        groups = self.merged[attribute]
        members = [compress(values, groups == group) for group in (0, 1)]
        return [" | ".join(map(str, group)) for group in members]


@dataclass(frozen=True)
class EncodedTable:
    """Encoded rows with their encoder, so that many models can share one encoding.

    No public method takes one. It reaches an estimator through ``_fit_encoded``.
    """

    encoder: Encoder
    rows: Rows

    def take(self, positions: NDArray[np.integer]) -> "EncodedTable":
        return EncodedTable(self.encoder, self.rows.take(positions))

    def stack(self, below: Rows) -> "EncodedTable":
        codes = np.concatenate([self.rows.codes, below.codes], axis=1)
        return EncodedTable(self.encoder, pack(codes))

    def merge(self, merged: dict[int, Ints]) -> "EncodedTable":
        """The same rows, with the values of some attributes put into two groups."""
        encoder = replace(self.encoder, merged=merged)
        return EncodedTable(encoder, encoder.apply_merges(self.rows))


def _warn_of_amounts_as_text(cells: Cells) -> None:
    warn_caller(
        f"Column {cells.name!r} holds numbers or dates as text, such as "
        f"{cells.distinct[0]!r}, so each is an unrelated category. For order to count, "
        "convert it with pandas.to_numeric or pandas.to_datetime. If they are codes, "
        'use astype("category").'
    )


def _find(columns: Any, names: list[Hashable]) -> set[int]:
    """The positions that ``bin_columns`` chooses: by name, by position or by mask."""
    entries = list(columns)
    if any(isinstance(entry, bool | np.bool_) for entry in entries):
        return _find_by_mask(columns, names)
    positions = set()
    for column in entries:
        if column in names:
            positions.add(names.index(column))
        elif column in range(len(names)):
            positions.add(int(column))
        else:
            raise ValueError(
                f"bin_columns names {column!r}, which is not a column of X. "
                f"Use positions from 0 to {len(names) - 1}, or names from {names}."
            )
    return positions


def _find_by_mask(mask: Any, names: list[Hashable]) -> set[int]:
    if isinstance(mask, pd.Series) and set(mask.index) == set(names):
        mask = mask[names]
    flags = np.asarray(mask)
    if flags.dtype != bool or flags.shape != (len(names),):
        raise ValueError(
            f"As a mask, bin_columns needs True or False for each of the {len(names)} "
            "columns of X. Otherwise list names or positions."
        )
    return set(np.flatnonzero(flags).tolist())
