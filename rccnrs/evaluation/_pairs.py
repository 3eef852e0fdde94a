"""Tables with a line for each pair of models, and allowing for the number of tests."""

from typing import Any

import numpy as np
import pandas as pd


def pair_index(pairs: list[tuple[Any, Any]]) -> pd.MultiIndex:
    return pd.MultiIndex.from_tuples(pairs, names=["a", "b"])


def holm(pvalues: pd.Series) -> pd.Series:
    """Holm's adjustment: the smallest of m is multiplied by m, the next by m - 1."""
    rising = pvalues.sort_values()
    multiplied = rising * np.arange(len(rising), 0, -1)
    return multiplied.cummax().clip(upper=1)
