"""The decision: use the best model, or none, and why."""

from dataclasses import dataclass

from ..._base.text import show_cutoff, show_number
from ..._base.types import Floats
from .._choosing import TOLERANCE, merit_of
from .._measures import Measure
from .._sweep import Sweep
from .one_model import ModelAudit
from .task import FLAG_ALL, FLAG_NONE, baseline_counts
from .wording import listed, positive_class, show_interval

_RULES = {FLAG_NONE: "nobody (no row at all)", FLAG_ALL: "every row"}


def cutoff_in(swept: Sweep, cutoff: float, *, is_given: bool) -> str:
    if swept.grades and cutoff in range(len(swept.grades)):
        return str(swept.grades[int(cutoff)])
    return str(cutoff) if is_given else show_cutoff(cutoff, swept.cutoffs)


def verdict(name: object, best: ModelAudit, n_models: int) -> tuple[bool, str]:
    """Whether the best model is recommended, and the sentences that say so."""
    task, swept = best.task, best.swept
    lowest = "a score of" if task.cutoffs_are_given else "a score of about"
    cutoff = cutoff_in(swept, best.cutoff, is_given=task.cutoffs_are_given)
    choice = (
        f"{name}, calling a row {positive_class(task.pos_label)} from "
        f"{'the grade' if swept.grades else lowest} {cutoff}."
    )
    objection = _broken_bounds(best) or _baseline_objection(best, n_models)
    objection = objection or _chance_objection(best, n_models)
    if objection:
        return False, f"No model is recommended. {objection} The best model is {choice}"
    return True, f"Recommended: {choice}"


def _broken_bounds(best: ModelAudit) -> str | None:
    counts = best.decisions.counts
    broken = [bound for bound in best.task.bounds if not bound.allows(counts)]
    return f"At the cut-off given, none has {listed(broken)}." if broken else None


def _baseline_objection(best: ModelAudit, n_models: int) -> str | None:
    """A sentence, unless the model is shown to beat each allowed rule without one."""
    task, measure = best.task, best.task.measure
    rules = baseline_counts(best.swept.positives, best.swept.negatives)
    merits = {r: float(merit_of(c, measure, task.bounds)) for r, c in rules.items()}
    allowed = [rule for rule in merits if merits[rule] > -float("inf")]
    # It must be ahead on the rows that chose its cut-off, and on the others.
    own = min(measure._sign * best.value(measure), measure._sign * best.held_out)

    for rule in sorted(allowed, key=lambda rule: -merits[rule]):
        theirs = show_number(measure._sign * merits[rule])
        if not own > merits[rule] + TOLERANCE:
            return (
                f"Flagging {_RULES[rule]} does as well or better: its {measure.name} "
                f"is {theirs}, against the best model's "
                f"{show_number(measure._sign * own)}."
            )
        # The best of several was picked, so each gets a share of the room for error.
        strict = 1 - (1 - task.confidence) / n_models
        gain = Measure("gain", _GainOver(rule, measure))
        if not best.decisions.interval(gain, strict, best.expected_counts).low > 0:
            return (
                f"These rows cannot show that any beats flagging {_RULES[rule]}, whose "
                f"{measure.name} is {theirs}, against the best model's "
                f"{show_interval(best.on_new_rows(measure))}. More rows might."
            )
    return None


def _chance_objection(best: ModelAudit, n_models: int) -> str | None:
    # Under a bound, even flagging rows at random may beat both of the plain rules.
    auc = best.ranking["roc_auc"]
    is_shown = auc.value > 0.5 and auc.excludes(0.5, best.task.confidence, n_models)
    if is_shown or not best.task.bounds:
        return None
    return (
        "These rows cannot show that any beats flagging rows at random: the best "
        f"model's AUC is {show_interval(auc)}."
    )


@dataclass(frozen=True)
class _GainOver:
    """By how much some counts beat a rule without a model, on the same rows."""

    rule: str
    measure: Measure

    def __call__(self, tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
        theirs = self.measure._quietly(*baseline_counts(tp + fn, fp + tn)[self.rule])
        return self.measure._sign * (self.measure._quietly(tp, fp, fn, tn) - theirs)
