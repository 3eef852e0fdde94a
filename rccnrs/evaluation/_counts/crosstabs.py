"""Reading a table of counts by what it says of itself: labels, axes and totals."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..._base.columns import as_numbers, declared_order
from ..._base.labels import distinct_labels, plain
from ..._base.text import words_in
from ..._base.types import Array

_TOTALS = {"all", "grand total", "overall", "sum", "total", "totals"}
_PREDICTED = {"forecast", "guess", "hat", "pred", "preds", "yhat", "ypred"}
_PREDICTED |= {"predict", "predicted", "prediction", "predictions"}
_TRUE = {"actual", "actuals", "gold", "observed", "reference", "true", "truth", "ytrue"}

Order = Literal["chosen", "doubtful", "none"]


def read_crosstab(
    frame: pd.DataFrame, labels: list[Any] | None
) -> tuple[Array, list[Any]]:
    """The square table of counts, with true classes as rows, and its classes."""
    frame = without_totals(with_truth_in_rows(frame), keep=labels or [])
    frame = _with_both_sides_named(frame)
    if labels is not None:
        frame = frame.set_axis(_spelt_as_in(labels, frame.index), axis=0)
        frame = frame.set_axis(_spelt_as_in(labels, frame.columns), axis=1)
    rows, columns = _labels_along(frame.index), _labels_along(frame.columns)
    if labels is not None and {*rows, *columns} <= set(labels):
        return _arranged(frame, labels), labels

    if set(rows).isdisjoint(columns):
        _check_read_by_position(rows, columns, labels)
        return frame.to_numpy(), labels or []
    _refuse_stray_margin(rows, columns)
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
    named_row = _ends_in_a_total(frame.index, keep)
    named_column = _ends_in_a_total(frame.columns, keep)
    if not (named_row or named_column):
        return frame
    counts = as_numbers("counts", frame.to_numpy())
    if named_row and not _last_row_sums(counts):
        return frame  # It is a class that happens to have such a name.
    if named_column and not _last_row_sums(counts.T):
        return frame
    return frame.iloc[: -1 if named_row else None, : -1 if named_column else None]


def refuse_totals(counts: Array, last_label: Any) -> None:
    """Margins that only their arithmetic gives away."""
    if len(counts) > 2 and _last_row_sums(counts) and _last_row_sums(counts.T):
        raise ValueError(
            f"The last row and column of counts are the sums of the others, so they "
            f"may be totals. If so, drop them. If {last_label!r} is a class, list "
            "every class in labels."
        )


def judge_order(frame: pd.DataFrame, classes: list[Any]) -> Order:
    """Whether someone chose the order of a crosstab's classes, or pandas did."""
    if len(classes) <= 2 or not isinstance(classes[0], str):
        return "chosen"
    if frame.attrs.get("order") == classes:  # It came from ConfusionMatrix.to_frame.
        return "chosen"
    if any(declared_order(axis) == classes for axis in frame.axes):
        return "chosen"
    # pandas names the axes of what it counts. Without names, it may have been typed.
    was_counted = frame.index.name is not None
    if classes == sorted(classes):
        return "none" if was_counted else "doubtful"
    rows = [label for label in frame.index if label in frame.columns]
    columns = [label for label in frame.columns if label in frame.index]
    return "doubtful" if was_counted and rows != columns else "chosen"


def _is_numbering(axis: pd.Index) -> bool:
    """Whether this is only the default of pandas or polars, which names no class."""
    if isinstance(axis, pd.RangeIndex):
        return (axis.start, axis.step) == (0, 1) and axis.name is None
    return list(axis) == [f"column_{place}" for place in range(len(axis))]


def _evidence_of_truth(axis: pd.Index) -> int:
    """1 if the axis calls itself the truth, -1 if the predictions, and otherwise 0."""
    words = set(words_in(axis.name))
    if len(axis) > 1:
        words |= set.intersection(*(set(words_in(label)) for label in axis))
    return bool(words & _TRUE) - bool(words & _PREDICTED)


def _names_a_total(label: Any) -> bool:
    return isinstance(label, str) and label.strip().lower() in _TOTALS


def _ends_in_a_total(axis: pd.Index, keep: Collection[Any]) -> bool:
    *others, last = axis
    is_the_only_text = isinstance(last, str) and not any(
        isinstance(o, str) for o in others
    )
    return (
        bool(others) and last not in keep and (_names_a_total(last) or is_the_only_text)
    )


def _refuse_stray_margin(rows: list[Any], columns: list[Any]) -> None:
    for label in set(rows) ^ set(columns):
        if _names_a_total(label):
            raise ValueError(
                f"counts has {label!r} on one side only, and it is not the sum of the "
                "others. If it is a margin, drop it. If it is a class, list every "
                "class in labels."
            )


def _last_row_sums(counts: Array) -> bool:
    return bool(np.allclose(counts[:-1].sum(axis=0), counts[-1], rtol=1e-9, atol=0))


def _labels_along(axis: pd.Index) -> list[Any]:
    labels = [plain(label) for label in axis]
    if len(set(labels)) < len(labels):
        raise ValueError("counts names a class twice on one side. Add the two up.")
    return labels


def _with_both_sides_named(frame: pd.DataFrame) -> pd.DataFrame:
    """If only one side of a square table names the classes, the other follows it."""
    if frame.shape[0] != frame.shape[1] or set(frame.index) == set(frame.columns):
        return frame
    if _is_numbering(frame.index):
        return frame.set_axis(frame.columns, axis=0)
    if _is_numbering(frame.columns):
        return frame.set_axis(frame.index, axis=1)
    return frame


def _spelt_as_in(labels: list[Any], axis: pd.Index) -> pd.Index:
    """``axis`` spelt as ``labels`` is, if it has "No" or "actual no" for "no"."""
    if set(axis) <= set(labels):
        return axis
    label_of = {tuple(words_in(label)): label for label in labels}
    keys = [tuple(words_in(label)) for label in axis]
    shared = set.intersection(*map(set, keys)) & (_TRUE | _PREDICTED)
    if len(axis) > 1:
        keys = [tuple(word for word in key if word not in shared) for key in keys]
    are_distinct = len(label_of) == len(labels) and len(set(keys)) == len(keys)
    if not are_distinct or not set(keys) <= set(label_of):
        return axis
    return pd.Index([label_of[key] for key in keys], dtype=object)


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
                "the other side has other names. Name both sides alike."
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
