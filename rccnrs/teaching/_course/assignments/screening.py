"""The book's last challenge, on samples that only the teacher's seed can draw."""

import numpy as np

from .scenario import Scenario


def draw(random: np.random.Generator) -> Scenario:
    practice, hidden = random.integers(2**62, size=2).tolist()
    return Scenario({}, {"practice": practice, "hidden": hidden})
