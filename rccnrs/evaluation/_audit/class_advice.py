"""The verdict on models of many classes, and what to know beside it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.probabilities import rounding_error
from ..._base.text import quoted, show_number
from ..._base.types import Floats
from .._counts.confusion import ConfusionMatrix
from .._counts.decisions import Decisions
from .._counts.measures import as_measure
from .._uncertainty.intervals import Interval, bonferroni
from .calibration_advice import GAP_ALLOWED
from .class_measures import Truth, log_loss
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
    name: Any, truth: Truth, probabilities: Floats, baseline: dict[str, float]
) -> Iterator[str]:
    """A sentence, if one model's probabilities are clearly at fault."""
    # A rounded 0 stands for something small, and must not cost what a true 0 does.
    loss = log_loss(
        truth, probabilities.clip(min=rounding_error(probabilities))
    ).interval
    fault = _fault_in_sureness(truth, probabilities)
    if not fault and loss.low > baseline["log_loss"]:
        fault = (
            f"their log loss is at least {show_number(loss.low)}, and that of the "
            f"classes' bare shares is {show_number(baseline['log_loss'])}"
        )
    if fault:
        yield f"The probabilities of {name} cannot be trusted: {fault}."


def _fault_in_sureness(truth: Truth, probabilities: Floats) -> str | None:
    """Being too sure of some rows can cancel being unsure of others, so parts count."""
    sureness = probabilities.max(axis=1)
    is_right = probabilities.argmax(axis=1) == truth.places
    every_row = np.ones(len(sureness), dtype=bool)
    answers, parts = Decisions(is_right, every_row, truth.units), {"": every_row}
    for edge in np.quantile(sureness, [0.5, 0.25, 0.75], method="lower"):
        for rows, how in [
            (sureness > edge, "surest"),
            (sureness <= edge, "least sure"),
        ]:
            if 0 < rows.sum() < len(rows):
                parts[f"on the {percent(rows.mean())} of rows where it is {how}, "] = (
                    rows
                )
    for where, rows in parts.items():
        claimed = float(sureness[rows].mean())
        accuracy, strict = (
            answers.take(rows).interval(as_measure("accuracy"), confidence)
            for confidence in (
                truth.confidence,
                bonferroni(truth.confidence, len(parts)),
            )
        )
        ends = strict if where else accuracy
        if not ends.low - GAP_ALLOWED <= claimed <= ends.high + GAP_ALLOWED:
            return (
                f"{where}it is {percent(claimed)} sure of its answers on average, but "
                f"right {percent_interval(accuracy)} of the time"
            )
    return None


def _on_coding(matrix: ConfusionMatrix) -> Iterator[str]:
    is_true, is_given = matrix.counts.any(axis=1), matrix.counts.any(axis=0)
    never_true, never_given = (
        [quoted(matrix.labels[place]) for place in np.flatnonzero(flags)]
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
            f"On these rows it does worst on class {quoted(label)}, of which it finds "
            f"{percent_interval(Interval(*by_class.loc[label, 'recall']))}. It most "
            f"often takes that class for {quoted(matrix.labels[mistakes.argmax()])} "
            f"({counted(int(mistakes.max()), 'row')})."
        )
    if not is_judged.all():
        rare = [quoted(matrix.labels[place]) for place in np.flatnonzero(~is_judged)]
        yield (
            f"Too rare to judge, with under {MIN_ROWS_PER_CLASS} rows: class "
            f"{listed(rare)}."
        )
