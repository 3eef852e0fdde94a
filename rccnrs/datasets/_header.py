"""Checks that the first line of a file really names its columns, once each."""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._base.amounts import NUMBER_AS_TEXT
from .._base.warn import warn_caller
from ._columns import MISSING_ELSEWHERE
from ._parsing import LAYOUT_ADVICE

_MOST_NOTES = 3
_NO_HEADER_ADVICE = (
    "If the file has no header, pass header=None. Its columns are then numbered from "
    "0, unless you list them in names=."
)


def check_header(
    path: Path,
    table: pd.DataFrame,
    header: list[str],
    target: Hashable,
    typed: set[Hashable],
) -> None:
    """``typed`` are the columns whose type the user gave, and so knows of."""
    names = list(table.columns)
    repeats_header = table.astype(object).eq(names).all(axis=1)
    is_data = bool(header) and _is_like_a_row(header, table[~repeats_header])
    if target is not None and target not in names:
        advice = (
            _NO_HEADER_ADVICE if is_data else f"{LAYOUT_ADVICE} {_NO_HEADER_ADVICE}"
        )
        raise ValueError(
            f"The target column {target!r} is not among the columns of {path}: "
            f"{names[:20]}. Pass one of them as target. {advice}"
        )
    # pandas reads a second "class" as "class.1".
    renamed = [name for name in header if f"{name}.1" in names]
    renamed = [name for name in renamed if not {name, f"{name}.1"} <= typed]
    twice = [name for name, n in (Counter(names) | Counter(renamed)).items() if n > 1]
    if twice:
        advice = _NO_HEADER_ADVICE if is_data else "Rename one, or pass names=."
        raise ValueError(f"{path} has two columns named {twice[0]!r}. {advice}")
    if is_data:
        warn_caller(
            f"The first line of {path} looks like data, but it is taken for the names "
            f"of the columns. {_NO_HEADER_ADVICE}"
        )
    elif header and len(names) > 1 and repeats_header.any():
        raise ValueError(
            f"Row {repeats_header.argmax() + 1} of the data repeats the header. Delete "
            "it, or pass its line in skiprows=[...]."
        )


def refuse_notes_under_header(table: pd.DataFrame, skiprows: Any) -> None:
    """Refuse first rows that give each column's unit, type or role, and are no data."""
    if len(table) < 20 or not isinstance(skiprows, int):
        return
    first, rest = table.head(_MOST_NOTES), table.iloc[_MOST_NOTES : _MOST_NOTES + 1000]
    fits, has_word = [], False
    for place in range(table.shape[1]):
        cells, usual = first.iloc[:, place], rest.iloc[:, place].dropna()
        if pd.to_numeric(usual.astype(object), errors="coerce").notna().all():
            has_word = has_word or (len(usual) > 0 and pd.notna(cells.iloc[0]))
            fits.append(pd.to_numeric(cells.astype(object), errors="coerce").notna())
        elif usual.nunique() <= min(len(usual) / 5, 20):
            fits.append(cells.isin(usual))
    if len(fits) < 2:
        return
    n_notes = int(np.cumprod(~np.any(fits, axis=0)).sum())
    words = [str(cell) for cell in first[:n_notes].to_numpy().ravel() if pd.notna(cell)]
    marks_a_gap = not MISSING_ELSEWHERE.isdisjoint(map(str.lower, words))
    # Without a word above numbers, a single odd row may just hold rare values.
    if words and n_notes >= (1 if has_word else 2) and not marks_a_gap:
        lines = [*range(skiprows), *range(skiprows + 1, skiprows + 1 + n_notes)]
        raise ValueError(
            f"Under the header, {n_notes} of the lines look like notes on the columns "
            f"and not like data: they hold {words[:4]}. Delete them, or pass "
            f"skiprows={lines}"
        )


def _is_like_a_row(header: list[str], table: pd.DataFrame) -> bool:
    """Whether most cells of the header could be values of their own columns."""
    # Numbers that rise from left to right are names: years, doses, or 0, 1, 2.
    numbers = [float(cell) for cell in header if NUMBER_AS_TEXT.fullmatch(cell)]
    is_numbering = len(numbers) > 1 and (np.diff(numbers) > 0).all()
    if len(header) != table.shape[1] or len(header) < 2 or is_numbering:
        return False
    fits = [
        _could_be_in(cell, table.iloc[:, place]) for place, cell in enumerate(header)
    ]
    return bool(np.mean(fits) > 0.5)


def _could_be_in(cell: str, column: pd.Series) -> bool:
    if column.dtype.kind in "iuf" and NUMBER_AS_TEXT.fullmatch(cell):
        spread = column.max() - column.min()
        is_fraction = not float(cell).is_integer()
        is_near = column.min() - spread <= float(cell) <= column.max() + spread
        return bool(is_fraction or is_near)
    return cell == "?" or bool(column.astype(object).eq(cell).any())
