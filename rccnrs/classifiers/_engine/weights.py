"""Attribute weights: given or learned, and held as small whole numbers."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize

from ..._base.types import Floats, Ints, Positions
from .compile import kernel
from .covering import sort_by_content
from .threads import row_slices

Weights = NDArray[np.int64]

MAX_WEIGHT = 255
LEARNED_LEVELS = 15

# Learning compares every pair in a sample, so these bound its time and memory.
MAX_LEARNING_ROWS = 1000
LEARNING_STEPS = 25
# A pull toward 0 silences attributes that help only by luck, as on noisy tables.
PULL = 2.0
# Each class is given about this many places in the sample, however rare it is.
_RESERVED_PER_CLASS = 30
# A row learns from its classmates, so a class is sampled in at least this strength.
_FEWEST_PER_CLASS = 4
TOP_RANK = 2**16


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


def learn_weights(codes: Ints, labels: Ints) -> Floats:
    """The weights of nominal attributes, from any number of rows."""
    order = sort_by_content(codes, labels)
    sample = order[sample_of_every_class(labels[order], MAX_LEARNING_ROWS)]
    return fit_weights(codes.take(sample, axis=1), labels[sample])


def fit_weights(
    codes: Ints, labels: Ints, n_ranked: int = 0, start: float = 1.0
) -> Floats:
    """Diagonal neighbourhood components analysis, with every weight from ``start``.

    The first ``n_ranked`` attributes hold ranks, and the others are nominal.
    """

    def objective(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = leave_one_out_loss(weights, codes, labels, n_ranked)
        return loss + PULL * float(weights @ weights), gradient + 2 * PULL * weights

    result = minimize(
        objective,
        np.full(len(codes), start),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, None)] * len(codes),
        options={"maxiter": LEARNING_STEPS, "maxfun": 2 * LEARNING_STEPS},
    )
    return np.asarray(result.x)


def sample_of_every_class(labels: Ints, n_most: int) -> Positions:
    """The positions of a random sample, in which rare classes have been topped up."""
    if len(labels) <= n_most:
        return np.arange(len(labels))
    shuffled = np.random.RandomState(0).permutation(len(labels))
    # Classes are numbered in the order in which the shuffle first meets them.
    classes, distinct = pd.factorize(labels[shuffled])
    even_share = n_most // (2 * len(distinct))
    quota = np.clip(even_share, _FEWEST_PER_CLASS, _RESERVED_PER_CLASS)
    by_class = pd.Series(classes).groupby(classes)
    is_reserved = (by_class.cumcount() < quota) & (by_class.transform("size") > 1)

    # Reserved rows go first, a class at a time, and the rest keep their shuffled order.
    turn = np.where(is_reserved, classes, len(distinct))
    chosen = np.argsort(turn, kind="stable")[:n_most]
    return np.sort(shuffled[chosen])


def leave_one_out_loss(
    weights: Floats, codes: Ints, labels: Ints, n_ranked: int = 0
) -> tuple[float, Floats]:
    """−Σ log P(a row picks a neighbour of its own class), and its gradient.

    Row i picks row j with probability in proportion to exp(−weighted differences).
    """
    loss = 0.0
    slopes = np.zeros(codes.shape)
    for part in row_slices(len(labels), codes.size):
        loss = _add_rows(
            weights, codes, labels, part.start, part.stop, n_ranked, loss, slopes
        )
    return loss, _row_sums(slopes)


@kernel
def difference(one: Any, other: Any, are_ranks: bool) -> Any:
    """0 or 1 for nominal values. For ranks, 1 stands for half of all rows between."""
    if are_ranks:
        return np.abs(one - other) * (2 / TOP_RANK)
    return (one != other) * 1.0


@kernel
def _add_rows(
    weights: Floats,
    codes: Ints,
    labels: Ints,
    start: int,
    stop: int,
    n_ranked: int,
    loss: float,
    slopes: Floats,
) -> float:
    """Add these rows' terms to ``loss``, and to ``slopes``: attributes × neighbours."""
    n_attributes, n_rows = codes.shape
    distances = np.empty(n_rows)
    chances = np.empty(n_rows)
    pulls = np.empty(n_rows)
    for i in range(start, stop):
        distances[:] = 0.0
        for attribute in range(n_attributes):
            column = codes[attribute]
            code = column[i]
            weight = weights[attribute]
            for j in range(n_rows):
                distances[j] += weight * difference(
                    column[j], code, attribute < n_ranked
                )
        distances[i] = np.inf

        nearest = distances.min()
        everyone = own_class = 0.0
        for j in range(n_rows):
            chances[j] = np.exp(nearest - distances[j])
            everyone += chances[j]
            own_class += chances[j] if labels[j] == labels[i] else 0.0
        if not own_class > 0:  # Alone in its class: there is nothing to learn.
            continue
        loss -= np.log(own_class / everyone)

        # How fast the loss grows with the distance to each neighbour.
        for j in range(n_rows):
            as_classmate = 1 / own_class if labels[j] == labels[i] else 0.0
            pulls[j] = chances[j] * (as_classmate - 1 / everyone)
        for attribute in range(n_attributes):
            column = codes[attribute]
            code = column[i]
            totals = slopes[attribute]
            for j in range(n_rows):
                totals[j] += pulls[j] * difference(
                    column[j], code, attribute < n_ranked
                )
    return loss


@kernel
def _row_sums(table: Floats) -> Floats:
    # Compiled, so that the order of the additions does not depend on NumPy.
    sums = np.empty(len(table))
    for row in range(len(table)):
        sums[row] = table[row].sum()
    return sums
