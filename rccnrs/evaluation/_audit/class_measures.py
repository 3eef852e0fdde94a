"""One model's measures over many classes, with what their intervals need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._base.types import Floats, Positions
from .._counts.decisions import Decisions
from .._counts.many_classes import OF_ALL_CLASSES, chance_agreement
from .._counts.measures import as_measure
from .._probabilities.losses import MeanLoss, log_losses
from .._ranking.auc import Placements, placements
from .._uncertainty.intervals import (
    UNKNOWN,
    Interval,
    gradient,
    share_interval,
    spread_of,
)
from .._uncertainty.sample import Units
from .class_inputs import Predictions

OF_PROBABILITIES = ("log_loss", "roc_auc", "roc_auc_ovo")
_BY_CLASS = [as_measure(name) for name in ("recall", "precision", "f1")]


@dataclass(frozen=True, eq=False)
class Measured:
    """``step`` is about how much one row can change the measure."""

    interval: Interval
    influence: Floats
    step: float


@dataclass(frozen=True, eq=False)
class Truth:
    """Each row's true class, as a place in the list of classes."""

    places: Positions
    n_classes: int
    units: Units
    confidence: float

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.places, minlength=self.n_classes).astype(float)

    @cached_property
    def present(self) -> Positions:
        return np.flatnonzero(self.sizes)

    @cached_property
    def worth_of_rows(self) -> float:
        return self.units.effective_number(len(self.places))

    @cached_property
    def worth_of_classes(self) -> Floats:
        return np.array(
            [self.units.least_worth(self.places == k) for k in self.present]
        )

    @property
    def balanced_worth(self) -> float:
        """The rows' worth to a mean over classes, which the rare ones limit."""
        return float(len(self.present) ** 2 / (1 / self.worth_of_classes).sum())


def overall(truth: Truth, model: Predictions) -> dict[str, Measured]:
    found = {name: _of_labels(truth, model.places, name) for name in OF_ALL_CLASSES}
    if model.probabilities is not None:
        found["log_loss"] = log_loss(truth, model.probabilities)
        found["roc_auc"] = _mean_auc(truth, model.probabilities, by_pairs=False)
        found["roc_auc_ovo"] = _mean_auc(truth, model.probabilities, by_pairs=True)
    return found


def by_class(truth: Truth, model: Predictions, place: int) -> dict[str, Interval]:
    positive = truth.places == place
    decisions = Decisions(positive, model.places == place, truth.units)
    found = {m.name: decisions.interval(m, truth.confidence) for m in _BY_CLASS}
    if model.probabilities is not None:
        found["roc_auc"] = UNKNOWN
        if positive.any():
            placed = Placements.of(positive, model.probabilities[:, place], truth.units)
            found["roc_auc"] = placed.interval(truth.confidence)
    return found


def _of_labels(truth: Truth, predicted: Positions, name: str) -> Measured:
    is_hit = truth.places == predicted
    hits = np.bincount(truth.places, is_hit, truth.n_classes)
    guesses = np.bincount(predicted, minlength=truth.n_classes).astype(float)
    totals = np.concatenate([hits, truth.sizes, guesses])

    def measure(counts: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return OF_ALL_CLASSES[name](*np.split(counts, 3, axis=-1))

    value = float(measure(totals))
    for_a_hit, for_truth, for_a_guess = np.split(gradient(measure, totals), 3)
    effects = (
        for_a_hit[truth.places] * is_hit
        + for_truth[truth.places]
        + for_a_guess[predicted]
    )
    influence = truth.units.totals(effects - effects.mean())

    if name in ("balanced_accuracy", "macro_f1"):
        return _over_classes(truth, value, influence, 1.0)
    # Kappa and MCC are accuracy on a scale that starts below 0.
    chance = (
        0.0 if name == "accuracy" else float(chance_agreement(truth.sizes, guesses))
    )
    step = 1 / (len(predicted) * (1 - chance))
    if np.isnan(value):
        return Measured(UNKNOWN, influence, step)
    lowest = min(-chance / (1 - chance), value)
    found = share_interval(
        value, spread_of(influence), truth.worth_of_rows, truth.confidence, lowest
    )
    return Measured(found._replace(low=max(found.low, -1.0)), influence, step)


def _over_classes(
    truth: Truth, value: float, influence: Floats, most: float
) -> Measured:
    """For a mean over the classes, where a row can move its class's part by ``most``.

    A rare class whose few rows all fare alike would seem to add no variance. So each
    class gets a made-up row that fares differently.
    """
    steps = most / (len(truth.present) * (truth.worth_of_classes + 2))
    spread = spread_of(np.concatenate([influence, steps]))
    found = share_interval(value, spread, truth.balanced_worth, truth.confidence)
    return Measured(found, influence, float(steps.max()))


def log_loss(truth: Truth, probabilities: Floats) -> Measured:
    of_true_class = probabilities[np.arange(len(probabilities)), truth.places]
    loss = MeanLoss.of(log_losses(of_true_class), truth.units)
    step = 1 / len(probabilities)
    return Measured(loss.unbounded_interval(truth.confidence), loss.influence, step)


def _mean_auc(truth: Truth, probabilities: Floats, *, by_pairs: bool) -> Measured:
    """Each class against the rest, where ``by_pairs`` gives the others equal weight."""
    n_present = len(truth.present)
    aucs, effects = [], np.zeros(len(truth.places))
    for place in truth.present:
        positive = truth.places == place
        # The rows of one stratum share its weight, and are compared with its own mean.
        strata = truth.places if by_pairs else positive.astype(np.intp)
        sizes = np.maximum(np.bincount(strata), 1)
        n_other_strata = n_present - 1 if by_pairs else 1
        weights = np.where(positive, 1, 1 / n_other_strata) / sizes[strata]
        shares = placements(positive, probabilities[:, place], weights)
        aucs.append(shares[positive].mean())
        effects += weights * (shares - (np.bincount(strata, shares) / sizes)[strata])
    influence = truth.units.totals(effects / n_present)
    return _over_classes(truth, float(np.mean(aucs)), influence, 0.25)
