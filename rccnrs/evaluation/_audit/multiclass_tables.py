"""The tables of a report on many classes, each with a note on how to read it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from ..._base.text import unused_name
from .document import Section, Table
from .tables import TITLES, interval_tables, sample_note, tests_table

if TYPE_CHECKING:
    from .results import MulticlassReport


def multiclass_sections(report: "MulticlassReport") -> Iterator[Section]:
    matrix = report.matrices[report.model]
    sizes = matrix.counts.sum(axis=1)
    sample = sample_note(int(sizes.sum()), report.n_groups, report.confidence)
    yield Section("The data", f"{len(sizes):,} classes, and {sample}")

    baseline = pd.DataFrame({"value": pd.Series(report.baseline)})
    no_model = unused_name("(no model)", report.matrices)
    overall = pd.concat([report.measures, pd.concat({no_model: baseline})])
    yield Section(
        "Overall",
        "Accuracy counts every row alike. Balanced accuracy, macro F1 and AUC count "
        "every class alike. Kappa and MCC are 0 for guessing. Higher is better, except "
        "for log loss. The last line is the best that can be had from knowing only "
        "how common each class is.",
        interval_tables(overall, "model"),
    )
    if len(report.comparisons):
        yield Section(
            "Differences between models",
            "Each pair on the same rows. Where the range includes 0, these rows cannot "
            "tell the two apart. Holm's p-value allows for the several pairs in a "
            "table.",
            [
                _titled(
                    tests_table(tests.droplevel("measure")),
                    TITLES.get(measure, measure),
                )
                for measure, tests in report.comparisons.groupby("measure", sort=False)
            ],
        )
    names = {
        label: f"{label} ({size:,})"
        for label, size in zip(matrix.labels, sizes, strict=True)
    }
    for model in report.matrices:
        lines = report.by_class.loc[model].rename(index=names, level="class")
        yield Section(
            f"By class: {model}",
            "Recall is the share of a class's rows that are found. Precision is the "
            "share of the rows given that class that truly have it.",
            interval_tables(lines, "class (rows)"),
        )


def _titled(table: Table, title: str) -> Table:
    return Table([title, *table.headers[1:]], table.lines)
