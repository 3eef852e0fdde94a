"""Giving an unseeded estimator a seed, so that a run can be repeated."""

from typing import Any

import numpy as np
from sklearn.base import clone

SEED_BOUND = 2**31 - 1


def seeded(estimator: Any, random: np.random.RandomState) -> Any:
    """A copy in which every ``random_state`` left at None is drawn from ``random``."""
    seeds = {
        name: random.randint(SEED_BOUND)
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    }
    return clone(estimator).set_params(**seeds)
