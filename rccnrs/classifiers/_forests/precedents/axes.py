"""A member's view of a row: its place on 32 axes, each a sum over some attributes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...._base.types import Floats, Ints, Positions
from ..._engine.compile import kernel
from ..._engine.kernels import WORD
from ..merging import class_profiles
from .cases import Cases, Scores

N_AXES = WORD

# These bound the regression behind a member's blends.
_MOST_BLENDED = 40
_MOST_ROWS_BLENDED = 1000
_MOST_SLOTS_BLENDED = 16
# An amount's distance from the middle counts for less than the amount itself.
_SCALE_OF_SCORE, _SCALE_OF_DISTANCE = 0.5, 0.25


class Axes(NamedTuple):
    """Each row of ``terms`` has one number for each axis."""

    attributes: Positions
    firsts: Positions
    """For each of those attributes, its first row in ``terms``."""
    terms: Scores
    """An amount has two rows, which multiply its score and the score's absolute value.

    A nominal attribute has a row for each slot.
    """
    stand_ins: Scores
    """By amount: the score to use in a gap. They are one random training row's."""


class Blending(NamedTuple):
    """How many of a member's axes are blends, and how those are drawn."""

    n_blends: int
    ridge: float = 0.0
    """Shrinks the covariance within classes, as a share of the mean variance."""
    pair_weight: float = 0.0
    """How far a blend follows two single rows, beside the means of their classes."""


def draw_axes(
    cases: Cases,
    labels: Ints,
    n_slots: Positions,
    weights: Floats,
    blending: Blending,
    random: np.random.RandomState,
) -> Axes:
    """Axes fitted to rows in random order. Heavy attributes appear more often."""
    chances = weights / weights.sum()
    single = random.choice(len(weights), N_AXES - blending.n_blends, p=chances)
    n_blended = min(len(weights), _MOST_BLENDED) if blending.n_blends else 0
    blended = np.sort(random.choice(len(weights), n_blended, replace=False, p=chances))

    attributes = np.union1d(single, blended)
    n_terms = np.r_[np.full(cases.n_amounts, 2), n_slots][attributes]
    firsts = n_terms.cumsum() - n_terms
    first_of = dict(zip(attributes.tolist(), firsts.tolist(), strict=True))
    terms = np.zeros((n_terms.sum(), N_AXES), np.float32)

    for axis, attribute in enumerate(single.tolist()):
        first, nominal = first_of[attribute], attribute - cases.n_amounts
        if nominal < 0:
            terms[first, axis] = 1
        else:
            slots = cases.slots[:, nominal]
            places = _order_values(slots, n_slots[nominal], labels, random)
            terms[first : first + len(places), axis] = places
    if n_blended:
        few = np.arange(min(cases.n_rows, _MOST_ROWS_BLENDED))
        features, rows, scales = _features(cases.take(few), blended, weights, first_of)
        directions = _discriminants(features * scales, labels[few], blending, random)
        terms[rows, len(single) :] = directions * scales[:, None]
    return Axes(attributes, firsts, terms, cases.scores[0].copy())


def _order_values(
    slots: NDArray[np.uint16],
    n_slots: int,
    labels: Ints,
    random: np.random.RandomState,
) -> Floats:
    """A place on an axis for each nominal value.

    Either one value stands against the rest, or values that go with similar classes
    lie near each other.
    """
    if n_slots <= 3 or random.rand() < min(0.5, 5 / n_slots):
        return np.asarray(
            np.arange(n_slots) == slots[random.randint(len(slots))], float
        )
    profiles = class_profiles(slots, n_slots, labels, labels.max() + 1)
    return profiles @ random.randn(profiles.shape[1])


def _features(
    cases: Cases, blended: Positions, weights: Floats, first_of: dict[int, int]
) -> tuple[Floats, Positions, Floats]:
    """Columns for a regression, with each one's row in ``terms`` and its scale."""
    columns, rows, scales = [], [], []
    for attribute in blended.tolist():
        first, nominal = first_of[attribute], attribute - cases.n_amounts
        weight = np.sqrt(weights[attribute] / weights.max())
        if nominal < 0:
            scores = cases.scores[:, attribute]
            columns += [scores, np.abs(scores)]
            rows += [first, first + 1]
            scales += [weight * _SCALE_OF_SCORE, weight * _SCALE_OF_DISTANCE]
        else:
            slots = cases.slots[:, nominal]
            for slot in range(min(slots.max(), _MOST_SLOTS_BLENDED) + 1):
                columns.append(slots == slot)
                rows.append(first + slot)
                scales.append(weight)
    return np.array(columns, float).T, np.array(rows), np.array(scales)


def _discriminants(
    features: Floats,
    labels: Ints,
    blending: Blending,
    random: np.random.RandomState,
) -> Floats:
    """Features × blends: Fisher's direction for each of some pairs of rival rows."""
    _, classes = np.unique(labels, return_inverse=True)
    is_of_class = classes == np.arange(classes.max() + 1)[:, None]
    means = is_of_class @ features / is_of_class.sum(axis=1, keepdims=True)
    residuals = features - means[classes]
    covariance = residuals.T @ residuals / len(residuals)
    ridge = blending.ridge * covariance.diagonal().mean() + 1e-6

    ones = random.randint(len(classes), size=blending.n_blends)
    is_rival = classes[ones, None] != classes
    rivals = (random.rand(*is_rival.shape) * is_rival).argmax(axis=1)
    apart = means[classes[ones]] - means[classes[rivals]]
    apart += blending.pair_weight * (features[ones] - features[rivals])
    return np.linalg.solve(covariance + ridge * np.eye(len(covariance)), apart.T)


@kernel
def project(axes: Axes, cases: Cases, rows: Positions) -> Scores:
    """Rows × axes. Unlike a matrix product, no row's result depends on the others."""
    n_amounts = cases.scores.shape[1]
    terms = axes.terms
    places = np.zeros((len(rows), N_AXES), np.float32)
    for i, row in enumerate(rows):
        for number, attribute in enumerate(axes.attributes):
            first = np.uintp(axes.firsts[number])
            if attribute < n_amounts:
                score = cases.scores[row, attribute]
                if np.isnan(score):
                    score = axes.stand_ins[attribute]
                second = first + np.uintp(1)
                for axis in range(terms.shape[1]):
                    places[i, axis] += (
                        score * terms[first, axis] + abs(score) * terms[second, axis]
                    )
            else:
                own = first + cases.slots[row, attribute - n_amounts]
                for axis in range(terms.shape[1]):
                    places[i, axis] += terms[own, axis]
    return places
