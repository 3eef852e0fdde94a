"""Columns that are named after the classes, as ``net_cat`` and ``net_dog`` are."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...._base.probabilities import add_up_to_one, are_probabilities
from ...._base.text import quoted
from .candidates import Candidate, Kind, Truth, skill_of

_SEPARATORS = " _-.:=()[]"
_LONGEST_NAME = 200


class Pattern(NamedTuple):
    """What stands before the class in each column's name, and after it."""

    before: str
    after: str

    @property
    def model(self) -> str:
        before = re.sub(r"[(\[][^)\]]*$", "", self.before)  # As in "P (y=cat)".
        name = before.rstrip(_SEPARATORS) + self.after.lstrip(")]").rstrip(_SEPARATORS)
        return name.lstrip(" _-") or "model"

    def class_in(self, column: str) -> str | None:
        if not (column.startswith(self.before) and column.endswith(self.after)):
            return None
        return column.removeprefix(self.before).removesuffix(self.after)


def find_class_sets(table: pd.DataFrame, truth: Truth) -> Iterator[Candidate]:
    """Each set of columns that is one thing. No column is in two of them."""
    numbers = table.select_dtypes("number")
    by_pattern = _columns_by_pattern(list(numbers), truth.classes)
    # The fullest first, so that net_10 and net_11 are not classes 0 and 1 of "net_1".
    for pattern in sorted(by_pattern, key=lambda p: -len(by_pattern[p])):
        class_of = {n: c for n, c in by_pattern[pattern].items() if n in numbers}
        if len(set(class_of.values())) == len(class_of) > 1:
            class_of |= _absent_classes(numbers, pattern, list(class_of), truth)
            values = numbers[list(class_of)].rename(columns=class_of)
            if reading := _read(pattern.model, values, truth):
                yield Candidate(pattern.model, list(class_of), *reading, truth)
                numbers = numbers.drop(columns=list(class_of))


def _columns_by_pattern(
    names: list[str], classes: list[Any]
) -> dict[Pattern, dict[str, Any]]:
    # R writes True as TRUE, and a spreadsheet 1.0 as 1.
    loosely = {str(c).casefold().removesuffix(".0"): c for c in classes}
    exactly = {str(label): label for label in classes}
    by_pattern: dict[Pattern, dict[str, Any]] = defaultdict(dict)
    for name in names:
        for start, stop in combinations(range(min(len(name), _LONGEST_NAME) + 1), 2):
            part = name[start:stop]
            label = exactly.get(part, loosely.get(part.casefold()))
            if label is not None:
                by_pattern[Pattern(name[:start], name[stop:])][name] = label
    return by_pattern


def _absent_classes(
    numbers: pd.DataFrame, pattern: Pattern, found: list[str], truth: Truth
) -> dict[str, Any]:
    """A model's columns for classes that no row of the file has, with those classes."""
    has_text = isinstance(truth.classes[0], str)
    others = {
        name: text if has_text else int(text)
        for name in numbers.columns.difference(found, sort=False)
        if (text := pattern.class_in(name))
        and (has_text or text.isdecimal())
        and numbers[name].between(0, 1).all()
    }
    with_them, without = (
        (numbers[names].sum(axis=1) - 1).abs().mean()
        for names in ([*found, *others], found)
    )
    are_needed = with_them <= without and _is_distribution(numbers[[*found, *others]])
    return others if are_needed else {}


def _is_distribution(values: pd.DataFrame) -> bool:
    """On most rows, so that a faulty row is later refused by its number."""
    cells = values.dropna().to_numpy(dtype=float)
    return (
        len(cells) > 0
        and are_probabilities(cells)
        and add_up_to_one(cells).mean() > 0.5
    )


def _read(
    name: str, values: pd.DataFrame, truth: Truth
) -> tuple[Any, Kind, str] | None:
    """Its values, kind and description, or None if each column stands alone."""
    lacking = [label for label in truth.classes if label not in values.columns]
    if _is_distribution(values):
        if lacking:
            n_rows = np.sum(truth.places == truth.classes.index(lacking[0]))
            looks = (
                f"probabilities, but it has no column for class {quoted(lacking[0])} "
                f"({n_rows:,} of the rows)"
            )
            return (
                values.reindex(columns=[*values, *lacking]),
                Kind.PROBABILITIES,
                looks,
            )
        return values, Kind.PROBABILITIES, "probabilities, in a column for each class"
    if lacking:
        return None
    if len(truth.classes) > 2:
        looks = (
            "a number for each class, but no probabilities. If they are logits, apply "
            "softmax to each row"
        )
        return values, Kind.OTHER, looks
    if not _are_one_model(name, values, truth):
        return None
    first, second = truth.classes
    gaps = values[first] - values[second]
    looks = "a score for each class, of which the difference is judged"
    return pd.DataFrame({first: gaps, second: -gaps}), Kind.MARGINS, looks


def _are_one_model(name: str, values: pd.DataFrame, truth: Truth) -> bool:
    """Whether each speaks for its own class. model_0 and model_1 may be two models."""
    columns = [values[label].astype(float) for label in truth.classes]
    places = pd.Series(truth.places, values.index)
    leanings = [
        np.sign(column.corr(places))
        if skill_of(column, truth.places) > truth.skill_by_luck
        else 0
        for column in columns
    ]
    if all(leanings):
        return leanings == [-1, 1]
    are_words = all(len(str(label).removesuffix(".0")) > 1 for label in truth.classes)
    if are_words or "logit" in name.lower():
        return True
    if values.nunique().min() == 1:  # One logit is often held at 0.
        return not are_probabilities(values.to_numpy())
    return bool(columns[0].corr(columns[1]) < -0.5)
