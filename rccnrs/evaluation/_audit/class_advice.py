"""The verdict on models of many classes, and what to know beside it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.text import show_number
from ..._base.types import Floats
from .._confusion import ConfusionMatrix
from .._intervals import Interval
from .calibration_advice import GAP_ALLOWED
from .tables import TITLES
from .task import MIN_ROWS_PER_CLASS
from .wording import counted, listed, percent, percent_interval, show_interval


def class_verdict(
    measures: pd.DataFrame, measure: str, baseline: dict[str, float], confidence: float
) -> tuple[Any, bool, str]:
    """The best model, whether it is recommended, and the sentences that say so."""
    sign = -1 if measure == "log_loss" else 1
    lines = measures.xs(measure, level="measure")
    best = lines.index.tolist()[(sign * lines["value"]).fillna(-np.inf).argmax()]
    own, theirs = Interval(*lines.loc[best]), baseline[measure]
    figure = f"{best}, whose {TITLES.get(measure, measure)} is {show_interval(own)}"
    rule = f"knowing only how common each class is, which gets {show_number(theirs)}"

    if not sign * own.value > sign * theirs:
        return (
            best,
            False,
            f"No model is recommended. None beats {rule}. The nearest is {figure}.",
        )
    if not own.excludes(theirs, confidence, len(lines)):
        objection = f"These rows cannot show that the best beats {rule}"
        return (
            best,
            False,
            f"No model is recommended. {objection}. The nearest is {figure}.",
        )
    return best, True, f"Recommended: {figure}. It beats {rule}."


def class_advice(
    best: Any,
    measure: str,
    tests: pd.DataFrame,
    by_class: pd.DataFrame,
    matrix: ConfusionMatrix,
    confidence: float,
) -> Iterator[str]:
    title = TITLES.get(measure, measure)
    is_shown = {
        b if a == best else a: pvalue < 1 - confidence
        for (a, b, name), pvalue in tests["pvalue_holm"].items()
        if name == measure and best in (a, b)
    }
    if beaten := [name for name, shown in is_shown.items() if shown]:
        yield f"Its {title} is clearly better than that of {listed(beaten)}."
    if close := [name for name, shown in is_shown.items() if not shown]:
        yield f"These rows cannot tell its {title} from that of {listed(close)}."
    yield from _on_coding(matrix)
    yield from _on_weak_classes(by_class.loc[best], matrix)


def on_class_probabilities(
    name: Any, probabilities: Floats, measures: pd.DataFrame, baseline: dict[str, float]
) -> Iterator[str]:
    """A sentence, if one model's probabilities are clearly at fault."""
    accuracy, loss = (Interval(*measures.loc[m]) for m in ("accuracy", "log_loss"))
    sureness = float(probabilities.max(axis=1).mean())
    if not accuracy.low - GAP_ALLOWED <= sureness <= accuracy.high + GAP_ALLOWED:
        fault = (
            f"it is {percent(sureness)} sure of its answers on average, but right "
            f"{percent_interval(accuracy)} of the time"
        )
    elif loss.low > baseline["log_loss"]:
        fault = (
            f"their log loss is {show_interval(loss)}, and that of the classes' bare "
            f"shares is {show_number(baseline['log_loss'])}"
        )
    else:
        return
    yield f"The probabilities of {name} cannot be trusted: {fault}."


def _on_coding(matrix: ConfusionMatrix) -> Iterator[str]:
    is_true, is_given = matrix.counts.any(axis=1), matrix.counts.any(axis=0)
    never_true, never_given = (
        [repr(matrix.labels[place]) for place in np.flatnonzero(flags)]
        for flags in (is_given & ~is_true, is_true & ~is_given)
    )
    if never_true and never_given:
        yield (
            f"It gives class {listed(never_true)}, which no row has, and never gives "
            f"{listed(never_given)}. Check that the predictions and the truth name the "
            "classes alike."
        )


def _on_weak_classes(by_class: pd.DataFrame, matrix: ConfusionMatrix) -> Iterator[str]:
    sizes = matrix.counts.sum(axis=1)
    is_judged = sizes >= MIN_ROWS_PER_CLASS
    recalls = np.where(is_judged, matrix.counts.diagonal() / np.maximum(sizes, 1), 1)
    weakest = int(recalls.argmin())
    if recalls[weakest] < 1:
        label = matrix.labels[weakest]
        mistakes = np.where(np.arange(len(sizes)) == weakest, 0, matrix.counts[weakest])
        yield (
            f"On these rows it does worst on class {label!r}, of which it finds "
            f"{percent_interval(Interval(*by_class.loc[label, 'recall']))}. It most "
            f"often takes that class for {matrix.labels[mistakes.argmax()]!r} "
            f"({counted(int(mistakes.max()), 'row')})."
        )
    if not is_judged.all():
        rare = [repr(matrix.labels[place]) for place in np.flatnonzero(~is_judged)]
        yield (
            f"Too rare to judge, with under {MIN_ROWS_PER_CLASS} rows: class "
            f"{listed(rare)}."
        )
