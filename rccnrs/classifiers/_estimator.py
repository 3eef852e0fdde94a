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
        """The share of the rows of ``X``, or of their weight, predicted as in ``y``."""
        predicted = self.predict(X)
        check_row_order(X=X, y=y, sample_weight=sample_weight)
        truth = check_labels(X, y, known=self.classes_)
        (hits,), weights = as_weighted_columns(sample_weight, y=predicted == truth)
        return float(np.average(hits, weights=weights))
