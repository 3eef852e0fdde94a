"""Class labels: which there are, which is positive, and what is no label."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from .columns import refuse_several_labels
from .limits import check_class_limit
from .matching import look_alikes, show_look_alikes
from .tables import as_pandas, as_table, check_row_order
from .text import quoted
from .types import Array, Flags
from .warn import warn_caller


def is_blank(label: object) -> bool:
    """Whether this is text that stands where a label is missing."""
    return isinstance(label, str) and label.strip() in ("", "nan", "<NA>")


def find_gaps(column: Array) -> Flags:
    """Which values are missing, or are blank text."""
    if column.dtype.kind not in "OU":
        return np.asarray(pd.isna(column))
    codes, distinct = pd.factorize(column)
    # A missing value has the code -1, which picks the True at the end.
    return np.asarray(np.array([*map(is_blank, distinct), True])[codes])


def distinct_labels(listed: Collection[Any] = (), /, **columns: Array) -> list[Any]:
    """The sorted labels that occur in any of the columns, all of one kind.

    ``listed`` are labels that the user has named as classes, and so are not doubted.
    """
    by_column = {}
    for name, column in columns.items():
        distinct = pd.unique(column)
        if pd.isna(distinct).any():
            raise _missing_labels(name, pd.isna(column).sum())
        check_class_limit(name, len(distinct))
        by_column[name] = [plain(label) for label in distinct]

    column_of = {label: name for name, labels in by_column.items() for label in labels}
    _check_one_type(column_of)
    for label, name in column_of.items():
        if is_blank(label) and label not in listed:
            _report_blank(name, columns[name], label, n_labels=len(column_of))
    unlisted = set(column_of) - set(listed)
    if len(columns) > 1:
        refuse_scores_as_labels(unlisted)
    if unlisted:
        _check_spelling(by_column)
    return sorted(column_of)


def describe_classes(labels: Any) -> str:
    """With the rarest, since one class too many is often a slip in typing."""
    sizes = pd.Series(labels).value_counts()
    return (
        f"{len(sizes):,} classes, the rarest being {quoted(sizes.index[-1])} "
        f"({sizes.iloc[-1]:,} of the rows)"
    )


def _missing_labels(name: str, n_missing: int, detail: str = "") -> ValueError:
    return ValueError(
        f"{name} has {n_missing} missing labels{detail}. Drop those rows."
    )


def _check_one_type(column_of: dict[Any, str]) -> None:
    texts = [label for label in column_of if isinstance(label, str)]
    others = [label for label in column_of if not isinstance(label, str)]
    if texts and others:
        text, other = texts[0], others[0]
        raise ValueError(
            f"The labels have mixed types: str such as {text!r} in {column_of[text]}, "
            f"and {type(other).__name__} such as {other!r} in {column_of[other]}. "
            "Convert them to one type."
        )


def _report_blank(name: str, column: Array, blank: str, n_labels: int) -> None:
    if n_labels > 2:
        detail = f", written as {blank!r} (if that is a class, give it a name)"
        raise _missing_labels(name, int(np.sum(column == blank)), detail)
    # Beside a single other label, a blank is as likely to be a box left unticked.
    warn_caller(
        f"{name} has the blank label {blank!r}, which is taken for a class. If it "
        "means missing, drop those rows. If it is a class, give it a name."
    )


def _check_spelling(by_column: dict[str, list[Any]]) -> None:
    """Labels that should be equal may be written in two ways."""
    (first, truth), *others = by_column.items()

    def are_true_classes(texts: list[str]) -> bool:
        # "a" and "A" are two classes to a reader of handwriting.
        in_case_only = len({text.casefold() for text in texts}) == 1
        return in_case_only and len(texts[0]) == 1 and set(texts) <= set(truth)

    everywhere = [label for labels in by_column.values() for label in labels]
    slips = [texts for texts in look_alikes(everywhere) if not are_true_classes(texts)]
    if slips:
        raise ValueError(
            f"Some labels look alike: {show_look_alikes(slips)}. If they are one "
            "class, write them alike. If not, give them clearly different names."
        )
    for name, labels in others:
        if len(truth) > 1 and set(truth).isdisjoint(labels):
            warn_caller(
                f"{first} and {name} share no label: one has {truth[:3]} and the other "
                f"{labels[:3]}. No row can agree. Write the classes alike in both."
            )


def refuse_scores_as_labels(labels: Iterable[Any]) -> None:
    for label in labels:
        # Halves are let through, since rating scales use them.
        if isinstance(label, float | Decimal) and (2 * label) % 1 != 0:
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


def other_label(y_true: Array, positive: Flags) -> Any:
    """The class of the rows that are not positive, or None if there are none."""
    first = int(positive.argmin())
    return None if positive[first] else plain(y_true[first])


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


def check_labels(X: Any, y: Any, name: str = "y", known: Array | None = None) -> Array:
    """One class label for each row of ``X``, which is the table as the user gave it.

    ``known`` are the classes of a fitted model, with which the labels will be compared.
    """
    if y is None:
        raise ValueError(
            f"This classifier requires {name} to be passed, but the target "
            f"{name} is None."
        )
    check_row_order(**{"X": X, name: y})
    refuse_several_labels(name, as_pandas(y))
    labels = column_or_1d(np.asarray(as_table(y)), warn=True)
    n_rows = as_table(X).shape[0]
    if len(labels) != n_rows:
        raise ValueError(
            f"Found inconsistent numbers of samples: the table has {n_rows} "
            f"rows but {name} has {len(labels)} labels."
        )
    n_missing = pd.isna(labels).sum()
    if n_missing:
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
    if _are_continuous(labels):
        raise ValueError(
            f"Unknown label type: {name} is continuous, but a classifier needs "
            f"classes. Cut it into some, as with pandas.qcut({name}, 4, labels=False)."
        )
    if known is None:
        distinct_labels(**{name: labels})
    else:
        compare_with_classes(known, name, labels)
    return np.asarray(labels)


def compare_with_classes(classes: Array, name: str, labels: Array) -> None:
    """Refuse, or warn of, labels that are not written as a model's classes are."""
    distinct_labels(classes.tolist(), **{"classes_": classes, name: labels})


def _are_continuous(labels: Array) -> bool:
    if pd.api.types.infer_dtype(labels) not in ("floating", "decimal"):
        return False
    numbers = labels.astype(float)
    return not (np.isfinite(numbers).all() and (numbers == np.round(numbers)).all())
