"""Checks on labels, scores and weights, with errors that say what to do."""

from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._results import Floats

Array = NDArray[Any]
Flags = NDArray[np.bool_]

MAX_CLASSES = 10_000


def as_columns(**named: Any) -> list[Array]:
    """The arguments as 1-D arrays whose rows correspond. None is passed through."""
    given = {name: values for name, values in named.items() if values is not None}
    columns = {name: _as_column(name, values) for name, values in given.items()}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(c)}" for name, c in columns.items())
        raise ValueError(f"The inputs must have the same length, but {lengths}.")
    indexed = [n for n, v in given.items() if isinstance(v, pd.Series | pd.DataFrame)]
    for one, other in combinations(indexed, 2):
        first, second = given[one].index, given[other].index
        if not first.equals(second) and first.isin(second).all():
            raise ValueError(
                f"{one} and {other} have the same index in different orders. Align "
                f"them first, for instance with {other}.loc[{one}.index]."
            )
    return [columns.get(name) for name in named]  # type: ignore[misc]


def _as_column(name: str, values: Any) -> Array:
    column = np.asarray(values)
    if column.dtype.kind in "US" and not isinstance(values, np.ndarray):
        column = np.array(values, dtype=object)  # NumPy made text of any 1 or NaN.
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(
            f"{name} must hold one value for each row, but has shape {column.shape}. "
            "From predict_proba, pass the positive class's column."
        )
    if len(column) == 0:
        raise ValueError(f"{name} is empty.")
    return column


def as_numbers(name: str, values: Array) -> Array:
    """``values`` in a numeric dtype, their own if possible, with none missing."""
    if n_missing := np.count_nonzero(pd.isna(values)):
        raise ValueError(
            f"{name} holds {n_missing} NaN among its {values.size} values. "
            "Drop those rows or fill them in."
        )
    if values.dtype.kind in "iuf":
        return values
    try:
        return values.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}.") from None


def as_amounts(name: str, values: Array) -> Array:
    """Counts or weights: finite, not negative, and not all zero."""
    values = as_numbers(name, values)
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise ValueError(f"{name} must be finite, not negative, and not all zero.")
    return values


def as_weights(values: Array | None) -> Floats | None:
    return None if values is None else as_amounts("sample_weight", values).astype(float)


def distinct_labels(**columns: Array) -> list[Any]:
    """The sorted labels that occur in any of the columns, all of one kind."""
    found: dict[Hashable, str] = {}
    for name, column in columns.items():
        distinct = pd.unique(column)
        if pd.isna(distinct).any():
            raise ValueError(
                f"{name} has {pd.isna(column).sum()} missing labels. Drop those rows."
            )
        refuse_many_classes(name, len(distinct))
        found |= {plain(label): name for label in distinct}
    refuse_many_classes(" with ".join(columns), len(found))
    examples = {isinstance(label, str): label for label in found}
    if len(examples) > 1:
        text, other = examples[True], examples[False]
        raise ValueError(
            f"The labels have mixed types: str such as {text!r} in {found[text]}, and "
            f"{type(other).__name__} such as {other!r} in {found[other]}. Convert them "
            "to one type."
        )
    return sorted(found)


def refuse_many_classes(name: str, n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise ValueError(
            f"{name} has {n_classes:,} distinct labels, and the limit is "
            f"{MAX_CLASSES:,}. If they are continuous scores, apply a cut-off first or "
            "pass them to sweep as scores; otherwise merge the rare classes."
        )


def refuse_scores_as_labels(labels: Iterable[Any]) -> None:
    for label in labels:
        # Halves are let through, since rating scales use them.
        if isinstance(label, float) and (2 * label) % 1 != 0:
            raise ValueError(
                f"Labels such as {label!r} look like continuous scores. Apply a "
                "cut-off first, or use sweep. If they are classes, list them in labels."
            )


def plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def positive_label(labels: list[Any], pos_label: Any) -> Any:
    """``pos_label``, or the only default that is no guess."""
    if pos_label is None:
        if not (set(labels) <= {0, 1} or set(labels) <= {-1, 1}):
            raise ValueError(
                f"Say which of {labels[:10]} is the positive class with pos_label. "
                "Only 0/1, -1/1 and booleans have a default."
            )
        return 1
    lone_negative = len(labels) == 1 and isinstance(pos_label, str) == isinstance(
        labels[0], str
    )
    if pos_label not in labels and not lone_negative:
        raise ValueError(f"pos_label={pos_label!r} is not one of {labels[:10]}.")
    return plain(pos_label)


def find_positives(y_true: Array, pos_label: Any) -> tuple[Flags, Any]:
    """Which rows of a two-class column are positive, and the label that they have."""
    labels = distinct_labels(y_true=y_true)
    if len(labels) > 2:
        raise ValueError(
            f"y_true must have two classes but has {len(labels)}, such as "
            f"{labels[:5]}. For one class against the rest, pass y_true == that class. "
            "If these are scores, the labels go first."
        )
    pos_label = positive_label(labels, pos_label)
    return np.asarray(y_true == pos_label), pos_label


def as_ratings(ratings: Any) -> Array:
    """A table of subjects × raters, with at least two of each."""
    listed = isinstance(ratings, list | tuple)
    table = np.array(ratings, dtype=object) if listed else np.asarray(ratings)
    if table.ndim != 2 or min(table.shape) < 2:
        raise ValueError(
            "ratings must be a table with a row for each subject and a column for each "
            f"rater, at least 2 × 2, but its shape is {table.shape}."
        )
    return table
