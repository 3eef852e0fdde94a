"""Doubting a model that is too good to be true."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..._base.types import Array
from .wording import listed

# On a scale from 0, for guessing, to 1.
NEARLY_PERFECT = 0.98
# With fewer rows outside the commonest class, a merely good model may make no mistake.
_FEWEST_ROWS = 20


def on_leaks(skills: Mapping[Any, float], classes: Array) -> Iterator[str]:
    suspects = [name for name, skill in skills.items() if skill >= NEARLY_PERFECT]
    if suspects and len(classes) - np.bincount(classes).max() >= _FEWEST_ROWS:
        yield (
            f"Rule out a leak before you rely on {listed(suspects)}. A column that is "
            "nearly perfect may be a copy of the truth, a residual, something known "
            "only after the outcome, or a model's scores on its own training rows."
        )
