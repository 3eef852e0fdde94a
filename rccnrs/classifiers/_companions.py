"""Whether further rows that ``fit`` takes can have been prepared as ``X`` was."""

import pandas as pd
from scipy import sparse

from .._base.amounts import as_floats
from .._base.matching import in_types_of
from .._base.types import Table
from .._base.unseen import FEWEST_ROWS_JUDGED

_NEARLY_ALL = 0.8


def is_of_another_kind(X: Table, other: Table) -> bool:
    """Whether most columns of ``other`` lie almost wholly outside those of ``X``."""
    if sparse.issparse(X) or sparse.issparse(other):
        return False
    if other.shape[0] < FEWEST_ROWS_JUDGED:
        return False
    known, new = pd.DataFrame(X), pd.DataFrame(other)
    n_inside = 0
    for (_, old), (_, column) in zip(known.items(), new.items(), strict=True):
        n_inside += not _lies_outside(old, column)
        if n_inside >= known.shape[1] / 2:
            return False
    return True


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
