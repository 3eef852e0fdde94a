"""Class labels: which there are, which is positive, and what is no label."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from .limits import check_class_limit
from .rows import check_row_order
from .types import Array, Flags, Table


def distinct_labels(**columns: Array) -> list[Any]:
    """The sorted labels that occur in any of the columns, all of one kind."""
    found: dict[Hashable, str] = {}
    for name, column in columns.items():
        distinct = pd.unique(column)
        if pd.isna(distinct).any():
            raise ValueError(
                f"{name} has {pd.isna(column).sum()} missing labels. Drop those rows."
            )
        check_class_limit(name, len(distinct))
        found |= {plain(label): name for label in distinct}
    check_class_limit(" with ".join(columns), len(found))
    examples = {isinstance(label, str): label for label in found}
    if len(examples) > 1:
        text = examples[True]
        other = examples[False]
        raise ValueError(
            f"The labels have mixed types: str such as {text!r} in {found[text]}, and "
            f"{type(other).__name__} such as {other!r} in {found[other]}. Convert them "
            "to one type."
        )
    return sorted(found)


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


def check_labels(X: Table, y: Any, name: str = "y") -> Array:
    """One class label for each row of ``X``."""
    if y is None:
        raise ValueError(
            f"This classifier requires {name} to be passed, but the target "
            f"{name} is None."
        )
    check_row_order(**{"X": X, name: y})
    if isinstance(y, list | tuple):
        y = np.array(y, dtype=object)  # NumPy would turn NaN among text into "nan".
    labels = column_or_1d(np.asarray(y), warn=True)
    if len(labels) != X.shape[0]:
        raise ValueError(
            f"Found inconsistent numbers of samples: the table has {X.shape[0]} "
            f"rows but {name} has {len(labels)} labels."
        )
    if n_missing := pd.isna(labels).sum():
        raise ValueError(
            f"{name} contains NaN: {n_missing} of its labels are missing. "
            "Drop those rows or label them."
        )
    if labels.dtype == object and pd.api.types.infer_dtype(labels) != "string":
        if any(isinstance(label, str) for label in labels):
            raise ValueError(
                f"{name} mixes text with other types. Convert it with astype(str)."
            )
        labels = np.array(labels.tolist())
    if labels.dtype.kind == "f" and not (
        np.isfinite(labels).all() and (labels == np.round(labels)).all()
    ):
        raise ValueError(
            f"Unknown label type: {name} is continuous, but a classifier needs "
            "classes. Cut it into some, for instance with pandas.qcut."
        )
    return np.asarray(labels)
