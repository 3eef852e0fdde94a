"""The tables of a two-class report, each with a note on how to read it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from ..._base.text import quoted, show_pvalue
from .document import Section, Table, cell
from .subgroups import reference_of
from .verdict import cutoff_in
from .wording import counted, listed, percent, rows_left_out

if TYPE_CHECKING:
    from .results import Report

TITLES = {
    "roc_auc": "AUC",
    "roc_auc_ovo": "AUC by pairs",
    "average_precision": "average precision",
    "break_even": "break-even point",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "f1": "F1",
    "mcc": "MCC",
    "fpr": "false positive rate",
    "npv": "NPV",
    "flagged": "share flagged",
    "brier": "Brier score",
    "log_loss": "log loss",
    "net_benefit": "net benefit",
}
# Three figures with their intervals fit across a phone.
_MOST_COLUMNS = 3
ENDS = ["value", "low", "high"]


def interval_tables(frame: pd.DataFrame, corner: str) -> list[Table]:
    """Of the frame's two index levels, the first goes down and the second across."""
    cells = {key: cell(*line) for key, *line in frame.itertuples()}
    names, measures = (list(dict.fromkeys(level)) for level in zip(*cells, strict=True))
    tables = []
    for start in range(0, len(measures), _MOST_COLUMNS):
        shown = measures[start : start + _MOST_COLUMNS]
        headers = [corner, *(TITLES.get(measure, measure) for measure in shown)]
        lines = [[name, *(cells.get((name, m), "-") for m in shown)] for name in names]
        tables.append(Table(headers, lines))
    return tables


def tests_table(tests: pd.DataFrame) -> Table:
    lines = [
        [
            f"{a} minus {b}",
            cell(test["difference"], test["low"], test["high"]),
            show_pvalue(test["pvalue"]),
            show_pvalue(test["pvalue_holm"]),
        ]
        for (a, b), test in tests.iterrows()
    ]
    return Table(["pair", "difference", "p-value", "Holm's p"], lines)


def sample_note(n_rows: int, n_groups: int | None, confidence: float) -> str:
    rows = counted(n_rows, "row")
    sample = (
        f"{rows} in {n_groups:,} groups"
        if n_groups
        else f"{rows}, taken as independent"
    )
    return f"{sample}. Every range is a {100 * confidence:g}% interval."


def two_class_sections(report: "Report") -> Iterator[Section]:
    swept = report.sweeps[report.model]
    n_rows = int(swept.positives + swept.negatives)
    rest = (
        "" if swept.neg_label is None else f" The rest are {quoted(swept.neg_label)}."
    )
    yield Section(
        "The data",
        f"{sample_note(n_rows, report.n_groups, report.confidence)} The positive "
        f"class, {quoted(swept.pos_label)}, has {swept.positives:,.0f} of the rows "
        f"({percent(swept.positives / n_rows)}).{rest}",
    )
    yield _counts(report)
    if len(report.at_cutoff):
        yield _on_new_rows(report)
    yield _ranking(report)
    if report.calibrations:
        yield _calibration(report)
        yield _net_benefit(report)
    if len(report.differences):
        yield _against_the_best(report)
    if report.subgroups is not None and report.subgroup_sizes is not None:
        yield from _subgroups(report, report.subgroups, report.subgroup_sizes)


def _counts(report: "Report") -> Section:
    choices, counts = [], []
    for name, swept in report.sweeps.items():
        cutoff = report.cutoffs.loc[name, "cutoff"]
        # The frame holds it as a float64, which must compare as the scores do.
        cutoff = cutoff.item() if hasattr(cutoff, "item") else cutoff
        shown = cutoff_in(swept, cutoff, is_given=report.cutoffs_are_given)
        choices.append([name, shown, cell(report.cutoffs.loc[name, "value"])])
        matrix = swept.at(cutoff)
        counts.append([name, matrix.tp, matrix.fp, matrix.fn, matrix.tn])
    for rule, *four, value in report.baselines.itertuples():
        choices.append([rule, "-", cell(value)])
        counts.append([rule, *four])

    name = report.measure.name
    better = "higher" if report.measure.greater_is_better else "lower"
    note = (
        f"A row is flagged if its score is at least the cut-off. A {better} {name} is "
        "better."
    )
    if report.costs:
        note += (
            f" A false alarm costs {report.costs['fp']:g} and a miss "
            f"{report.costs['fn']:g}, and the cost shown is the mean for a row."
        )
    counts = [[rule, *(f"{count:,.0f}" for count in four)] for rule, *four in counts]
    return Section(
        "Cut-offs given" if report.cutoffs_are_given else f"Cut-offs by {name}",
        note,
        [
            Table(
                ["model", "cut-off", f"{TITLES.get(name, name)} on these rows"], choices
            ),
            Table(
                ["model", "hits", "false alarms", "misses", "rightly passed"], counts
            ),
        ],
    )


def _on_new_rows(report: "Report") -> Section:
    note = (
        "Recall is the share of positives that are flagged, and the false positive "
        "rate that of negatives. Precision is the share of flagged rows that are "
        "positive, and NPV that of passed rows that are negative."
    )
    if not report.cutoffs_are_given:
        note = (
            "A cut-off flatters the rows that chose it, so these figures are held out. "
            f"{note}"
        )
    tables = interval_tables(report.at_cutoff[["held_out", "low", "high"]], "model")
    return Section("What to expect on new rows", note, tables)


def _ranking(report: "Report") -> Section:
    note = (
        "How well the scores put positives first, whatever the cut-off. 1 is perfect. "
        "The AUC is the chance that a positive scores above a negative. Average "
        "precision is the mean precision as each positive is found, and the break-even "
        "point is where precision equals recall."
    )
    tables = interval_tables(report.measures, "model")
    if len(report.comparisons):
        note += (
            " The last table has the differences in AUC. Holm's p-value allows for "
            "there being several pairs."
        )
        tables.append(tests_table(report.comparisons))
    return Section("Ranking", note, tables)


def _calibration(report: "Report") -> Section:
    lines = pd.concat({name: c.measures for name, c in report.calibrations.items()})
    is_loss = lines.index.isin(["brier", "log_loss"], level=1)
    notes = [
        "Whether probabilities mean what they say. The slope should be 1: below it "
        "they are too extreme. The intercept should be 0: below it they are too high. "
        "A lower Brier score or log loss is better."
    ]
    for name, found in report.calibrations.items():
        if found.n_left_out:
            notes.append(
                f"The slope and intercept of {name} leave out "
                f"{rows_left_out(found.n_left_out)}."
            )
        if found.n_certain_and_wrong:
            notes.append(
                f"Its log loss counts about 36 for each one that was wrong "
                f"({counted(found.n_certain_and_wrong, 'row')})."
            )
    return Section(
        "Calibration",
        " ".join(notes),
        [
            *interval_tables(lines[~is_loss], "model"),
            *interval_tables(lines[is_loss], "model"),
        ],
    )


def _net_benefit(report: "Report") -> Section:
    lines = report.net_benefit.rename(
        index=lambda t: f"from {t:.3g}", level="threshold"
    )
    (table,) = interval_tables(lines[ENDS], "model")
    flag_all = list(map(cell, lines["flag_all"].iloc[:3]))
    baselines = [["flag nobody", *[cell(0.0)] * 3], ["flag everyone", *flag_all]]
    return Section(
        "Net benefit",
        "What is gained by flagging rows from a given probability: the hits for each "
        "row, less the false alarms weighted by that probability's odds. A model is "
        "worth using where it beats both of the last two lines.",
        [Table(table.headers, [*table.lines, *baselines])],
    )


def _against_the_best(report: "Report") -> Section:
    note = (
        f"Each other model's figure minus that of {report.model}, on the same rows. "
        "Where the range includes 0, these rows cannot tell the two apart."
    )
    if len(report.sweeps) > 2:
        note += " The verdict uses wider ranges, since it compares several models."
    if report.calibrations:
        note += " Net benefit is at the middle threshold."
    tables = interval_tables(report.differences, "model")
    return Section(f"Against {report.model}", note, tables)


def _subgroups(
    report: "Report", measures: pd.DataFrame, sizes: pd.DataFrame
) -> Iterator[Section]:
    names = {
        name: f"{name} (too small to judge)" if too_small else name
        for name, too_small in sizes["too_small"].items()
    }
    measure = report.measure.name
    rows = [
        [names[name], f"{n:,}", f"{n_positive:,}"]
        for name, n, n_positive, *_ in sizes.itertuples()
    ]
    own = measures.xs(measure, level="measure")[ENDS]
    beside_baselines = [
        [
            names[name],
            cell(*line),
            cell(sizes.loc[name, "flag_none"]),
            cell(sizes.loc[name, "flag_all"]),
        ]
        for name, *line in own.itertuples()
    ]
    labelled = measures.rename(index=names, level="subgroup")
    others = labelled.drop(index=measure, level="measure")
    yield Section(
        f"Subgroups by {listed(report.by)}" if report.by else "Subgroups",
        f"The figures of {report.model} in each subgroup, at the one cut-off that they "
        "share.",
        [
            Table(["subgroup", "rows", "positives"], rows),
            Table(
                [
                    "subgroup",
                    TITLES.get(measure, measure),
                    "flag nobody",
                    "flag everyone",
                ],
                beside_baselines,
            ),
            *interval_tables(others[ENDS], "subgroup"),
        ],
    )
    largest = names[reference_of(measures)]
    if len(sizes) > 1:
        gaps = labelled.drop(index=largest, level="subgroup")[
            ["gap", "gap_low", "gap_high"]
        ]
        yield Section(
            "Gaps between subgroups",
            f"Each subgroup's figure minus that of {largest}, the largest that can be "
            "judged. Among many ranges, a few will exclude 0 by chance. The advice "
            "allows for that.",
            interval_tables(gaps, "subgroup"),
        )
