"""What every classifier here shares: checked input, a whole fit, and a score."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from ..._base.columns import as_weighted_columns
from ..._base.labels import check_labels
from ..._base.tables import as_table, check_row_order
from ..._base.types import Array, Ints, Table

Fit = TypeVar("Fit", bound=Callable[..., Any])


def all_or_nothing(fit: Fit) -> Fit:
    """Make a ``fit`` that fails, or is interrupted, leave the estimator as it was."""

    @wraps(fit)
    def fit_a_copy(self: Any, *arguments: Any, **options: Any) -> Any:
        draft = copy(self)
        fit(draft, *arguments, **options)
        self.__dict__ = draft.__dict__
        return self

    return cast(Fit, fit_a_copy)


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def score(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> float:
        """The share of the rows of ``X``, or of their weight, predicted as in ``y``.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.
        y : array-like of shape (n_rows,)
            Each row's true class.
        sample_weight : array-like of shape (n_rows,), default=None
            What each row counts for. None counts every row once.

        Returns
        -------
        float
            The accuracy, from 0 to 1.
        """
        predicted = self.predict(X)
        check_row_order(X=X, y=y, sample_weight=sample_weight)
        truth = check_labels(X, y, known=self.classes_)
        (hits,), weights = as_weighted_columns(sample_weight, y=predicted == truth)
        return float(np.average(hits, weights=weights))


def check_table(estimator: Any, X: Any, *, reset: bool, sparse: bool = False) -> Table:
    """``X`` as a DataFrame or 2-D array, with every value left as it came."""
    table = as_table(X)
    if table.shape == (0,):
        raise ValueError("The table is empty: it has no rows.")
    if not isinstance(table, pd.DataFrame):
        table = check_array(
            table,
            accept_sparse="csr" if sparse else False,
            dtype=None,
            ensure_all_finite=False,
            estimator=estimator,
        )
    elif table.empty:
        n_rows, n_columns = table.shape
        raise ValueError(
            f"The table is empty: it has {n_rows} rows and {n_columns} columns."
        )
    try:
        validate_data(estimator, table, reset=reset, skip_check_array=True)
    except ValueError as error:
        if reset or not hasattr(estimator, "feature_names_in_"):
            raise
        names = estimator.feature_names_in_.tolist()
        raise ValueError(f"{error}\nPass the columns {names}.") from None
    _check_column_order(estimator, table, reset)
    return table


def _check_column_order(estimator: Any, table: Table, reset: bool) -> None:
    """scikit-learn checks only names that are text, and so not years, for instance."""
    names = list(table.columns) if isinstance(table, pd.DataFrame) else []
    if reset:
        estimator._column_names = names
    fitted = getattr(estimator, "_column_names", names)
    if names != fitted and set(names) == set(fitted):
        raise ValueError(
            "The columns must be in the same order as they were in fit. Pass the "
            f"columns {fitted}."
        )


def check_training_data(
    estimator: Any, X: Any, y: Any, *, sparse: bool = False
) -> tuple[Table, Array, Ints]:
    """The checked table, the sorted classes, and each row's place among the classes."""
    table = check_table(estimator, X, reset=True, sparse=sparse)
    return table, *number_classes(check_labels(X, y))


def number_classes(y: Array) -> tuple[Array, NDArray[np.int32]]:
    """The sorted classes, and each label's place among them."""
    labels, classes = pd.factorize(y, sort=True)
    return classes.astype(y.dtype), labels.astype(np.int32)


def with_nominal_input(tags: Any) -> Any:
    """Declare to scikit-learn that categories, text and missing values are welcome."""
    accepted = tags.input_tags
    accepted.categorical = accepted.string = accepted.allow_nan = True
    return tags
