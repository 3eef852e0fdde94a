"""Each class against the rest, and what it is taken for."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...._base.text import listed, quoted
from ..._counts.confusion import ConfusionMatrix
from ..._counts.decisions import Decisions
from ..._counts.measures import as_measure
from ..._ranking.auc import Placements
from ..._uncertainty.intervals import UNKNOWN, Interval
from ..._wording import percent, percent_interval, show_count
from ..document import LONGEST_PRINTED, Block, Plate, Table
from ..many_classes import ClassModel, ManyClassAudit
from ..section import MIN_ROWS_PER_CLASS, Advice, Findings, Kind, Section, Topic
from ..subgroup_gaps import LARGE
from ..tables import frame_of, interval_plate, interval_tables

_MEASURES = [as_measure(name) for name in ("recall", "precision", "f1")]
_MOST_PAIRS = 10


class ByClass(Section):
    kind = Kind.MANY_CLASSES

    def measure(self, audit: ManyClassAudit) -> dict[str, Any]:
        side, lines, matrices = len(audit.classes), {}, {}
        for name, model in audit.models.items():
            cells, weights = audit.truth * side + model.places, audit.sample.weights
            counts = audit.sample.count(cells, side**2).reshape(side, -1)
            matrices[name] = ConfusionMatrix(counts, audit.classes, False)
            if weights is not None:
                squares = audit.sample.count(cells, side**2, weights)
                matrices[name]._weighted_by(squares.reshape(side, -1))
            for place, label in enumerate(audit.classes):
                for measure, line in _against_the_rest(audit, model, place):
                    lines[name, label, measure] = line
        table = frame_of(lines, ["model", "class", "measure"])
        return {
            "by_class": table,
            "matrices": matrices,
            "confusions": _most_confused(matrices[audit.best]),
        }

    def advise(self, audit: ManyClassAudit, found: Findings) -> Iterator[Advice]:
        yield from _on_coding(found.matrices[found.model])
        yield from _on_weak_classes(found)
        pairs = [
            f"{quoted(true)} for {quoted(given)} ({percent(share)} of its mistakes)"
            for (true, given), share in found.confusions["of_mistakes"][:3].items()
        ]
        if pairs and len(audit.classes) > 2:
            yield f"It most often takes {listed(pairs)}."

    def tables(self, found: Findings) -> Iterator[Block]:
        sizes = found.class_sizes.get("rows")
        if sizes is None:  # It was pickled before reports had those.
            sizes = found.matrices[found.model].to_frame().sum(axis=1)
        names = {label: f"{label} ({size:,})" for label, size in sizes.items()}
        note = (
            "Recall (sensitivity) is the share of a class's rows that are found. "
            "Precision (positive predictive value) is the share of the rows given that "
            "class that truly have it."
        )
        is_long = len(sizes) > LONGEST_PRINTED
        if is_long:
            note += " The classes with the lowest recall come first."
        for model in dict.fromkeys([found.model, *found.matrices]):
            lines = found.by_class.loc[model]
            if is_long:
                recalls = lines["value"].xs("recall", level="measure")
                ranks = recalls.rank(method="first", na_option="bottom")
                order = ranks.reindex(lines.index.get_level_values("class")).argsort(
                    kind="stable"
                )
                lines = lines.iloc[order.to_numpy()]
            tables = interval_tables(
                lines.rename(index=names, level="class"), "class (rows)"
            )
            yield Block(f"By class: {model}", note, tables, worst_first=True)
        if len(found.confusions):
            yield _block_of_confusions(found)

    def figures(self, found: Findings) -> Iterator[Plate]:
        recalls = found.by_class.loc[found.model].xs("recall", level="measure")
        yield interval_plate(recalls, "recall", f"of {found.model} by class")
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


def _on_coding(matrix: ConfusionMatrix) -> Iterator[Advice]:
    is_true, is_given = matrix.counts.any(axis=1), matrix.counts.any(axis=0)
    never_true, never_given = (
        [quoted(matrix.labels[place]) for place in np.flatnonzero(flags)]
        for flags in (is_given & ~is_true, is_true & ~is_given)
    )
    if never_true and never_given:
        yield (
            Topic.RISK,
            f"It gives class {listed(never_true)}, which no row has, and never gives "
            f"{listed(never_given)}. Check that the predictions and the truth name the "
            "classes alike.",
        )


def _on_weak_classes(found: Findings) -> Iterator[Advice]:
    matrix, by_class = found.matrices[found.model], found.by_class.loc[found.model]
    recalls = by_class.xs("recall", level="measure").to_numpy()
    is_judged = found.class_sizes["rows"].to_numpy() >= MIN_ROWS_PER_CLASS
    weakest = int(np.where(is_judged, recalls[:, 0], np.inf).argmin())
    if is_judged.any() and recalls[weakest, 0] < 1:
        mistakes = np.where(
            np.arange(len(recalls)) == weakest, 0, matrix.counts[weakest]
        )
        taken_for = matrix.labels[mistakes.argmax()]
        stands_out = recalls[weakest, 2] < matrix.accuracy - LARGE
        yield (
            Topic.RISK if stands_out else Topic.MORE,
            f"On these rows it does worst on class {quoted(matrix.labels[weakest])}, "
            f"of which it finds {percent_interval(Interval(*recalls[weakest]))}. It "
            f"most often takes that class for {quoted(taken_for)}.",
        )
    if not is_judged.all():
        rare = [quoted(matrix.labels[place]) for place in np.flatnonzero(~is_judged)]
        yield (
            f"Too rare to judge, with under {MIN_ROWS_PER_CLASS} rows: class "
            f"{listed(rare)}."
        )


def _most_confused(matrix: ConfusionMatrix) -> pd.DataFrame:
    mistakes = matrix.counts - np.diag(matrix.counts.diagonal())
    true, given = np.nonzero(mistakes)
    commonest = np.argsort(-mistakes[true, given], kind="stable")[:_MOST_PAIRS]
    lines = {
        (matrix.labels[i], matrix.labels[j]): mistakes[i, j]
        / np.array([1, mistakes.sum(), matrix.counts[i].sum()])
        for i, j in zip(true[commonest], given[commonest], strict=True)
    }
    return frame_of(lines, ["true", "predicted"], ["count", "of_mistakes", "of_class"])


def _block_of_confusions(found: Findings) -> Block:
    lines = [
        [f"{true} taken for {given}", show_count(count), *map(percent, shares)]
        for (true, given), count, *shares in found.confusions.itertuples()
    ]
    return Block(
        "Most confused pairs",
        f"The commonest mistakes of {found.model}, each as a share of all its "
        "mistakes, and of the rows of the true class.",
        [Table(["mistake", "count", "of mistakes", "of the class"], lines)],
    )
