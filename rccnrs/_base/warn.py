"""Warnings that point at the user's line, not at ours."""

import sys
import warnings
from typing import Any

_OUR_MODULES = ("rccnrs.", "functools", "contextlib")


class UndefinedMeasureWarning(UserWarning):
    """A measure has no value on this input, and is given as NaN.

    Examples
    --------
    >>> import warnings
    >>> from rccnrs.evaluation import confusion_matrix
    >>> with warnings.catch_warnings(action="ignore", category=UndefinedMeasureWarning):
    ...     confusion_matrix([1, 0], [0, 0]).measure("precision")
    nan
    """


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the first line outside this package, however deep the call."""
    frame: Any = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(_OUR_MODULES):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)


def undefined(what: str, why: str) -> float:
    """Warn that a measure has no value, and return NaN to stand for it."""
    warn_caller(f"{what} is undefined: {why}.", UndefinedMeasureWarning)
    return float("nan")
