"""From a file of predictions to a saved report."""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd

from .. import evaluation
from ..datasets import read_table
from ..display import save_report
from ._predictions import as_scores, describe_classes, find_class, find_predictions

_wrap = partial(fill, width=80, break_on_hyphens=False)
_SLOW_TO_READ = 5_000_000  # Bytes.
_READING = [
    "encoding",
    "sep",
    "decimal",
    "thousands",
    "skiprows",
    "sheet_name",
    "na_values",
]
_FOR_TWO_CLASSES = [
    "positive",
    "by",
    "cost_fn",
    "cost_fp",
    "at_least",
    "at_most",
    "cutoff",
]


def audit(options: Namespace) -> tuple[str, list[str]]:
    """Write the report. Return a summary, and the columns that were not judged."""
    output = _output_path(options)
    table, truth = _read(options)
    if truth.nunique() > 2:
        _refuse_options_for_two_classes(options, truth)
    describing = [name for name in [options.groups, *(options.by or [])] if name]
    if options.scores:
        candidates = table[list(dict.fromkeys(options.scores))]
    else:
        candidates = table.drop(columns=describing)
    models, used = find_predictions(candidates, truth, all_chosen=bool(options.scores))

    shared = {
        "groups": table[options.groups] if options.groups else None,
        "confidence": options.confidence,
        "progress": not options.quiet,
    }
    report: evaluation.Report | evaluation.MulticlassReport
    if truth.nunique() > 2:
        report = _many_classes(options, truth, models, shared)
    else:
        report = _two_classes(options, truth, models, table, shared)
    title = f"Audit of {options.file.name}"
    save_report(report, output, title=title, board=not options.no_board)

    taken = f"Models: {', '.join(map(str, models))}."
    if left_out := [name for name in candidates if name not in used]:
        names = ", ".join(left_out)
        taken += f" Not taken for models: {names}. Use --scores to choose."
    verdict, *points = report.advice
    lines = [
        _wrap(verdict),
        *(_wrap(f"- {point}", subsequent_indent="  ") for point in points),
        "",
        _wrap(taken),
        f"The report is in {output}",
    ]
    not_judged = [name for name in table if name not in [*used, *(options.by or [])]]
    return "\n".join(lines), not_judged


def _output_path(options: Namespace) -> Path:
    output: Path = options.output or Path("report.html")
    if output.exists() and output.samefile(options.file):
        raise ValueError(
            f"The report would overwrite {options.file}. Give -o another name."
        )
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"-o must name a file in a folder that exists, not {output}.")
    return output


def _read(options: Namespace) -> tuple[pd.DataFrame, pd.Series]:
    reading = {name: getattr(options, name) for name in _READING}
    reading = {name: value for name, value in reading.items() if value is not None}
    named = [
        name
        for name in [options.groups, *(options.by or []), *(options.scores or [])]
        if name
    ]
    if options.truth in named:
        raise ValueError(
            f"{options.truth!r} holds the truth, and can serve for nothing else."
        )
    if options.scores:
        # A fault in some other column then does not matter.
        reading["usecols"] = lambda name: str(name).strip() in [options.truth, *named]
    if not options.quiet and options.file.stat().st_size > _SLOW_TO_READ:
        print(f"Reading {options.file} ...", file=sys.stderr)
    try:
        table, truth = read_table(
            options.file,
            options.truth,
            drop_unlabeled=options.drop_unlabeled,
            **reading,
        )
    except (TypeError, LookupError, ImportError) as error:
        # An option of the other kind of file, an unknown encoding, or no Excel reader.
        raise ValueError(
            f"{options.file} cannot be read in this way: {error}"
        ) from None
    for name in named:
        if name not in table.columns:
            others = (
                "" if options.scores else f" It has {[options.truth, *table][:20]}."
            )
            raise ValueError(f"{options.file} has no column {name!r}.{others}")
    return table, truth


def _refuse_options_for_two_classes(options: Namespace, truth: pd.Series) -> None:
    for name in _FOR_TWO_CLASSES:
        if getattr(options, name) is not None:
            raise ValueError(
                f"--{name.replace('_', '-')} is for two classes, but {truth.name!r} "
                f"has {describe_classes(truth)}."
            )


def _two_classes(
    options: Namespace,
    truth: pd.Series,
    models: dict[str, Any],
    table: pd.DataFrame,
    shared: dict[str, Any],
) -> evaluation.Report:
    positive = find_class(truth, options.positive)
    return evaluation.report(
        truth,
        {name: as_scores(values, truth, positive) for name, values in models.items()},
        positive,
        measure=_measure(options),
        by=table[list(dict.fromkeys(options.by))] if options.by else None,
        cutoff=options.cutoff,
        at_least=_bounds("--at-least", options.at_least),
        at_most=_bounds("--at-most", options.at_most),
        random_state=options.seed,
        **shared,
    )


def _many_classes(
    options: Namespace, truth: pd.Series, models: dict[str, Any], shared: dict[str, Any]
) -> evaluation.MulticlassReport:
    measure = options.measure or "accuracy"
    return evaluation.multiclass_report(truth, models, measure=measure, **shared)


def _measure(options: Namespace) -> Any:
    costs = [options.cost_fp, options.cost_fn]
    if costs == [None, None]:
        return options.measure or "kappa"
    if None in costs or options.measure:
        raise ValueError("Give both --cost-fn and --cost-fp, or else --measure.")
    return evaluation.expected_cost(fp=options.cost_fp, fn=options.cost_fn)


def _bounds(flag: str, texts: list[str] | None) -> dict[str, float]:
    pairs = (text.split("=") for text in texts or [])
    try:
        return {name.strip(): float(limit) for name, limit in pairs}
    except ValueError:
        raise ValueError(
            f"{flag} takes a measure and a number, as in recall=0.9."
        ) from None
