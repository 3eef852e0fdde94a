"""What every classifier here shares: a fit that cannot half happen, and a score."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from .._base.columns import as_weighted_columns
from .._base.labels import check_labels
from .._base.rows import check_row_order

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

        Examples
        --------
        >>> from rccnrs import RCCNRSClassifier, datasets
        >>> X, y = datasets.load("voting")
        >>> model = RCCNRSClassifier().fit(X[:300], y[:300])
        >>> round(model.score(X[300:], y[300:]), 2)
        0.89
        """
        predicted = self.predict(X)
        check_row_order(X=X, y=y, sample_weight=sample_weight)
        truth = check_labels(X, y, known=self.classes_)
        (hits,), weights = as_weighted_columns(sample_weight, y=predicted == truth)
        return float(np.average(hits, weights=weights))
