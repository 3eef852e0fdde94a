"""From a file of predictions, or of marks, to a saved report."""

from argparse import Namespace
from pathlib import Path
from textwrap import fill
from typing import Any

import pandas as pd

from .. import evaluation
from .._base.columns import as_amounts
from .._base.labels import describe_classes
from .._base.text import quoted
from ..datasets._header import folded
from ..datasets._table import Table
from ..display import save_report
from ..display._report.page import check_can_hold_report
from ._file import open_table
from ._models import Marks, Models, complete

_FOR_TWO_CLASSES = [
    "positive",
    "prevalence",
    "cost_fn",
    "cost_fp",
    "at_least",
    "at_most",
    "cutoff",
]


def audit(options: Namespace) -> tuple[str, bool | None]:
    """Write the report. Return a summary, and whether it passed."""
    output = _output_path(options)
    table = open_table(options, options.truth)
    table.keep_labelled(options.truth, options.drop_unlabeled)
    truth = table[options.truth].labels()
    classes = truth.unique().tolist()
    if len(classes) < 2:
        raise ValueError(f"Column {quoted(truth.name)} has only one class.")
    if len(classes) > 2:
        _refuse_options_for_two_classes(options, truth)
    positive = _positive_class(classes, options.positive) if len(classes) == 2 else None
    free = _free_columns(table, options, options.truth)
    models = Models(table, classes, positive, free).named(options.scores)

    shared = _shared_arguments(table, options, models)
    shared["progress"] = not options.quiet
    report: evaluation.Report | evaluation.MulticlassReport
    if len(classes) == 2:
        report = _two_classes(options, truth, models, positive, shared)
    else:
        measure = options.measure or "accuracy"
        if options.as_written:  # Or classes that look alike would be refused.
            given = (getattr(m, "columns", m) for m in models.values())
            shared["labels"] = sorted(set(classes).union(*given))
        report = evaluation.multiclass_report(truth, models, measure=measure, **shared)
    save_report(
        report,
        output,
        title=f"Audit of {options.file.name}",
        description=options.description,
        board=not options.no_board,
    )

    verdict, *points = report.advice
    lines = [f"Models: {', '.join(models)}.", "", verdict, *(f"- {p}" for p in points)]
    summary = "\n".join([*map(_wrapped, lines), "", f"The report is in {output}"])
    return summary, report.passed


def compare(options: Namespace) -> tuple[str, bool | None]:
    """As ``audit``, for a file of marks."""
    output = _output_path(options)
    table = open_table(options, options.baseline or (options.scores or [None])[0])
    free = _free_columns(table, options)
    marks = Marks(table, options.grades, free).named(options.scores)
    found = evaluation.compare(marks, **_shared_arguments(table, options, marks))
    title = f"Comparison of {options.file.name}"
    save_report(found, output, title=title, description=options.description)
    return f"{found}\n\nThe report is in {output}", found.passed


def _free_columns(table: Table, options: Namespace, *truth: str) -> list[str]:
    """Those that no other flag than ``--scores`` names."""
    describing = filter(None, [options.groups, options.weights, *options.by])
    taken = list(map(table.find, describing))
    for name in map(table.find, truth):
        if name in [*taken, *map(table.find, filter(table.has, options.scores or []))]:
            raise ValueError(
                f"{quoted(name)} holds the truth, and can serve for nothing else."
            )
        taken.append(name)
    return [name for name in table.names if name not in taken]


def _shared_arguments(
    table: Table, options: Namespace, models: dict[str, Any]
) -> dict[str, Any]:
    about: dict[str, Any] = {
        "separately": options.separately,
        "baseline": _spelt_as_in(models, options.baseline),
        "margin": options.margin,
        "confidence": options.confidence,
    }
    if options.groups:
        names = complete(table[options.groups].labels())
        numbers = names.factorize(sort=True)[0]  # Names that look alike are settled.
        about["groups"] = pd.Series(numbers, names.index, name=names.name)
    if options.weights:
        weights = about["sample_weight"] = complete(table[options.weights].numbers())
        as_amounts(f"Column {quoted(options.weights)}", weights.to_numpy())
    if options.by:
        about["by"] = {name: table[name].labels(may_lack=True) for name in options.by}
    return about


def _spelt_as_in(names: Any, text: str | None) -> Any:
    """A model or a class as the file has it, in any letter case, or else as typed."""
    alike = [name for name in names if folded(name) == folded(text)]
    return alike[0] if text is not None and len(alike) == 1 else text


def _wrapped(line: str) -> str:
    indent = "  " * line.startswith("- ")
    return fill(line, 80, subsequent_indent=indent, break_on_hyphens=False)


def _output_path(options: Namespace) -> Path:
    output: Path = options.output or Path("report.html")
    if output.exists() and output.samefile(options.file):
        raise ValueError(
            f"The report would overwrite {options.file}. Give -o another name."
        )
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"-o must name a file in a folder that exists, not {output}.")
    check_can_hold_report(output)
    return output


def _positive_class(classes: list[Any], text: str | None) -> Any:
    """The class that was typed, which the file may hold as a number or a boolean."""
    if text is None and (set(classes) <= {0, 1} or set(classes) <= {-1, 1}):
        return max(classes)
    if (label := _spelt_as_in(classes, text)) in classes:
        return label
    raise ValueError(
        "--positive must name the class to flag, one of "
        f"[{', '.join(map(quoted, classes))}]."
    )


def _refuse_options_for_two_classes(options: Namespace, truth: pd.Series) -> None:
    for name in _FOR_TWO_CLASSES:
        if getattr(options, name) is not None:
            raise ValueError(
                f"--{name.replace('_', '-')} is for two classes, but "
                f"{quoted(truth.name)} has {describe_classes(truth)}."
            )


def _two_classes(
    options: Namespace,
    truth: pd.Series,
    models: dict[str, Any],
    positive: Any,
    shared: dict[str, Any],
) -> evaluation.Report:
    return evaluation.report(
        truth,
        models,
        positive,
        measure=_measure(options),
        prevalence=options.prevalence,
        cutoff=_cutoffs(options.cutoff, models),
        at_least=_numbers_by_name("--at-least", options.at_least, "recall=0.9"),
        at_most=_numbers_by_name("--at-most", options.at_most, "fpr=0.1"),
        random_state=options.seed,
        **shared,
    )


def _measure(options: Namespace) -> Any:
    costs = [options.cost_fp, options.cost_fn]
    if costs == [None, None]:
        return options.measure or "kappa"
    if None in costs or options.measure:
        raise ValueError("Give both --cost-fn and --cost-fp, or else --measure.")
    return evaluation.expected_cost(fp=options.cost_fp, fn=options.cost_fn)


def _cutoffs(texts: list[str] | None, models: dict[str, Any]) -> Any:
    if not texts:
        return None
    if len(texts) == 1 and "=" not in texts[0]:
        return _numbers_by_name("--cutoff", [f"={texts[0]}"], "0.5")[""]
    given = _numbers_by_name("--cutoff", texts, "0.5, or old=0.5 new=0.05")
    return {_spelt_as_in(models, name): cutoff for name, cutoff in given.items()}


def _numbers_by_name(
    flag: str, texts: list[str] | None, example: str
) -> dict[str, float]:
    pairs = (text.rsplit("=", 1) for text in texts or [])
    try:
        return {name.strip(): float(number) for name, number in pairs}
    except ValueError:
        raise ValueError(f"Write {flag} as in {flag} {example}.") from None
