"""Measures of a whole confusion matrix, for any number of classes.

Each takes three arrays with a class at each place of the last axis: how many of its
rows were predicted rightly, how many truly have it, and how many were predicted to.
"""

from collections.abc import Callable

import numpy as np

from ..._base.types import Floats

ClassFormula = Callable[[Floats, Floats, Floats], Floats]


def accuracy(hits: Floats, true: Floats, predicted: Floats) -> Floats:
    return np.asarray(hits.sum(axis=-1) / true.sum(axis=-1))


def balanced_accuracy(hits: Floats, true: Floats, predicted: Floats) -> Floats:
    """The mean recall of the classes that some row truly has."""
    return _mean_ratio(hits, true)


def macro_f1(hits: Floats, true: Floats, predicted: Floats) -> Floats:
    """The mean F1 of the classes that occur, in truth or in prediction."""
    return _mean_ratio(2 * hits, true + predicted)


def kappa(hits: Floats, true: Floats, predicted: Floats) -> Floats:
    chance = chance_agreement(true, predicted)
    return (accuracy(hits, true, predicted) - chance) / (1 - chance)


def mcc(hits: Floats, true: Floats, predicted: Floats) -> Floats:
    """Gorodkin's (2004) extension of Matthews' correlation to many classes."""
    gain = accuracy(hits, true, predicted) - chance_agreement(true, predicted)
    spreads = [1 - chance_agreement(side, side) for side in (true, predicted)]
    scale = np.sqrt(spreads[0] * spreads[1])
    return gain / np.where(scale > 0, scale, np.nan)


def chance_agreement(first: Floats, second: Floats) -> Floats:
    """How often two labellers with these totals would agree by drawing at random."""
    n_pairs = first.sum(axis=-1) * second.sum(axis=-1)
    return np.asarray((first * second).sum(axis=-1) / n_pairs)


def _mean_ratio(parts: Floats, wholes: Floats) -> Floats:
    occurs = wholes > 0
    ratios = parts / np.where(occurs, wholes, 1)
    return np.asarray(ratios.sum(axis=-1) / occurs.sum(axis=-1))


OF_ALL_CLASSES: dict[str, ClassFormula] = {
    formula.__name__: formula
    for formula in (accuracy, balanced_accuracy, macro_f1, kappa, mcc)
}
