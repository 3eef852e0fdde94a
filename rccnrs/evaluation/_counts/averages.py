"""Macro and micro averages of several two-class matrices."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from ..._base.types import Floats
from ..._base.warn import undefined
from .._results import Result
from .measures import Measure, as_measure, f_beta


@dataclass(frozen=True, repr=False)
class Averages(Result):
    """Precision, recall and F-beta, averaged over classes or over runs.

    Attributes
    ----------
    macro_precision : float
        The plain mean of the precisions. NaN if any of them is undefined.
    macro_recall : float
        The plain mean of the recalls. NaN if any of them is undefined.
    mean_of_f : float
        The mean of the F values: one meaning of "macro-F", and scikit-learn's.
    f_of_means : float
        F of ``macro_precision`` and ``macro_recall``: the other meaning.
    micro_precision : float
        The precision of the summed counts.
    micro_recall : float
        The recall of the summed counts.
    micro_f : float
        F of the summed counts.
    over : list
        The classes, or the positions of the runs, that the averages cover.
    """

    macro_precision: float
    macro_recall: float
    mean_of_f: float
    f_of_means: float
    micro_precision: float
    micro_recall: float
    micro_f: float
    over: list[Any]


def average(counts: Floats, beta: float, over: list[Any], noun: str) -> Averages:
    """``counts`` has rows tp, fp, fn and tn, and a column for each of ``over``."""

    def macro(measure: Measure) -> float:
        values = measure._quietly(*counts)
        gaps = list(compress(over, np.isnan(values)))
        if gaps:
            return undefined(
                f"Macro {measure.name}",
                f"for the {noun} {gaps}, {measure.undefined_when}. "
                f"Average over the other {noun}",
            )
        return float(values.mean())

    measures = [as_measure("precision"), as_measure("recall"), f_beta(beta)]
    precision, recall, mean_of_f = map(macro, measures)
    balance = beta**2 * precision + recall
    f_of_means = (1 + beta**2) * precision * recall / balance if balance else 0.0
    micro_p, micro_r, micro_f = (float(m(*counts.sum(axis=1))) for m in measures)
    return Averages(
        precision, recall, mean_of_f, f_of_means, micro_p, micro_r, micro_f, over
    )
