"""Probabilities as files hold them: rounded, and now and then a hair past 0 or 1."""

import numpy as np

from .columns import as_numbers
from .types import Array, Floats

# Half precision, or a sum of rounded parts, can overshoot by about this much.
_OVERSHOOT = 1e-3
_LEAST_SLACK_IN_A_SUM = 0.05
_MOST_DECIMALS = 4


def are_probabilities(numbers: Array) -> bool:
    lowest, highest = float(numbers.min()), float(numbers.max())
    # In proportion, so that tiny scores of both signs do not pass.
    slack = _OVERSHOOT * min(highest, 1)
    return lowest >= -slack and highest <= 1 + slack


def as_probabilities(name: str, values: Array) -> Floats:
    """Numbers from 0 to 1, in their own precision if they are floats."""
    numbers = as_numbers(name, values)
    if not are_probabilities(numbers):
        raise ValueError(
            f"{name} must be from 0 to 1, but runs from {numbers.min():.4g} to "
            f"{numbers.max():.4g}. Divide percentages by 100, and turn logits into "
            "probabilities with the sigmoid, or for several classes with softmax."
        )
    floats: Floats = numbers if numbers.dtype.kind == "f" else numbers.astype(float)
    return floats.clip(0, 1)


def rounding_error(probabilities: Array) -> float:
    """How far rounding may have moved each: 0.005 if all have two decimals."""
    for decimals in range(1, _MOST_DECIMALS + 1):
        # Most columns are ruled out by their first rows.
        parts = probabilities[:100], probabilities
        if all(np.allclose(part.round(decimals), part, atol=0) for part in parts):
            return 0.5 / 10.0**decimals
    return 0.0


def add_up_to_one(table: Floats) -> Array:
    """Whether each row of class probabilities does so, as nearly as rounding allows."""
    shortfall, error = 1 - table.sum(axis=1), rounding_error(table)
    # Any of them may have been rounded down, but no 0 was rounded up.
    n_rounded = np.where(shortfall > 0, table.shape[1], np.count_nonzero(table, axis=1))
    slack = np.maximum(n_rounded * error, _LEAST_SLACK_IN_A_SUM)
    return np.asarray(np.abs(shortfall) <= slack)
