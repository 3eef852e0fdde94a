"""The measures of two-class scores that need no cut-off, and can choose a model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from ..._base.types import Array, Flags
from .._probabilities.losses import brier_of, log_loss_of
from .._ranking.auc import Placements
from .._uncertainty.differences import Measured
from .._uncertainty.intervals import UNKNOWN
from .._uncertainty.sample import Sample


class ScoreMeasure(NamedTuple):
    """``with_no_model`` takes the prevalence. Only a loss needs probabilities."""

    name: str
    of: Callable[[Flags, Array, Sample, float], Measured]
    with_no_model: Callable[[float], float]
    is_loss: bool


def _auc(positive: Flags, scores: Array, sample: Sample, confidence: float) -> Measured:
    if positive.all() or not positive.any():
        return Measured(UNKNOWN, sample.by_cluster(0 * positive), 0, 0, sample)
    placed = Placements.of(positive, scores, sample)
    # A failed row of the rarer class is ranked wrongly, and one of the other at random.
    sizes = sample.count(positive)
    drops = np.where(
        np.arange(2) == sizes.argmin(), placed.mean, abs(placed.mean - 0.5)
    )
    return Measured(
        placed.interval(confidence),
        placed.influence,
        0.25 / placed.effective_size,
        (drops / sizes)[positive.astype(np.intp)],
        sample,
    )


def _log_loss(
    positive: Flags, scores: Array, sample: Sample, confidence: float
) -> Measured:
    chances = scores.astype(float).clip(0, 1)
    return log_loss_of(np.where(positive, chances, 1 - chances), sample, confidence)


def _brier(
    positive: Flags, scores: Array, sample: Sample, confidence: float
) -> Measured:
    loss = brier_of(positive, scores.astype(float).clip(0, 1), sample)
    return Measured(
        loss.bounded_interval(confidence),
        loss.influence,
        0.25 * sample.share_of_a_row,  # Perfect, against a half.
        (1 - loss.value) / sample.total_weight,
        sample,
    )


SCORE_MEASURES = {
    each.name: each
    for each in [
        ScoreMeasure("roc_auc", _auc, lambda _: 0.5, is_loss=False),
        ScoreMeasure("log_loss", _log_loss, lambda p: entr(p) + entr(1 - p), True),
        ScoreMeasure("brier", _brier, lambda p: p * (1 - p), is_loss=True),
    ]
}
