"""Values that lie on a scale (numbers, dates and durations), read as floats."""

import datetime
import re
from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from .types import Array, Floats

Scale = Literal["number", "date", "duration"]

NUMBER_AS_TEXT = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+]?inf")
DATE_AS_TEXT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d[\d:.+Z-]*)?")


def scale_of(value: object) -> Scale | None:
    # NumPy's durations are integers too, so durations are asked for first.
    if isinstance(value, datetime.timedelta | datetime.time | np.timedelta64):
        return "duration"
    if isinstance(value, datetime.date | np.datetime64 | pd.Period):
        return "date"
    if isinstance(value, Real | Decimal):
        return "number"
    return None


def commonest_scale(values: Array) -> Scale:
    """The scale that most of ``values`` lie on; ``"number"`` if none lies on any."""
    if values.dtype.kind in "iuf":
        return "number"
    counts = Counter(map(scale_of, values))
    scales: list[Scale] = ["number", "date", "duration"]
    return max(scales, key=lambda scale: counts[scale])


def as_floats(values: Array, scale: Scale, *, read_text: bool = False) -> Floats:
    """Numbers as they are, and dates and durations in seconds. Other values are NaN.

    With ``read_text``, text that spells a value of the scale counts as that value.
    """
    if values.dtype.kind in "iuf" and scale == "number":
        return values.astype(float)
    usable = np.array(
        [
            scale_of(value) == scale or (read_text and _spells(value, scale))
            for value in values
        ],
        dtype=bool,
    )
    floats = np.full(len(values), np.nan)
    if usable.any():
        floats[usable] = _CONVERTERS[scale](values[usable])
    return floats


def from_float(amount: float, scale: Scale) -> Any:
    """The reverse of :func:`as_floats`, for one value. Dates come back in UTC."""
    if scale == "number":
        return amount
    duration = datetime.timedelta(seconds=amount)
    return duration if scale == "duration" else datetime.datetime(1970, 1, 1) + duration


def _spells(value: object, scale: Scale) -> bool:
    if not isinstance(value, str):
        return False
    # pandas itself judges whether text is a date or a duration.
    return bool(NUMBER_AS_TEXT.fullmatch(value.strip())) == (scale == "number")


def _numbers(values: Array) -> Any:
    return [float(value) for value in values]


def _dates(values: Array) -> Any:
    moments = [v.start_time if isinstance(v, pd.Period) else v for v in values]
    stamps = pd.to_datetime(moments, errors="coerce", utc=True, format="ISO8601")
    # In one unit, so that equal moments give equal floats.
    elapsed = stamps.tz_localize(None).to_numpy().astype("M8[us]") - np.datetime64(
        0, "us"
    )
    return elapsed / np.timedelta64(1, "s")


def _durations(values: Array) -> Any:
    spans = [str(v) if isinstance(v, datetime.time) else v for v in values]
    return pd.to_timedelta(spans, errors="coerce") / pd.Timedelta(seconds=1)


_CONVERTERS = {"number": _numbers, "date": _dates, "duration": _durations}
