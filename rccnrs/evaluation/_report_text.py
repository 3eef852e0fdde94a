"""A report in words: its titled tables and its advice, and how they are printed."""

from textwrap import fill
from typing import Any

import pandas as pd


def as_text(report: Any) -> str:
    parts = [
        f"{title}\n{table.to_string(float_format='{:.3f}'.format)}"
        for title, table in _tables(report).items()
    ]
    return "\n\n".join([*parts, fill(_advice(report), 80)])


def _tables(report: Any) -> dict[str, pd.DataFrame]:
    tables = {
        "Ranking": report.measures,
        "Differences in AUC": report.comparisons.drop(columns="statistic"),
        f"Cut-offs by {report.measure.name}": report.cutoffs,
    }
    return {title: table for title, table in tables.items() if len(table)}


def _advice(report: Any) -> str:
    pos_label = report.sweeps[report.model].pos_label
    advice = (
        f"Recommended: {report.model}, calling a row {pos_label!r} from a score of "
        f"about {report.cutoff:.4g}."
    )
    if rivals := _close_rivals(report):
        advice += f" These rows cannot tell its AUC from that of {', '.join(rivals)}."
    return advice


def _close_rivals(report: Any) -> list[str]:
    """The models whose AUC is not shown to differ from the recommended one's."""
    unsure = report.comparisons["pvalue_holm"] >= 0.05
    return [
        str(b if a == report.model else a)
        for a, b in report.comparisons.index[unsure]
        if report.model in (a, b)
    ]
