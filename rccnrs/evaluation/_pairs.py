"""Comparing every pair of several models, and allowing for the number of tests."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from .._base.types import Array, Flags
from ._comparison import delong_test

_COLUMNS = ["difference", "low", "high", "statistic", "pvalue"]


def compare_pairs(
    positive: Flags, scores: Mapping[Any, Array], confidence: float
) -> pd.DataFrame:
    """DeLong's test of each pair, with Holm's adjusted p-value beside it."""
    pairs = list(combinations(scores, 2))
    tests = [
        asdict(delong_test(positive, scores[a], scores[b], confidence=confidence))
        for a, b in pairs
    ]
    index = pd.MultiIndex.from_tuples(pairs, names=["a", "b"])
    table = pd.DataFrame(tests, index, _COLUMNS, dtype=float)
    return table.assign(pvalue_holm=holm(table["pvalue"]))


def holm(pvalues: pd.Series) -> pd.Series:
    """Holm's adjustment: the smallest of m is multiplied by m, the next by m - 1."""
    rising = pvalues.sort_values()
    multiplied = rising * np.arange(len(rising), 0, -1)
    return multiplied.cummax().clip(upper=1)
