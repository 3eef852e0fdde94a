"""How each part of a report was computed, for whoever must defend it."""

from .._uncertainty.sample import Units
from .calibration_advice import (
    GAP_ALLOWED,
    INTERCEPT_ALLOWED,
    SHARE_OF_ROWS_ALLOWED,
    SLOPE_ALLOWED,
)
from .task import Task
from .wording import listed

_TEMPERED = (
    "Agresti and Coull's interval for the number of trials that would give the "
    "measure's variance. Where few rows inform that variance, the number is lowered."
)


def of_two_classes(
    task: Task, n_models: int, has_probabilities: bool, has_subgroups: bool
) -> dict[str, str]:
    parts = {
        "Scope": _scope(task.units),
        "The verdict": _verdict(task),
        "Cut-offs": _cutoffs(task),
        "Ranking": _ranking(task, n_models),
    }
    if has_probabilities:
        parts |= {"Calibration": _CALIBRATION, "Net benefit": _NET_BENEFIT}
    if n_models > 1:
        parts["Differences"] = _DIFFERENCES
    if has_subgroups:
        parts["Subgroups"] = _SUBGROUPS
    return parts


def of_many_classes(
    units: Units, measure: str, n_models: int, has_probabilities: bool
) -> dict[str, str]:
    parts = {
        "Scope": _scope(units),
        "The verdict": (
            f"The model with the best {measure} is recommended if its interval, "
            "widened by Bonferroni's rule for the number of models, is clear of what "
            "can be had without a model."
        ),
        "Measures": (
            "Balanced accuracy is the mean recall of the classes, and macro F1 their "
            "mean F1. Kappa is Cohen's, and MCC is Gorodkin's (2004) form of Matthews' "
            "correlation. Variances come from the delta method. Each range is "
            f"{_TEMPERED}"
        ),
    }
    if has_probabilities:
        parts["Probabilities"] = (
            "A row is given its most probable class, or the first of those that tie. "
            "AUC is the mean over the classes of each against the rest, and AUC by "
            "pairs is Hand and Till's (2001). Log loss has Fay and Feuer's (1997) "
            "gamma interval. A true class given a probability of 0 costs about 36. "
            "Probabilities are called untrustworthy if the mean of each row's highest "
            f"lies over {GAP_ALLOWED} outside the accuracy's interval, on all rows or "
            "(with Bonferroni's rule) on those above or below one of its quartiles. So "
            "they are if their log loss, allowing for rounding, is clearly worse than "
            "with no model. Subtler faults go unnamed."
        )
    if n_models > 1:
        parts["Differences"] = (
            f"{_DIFFERENCES} On independent rows, accuracy has McNemar's exact test "
            "and Bonett and Price's (2012) interval."
        )
    return parts


def _scope(units: Units) -> str:
    groups = "The groups" if units.name is None else f"The groups, by {units.name},"
    independence = (
        f"{groups} are taken as independent, and the rows within one are not: "
        "variances are summed over groups, and resampling draws whole groups."
        if units.n_groups
        else "The rows are taken as independent. If several belong to one person or "
        "site, the intervals are too narrow, and the report needs their groups."
    )
    return (
        "The intervals show how the figures of these fitted models would vary over "
        "other samples like this one. They do not allow for retraining, for a change "
        f"in the population, or for a model having seen these rows. {independence}"
    )


def _verdict(task: Task) -> str:
    within = f", of those with {listed(task.bounds)}" if task.bounds else ""
    return (
        f"The best model has the best {task.measure.name} expected on new "
        f"rows{within}. It is recommended if the interval of its gain over flagging "
        "nobody, and over flagging everyone, lies above 0. If one of those breaks a "
        "bound, or has no such figure, the model must instead beat flagging at random: "
        "its recall must be clearly above its false positive rate. Bonferroni's rule "
        "widens the intervals for the number of models. The winner's own figures are "
        "not corrected for its having won."
    )


def _cutoffs(task: Task) -> str:
    intervals = (
        "Shares, such as recall, have Agresti and Coull's interval. Other measures of "
        "the four counts have Jeffreys' interval."
    )
    if task.units.n_groups:
        intervals += " The counts are first divided by the groups' design effect."
    if task.cutoffs_are_given:
        return (
            "The cut-offs were given, and are taken not to have been tuned on these "
            f"rows. {intervals}"
        )
    name = task.measure.name
    text = (
        f"Each cut-off is the score with the best {name} on these rows. The choice was "
        f"repeated in {task.n_resamples:,} bootstrap samples. To get held-out counts, "
        "recall and the false positive rate are moved by 0.632 of their mean gap "
        "between the rows drawn and those left out. The intervals come from those "
        "counts."
    )
    if not task.bounds:
        text += f" The held-out {name} itself is its mean on the rows left out."
    return f"{text} {intervals}"


def _ranking(task: Task, n_models: int) -> str:
    variance = (
        "Obuchowski's (1997)" if task.units.n_groups else "that of DeLong et al. (1988)"
    )
    text = (
        f"The AUC's variance is {variance}. Those of average precision and the "
        f"break-even point come from {task.n_resamples:,} bootstrap samples. Both "
        "depend on how common the positive class is, and their intervals allow for "
        f"that varying, and for their upward bias. Each range is {_TEMPERED}"
    )
    if n_models > 1:
        text += (
            " AUCs are compared by a paired test with the same kind of variance, "
            "enlarged where a class is too small, or an AUC too near 0 or 1, for that "
            "test to be trusted."
        )
    return text


_CALIBRATION = (
    "The curve is the isotonic fit of the outcome on the probability (Dimitriadis, "
    "Gneiting and Jordan 2021), with a pointwise bootstrap band that is widened where "
    "a class has few rows. The slope is from a logistic regression on the logit, and "
    "the intercept from the same with the slope held at 1. Both leave out "
    "probabilities of exactly 0 and 1, and take the larger of the textbook and the "
    "sandwich standard errors. The Brier score's interval is found as the AUC's is, "
    "and log loss has Fay and Feuer's (1997) gamma interval. Probabilities are called "
    "untrustworthy if more of those prove wrong than their rounding can explain (by a "
    "binomial test at 1%), if the slope's interval lies outside "
    f"{SLOPE_ALLOWED[0]} to {SLOPE_ALLOWED[1]} or the intercept's outside "
    f"±{INTERCEPT_ALLOWED[1]}, or if they miss the band by over {GAP_ALLOWED} for "
    f"{SHARE_OF_ROWS_ALLOWED:.0%} of the rows of either class."
)
_NET_BENEFIT = (
    "At a threshold t it is (hits − false alarms × t / (1 − t)) / rows (Vickers and "
    "Elkin 2006), with Jeffreys' interval. The middle threshold is the one that the "
    "costs imply, or else the cut-off given, or else the share of positives. The "
    "others have about half and twice its odds."
)
_DIFFERENCES = (
    "Differences between models have paired t intervals from the delta method. Two "
    "made-up rows, one in favour of each model, keep them from being too narrow where "
    "the models seldom disagree. Uneven groups get fewer degrees of freedom."
)
_SUBGROUPS = (
    "Each subgroup is judged as the whole is, on its own rows. The figures are not "
    "held out, so at a chosen cut-off they are a little optimistic. A gap's interval "
    "combines the two subgroups' by Newcombe's (1998) method, which takes them as "
    "independent. The advice names a gap only if it is clear after Bonferroni's rule "
    "for all the gaps. It says that the model gains nothing in a subgroup only if its "
    "gain there is also clearly less than on the other rows, by the same rule."
)
