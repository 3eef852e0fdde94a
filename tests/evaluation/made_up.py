"""Made-up labels and scores that several test files use."""

import numpy as np


def two_models(seed, n_rows=60):
    random = np.random.RandomState(seed)
    y, shared = np.arange(n_rows) % 3 == 0, random.randn(n_rows)
    a, b = (np.round(lift * y + shared + random.randn(n_rows)) for lift in (2, 1))
    return y, a, b
