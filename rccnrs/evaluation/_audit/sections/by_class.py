"""Each class against the rest, and what it is taken for."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...._base.text import quoted
from ..._counts.confusion import ConfusionMatrix
from ..._counts.decisions import Decisions
from ..._counts.measures import as_measure
from ..._ranking.auc import Placements
from ..._uncertainty.intervals import UNKNOWN, Interval
from ..document import Block
from ..many_classes import ClassModel, ManyClassAudit
from ..section import MIN_ROWS_PER_CLASS, Findings, Kind, Plate, Section, interval_plate
from ..tables import frame_of, interval_tables
from ..wording import counted, listed, percent_interval

_MEASURES = [as_measure(name) for name in ("recall", "precision", "f1")]


class ByClass(Section):
    kind = Kind.MANY_CLASSES

    def measure(self, audit: ManyClassAudit) -> dict[str, Any]:
        side, lines, matrices = len(audit.classes), {}, {}
        for name, model in audit.models.items():
            counts = audit.sample.count(audit.truth * side + model.places, side**2)
            matrices[name] = ConfusionMatrix(
                counts.reshape(side, -1), audit.classes, False
            )
            for place, label in enumerate(audit.classes):
                for measure, line in _against_the_rest(audit, model, place):
                    lines[name, label, measure] = line
        table = frame_of(lines, ["model", "class", "measure"])
        return {"by_class": table, "matrices": matrices}

    def advise(self, audit: ManyClassAudit, found: Findings) -> Iterator[str]:
        matrix = found.matrices[found.model]
        yield from _on_coding(matrix)
        yield from _on_weak_classes(found.by_class.loc[found.model], matrix)

    def tables(self, found: Findings) -> Iterator[Block]:
        sizes = found.matrices[found.model].to_frame().sum(axis=1)
        names = {label: f"{label} ({size:,})" for label, size in sizes.items()}
        note = (
            "Recall is the share of a class's rows that are found. Precision is the "
            "share of the rows given that class that truly have it."
        )
        for model in found.matrices:
            lines = found.by_class.loc[model].rename(index=names, level="class")
            yield Block(
                f"By class: {model}", note, interval_tables(lines, "class (rows)")
            )

    def figures(self, found: Findings) -> Iterator[Plate]:
        recalls = found.by_class.loc[found.model].xs("recall", level="measure")
        yield interval_plate(recalls, "Recall", f"Recall of {found.model} by class")
        caption = (
            f"What {found.model} takes each class for. A darker cell holds more of its "
            "true class's rows."
        )
        yield Plate(caption, "plot_confusion", (found.matrices[found.model],))


def _against_the_rest(
    audit: ManyClassAudit, model: ClassModel, place: int
) -> Iterator[tuple[str, Interval]]:
    positive = audit.truth == place
    decisions = Decisions(positive, model.places == place, audit.sample)
    for measure in _MEASURES:
        yield measure.name, decisions.interval(measure, audit.confidence)
    if model.probabilities is not None:
        placed = Placements.of(positive, model.probabilities[:, place], audit.sample)
        yield (
            "roc_auc",
            placed.interval(audit.confidence) if positive.any() else UNKNOWN,
        )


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
