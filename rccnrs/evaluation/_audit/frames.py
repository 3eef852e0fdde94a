"""Results as data frames, and data frames as plain data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import pandas as pd

from ..._base.labels import plain
from .._uncertainty.intervals import Interval


def frame_of(
    lines: Mapping[tuple[Any, ...], Sequence[float]],
    names: list[str],
    columns: Sequence[str] = Interval._fields,
) -> pd.DataFrame:
    """A line for each key, whose parts become the index levels ``names``."""
    # With the levels in the order of appearance, pandas can look a key up unsorted.
    parts = [
        pd.Series([key[i] for key in lines], dtype=object) for i in range(len(names))
    ]
    factors = [pd.factorize(part) for part in parts]
    index = pd.MultiIndex(
        levels=[distinct.infer_objects() for _, distinct in factors],
        codes=[codes for codes, _ in factors],
        names=names,
    )
    return pd.DataFrame(
        list(map(list, lines.values())), index, list(columns), dtype=float
    )


def as_plain_data(value: Any) -> Any:
    """Only what JSON holds. A table becomes a list of records, and NaN becomes None."""
    if isinstance(value, pd.DataFrame):
        named_index = any(name is not None for name in value.index.names)
        value = value.reset_index(drop=not named_index).to_dict("records")
    elif is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): as_plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_plain_data(item) for item in value]
    value = plain(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
