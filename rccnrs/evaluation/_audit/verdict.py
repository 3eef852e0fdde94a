"""The decision: use the best model, or none, and why."""

from ..._base.text import show_cutoff, show_number
from ..._base.types import Floats
from .._counts.measures import Measure, as_measure
from .._ranking.cutoffs import TOLERANCE, merit_of
from .._ranking.sweep import Sweep
from .._uncertainty.intervals import bonferroni
from .one_model import ModelAudit, gives_labels
from .task import FLAG_ALL, FLAG_NONE, baseline_counts
from .wording import listed, percent_interval, positive_class, show_interval

RULES = {FLAG_NONE: "flagging nobody", FLAG_ALL: "flagging everyone"}


def cutoff_in(swept: Sweep, cutoff: float, *, is_given: bool) -> str:
    if gives_labels(swept):
        return "none: labels"
    if swept.grades and cutoff in range(len(swept.grades)):
        return str(swept.grades[int(cutoff)])
    return str(cutoff) if is_given else show_cutoff(cutoff, swept.cutoffs)


def verdict(name: object, best: ModelAudit, n_models: int) -> tuple[bool, str]:
    """Whether the best model is recommended, and the sentences that say so."""
    task, swept = best.task, best.swept
    label = positive_class(task.pos_label)
    if gives_labels(swept):
        choice = f"{name}, calling a row {label} if its label says so."
    else:
        cutoff = cutoff_in(swept, best.cutoff, is_given=task.cutoffs_are_given)
        choice = (
            f"{name}, calling a row {label} if its "
            f"{'grade' if swept.grades else 'score'} is at least {cutoff}."
        )
    # The best of several was picked, so each gets a share of the room for error.
    strict = bonferroni(task.confidence, n_models)
    objection = _broken_bounds(best) or _baseline_objection(best, strict)
    if objection:
        return False, f"No model is recommended. {objection} The nearest is {choice}"
    return True, f"Recommended: {choice}"


def _broken_bounds(best: ModelAudit) -> str | None:
    counts = best.decisions.counts
    broken = [bound for bound in best.task.bounds if not bound.allows(counts)]
    return f"At the cut-off given, none has {listed(broken)}." if broken else None


def _baseline_objection(best: ModelAudit, confidence: float) -> str | None:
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
                f"{RULES[rule].capitalize()} does as well or better: its "
                f"{measure.name} is {theirs}, against the best model's "
                f"{show_number(measure._sign * own)}."
            )
        if not _is_above_zero(gain_over(rule, measure), best, confidence):
            return (
                f"These rows cannot show that the best model beats {RULES[rule]}, "
                f"whose {measure.name} is {theirs}, against the model's "
                f"{show_interval(best.on_new_rows(measure))}."
            )
    # Where a rule is ruled out, or its measure undefined, chance must be beaten too.
    return _chance_objection(best, confidence) if len(allowed) < len(rules) else None


def _chance_objection(best: ModelAudit, confidence: float) -> str | None:
    if _is_above_zero(as_measure("youden"), best, confidence):
        return None
    recall, fpr = (best.on_new_rows(as_measure(name)) for name in ("recall", "fpr"))
    return (
        "These rows cannot show that the best model beats flagging rows at random: it "
        f"flags {percent_interval(recall)} of the positives, and "
        f"{percent_interval(fpr)} of the negatives."
    )


def _is_above_zero(measure: Measure, best: ModelAudit, confidence: float) -> bool:
    return best.decisions.interval(measure, confidence, best.expected_counts).low > 0


def gain_over(rule: str, measure: Measure) -> Measure:
    """By how much some counts beat a rule without a model, on the same rows."""

    def gain(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
        theirs = measure._quietly(*baseline_counts(tp + fn, fp + tn)[rule])
        return measure._sign * (measure._quietly(tp, fp, fn, tn) - theirs)

    return Measure("gain", gain)
