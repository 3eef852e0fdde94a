"""Noticing a column whose values are not the ones that a model was trained on."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from scipy import stats

from .amounts import NUMBER_AS_TEXT
from .matching import appearance
from .warn import warn_caller

FEWEST_ROWS_JUDGED = 5
# Beyond this many values a column holds names or IDs, which may well look alike.
_MOST_VALUES_COMPARED = 1000


@dataclass(frozen=True)
class TrainingValues:
    """What one column held in training."""

    values: Collection[Any]
    n_given: int
    """The number of rows that had a value."""
    n_alone: int
    """The number of those whose value no other row had."""

    def surprise(self, unseen: list[Any], n_unseen: int, n_rows: int) -> str | None:
        """What is wrong with a new column, unless its unseen values are mere luck."""
        if len(self.values) <= _MOST_VALUES_COMPARED:
            known_as = {_looks(v): v for v in self.values if isinstance(v, str)}
            for value in unseen:
                if isinstance(value, str) and _looks(value) in known_as:
                    known = known_as[_looks(value)]
                    return f"has {value!a} where training had {known!a}"

        if n_rows < FEWEST_ROWS_JUDGED or n_unseen <= n_rows / 2:
            return None
        if self._could_be_luck(n_unseen, n_rows):
            return None
        example = "missing" if unseen[-1] is None else f"such as {unseen[-1]!r}"
        return f"has {n_unseen:,} of {n_rows:,} values unseen in training ({example})"

    def _could_be_luck(self, n_unseen: int, n_rows: int) -> bool:
        # Good and Turing's rule: new values are about as common as those seen once.
        n_shared = self.n_given - self.n_alone
        if self.n_alone >= n_shared:  # It holds IDs: nearly every value will be new.
            return True
        chance = stats.betabinom.sf(
            n_unseen - 1, n_rows, self.n_alone + 1, n_shared + 1
        )
        return bool(chance > 1e-4)


def _looks(text: str) -> Hashable:
    """A key that is equal for texts that look alike, or that spell the same number."""
    return Decimal(text) if NUMBER_AS_TEXT.fullmatch(text) else appearance(text)


def warn_of_surprises(surprises: dict[Hashable, str]) -> None:
    if not surprises:
        return
    (first, fault), *others = surprises.items()
    message = f"Column {first!r} {fault}."
    if others:
        names = [name for name, _ in others]
        message += f" So do {len(names)} more, among them {names[:10]}."
    warn_caller(
        f"{message} An unseen value matches nothing. Prepare these rows as the "
        "training rows were prepared."
    )
