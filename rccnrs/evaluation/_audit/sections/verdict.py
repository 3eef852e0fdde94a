"""The decision: use the best model, or none, and why. It opens the advice."""

from collections.abc import Iterator
from typing import Any

from ...._base.text import listed, show_number
from ..._counts.measures import Measure, as_measure
from ..._ranking.cutoffs import TOLERANCE, merit_of
from ..._uncertainty.intervals import bonferroni
from ..._wording import percent_interval, positive_class, show_interval
from ..many_classes import ManyClassAudit
from ..section import Advice, Audit, Findings, Kind, Section, Topic
from ..two_classes import (
    RULES,
    ScoredModel,
    TwoClassAudit,
    cutoff_in,
    gain_over,
    gives_labels,
    without_a_model,
)

_WINNERS_CURSE = (
    "The best of several models is likely to have been lucky. So the choice is "
    "repeated on 2,000 draws of the models' errors, from the normal curve with their "
    "estimated covariance. Each draw's winner is scored with that error reversed, as "
    "on the rows that a bootstrap sample left out. The mean shortfall is taken off "
    "what the winner is expected to do, and off the worse end of its interval."
)


class CutoffVerdict(Section):
    kind = Kind.TWO_CLASSES

    def measure(self, audit: TwoClassAudit) -> dict[str, Any]:
        return {
            "recommended": not objection_to(audit, audit.best),
            "chosen_by": audit.chosen_by,
        }

    def advise(self, audit: TwoClassAudit, found: Findings) -> Iterator[Advice]:
        best, swept = audit.winner, audit.winner.swept
        cutoff = cutoff_in(swept, best.cutoff, is_given=audit.cutoffs_are_given)
        rule = f"{'grade' if swept.grades else 'score'} is at least {cutoff}"
        choice = (
            f"{audit.best}, calling a row {positive_class(audit.pos_label)} if its "
            f"{'label says so' if gives_labels(swept) else rule}."
        )
        if _ships_no_cutoff(audit) and found.recommended and found.passed is not False:
            yield Topic.OUTCOMES, f"To show its use, take {choice}"
            value = show_interval(best.measured.interval)
            choice = f"{audit.best}, whose {audit.measure_title} here is {value}."
        yield from _verdict(audit, found, choice)

    def method(self, audit: TwoClassAudit, found: Findings) -> dict[str, str]:
        within = f", of those with {listed(audit.bounds)}" if audit.bounds else ""
        if _ships_no_cutoff(audit):
            return _plain_method(audit)
        return {
            "The verdict": f"The best model has the best {audit.measure_title} "
            f"expected on new rows{within}. It is recommended if the interval of its "
            "gain over flagging nobody, and over flagging everyone, lies above 0. If "
            "one of those breaks a bound, or has no such figure, the model must "
            "instead beat flagging at random: its recall must be clearly above its "
            "false positive rate. Bonferroni's rule widens the intervals for the "
            "number of models."
        } | _on_the_choice(audit)


class ClassVerdict(Section):
    kind = Kind.MANY_CLASSES

    def measure(self, audit: ManyClassAudit) -> dict[str, Any]:
        return {
            "recommended": not objection_to(audit, audit.best),
            "held_out": audit.on_new_rows(audit.measure).value,
        }

    def advise(self, audit: ManyClassAudit, found: Findings) -> Iterator[Advice]:
        expected = show_interval(audit.on_new_rows(audit.measure))
        choice = (
            f"{audit.best}, whose {audit.measure_title} on new rows should be "
            f"{expected}."
        )
        yield from _verdict(audit, found, choice)

    def method(self, audit: ManyClassAudit, found: Findings) -> dict[str, str]:
        return _plain_method(audit) | _on_the_choice(audit)


def _plain_method(audit: Audit) -> dict[str, str]:
    return {
        "The verdict": f"The model with the best {audit.measure_title} is recommended "
        "if its plain interval, widened by Bonferroni's rule for the number of models, "
        "is clear of what can be had without a model."
    }


def _verdict(audit: Audit, found: Findings, choice: str) -> Iterator[Advice]:
    objection = objection_to(audit, audit.best)
    if objection:
        # A gate that was not passed has already said what to do.
        instead = "" if found.passed is False else f" {_what_to_do_instead(audit)}"
        yield Topic.VERDICT, f"No model is recommended. {objection}{instead}"
    if objection or found.passed is False:
        yield Topic.OUTCOMES, f"For comparison only, the best on these rows is {choice}"
    else:
        yield Topic.VERDICT, f"Recommended: {choice}"
    if found.tied:
        tie = (
            f"It is tied with {listed(found.tied)}: these rows cannot show that its "
            f"{audit.measure_title} is better."
        )
        yield tie if objection or found.passed is False else (Topic.VERDICT, tie)


def _on_the_choice(audit: Audit) -> dict[str, str]:
    return {"The choice of model": _WINNERS_CURSE} if len(audit.models) > 1 else {}


def _what_to_do_instead(audit: Audit) -> str:
    if not audit.eligible:
        return "Test on more rows, or loosen the bounds."
    then = "test again with more rows or a better model."
    if isinstance(audit, TwoClassAudit) and audit.measure._costs and not audit.bounds:
        rules = without_a_model(audit.winner.decisions.counts)
        cheapest = min(rules, key=lambda r: float(audit.measure._quietly(*rules[r])))
        return f"For now, {cheapest}, and {then}"
    return f"For now, decide as you do today, and {then}"


def _ships_no_cutoff(audit: TwoClassAudit) -> bool:
    return bool(audit.score_measure and not (audit.cutoffs_are_given or audit.bounds))


def objection_to(audit: Audit, name: Any) -> str | None:
    """A sentence, unless this model is shown to be of use."""
    if not isinstance(audit, TwoClassAudit) or _ships_no_cutoff(audit):
        return _plain_objection(audit, name)
    model = audit.models[name]
    if model.broken_bounds and not model.meets_bounds_here:
        return f"At the cut-off given, none has {listed(model.broken_bounds)}."
    if model.broken_bounds:
        return (
            "These rows are too few to show that any keeps "
            f"{listed(model.broken_bounds)} on new rows"
            f"{', at the cut-off given' if audit.cutoffs_are_given else ''}."
        )
    # The best of several was picked, so each gets a share of the room for error.
    return _baseline_objection(model, bonferroni(audit.confidence, len(audit.models)))


def _plain_objection(audit: Audit, name: Any) -> str | None:
    own, (theirs, _) = audit.measured(name).interval, audit.extremes
    rule = f"knowing only how common each class is, which gets {show_number(theirs)}"
    if not audit.sign * own.value > audit.sign * theirs:
        return f"None beats {rule}."
    if not own.excludes(theirs, audit.confidence, len(audit.models)):
        return f"These rows cannot show that the best beats {rule}."
    return None


def _baseline_objection(best: ScoredModel, confidence: float) -> str | None:
    """A sentence, unless the model is shown to beat each allowed rule without one."""
    audit, measure = best.audit, best.audit.measure
    rules = without_a_model(best.decisions.counts)
    merits = {r: float(merit_of(c, measure, audit.bounds)) for r, c in rules.items()}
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


def _chance_objection(best: ScoredModel, confidence: float) -> str | None:
    if _is_above_zero(as_measure("youden"), best, confidence):
        return None
    recall, fpr = best.on_new_rows("recall"), best.on_new_rows("fpr")
    return (
        "These rows cannot show that the best model beats flagging rows at random: it "
        f"flags {percent_interval(recall)} of the positives, and "
        f"{percent_interval(fpr)} of the negatives."
    )


def _is_above_zero(measure: Measure, best: ScoredModel, confidence: float) -> bool:
    return best.decisions.interval(measure, confidence, best.held_out_counts).low > 0
