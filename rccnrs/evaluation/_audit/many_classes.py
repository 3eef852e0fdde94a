"""The audit of any number of classes: each model's measures over all of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..._base.types import Flags, Floats, Positions
from .._comparisons.gate import Contest
from .._comparisons.paired import Difference, mcnemar_of
from .._counts.many_classes import OF_ALL_CLASSES, chance_agreement
from .._probabilities.losses import log_loss_of
from .._ranking.auc import placements
from .._uncertainty.differences import Measured
from .._uncertainty.intervals import (
    UNKNOWN,
    Interval,
    gradient,
    proportion_interval,
    variance_of,
)
from .._uncertainty.sample import Sample
from .._uncertainty.selection import optimism_of_the_best
from .._wording import title_of
from .class_inputs import Predictions
from .section import Audit, Kind

OF_PROBABILITIES = ("log_loss", "roc_auc", "roc_auc_ovo")


class ClassModel(NamedTuple):
    """``places`` are the classes that it gives, as places in the list of classes."""

    places: Positions
    probabilities: Floats | None
    measures: dict[str, Measured]


@dataclass(frozen=True, eq=False)
class ManyClassAudit(Audit):
    kind = Kind.MANY_CLASSES
    models: dict[Any, ClassModel] = field(default_factory=dict, init=False)
    measure: str

    @cached_property
    def sizes(self) -> Floats:
        return self.sample.count(self.truth, len(self.classes)).astype(float)

    @cached_property
    def present(self) -> Positions:
        return np.flatnonzero(self.sizes)

    @cached_property
    def effective_sizes(self) -> Floats:
        """Of each class that is present."""
        sizes = [self.sample.effective_size(self.truth == k) for k in self.present]
        return np.array(sizes)

    @cached_property
    def baseline(self) -> dict[str, float]:
        """The best that each measure can be by ignoring the rows."""
        shares = self.sizes[self.present] / self.sizes.sum()
        found = {"accuracy": shares.max()}
        found |= dict.fromkeys(["balanced_accuracy", "macro_f1"], 1 / len(shares))
        found |= {"kappa": 0, "mcc": 0}
        if any(model.probabilities is not None for model in self.models.values()):
            found["log_loss"] = -shares @ np.log(shares)
            found |= {"roc_auc": 0.5, "roc_auc_ovo": 0.5}
        return {name: float(value) for name, value in found.items()}

    @property
    def measure_title(self) -> str:
        return title_of(self.measure)

    @property
    def sign(self) -> int:
        return -1 if self.measure == "log_loss" else 1

    @cached_property
    def best(self) -> Any:
        def merit(name: Any) -> float:
            value = self.models[name].measures[self.measure].interval.value
            return -np.inf if np.isnan(value) else self.sign * value

        return max(self.models, key=merit)

    def judge(self, predictions: Predictions) -> ClassModel:
        more = () if predictions.probabilities is None else OF_PROBABILITIES
        found = {n: self.figure(predictions, n) for n in [*OF_ALL_CLASSES, *more]}
        return ClassModel(*predictions, found)

    @property
    def extremes(self) -> tuple[float, float]:
        return self.baseline[self.measure], float(self.sign > 0)

    def measured(self, name: Any) -> Measured:
        return self.models[name].measures[self.measure]

    def contests(self, name: Any, rows: Flags) -> Iterator[Contest]:
        assert self.gate is not None
        signs = {self.measure: self.sign}
        signs |= {"accuracy": 1} if self.has_one_class(rows) else {}
        new, old = (
            self.figures_within(each, rows, self.sample.subgroup(rows), signs)
            for each in (name, self.gate.baseline)
        )
        return ((new[measure], old[measure], signs[measure]) for measure in signs)

    def figures_within(
        self, model: Any, rows: Flags, sample: Sample, names: Iterable[str]
    ) -> dict[str, Measured]:
        part = replace(self, sample=sample, truth=self.truth[rows])
        own = Predictions(*self.models[model][:2]).take(rows)
        return {name: part.figure(own, name) for name in names}

    def figure(self, predictions: Predictions, name: str) -> Measured:
        places, probabilities = predictions
        if name in OF_ALL_CLASSES:
            return _of_labels(self, places, name)
        assert probabilities is not None
        if name == "log_loss":
            return log_loss(self, probabilities)
        return _mean_auc(self, probabilities, by_pairs=name == "roc_auc_ovo")

    def on_new_rows(self, name: str) -> Interval:
        """A measure of the best model, without the luck that made it the best.

        That allowance is itself uncertain, so the interval keeps its other end.
        """
        own = self.models[self.best].measures
        found, influence = own[name].interval, own[name].influence
        # Luck in the measure that chose the model goes with this much luck in another.
        chosen_by = own[self.measure].influence
        slope = influence @ chosen_by / (chosen_by @ chosen_by or np.inf)
        shift = self.sign * self._optimism * (1 if name == self.measure else slope)
        least = -1 if name in ("kappa", "mcc") else 0
        moved = Interval(*(max(float(end - shift), least) for end in found))
        return moved.reaching_over(found)

    @cached_property
    def _optimism(self) -> float:
        each = [model.measures[self.measure] for model in self.models.values()]
        merits = [self.sign * measured.interval.value for measured in each]
        return optimism_of_the_best(merits, [measured.influence for measured in each])

    def test(self, first: Any, second: Any, name: str) -> Difference:
        """Of two named models' difference in one measure."""
        models = self.models[first], self.models[second]
        if self._is_exact(name):
            one, other = (model.places == self.truth for model in models)
            return mcnemar_of(one, other, self.confidence)
        a, b = (model.measures[name] for model in models)
        return Difference(*a.minus(b, self.confidence))

    def difference(self, first: Any, second: Any) -> Interval:
        if not self._is_exact(self.measure):
            return super().difference(first, second)
        test = self.test(first, second, self.measure)
        return Interval(test.difference, test.low, test.high)

    def _is_exact(self, name: str) -> bool:
        is_plain = not (self.sample.n_clusters or self.sample.is_uneven)
        return name == "accuracy" and is_plain


def _of_labels(audit: ManyClassAudit, predicted: Positions, name: str) -> Measured:
    sample, n_classes = audit.sample, len(audit.classes)
    is_hit = audit.truth == predicted
    hits = sample.count(audit.truth, n_classes, is_hit)
    guesses = sample.count(predicted, n_classes).astype(float)
    totals = np.concatenate([hits, audit.sizes, guesses])

    def measure(counts: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return OF_ALL_CLASSES[name](*np.split(counts, 3, axis=-1))

    value = float(measure(totals))
    for_a_hit, for_truth, for_a_guess = np.split(gradient(measure, totals), 3)
    effects = (
        for_a_hit[audit.truth] * is_hit
        + for_truth[audit.truth]
        + for_a_guess[predicted]
    )
    influence = sample.by_cluster(sample.deviations(effects))

    if name in ("balanced_accuracy", "macro_f1"):
        return _over_classes(audit, value, influence, 1.0)
    # Kappa and MCC are accuracy on a scale that starts below 0.
    chance = (
        0.0 if name == "accuracy" else float(chance_agreement(audit.sizes, guesses))
    )
    scale = 1 / (1 - chance) if chance < 1 else 1.0
    sway = influence, scale * sample.share_of_a_row, scale / sample.total_weight, sample
    if np.isnan(value):
        return Measured(UNKNOWN, *sway)
    lowest = min(-chance / (1 - chance), value)
    found = proportion_interval(
        value,
        variance_of(influence),
        audit.sample.effective_size(),
        audit.confidence,
        lowest,
    )
    return Measured(found._replace(low=max(found.low, -1.0)), *sway)


def _over_classes(
    audit: ManyClassAudit, value: float, influence: Floats, most: float
) -> Measured:
    """For a mean over the classes, where a row can move its class's part by ``most``.

    A rare class whose few rows all fare alike would seem to add no variance. So each
    class gets a made-up row that fares differently.
    """
    row_effects = most / (len(audit.present) * (audit.effective_sizes + 2))
    # The rare classes limit what the rows are worth to a mean over classes.
    least_size = float(len(audit.present) ** 2 / (1 / audit.effective_sizes).sum())
    variance = variance_of(np.concatenate([influence, row_effects]))
    found = proportion_interval(value, variance, least_size, audit.confidence)
    stakes = 1 / (len(audit.present) * audit.sizes[audit.truth])
    return Measured(found, influence, float(row_effects.max()), stakes, audit.sample)


def log_loss(audit: ManyClassAudit, probabilities: Floats) -> Measured:
    of_true_class = probabilities[np.arange(len(probabilities)), audit.truth]
    return log_loss_of(of_true_class, audit.sample, audit.confidence)


def _mean_auc(
    audit: ManyClassAudit, probabilities: Floats, *, by_pairs: bool
) -> Measured:
    """Each class against the rest, where ``by_pairs`` gives the others equal weight."""
    n_present = len(audit.present)
    aucs, effects = [], np.zeros(len(audit.truth))
    if n_present < 2:
        return Measured(UNKNOWN, audit.sample.by_cluster(effects), 0, 0, audit.sample)
    for place in audit.present:
        positive = audit.truth == place
        # The rows of one stratum share its weight, and are compared with its own mean.
        strata = audit.truth if by_pairs else positive.astype(np.intp)
        sizes = audit.sample.count(strata)
        sizes[sizes == 0] = 1
        n_other_strata = n_present - 1 if by_pairs else 1
        weights = np.where(positive, 1, 1 / n_other_strata) / sizes[strata]
        _, ranks = np.unique(probabilities[:, place], return_inverse=True)
        shares = placements(audit.sample, positive, ranks, weights)
        means = audit.sample.count(strata, values=shares) / sizes
        aucs.append(means[place if by_pairs else 1])
        effects += weights * (shares - means[strata])
    influence = audit.sample.by_cluster(effects / n_present)
    return _over_classes(audit, float(np.mean(aucs)), influence, 0.25)
