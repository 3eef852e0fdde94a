"""Attribute weights: the user's in fixed point, or learned from the training rows."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize

from .._base.types import Floats, Ints
from ._compile import kernel
from ._covering import sort_by_content

Weights = NDArray[np.int64]

MAX_WEIGHT = 255
LEARNED_LEVELS = 15
# Learning compares every pair in a sample, so these bound its time and memory.
MAX_LEARNING_ROWS = 1000
LEARNING_STEPS = 25
# A pull toward 0 silences attributes that help only by luck, as on noisy tables.
PULL = 2.0


def check_weights(weights: Any, names: list[Hashable]) -> Weights:
    """The smallest whole numbers in the proportions that the user gave."""
    if isinstance(weights, Mapping | pd.Series):
        if mismatched := set(names) ^ set(weights.keys()):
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


def learn_weights(codes: Ints, labels: Ints) -> Floats:
    """Diagonal neighbourhood components analysis on the mismatch indicators."""
    sample = sort_by_content(codes, labels)
    if len(sample) > MAX_LEARNING_ROWS:
        drawn = np.random.RandomState(0).permutation(len(sample))[:MAX_LEARNING_ROWS]
        sample = sample[np.sort(drawn)]
    codes = codes.take(sample, axis=1)
    labels = labels[sample]

    def objective(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = leave_one_out_loss(weights, codes, labels)
        return loss + PULL * float(weights @ weights), gradient + 2 * PULL * weights

    result = minimize(
        objective,
        np.ones(len(codes)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, None)] * len(codes),
        options={"maxiter": LEARNING_STEPS, "maxfun": 2 * LEARNING_STEPS},
    )
    return np.asarray(result.x)


@kernel
def leave_one_out_loss(
    weights: Floats, codes: Ints, labels: Ints
) -> tuple[float, Floats]:
    """−Σ log P(a row picks a neighbour of its own class), and its gradient.

    Row i picks row j with probability in proportion to exp(−weighted mismatches).
    """
    n_attributes, n_rows = codes.shape
    loss = 0.0
    gradient = np.zeros(n_attributes)
    chances = np.empty(n_rows)
    by_neighbour = np.zeros((n_attributes, n_rows))
    for i in range(n_rows):
        chances[:] = 0.0  # First distances, then chances, then slopes.
        for a in range(n_attributes):
            column = codes[a]
            code = codes[a, i]
            weight = weights[a]
            for j in range(n_rows):
                chances[j] += weight if column[j] != code else 0.0
        chances[i] = np.inf
        nearest = chances.min()
        everyone = 0.0
        own_class = 0.0
        for j in range(n_rows):
            chances[j] = np.exp(nearest - chances[j])
            everyone += chances[j]
            own_class += chances[j] if labels[j] == labels[i] else 0.0
        if not own_class > 0:  # Alone in its class: there is nothing to learn.
            continue
        loss -= np.log(own_class / everyone)
        for j in range(n_rows):
            chances[j] *= (
                1 / own_class if labels[j] == labels[i] else 0
            ) - 1 / everyone
        for a in range(n_attributes):
            column = codes[a]
            code = codes[a, i]
            totals = by_neighbour[a]
            for j in range(n_rows):
                totals[j] += chances[j] if column[j] != code else 0.0
    for a in range(n_attributes):
        gradient[a] = by_neighbour[a].sum()
    return loss, gradient
