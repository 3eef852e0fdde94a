"""Which columns of a file hold predictions, and which belong to one model."""

import re
from collections import defaultdict
from typing import Any

import pandas as pd

from .._base.rater_columns import names_no_rater

_SEPARATORS = " _-.:="


def find_predictions(
    table: pd.DataFrame, truth: pd.Series, *, all_chosen: bool
) -> tuple[dict[str, Any], list[str]]:
    """Each model's column, or frame of class probabilities, and the columns used."""
    classes = truth.unique().tolist()
    if len(classes) < 2:
        raise ValueError(
            f"{truth.name!r} must have two classes or more, not {classes}."
        )
    sets = _probability_columns(table, classes)
    used = [name for columns in sets.values() for name in columns]
    models = {
        name: table[list(columns)].rename(columns=columns)
        for name, columns in sets.items()
    }

    rest = table.drop(columns=used)
    singles = list(rest) if all_chosen else _likely_models(rest, classes, bool(models))
    if not models and not singles:
        kinds = "scores" if len(classes) == 2 else "a probability column for each class"
        raise ValueError(
            f"No column holds predictions of {truth.name!r}: its labels, or {kinds}. "
            "Name the columns with --scores."
        )
    for name in singles:
        if n_missing := table[name].isna().sum():
            raise ValueError(
                f"Column {name!r} has no prediction on {n_missing} rows; the first is "
                f"row {table[name].isna().argmax() + 1} of the data. Fill them in, or "
                "leave the column out with --scores."
            )
    # Any labels that stand beside a model's probabilities under its name add nothing.
    return {name: table[name] for name in singles} | models, [*used, *singles]


def _probability_columns(
    table: pd.DataFrame, classes: list[Any]
) -> dict[str, dict[str, Any]]:
    """By model, its columns (as ``net_cat`` and ``net_dog``) with their classes."""
    label_of = {str(label): label for label in classes}
    by_prefix: dict[str, dict[str, Any]] = defaultdict(dict)
    for name in table.select_dtypes("number"):
        # The longest ending first, so that class 11 is not taken for class 1.
        for start in range(len(name)):
            ending = re.sub(r"[)\]]$", "", name[start:])
            label = label_of.get(name[start:], label_of.get(ending))
            if label is not None:
                by_prefix[name[:start]][name] = label
                break
    return {
        prefix.rstrip(f"{_SEPARATORS}([") or "model": columns
        for prefix, columns in by_prefix.items()
        # Two models called model_0 and model_1 are told from one by not adding up to 1.
        if len(columns) == len(classes)
        and (
            len(classes) > 2
            or (table[list(columns)].sum(axis=1) - 1).abs().max() < 0.05
        )
    }


def _likely_models(
    table: pd.DataFrame, classes: list[Any], has_others: bool
) -> list[str]:
    names = [name for name in table if not names_no_rater(name)]
    labels = [name for name in names if _holds_labels(table[name], classes)]
    if len(classes) > 2:
        return labels
    numbers = [name for name in names if table[name].dtype.kind in "iufb"]
    fractions = [name for name in numbers if (table[name].dropna() % 1 != 0).any()]
    text_labels = [name for name in labels if name not in numbers]
    # Beside real scores, whole numbers are more often an age or a code than a model's.
    taken = fractions if fractions or text_labels or has_others else numbers
    return [name for name in names if name in [*taken, *text_labels]]


def _holds_labels(column: pd.Series, classes: list[Any]) -> bool:
    """Mostly, since a model may give a class that no row of the file has."""
    return bool(column.dropna().astype(object).isin(classes).mean() > 0.8)


def find_class(truth: pd.Series, text: str | None) -> Any:
    """The class that was typed, which the file may hold as a number or a boolean."""
    classes = truth.unique().tolist()
    if text is None and (set(classes) <= {0, 1} or set(classes) <= {-1, 1}):
        return max(classes)
    for label in classes:
        if text == str(label) or (
            isinstance(label, bool) and str(text).title() == str(label)
        ):
            return label
    raise ValueError(f"--positive must name the class to flag, one of {classes}.")


def as_scores(
    values: pd.Series | pd.DataFrame, truth: pd.Series, positive: Any
) -> pd.Series:
    """One model's predictions of two classes, as scores for the positive one."""
    if isinstance(values, pd.DataFrame):
        return values[positive]
    given = values.astype(object)
    if given.isin(truth.unique().tolist()).all():
        return (given == positive).astype(int)
    if values.dtype.kind not in "iufb":
        stray = given[~given.isin(truth.unique().tolist())].iloc[0]
        raise ValueError(
            f"Column {values.name!r} must hold scores, or the classes of "
            f"{truth.name!r}, but it has {stray!r}."
        )
    return values
