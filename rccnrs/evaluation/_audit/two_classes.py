"""The audit of two classes: each model's scores, at their best cut-off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._base.confidence import margin
from ..._base.probabilities import are_probabilities
from ..._base.text import show_cutoff
from ..._base.types import Array, Flags, Floats, Positions
from .._comparisons.gate import Contest
from .._counts.decisions import Decisions
from .._counts.measures import Measure, MeasureLike, as_measure
from .._probabilities.losses import MeanLoss, brier_of
from .._ranking.cutoffs import AssuredBound, Bound, best_position, merit_of
from .._ranking.sweep import Sweep, sweep_of_ranks, sweep_of_totals
from .._uncertainty.bootstrap import ScoreBands
from .._uncertainty.differences import Measured
from .._uncertainty.intervals import Interval, bonferroni
from .._uncertainty.selection import optimism_of_the_best
from .._wording import title_of
from .score_measures import ScoreMeasure
from .section import Audit, Kind

FLAG_ALL, FLAG_NONE = "flag everyone", "flag nobody"
RULES = {FLAG_NONE: "flagging nobody", FLAG_ALL: "flagging everyone"}
# The rows that a sample leaves out are further from it than new rows are from the data,
# so the gap between them overstates the optimism. This share of it is Efron's (1983).
_SHARE_OF_GAP = 0.632
# Our own choice. At 1, a close rival would be expected to do just as the winner does,
# and the order of the models would be lost.
_SHARE_OF_LEAD_LOST = 0.9
_COLUMNS = ["average_precision", "break_even", "held_out", "recall_gap", "fpr_gap"]


class Scores(NamedTuple):
    """One model as it was given. ``values`` has any ``grades`` as numbers."""

    values: Array
    grades: list[Any] | None
    cutoff: Any

    @property
    def are_labels(self) -> bool:
        return not self.grades and bool(np.isin(self.values, [0, 1]).all())


@dataclass(frozen=True, eq=False)
class TwoClassAudit(Audit):
    """``truth`` says which rows are positive, so that class is the second.

    ``measure`` chooses the cut-offs. It also chooses the model, and decides the gate,
    unless there is a ``score_measure``.
    """

    kind = Kind.TWO_CLASSES
    models: dict[Any, "ScoredModel"] = field(default_factory=dict, init=False)
    measure: Measure
    score_measure: ScoreMeasure | None
    bounds: list[Bound]
    n_models: int
    cutoffs_are_given: bool
    n_resamples: int
    random_state: Any

    @property
    def pos_label(self) -> Any:
        return self.classes[1]

    @property
    def chosen_by(self) -> str:
        return (self.score_measure or self.measure).name

    @property
    def measure_title(self) -> str:
        return title_of(self.chosen_by) if self.score_measure else self.chosen_by

    @property
    def sign(self) -> int:
        if self.score_measure:
            return -1 if self.score_measure.is_loss else 1
        return self.measure._sign

    @property
    def extremes(self) -> tuple[float, float]:
        if self.score_measure:
            share = self.sample.mean(self.truth)
            return self.score_measure.with_no_model(share), float(self.sign > 0)
        negatives, positives = self.sample.count(self.truth)
        perfect = positives, 0, 0, negatives
        rules = without_a_model(perfect).values()
        top = max(float(merit_of(rule, self.measure, self.bounds)) for rule in rules)
        return self.sign * top, float(self.measure._quietly(*perfect))

    @cached_property
    def eligible(self) -> list[Any]:
        return [name for name, each in self.models.items() if not each.broken_bounds]

    @cached_property
    def best(self) -> Any:
        nearly = [name for name, each in self.models.items() if each.meets_bounds_here]
        if not nearly and not self.cutoffs_are_given:
            limits = ", ".join(map(str, self.bounds))
            raise ValueError(
                f"No cut-off has {limits}, in any model. Loosen the bounds."
            )

        def merit(name: Any) -> tuple[float, float]:
            model = self.models[name]
            value = model.measured.interval.value if self.score_measure else None
            held_out = self.sign * (model.held_out if value is None else value)
            # Models that rank the rows alike tie, so the better probabilities then win.
            brier = model.brier.value if model.gives_probabilities else np.inf
            return -np.inf if np.isnan(held_out) else held_out, -brier

        return max(self.eligible or nearly or self.models, key=merit)

    @property
    def winner(self) -> "ScoredModel":
        return self.models[self.best]

    @cached_property
    def optimism(self) -> float:
        """How much of the winner's held-out figure is the luck that made it win."""
        models = [self.models[name] for name in self.eligible]
        return optimism_of_the_best(
            [self.measure._sign * model.held_out for model in models],
            [model.decisions.influence(self.measure) for model in models],
        )

    def measured(self, name: Any) -> Measured:
        return self.models[name].measured

    def contests(self, name: Any, rows: Flags) -> Iterator[Contest]:
        """A bounded measure counts too, in a subgroup where the bound is broken."""
        assert self.gate is not None
        truth, sample = self.truth[rows], self.sample.subgroup(rows)
        models = self.models[name], self.models[self.gate.baseline]
        new, old = (Decisions(truth, m.decisions.flagged[rows], sample) for m in models)
        measures = [b.measure for b in self.bounds if not b.allows(new.counts)]
        measures += [as_measure("accuracy")] if self.has_one_class(rows) else []
        if self.score_measure:
            of, rest = self.score_measure.of, (sample, self.confidence)
            first, second = (of(truth, model.scores[rows], *rest) for model in models)
            yield first, second, self.sign
        else:
            measures.append(self.measure)
        for measure in measures:
            first, second = (d.measured(measure, self.confidence) for d in (new, old))
            yield first, second, measure._sign

    def difference(self, first: Any, second: Any) -> Interval:
        gap = super().difference(first, second)
        a, b = self.models[first], self.models[second]
        return gap if self.score_measure else gap.showing(a.held_out - b.held_out)

    def judge(self, predictions: Scores) -> "ScoredModel":
        scores, grades, cutoff = predictions
        distinct, ranks = np.unique(scores, return_inverse=True)
        weights = self.sample.weights
        swept = sweep_of_ranks(distinct, ranks, self.truth, weights, self.pos_label)
        swept = replace(swept, grades=grades, neg_label=self.classes[0])

        cutoff = cutoff if cutoff is None else swept._as_score(cutoff)
        if gives_labels(swept) and not (cutoff is not None and 0 < cutoff <= 1):
            cutoff = 1
        if cutoff is not None:
            assured = self._assured(scores, cutoff)
            resamples = self._resample(scores)
        else:
            # If it cannot meet the bounds it is still shown, at its best without them.
            cutoff, used = self._best_cutoff(swept, self.bounds, [])
            assured = self._assured(scores, cutoff)
            if used:
                cutoff, used = self._best_cutoff(swept, assured, self.bounds)
            resamples = replace(self, bounds=used)._resample(scores, cutoff)
        return ScoredModel(self, scores, ranks, swept, cutoff, assured, resamples)

    def _best_cutoff(
        self, swept: Sweep, bounds: list[Bound], failing_that: list[Bound]
    ) -> tuple[Any, list[Bound]]:
        if bounds and merit_of(swept._counts, self.measure, bounds).max() == -np.inf:
            bounds = failing_that
        best = best_position(swept._counts, self.measure, bounds)
        return swept.cutoffs[best].item(), bounds

    def _assured(self, scores: Array, near: Any) -> list[Bound]:
        """The bounds for new rows, given the design effect ``near`` some cut-off."""
        decisions = Decisions(self.truth, scores >= near, self.sample)
        # Each is a one-sided test, so two of them fit into one interval's room for
        # error.
        n_intervals = max(len(self.bounds) * self.n_models / 2, 1)
        confidence = bonferroni(self.confidence, n_intervals)
        z = margin(1.0, confidence, (self.sample.n_clusters or np.inf) - 1)
        units = decisions.cautious_weights_of_a_trial
        return [
            AssuredBound(
                b.measure,
                b.limit,
                b.is_ceiling,
                units(b.measure),
                z,
            )
            for b in self.bounds
        ]

    def _resample(self, scores: Array, *chosen: Any) -> pd.DataFrame:
        """A line for each resample. Given a ``chosen`` cut-off, each makes its own."""
        # In order of score, so that the order of the user's rows does not matter.
        order = np.argsort(scores, kind="stable")
        sample, positive = self.sample.take(order), self.truth[order]
        bands = ScoreBands.of(sample, positive, scores[order], chosen)
        resamples = bands.resamples(self.n_resamples, self.random_state, by_class=True)
        lines = []
        for drawn, left_out in resamples:
            if not drawn.sum(axis=1).all():
                continue  # The clusters drawn are all of one class.
            swept = sweep_of_totals(np.arange(drawn.shape[1]), drawn[0], drawn[1], True)
            line = {name: getattr(swept, name) for name in _COLUMNS[:2]}
            lines.append(
                line | self._choose_and_test(swept, left_out) if chosen else line
            )
        return pd.DataFrame(lines, columns=_COLUMNS, dtype=float)

    def _choose_and_test(self, drawn: Sweep, left_out: Floats) -> dict[str, float]:
        """The measure on the rows left out, and how far the rates fall there."""
        counts = drawn._counts
        try:
            best = best_position(counts, self.measure, self.bounds)
        except ValueError:  # No cut-off of this resample meets the bounds.
            return {}
        first_flagged = drawn.cutoffs[best]
        tn, fn = left_out[:, :first_flagged].sum(axis=1)
        fp, tp = left_out[:, first_flagged:].sum(axis=1)
        # Scaled up to all the rows, for measures that are totals and not rates.
        scale = self.sample.total_weight / (left_out.sum() or 1)
        scaled = scale * np.array([tp, fp, fn, tn])
        with np.errstate(invalid="ignore"):
            return {
                "held_out": float(self.measure._quietly(*scaled)),
                "recall_gap": drawn.tp[best] / drawn.positives - tp / (tp + fn),
                "fpr_gap": drawn.fp[best] / drawn.negatives - fp / (fp + tn),
            }


@dataclass(frozen=True, eq=False)
class ScoredModel:
    """``ranks`` number its distinct scores from 0, the lowest first."""

    audit: TwoClassAudit
    scores: Array
    ranks: Positions
    swept: Sweep
    cutoff: Any
    assured_bounds: list[Bound]
    resamples: pd.DataFrame

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(
            self.audit.truth, self.scores >= self.cutoff, self.audit.sample
        )

    @property
    def broken_bounds(self) -> list[Bound]:
        """Those that it is not shown to keep on new rows."""
        return [b for b in self.assured_bounds if not b.allows(self.decisions.counts)]

    @property
    def meets_bounds_here(self) -> bool:
        return all(bound.allows(self.decisions.counts) for bound in self.audit.bounds)

    @cached_property
    def measured(self) -> Measured:
        """By the measure that chooses the model."""
        audit = self.audit
        if audit.score_measure:
            return self.measured_by(audit.score_measure)
        counts = self.held_out_counts
        return self.decisions.measured(audit.measure, audit.confidence, counts)

    def measured_by(self, measure: ScoreMeasure) -> Measured:
        audit = self.audit
        return measure.of(audit.truth, self.scores, audit.sample, audit.confidence)

    @cached_property
    def held_out_counts(self) -> Floats:
        """The four counts on new rows: without the optimism of a chosen cut-off."""
        tp, fp, fn, tn = self.decisions.counts
        sizes = np.array([tp + fn, fp + tn])
        gaps = self.resamples[["recall_gap", "fpr_gap"]].mean().fillna(0).to_numpy()
        flagged = np.clip([tp, fp] - _SHARE_OF_GAP * gaps * sizes, 0, sizes)
        return np.concatenate([flagged, sizes - flagged])

    @cached_property
    def held_out(self) -> float:
        """The audit's measure on new rows, if this were the only model."""
        mean = float(self.resamples["held_out"].mean())
        # Under a bound, the resamples' cut-offs stray too far to speak for the one
        # chosen. A ratio's mean is lost to one resample that divides by 0.
        if self.audit.bounds or not np.isfinite(mean):
            return float(self.audit.measure._quietly(*self.held_out_counts))
        return mean

    def value(self, measure: MeasureLike) -> float:
        """A measure at the cut-off, on the rows given."""
        return float(as_measure(measure)._quietly(*self.decisions.counts))

    def on_new_rows(self, measure: MeasureLike) -> Interval:
        """The same as it can be expected on other rows, after both choices.

        The allowance for the choice of model is itself uncertain, so the interval still
        reaches as far as it would without it.
        """
        measure, audit = as_measure(measure), self.audit
        found = self.decisions.interval(measure, audit.confidence, self.held_out_counts)
        shift = -audit.measure._sign * self._allowance
        if shift:
            counts = self._moved(self.held_out_counts, shift)
            moved = self.decisions.interval(measure, audit.confidence, counts)
            found = moved.reaching_over(found)
        return (
            found.showing(self.held_out + shift) if measure == audit.measure else found
        )

    @cached_property
    def counts_to_expect(self) -> Floats:
        """Four counts that give the figure which is expected of the audit's measure."""
        measure = self.audit.measure
        gap = self.on_new_rows(measure).value - measure._quietly(*self.held_out_counts)
        return self._moved(self.held_out_counts, float(gap) if np.isfinite(gap) else 0)

    @cached_property
    def _allowance(self) -> float:
        """The winner's optimism. A rival near it was lucky too, and stays behind it."""
        audit = self.audit
        if self.broken_bounds or not audit.optimism:
            return 0.0
        lead = max(audit.measure._sign * (audit.winner.held_out - self.held_out), 0)
        return float(np.fmax(audit.optimism - _SHARE_OF_LEAD_LOST * lead, 0))

    def _moved(self, counts: Floats, change: float) -> Floats:
        """So that the audit's measure changes by about this much."""
        sizes = np.tile(counts[:2] + counts[2:], 2)
        moves = self.decisions.likeliest_change(self.audit.measure, change)
        return np.clip(counts + moves, 0, sizes)

    @property
    def gives_probabilities(self) -> bool:
        is_coded = self.swept.grades or gives_labels(self.swept)
        return not is_coded and are_probabilities(self.swept.cutoffs)

    @property
    def probabilities(self) -> Floats:
        return self.scores.astype(float).clip(0, 1)

    @cached_property
    def brier(self) -> MeanLoss:
        return brier_of(self.audit.truth, self.probabilities, self.audit.sample)


def gives_labels(swept: Sweep) -> bool:
    """Whether the scores are bare 0s and 1s."""
    return not swept.grades and bool(np.isin(swept.cutoffs[:3], [0, 1]).all())


def cutoff_in(swept: Sweep, cutoff: float, *, is_given: bool) -> str:
    if gives_labels(swept):
        return "none: labels"
    if swept.grades and cutoff in range(len(swept.grades)):
        return str(swept.grades[int(cutoff)])
    was_typed = is_given and round(cutoff, 12) == cutoff  # 1/6 was worked out.
    return str(cutoff) if was_typed else show_cutoff(cutoff, swept.cutoffs)


def without_a_model(counts: Iterable[Any]) -> dict[str, Floats]:
    """On rows with this tp, fp, fn and tn, those of each rule that needs no model."""
    tp, fp, fn, tn = counts
    none = np.zeros_like(tp)
    return {
        FLAG_NONE: np.array([none, none, tp + fn, fp + tn]),
        FLAG_ALL: np.array([tp + fn, fp + tn, none, none]),
    }


def gain_over(rule: str, measure: Measure) -> Measure:
    """By how much some counts beat a rule without a model, on the same rows."""

    def gain(*counts: Floats) -> Floats:
        theirs = measure._quietly(*without_a_model(counts)[rule])
        return measure._sign * (measure._quietly(*counts) - theirs)

    return Measure("gain", gain)
