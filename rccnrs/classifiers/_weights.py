"""Attribute weights as small whole numbers, so that similarities stay exact."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._base.types import Floats

Weights = NDArray[np.int64]

MAX_WEIGHT = 255
LEARNED_LEVELS = 15


def check_weights(weights: Any, names: list[Hashable]) -> Weights:
    """The smallest whole numbers in the proportions that the user gave."""
    if isinstance(weights, Mapping | pd.Series):
        mismatched = set(names) ^ set(weights.keys())
        if mismatched:
            raise ValueError(
                "weights must name each column of X and nothing else, but the two "
                f"differ in {sorted(mismatched, key=str)}."
            )
        weights = [weights[name] for name in names]
    values = np.asarray(weights)
    if values.shape != (len(names),) or values.dtype.kind not in "biuf":
        raise ValueError(
            f'weights must be None, "learned", or {len(names)} numbers, one for each '
            f"column of X, not {weights!r}."
        )
    if not np.isfinite(values).all() or values.min() < 0 or values.max() == 0:
        raise ValueError("weights must be finite, not negative, and not all zero.")
    proportions = values / values.max()
    for largest in range(1, MAX_WEIGHT + 1):
        scaled = proportions * largest
        if np.abs(scaled - np.rint(scaled)).max() < 1e-9:
            break
    return np.asarray(np.rint(scaled), np.int64)


def to_levels(weights: Floats) -> Weights:
    """Round to whole numbers from 0 to 15. With nothing to go on, weigh all alike."""
    if weights.max() <= 0:
        return np.ones(len(weights), np.int64)
    levels = np.rint(weights / weights.max() * LEARNED_LEVELS).astype(np.int64)
    return np.asarray(levels // np.gcd.reduce(levels))
