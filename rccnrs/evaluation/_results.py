"""Small result objects, and the warning that goes with an undefined one."""

import sys
import warnings
from dataclasses import dataclass, fields
from textwrap import fill
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]


class UndefinedMeasureWarning(UserWarning):
    """A measure has no value on this input, and is given as NaN."""


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the first line outside this package, however deep the call."""
    frame: Any = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(
        ("rccnrs.", "functools")
    ):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def undefined(what: str, why: str) -> float:
    warn_caller(f"{what} is undefined: {why}.", UndefinedMeasureWarning)
    return float("nan")


def upper_tail(confidence: float) -> float:
    """The quantile at the upper end of a two-sided interval."""
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must be between 0 and 1, not {confidence!r}.")
    return (1 + confidence) / 2


def margin(error: float, confidence: float, df: float = np.inf) -> float:
    """Half the width of a t interval, which is normal at the default ``df``."""
    return float(stats.t.ppf(upper_tail(confidence), df) * error)


@dataclass(frozen=True, repr=False)
class Result:
    """Shows its fields to four significant figures."""

    def __repr__(self) -> str:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        shown = ", ".join(
            f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in values.items()
        )
        return fill(f"{type(self).__name__}({shown})", 80, subsequent_indent="    ")


@dataclass(frozen=True, repr=False)
class Estimate(Result):
    """A measure with its confidence interval.

    Attributes
    ----------
    value : float
        The measure on the rows given.
    low, high : float
        The ends of the interval, kept within the measure's range.
    standard_error : float
        The estimated standard deviation of ``value``.
    """

    value: float
    low: float
    high: float
    standard_error: float
