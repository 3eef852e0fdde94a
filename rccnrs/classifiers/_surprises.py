"""Warnings of rows that cannot have been prepared as the training rows were."""

from collections.abc import Hashable
from decimal import Decimal

import numpy as np
import pandas as pd
from scipy import sparse, stats

from .._base.amounts import NUMBER_AS_TEXT, as_floats
from .._base.labels import plain
from .._base.matching import appearance, in_types_of
from .._base.types import Ints, Table
from .._base.warn import warn_caller
from ._cells import Cells
from ._vocabulary import UNSEEN, Vocabulary

_NEARLY_ALL = 0.8
_FEWEST_ROWS = 5
# Beyond this many values a column holds names or IDs, which may well look alike.
_MOST_VALUES_COMPARED = 1000


def describe_surprise(vocabulary: Vocabulary, cells: Cells, codes: Ints) -> str | None:
    """What is wrong with a column, if its unseen values are more than bad luck."""
    is_unseen = codes == UNSEEN
    if not is_unseen.any():
        return None
    places = np.unique(cells.places[is_unseen])
    unseen = [None if place < 0 else plain(cells.distinct[place]) for place in places]

    if len(vocabulary.code_of) <= _MOST_VALUES_COMPARED:
        texts = [value for value in vocabulary.code_of if isinstance(value, str)]
        known_as = {_looks(text): text for text in texts}
        for value in unseen:
            if isinstance(value, str) and _looks(value) in known_as:
                return f"has {value!a} where training had {known_as[_looks(value)]!a}"

    n_unseen = int(is_unseen.sum())
    n_rows = int(np.sum(is_unseen | (cells.places >= 0)))
    if n_rows < _FEWEST_ROWS or n_unseen <= n_rows / 2:
        return None
    if _could_be_luck(vocabulary, n_unseen, n_rows):
        return None
    example = "missing" if unseen[-1] is None else f"such as {unseen[-1]!r}"
    return f"has {n_unseen:,} of {n_rows:,} values unseen in training ({example})"


def _looks(text: str) -> Hashable:
    """A key that is equal for texts that look alike, or that spell the same number."""
    return Decimal(text) if NUMBER_AS_TEXT.fullmatch(text) else appearance(text)


def _could_be_luck(vocabulary: Vocabulary, n_unseen: int, n_rows: int) -> bool:
    # Good and Turing's rule: new values are about as common as those seen only once.
    n_alone = vocabulary.n_alone
    n_shared = vocabulary.n_given - n_alone
    if n_alone >= n_shared:  # It holds IDs, and nearly every value will be new.
        return True
    chance = stats.betabinom.sf(n_unseen - 1, n_rows, n_alone + 1, n_shared + 1)
    return bool(chance > 1e-4)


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


def is_of_another_kind(X: Table, other: Table) -> bool:
    """Whether most columns of ``other`` lie wholly outside those of ``X``."""
    if sparse.issparse(X) or sparse.issparse(other):
        return False
    if other.shape[0] < _FEWEST_ROWS:
        return False
    known, new = pd.DataFrame(X), pd.DataFrame(other)
    outside = [
        _lies_outside(known.iloc[:, place], new.iloc[:, place])
        for place in range(known.shape[1])
    ]
    return bool(np.mean(outside) > 0.5)


def _lies_outside(known: pd.Series, new: pd.Series) -> bool:
    known, new = known.dropna().infer_objects(), new.dropna()
    if known.empty or new.empty:
        return False
    if known.dtype.kind in "iuf":
        numbers = as_floats(new.to_numpy(), "number", read_text=True)
        room = 1e-6 * max(abs(known.min()), abs(known.max()))
        inside = (known.min() - room <= numbers) & (numbers <= known.max() + room)
    elif known.astype(str).is_unique:
        return False
    else:
        inside = in_types_of(known, new).isin(known.to_numpy(dtype=object))
    return bool(inside.mean() < 1 - _NEARLY_ALL)
