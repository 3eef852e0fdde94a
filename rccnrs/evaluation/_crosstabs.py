"""Reading a table of counts by what it says of itself: labels, axes and totals."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from .._base.columns import as_numbers, declared_order
from .._base.labels import distinct_labels, plain
from .._base.types import Array
from .._base.warn import warn_caller

_TOTALS = {"all", "total", "totals", "sum", "grand total"}
_PREDICTED = re.compile(r"pred|guess|forecast|(\b|_)y?_?hat\b")
_TRUE = re.compile(r"true|truth|actual|observed|reference|gold|y_test")


def read_crosstab(
    frame: pd.DataFrame, labels: list[Any] | None
) -> tuple[Array, list[Any]]:
    """The square table of counts, with true classes as rows, and its classes."""
    frame = without_totals(with_truth_in_rows(frame), keep=labels or [])
    rows, columns = _labels_along(frame.index), _labels_along(frame.columns)
    if labels is not None and {*rows, *columns} <= set(labels):
        return _arranged(frame, labels), labels

    if not _axes_share_labels(frame):
        _check_read_by_position(rows, columns, labels)
        return frame.to_numpy(), labels or []
    classes = _classes_of(frame)
    if labels is None:
        return _arranged(frame, classes), classes
    if set(labels).isdisjoint(classes):  # They are new names, in the table's order.
        return _arranged(frame, classes), labels
    unlisted = [label for label in classes if label not in labels]
    raise ValueError(f"labels leaves out {unlisted[:10]}. List every class.")


def has_labels(frame: pd.DataFrame) -> bool:
    return not (_is_numbering(frame.index) and _is_numbering(frame.columns))


def with_truth_in_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """``frame``, transposed if its axes say that the rows are the predictions."""
    is_reversed = _evidence_of_truth(frame.index) < _evidence_of_truth(frame.columns)
    return frame.T if is_reversed else frame


def without_totals(frame: pd.DataFrame, keep: Collection[Any] = ()) -> pd.DataFrame:
    """``frame`` without the margins that ``pandas.crosstab`` can add."""
    last_row, last_column = frame.index[-1], frame.columns[-1]
    named_row = _names_a_total(last_row) and last_row not in keep
    named_column = _names_a_total(last_column) and last_column not in keep
    if not (named_row or named_column):
        return frame

    counts = as_numbers("counts", frame.to_numpy())
    row_is_right = not named_row or _last_row_sums(counts)
    column_is_right = not named_column or _last_row_sums(counts.T)
    if row_is_right and column_is_right:
        return frame.iloc[: -1 if named_row else None, : -1 if named_column else None]
    if named_row and named_column:
        return frame  # It is a class that happens to have such a name.
    raise ValueError(
        f"counts has {last_row if named_row else last_column!r} on one side only, and "
        "it is not the sum of the others. If it is a margin, drop it. If it is a "
        "class, list every class in labels."
    )


def warn_of_totals(counts: Array, last_label: Any) -> None:
    """Warn of margins that only their arithmetic gives away."""
    if len(counts) > 2 and _last_row_sums(counts) and _last_row_sums(counts.T):
        warn_caller(
            f"The last row and column of counts are the sums of the others, but they "
            f"are taken for a class, {last_label!r}. If they are totals, drop them. If "
            "they are a class, list every class in labels."
        )


def order_was_chosen(frame: pd.DataFrame, classes: list[Any]) -> bool:
    """Whether the order of the classes is more than the alphabet's."""
    is_text = isinstance(classes[0], str)
    if len(classes) <= 2 or not is_text:
        return True
    if any(declared_order(axis) == classes for axis in frame.axes):
        return True
    return classes != sorted(classes)


def _is_numbering(axis: pd.Index) -> bool:
    """Whether this is only pandas' default, which names no class."""
    is_range = isinstance(axis, pd.RangeIndex) and (axis.start, axis.step) == (0, 1)
    return is_range and axis.name is None


def _evidence_of_truth(axis: pd.Index) -> int:
    """1 if the axis calls itself the truth, -1 if the predictions, and otherwise 0."""
    for pattern, evidence in [(_PREDICTED, -1), (_TRUE, 1)]:
        in_name = pattern.search(str(axis.name).lower())
        in_each_label = len(axis) > 1 and all(
            pattern.search(str(label).lower()) for label in axis
        )
        if in_name or in_each_label:
            return evidence
    return 0


def _names_a_total(label: Any) -> bool:
    return isinstance(label, str) and label.strip().lower() in _TOTALS


def _last_row_sums(counts: Array) -> bool:
    return bool(np.allclose(counts[:-1].sum(axis=0), counts[-1], rtol=1e-9, atol=0))


def _labels_along(axis: pd.Index) -> list[Any]:
    labels = [plain(label) for label in axis]
    if len(set(labels)) < len(labels):
        raise ValueError("counts names a class twice on one side. Add the two up.")
    return labels


def _axes_share_labels(frame: pd.DataFrame) -> bool:
    rows, columns = set(frame.index), set(frame.columns)
    if _is_numbering(frame.index) or _is_numbering(frame.columns):
        return rows == columns
    return not rows.isdisjoint(columns)


def _check_read_by_position(
    rows: list[Any], columns: list[Any], labels: list[Any] | None
) -> None:
    if labels is None:
        raise ValueError(
            f"The rows of counts are called {rows[:3]} and its columns {columns[:3]}, "
            "so it is unclear which belong together. Name them alike, or if they are "
            "in one order, pass labels in that order."
        )
    for side in (rows, columns):
        if set(side) == set(labels) and side != labels:
            raise ValueError(
                f"One side of counts is in the order {side[:10]}, unlike labels, and "
                "the other side names no class. Name both sides."
            )


def _classes_of(frame: pd.DataFrame) -> list[Any]:
    rows, columns = list(frame.index), list(frame.columns)
    every = distinct_labels(counts=np.fromiter(rows + columns, dtype=object))
    declared = [declared_order(axis) or [] for axis in frame.axes]
    for order in (*declared, rows, columns):
        if set(every) <= set(order):
            return [plain(label) for label in order]
    return every


def _arranged(frame: pd.DataFrame, classes: list[Any]) -> Array:
    """The counts in the order of ``classes``, with zeros for those that it lacks."""
    place = {label: position for position, label in enumerate(classes)}
    rows = [place[label] for label in frame.index]
    columns = [place[label] for label in frame.columns]
    given = as_numbers("counts", frame.to_numpy())
    counts = np.zeros((len(classes), len(classes)), given.dtype)
    counts[np.ix_(rows, columns)] = given
    return counts
