"""Checks on single arguments, with errors that say what to pass."""

from collections.abc import Collection, Hashable, Iterable
from numbers import Integral
from typing import Any

import pandas as pd

from .limits import MAX_RESAMPLES, check_limit
from .tables import as_pandas


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            f"{name} must be a whole number of at least {least}, not {value!r}."
        )


def check_resamples(n_resamples: Any) -> None:
    check_count("n_resamples", n_resamples, 1)
    remedy = "A few thousand leave less noise than the rows themselves do."
    check_limit("n_resamples", n_resamples, MAX_RESAMPLES, "samples", remedy)


def check_sweep(name: str, swept: Any) -> None:
    """Insist on a result of ``evaluation.sweep`` that has a curve to work with."""
    if not hasattr(swept, "positives"):
        raise ValueError(f"{name} must be the result of sweep(y_true, scores).")
    if not (swept.positives and swept.negatives):
        raise ValueError(f"{name} has no curve: its y_true has only one class.")


def sweeps_by_name(sweeps: Any) -> dict[Any, Any]:
    """One sweep or a mapping of several, as a mapping of checked sweeps."""
    named = dict(sweeps) if hasattr(sweeps, "keys") else {"model": sweeps}
    if not named:
        raise ValueError("sweeps is empty.")
    for name, swept in named.items():
        check_sweep(str(name), swept)
    return named


def check_columns(name: str, table: Any, needed: Iterable[Hashable]) -> pd.DataFrame:
    """``table`` as a pandas frame, if it is a frame that has the ``needed`` columns."""
    table = as_pandas(table)
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"{name} must be a data frame, not a {type(table).__name__}.")
    absent = [column for column in needed if column not in table.columns]
    if absent:
        raise ValueError(
            f"{name} has no column {absent[0]!r}, only {list(table.columns)}."
        )
    return table
