"""A report in words. Its text and its HTML come from the same tables and advice."""

from textwrap import fill
from typing import Any

import pandas as pd

from .._base.text import html_text, show_cutoff, show_number, show_pvalue
from ._choosing import TOLERANCE, merit_of
from ._sweep import Sweep


def as_text(report: Any) -> str:
    parts = [
        f"{title}\n{table.to_string()}" for title, table in _tables(report).items()
    ]
    advice = fill(_advice(report), width=80, break_on_hyphens=False)
    return "\n\n".join([*parts, advice])


def as_html(report: Any) -> str:
    parts = []
    for title, table in _tables(report).items():
        safe = table.map(html_text).rename(index=lambda name: html_text(str(name)))
        parts.append(f"<p><b>{html_text(title)}</b></p>{safe.to_html(escape=False)}")
    return "".join([*parts, f"<p>{html_text(_advice(report))}</p>"])


def _tables(report: Any) -> dict[str, pd.DataFrame]:
    """Each table that has any lines, by title, with every cell as text."""
    level = f"{100 * report.confidence:g}% intervals"

    comparisons = report.comparisons[["difference", "low", "high"]].map(show_number)
    for column in ("pvalue", "pvalue_holm"):
        comparisons[column] = report.comparisons[column].map(show_pvalue)

    cutoffs = report.cutoffs.map(show_number)
    cutoffs["cutoff"] = [
        _cutoff_in(report.sweeps[model], cutoff)
        for model, cutoff in report.cutoffs["cutoff"].items()
    ]
    tables = {
        f"Ranking, with {level}": report.measures.map(show_number),
        "Differences in AUC": comparisons,
        f"Cut-offs by {report.measure.name}": cutoffs,
    }
    return {title: table for title, table in tables.items() if len(table)}


def _cutoff_in(swept: Sweep, cutoff: float) -> str:
    if swept.grades:
        return str(swept.grades[int(cutoff)])
    return show_cutoff(cutoff, swept.cutoffs)


def _advice(report: Any) -> str:
    swept = report.sweeps[report.model]
    lowest = "the grade" if swept.grades else "a score of about"
    choice = (
        f"{report.model}, calling a row {swept.pos_label!r} from {lowest} "
        f"{_cutoff_in(swept, report.cutoff)}."
    )
    objection = _objection(report)
    if objection:
        advice = f"No model is recommended. {objection} The best model is {choice}"
    else:
        advice = f"Recommended: {choice}"
    rivals = _close_rivals(report)
    if rivals:
        advice += f" These rows cannot tell its AUC from that of {', '.join(rivals)}."
    return advice


def _objection(report: Any) -> str | None:
    """A sentence, if a rule that needs no model does as well as the best model."""
    measure, swept = report.measure, report.sweeps[report.model]
    line = report.cutoffs.loc[report.model]
    # The model must be ahead on the rows that chose its cut-off, and on the others.
    model_merit = min(measure._sign * line["value"], measure._sign * line["held_out"])
    rules = {
        "nobody (no row at all)": swept._counts_flagging_nobody,
        "every row": (swept.positives, swept.negatives, 0, 0),
    }
    merits = {rule: float(merit_of(counts, measure)) for rule, counts in rules.items()}
    best_rule = max(merits, key=lambda rule: merits[rule])
    if merits[best_rule] < model_merit - TOLERANCE:
        return None
    return (
        f"Flagging {best_rule} does as well or better: its {measure.name} is "
        f"{show_number(measure._sign * merits[best_rule])}, against the best model's "
        f"{show_number(measure._sign * model_merit)}."
    )


def _close_rivals(report: Any) -> list[str]:
    """The models whose AUC is not shown to differ from the recommended one's."""
    unsure = report.comparisons["pvalue_holm"] >= 1 - report.confidence
    return [
        str(b if a == report.model else a)
        for a, b in report.comparisons.index[unsure]
        if report.model in (a, b)
    ]
