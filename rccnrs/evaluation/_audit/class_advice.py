"""The verdict on models of many classes, and what to know beside it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.text import show_number
from .._confusion import ConfusionMatrix
from .._intervals import Interval
from .tables import TITLES
from .task import MIN_ROWS_PER_CLASS
from .wording import counted, listed, percent_interval, show_interval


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
            f"No model is recommended. None beats {rule}. The best is {figure}.",
        )
    if not own.excludes(theirs, confidence, len(lines)):
        objection = f"These rows cannot show that any beats {rule}"
        return (
            best,
            False,
            f"No model is recommended. {objection}. The best is {figure}.",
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
    yield from _on_weak_classes(by_class.loc[best], matrix)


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
