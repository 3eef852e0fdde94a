"""Ordinary scikit-learn classifiers, wrapped to take the same tables as ours."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import validate_data

from .._base.amounts import as_floats, commonest_scale
from .._base.matching import MISSING_AS_TEXT, distinct_in_types_of
from .._base.tables import as_pandas
from .._base.types import Array, Floats
from .._base.unseen import TrainingValues, warn_of_surprises

# Rarer values share one column, so that an ID cannot make the table square.
_MOST_CATEGORIES = 100


def baselines() -> dict[str, Any]:
    """Six unfitted scikit-learn classifiers by name, ready for a nominal table.

    Each has scikit-learn's default settings, behind a step that one-hot encodes nominal
    columns and standardises numbers and dates. The one change is that logistic
    regression may take 1,000 steps.

    Returns
    -------
    dict of str to Pipeline
        New models named ``1-NN``, ``naive Bayes``, ``decision tree``,
        ``logistic regression``, ``bagging`` and ``random forest``.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> from rccnrs.experiments import baselines
    >>> X, y = datasets.load("weather")
    >>> baselines()["decision tree"].fit(X, y).score(X, y)
    1.0
    """
    models = {
        "1-NN": KNeighborsClassifier(1),
        "naive Bayes": BernoulliNB(),
        "decision tree": DecisionTreeClassifier(),
        "logistic regression": LogisticRegression(max_iter=1000),
        "bagging": BaggingClassifier(),
        "random forest": RandomForestClassifier(),
    }
    return {name: _behind_encoder(model) for name, model in models.items()}


def _behind_encoder(model: Any) -> Any:
    one_hot = OneHotEncoder(
        handle_unknown="ignore", max_categories=_MOST_CATEGORIES, sparse_output=False
    )
    amounts = make_pipeline(
        AsNumbers(), SimpleImputer(strategy="median"), StandardScaler()
    )
    columns = make_column_transformer(
        (amounts, holds_amounts), remainder=make_pipeline(AsText(), one_hot)
    )
    return make_pipeline(FunctionTransformer(_as_frame), columns, model)


def _as_frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(as_pandas(X)).infer_objects()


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


def _as_text(X: pd.DataFrame) -> NDArray[np.str_]:
    """What pipelines from the first release hold in place of ``AsText``."""
    return np.asarray(X.to_numpy(dtype=object, na_value=""), dtype=str)
