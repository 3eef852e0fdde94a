"""A column of a table, as its distinct values and each row's place among them."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..._base.amounts import DATE_AS_TEXT, NUMBER_AS_TEXT, as_floats, commonest_scale
from ..._base.limits import MAX_NOMINAL_INTEGERS
from ..._base.types import Array, Positions, Table

# This many values are enough to tell what a column of text holds.
_TEXT_SAMPLE = 200


@dataclass(frozen=True)
class Cells:
    name: Hashable
    places: NDArray[np.integer]  # -1 where the value is missing
    distinct: Array
    declared_nominal: bool = False

    @classmethod
    def of(cls, name: Hashable, column: Any) -> Self:
        if isinstance(column.dtype, pd.CategoricalDtype):
            categories = np.asarray(column.array.categories, object)
            return cls(name, column.array.codes, categories, declared_nominal=True)
        if column.dtype == np.float16:  # pandas cannot index these.
            places, distinct = pd.factorize(np.asarray(column, np.float32))
            return cls(name, places, distinct.astype(np.float16))
        if column.dtype.kind in "mM":  # NumPy would make plain integers of some.
            column = pd.Series(column)
        try:
            places, distinct = pd.factorize(column)
        except TypeError:  # A list or dict in a cell is known by its text.
            hashable = [v if isinstance(v, Hashable) else repr(v) for v in column]
            places, distinct = pd.factorize(pd.Series(hashable, dtype=object))
        is_numeric = distinct.dtype.kind in "iuf"
        return cls(name, places, np.asarray(distinct, None if is_numeric else object))

    def counts(self) -> tuple[Positions, int]:
        """The number of rows with each distinct value, and the number with none."""
        shifted = self.places.astype(np.intp) + 1
        counts = np.bincount(shifted, minlength=len(self.distinct) + 1)
        return counts[1:], int(counts[0])

    def hold_amounts(self) -> bool:
        if self.declared_nominal:
            return False
        amounts = as_floats(self.distinct, commonest_scale(self.distinct))
        return bool(np.isfinite(amounts).any())

    def look_continuous(self, n_bins: int) -> bool:
        fewest = min(n_bins, MAX_NOMINAL_INTEGERS)
        if self.declared_nominal or len(self.distinct) <= fewest:
            return False
        amounts = as_floats(self.distinct, commonest_scale(self.distinct))
        amounts = amounts[~np.isnan(amounts)]
        whole = (amounts == np.round(amounts)).all()
        return len(amounts) > (MAX_NOMINAL_INTEGERS if whole else n_bins)

    def spell_amounts(self) -> bool:
        """Whether they are many fractions or dates, but written as text.

        Whole numbers do not count, since text is the right type for a postal code.
        """
        if self.declared_nominal or len(self.distinct) <= MAX_NOMINAL_INTEGERS:
            return False
        sample = self.distinct[:_TEXT_SAMPLE]
        texts = [value.strip() for value in sample if isinstance(value, str)]
        numbers = [float(text) for text in texts if NUMBER_AS_TEXT.fullmatch(text)]
        n_dates = sum(bool(DATE_AS_TEXT.fullmatch(text)) for text in texts)
        has_fractions = not all(number.is_integer() for number in numbers)
        n_amounts = n_dates + (len(numbers) if has_fractions else 0)
        return n_amounts > 0.9 * len(sample)


def split_table(X: Table, names: Sequence[Hashable]) -> Iterator[Cells]:
    columns = (
        (column for _, column in X.items()) if isinstance(X, pd.DataFrame) else X.T
    )
    for name, column in zip(names, columns, strict=True):
        yield Cells.of(name, column)
