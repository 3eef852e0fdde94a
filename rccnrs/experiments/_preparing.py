"""The steps that turn any column into what scikit-learn's encoders take."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from .._base.amounts import as_floats, commonest_scale
from .._base.matching import MISSING_AS_TEXT, distinct_in_types_of
from .._base.types import Array, Floats
from .._base.unseen import TrainingValues, warn_of_surprises


def holds_amounts(X: pd.DataFrame) -> list[bool]:
    """For each column, whether it is to be standardised and not one-hot encoded."""
    kinds = {"integer", "floating", "mixed-integer-float", "decimal"}
    kinds |= {"date", "datetime", "datetime64", "timedelta", "timedelta64"}
    # An empty column has a numeric type, though it may later turn out to hold text.
    return [
        pd.api.types.infer_dtype(column) in kinds and bool(column.notna().any())
        for _, column in X.items()
    ]


class AsNumbers(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Numbers, dates and durations as floats, whatever type they later come in."""

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        validate_data(self, X, skip_check_array=True)
        self.scales_ = [commonest_scale(_distinct(column)) for _, column in X.items()]
        return self

    def transform(self, X: pd.DataFrame) -> Floats:
        columns = []
        for (name, column), scale in zip(X.items(), self.scales_, strict=True):
            places, _ = pd.factorize(column)
            distinct = _distinct(column)
            floats = as_floats(distinct, scale, read_text=True)
            unread = set(distinct[np.isnan(floats)].tolist()) - MISSING_AS_TEXT
            if unread:
                raise ValueError(
                    f"Column {name!r} held a {scale} in each training row, but now "
                    f"holds {unread.pop()!r}. If that means missing, make it NaN."
                )
            columns.append(np.append(floats, np.nan)[places])
        return np.column_stack(columns)


class AsText(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Every value as text, spelt as it was in training: 2.0 is "2" if that was."""

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        validate_data(self, X, skip_check_array=True)
        self.counts_ = [
            column.astype(object).value_counts(dropna=False) for _, column in X.items()
        ]
        return self

    def transform(self, X: pd.DataFrame) -> NDArray[np.str_]:
        columns, surprises = [], {}
        for counts, (name, column) in zip(self.counts_, X.items(), strict=True):
            known = pd.Series(counts.index, dtype=object, name=name)
            values, places = distinct_in_types_of(known, column)
            texts = ["" if value is None else value for value in values]
            columns.append(np.fromiter(texts, dtype=object).astype(str)[places])
            if surprise := _surprise(counts, values, places):
                surprises[name] = surprise
        warn_of_surprises(surprises)
        return np.column_stack(columns)


def _surprise(counts: pd.Series, values: Array, places: Array) -> str | None:
    """What is wrong with a new column, given the ``counts`` of training's values."""
    known = set(counts.index)
    n_rows = np.bincount(places, minlength=len(values))
    is_given = pd.notna(values) & (n_rows > 0)
    is_unseen = is_given & np.array([value not in known for value in values])
    if not is_unseen.any():
        return None
    seen = counts[counts.index.notna()]
    training = TrainingValues(seen.index, seen.sum(), (seen == 1).sum())
    return training.surprise(
        list(values[is_unseen]), n_rows[is_unseen].sum(), n_rows[is_given].sum()
    )


def _distinct(column: pd.Series) -> Array:
    _, distinct = pd.factorize(column)
    return np.asarray(distinct, None if distinct.dtype.kind in "iuf" else object)


def as_text(X: pd.DataFrame) -> NDArray[np.str_]:
    return np.asarray(X.to_numpy(dtype=object, na_value=""), dtype=str)
