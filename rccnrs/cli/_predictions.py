"""Which columns of a file hold predictions, and which belong to one model."""

import re
from collections import defaultdict
from typing import Any

import pandas as pd

from .._base.column_names import names_an_id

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
            f"No column holds predictions of {truth.name!r}, which has "
            f"{describe_classes(truth)}. Give labels or {kinds} (as plain "
            "numbers), or name the columns with --scores."
        )
    for name in singles:
        if n_missing := table[name].isna().sum():
            raise ValueError(
                f"Column {name!r} lacks {n_missing} of its predictions; the first is "
                f"row {table[name].isna().argmax() + 1} of the data. Fill them in, or "
                "leave the column out with --scores."
            )
    # Any labels that stand beside a model's probabilities under its name add nothing.
    return {name: table[name] for name in singles} | models, [*used, *singles]


def describe_classes(truth: pd.Series) -> str:
    """With the rarest, since one class too many is often a slip in typing."""
    sizes = truth.value_counts()
    return (
        f"{len(sizes):,} classes, the rarest being {sizes.index.tolist()[-1]!r} "
        f"({sizes.iloc[-1]:,} of the rows)"
    )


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
    if len(classes) > 2:
        for prefix, columns in by_prefix.items():
            columns |= _absent_classes(table, prefix, list(columns), classes)
    return {
        prefix.rstrip(f"{_SEPARATORS}([") or "model": columns
        for prefix, columns in by_prefix.items()
        # Two models called model_0 and model_1 are told from one by not adding up to 1.
        if set(classes) <= set(columns.values())
        and (len(classes) > 2 or _adds_up_to_one(table[list(columns)]))
    }


def _adds_up_to_one(table: pd.DataFrame) -> bool:
    return bool((table.sum(axis=1) - 1).abs().max() < 0.05)


def _absent_classes(
    table: pd.DataFrame, prefix: str, found: list[str], classes: list[Any]
) -> dict[str, Any]:
    """A model's columns for classes that no row of the file has, with those classes."""
    others = [
        name
        for name, column in table.select_dtypes("float").items()
        if name.startswith(prefix) and name not in found and column.between(0, 1).all()
    ]
    if not _adds_up_to_one(table[[*found, *others]]):
        return {}
    endings = {name: name.removeprefix(prefix).rstrip(")]") for name in others}
    if isinstance(classes[0], str):
        return endings
    return {name: int(text) for name, text in endings.items() if text.isdecimal()}


def _likely_models(
    table: pd.DataFrame, classes: list[Any], has_others: bool
) -> list[str]:
    names = [name for name in table if not names_an_id(name)]
    labels = [name for name in names if _holds_labels(table[name], classes)]
    if len(classes) > 2:
        return labels
    numbers = [name for name in names if table[name].dtype.kind in "iufb"]
    fractions = [name for name in numbers if (table[name].dropna() % 1 != 0).any()]
    text_labels = [name for name in labels if name not in numbers]
    # Beside real scores, whole numbers are more often an age or a code than a model's.
    taken = fractions if fractions or text_labels or has_others else numbers
    # Likewise beside probabilities, amounts: a model's margins would have both signs.
    lowest, highest = table[taken].min(), table[taken].max()
    if has_others or ((lowest >= 0) & (highest <= 1)).any():
        taken = [name for name in taken if lowest[name] < 0 or highest[name] <= 1]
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
            f"{truth.name!r}, but it has {stray!r}. Write scores as plain numbers."
        )
    return values
