"""ERC3: adopt the unlabelled rows on which the members agree, and refit."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._base.tables import stack_rows, take_rows
from .._base.types import Array, Ints, Positions
from .._base.warn import warn_caller
from ._engine.committee import FoldEnsemble
from ._engine.encoding import EncodedTable
from ._engine.estimator import all_or_nothing
from ._engine.trainers import with_threads


def _base_has(method: str) -> Callable[[Any], bool]:
    return lambda ensemble: hasattr(ensemble._base(), method)


class ERC3Classifier(FoldEnsemble):
    """One model, trained also on the unlabelled rows that k members agree on.

    It is transductive: :meth:`fit` takes the rows to be classified, never their
    labels. This is the third strategy of Wang, Gu, Min and Sun,
    *Representative-based cross-validation classification*.

    A ``Pipeline`` transforms ``X`` but not ``X_unlabeled``. So put any encoder or
    scaler inside: ``ERC3Classifier(make_pipeline(encoder, model))``.

    Parameters
    ----------
    estimator : classifier or None, default=None
        Any scikit-learn classifier; None means :class:`RCCNRSClassifier`.
    n_folds : int, default=5
        The number of folds, k.
    random_state : int, RandomState or None, default=0
        Seeds the shuffle into folds, and ``estimator`` if that has no seed.
    n_jobs : int or None, default=None
        Threads over members; None means 1, unless ``joblib.parallel_config`` says
        otherwise. It replaces an RCCNRS member's own, and never changes a result.
    adopt_share : float, default=1.0
        The share of each class's unanimous rows to adopt, taking first those that
        the members are most confident of. The paper adopts them all.

    Attributes
    ----------
    classes_ : ndarray
        The class labels, sorted.
    estimators_ : list
        The k fitted members.
    folds_ : list of ndarray
        For each member, the positions of the rows that it did not train on.
    adopted_indices_ : ndarray
        Positions in ``X_unlabeled`` of the adopted rows.
    adopted_labels_ : ndarray
        The labels that the members gave them.
    estimator_ : classifier
        The model that predicts, fitted on ``X`` followed by the adopted rows.

    Examples
    --------
    >>> from rccnrs import ERC3Classifier, datasets
    >>> X, y = datasets.load("voting")
    >>> model = ERC3Classifier().fit(X[:100], y[:100], X_unlabeled=X[100:])
    >>> len(model.adopted_indices_), len(X[100:])
    (294, 335)
    """

    def __init__(
        self,
        estimator: Any = None,
        n_folds: int = 5,
        random_state: Any = 0,
        *,
        n_jobs: int | None = None,
        adopt_share: float = 1.0,
    ) -> None:
        super().__init__(estimator, n_folds, random_state, n_jobs=n_jobs)
        self.adopt_share = adopt_share

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, X_unlabeled: Any = None) -> Self:
        """Fit the members, let them label ``X_unlabeled``, and fit the final model.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The training rows.
        y : array-like of shape (n_rows,)
            Each row's class.
        X_unlabeled : DataFrame or array-like, default=None
            The rows to be classified, with the same columns as ``X``. Without them
            nothing is adopted, and there is a warning.

        Returns
        -------
        ERC3Classifier
            This model, now fitted.

        Examples
        --------
        >>> from rccnrs import ERC3Classifier, datasets
        >>> X, y = datasets.load("voting")
        >>> model = ERC3Classifier().fit(X[:100], y[:100], X_unlabeled=X[-4:])
        >>> model.adopted_indices_.tolist(), model.adopted_labels_.tolist()
        ([0, 1, 2, 3], ['democrat', 'republican', 'republican', 'republican'])
        """
        X, labels = self._start_fit(X, y)
        self._check_adopt_share()
        self._fit_members(self._trainer.learn_table(X), labels)

        if X_unlabeled is None:
            warn_caller(
                "Without X_unlabeled, ERC3 adopts nothing and equals its base "
                "estimator. Pass the rows to be classified as X_unlabeled."
            )
            self.adopted_indices_ = np.zeros(0, np.intp)
            self.adopted_labels_ = self.classes_[:0]
        else:
            X_unlabeled = self._check_companion("X_unlabeled", X_unlabeled, X)
            new_labels = self._adopt(self._trainer.prepare(X_unlabeled))
            if len(new_labels):
                X = stack_rows(X, take_rows(X_unlabeled, self.adopted_indices_))
                labels = np.concatenate([labels, new_labels])

        # A fresh fit, since the adopted rows may bring values not seen before.
        final = with_threads(clone(self._trainer.template), self.n_jobs)
        self.estimator_ = final.fit(X, self.classes_[labels])
        return self

    def predict(self, X: Any) -> Array:
        """The final model's prediction.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows,)
            One of ``classes_`` for each row.
        """
        return self._ask("predict", X)

    @available_if(_base_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """The final model's probabilities.

        This method exists only if ``estimator`` has it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            A column for each class, in the order of ``classes_``.
        """
        return self._ask("predict_proba", X)

    @available_if(_base_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        """The final model's scores.

        This method exists only if ``estimator`` has it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows,) or (n_rows, n_classes)
            What the final model's own method returns. For RCCNRS, two classes give one
            score for each row, which is positive for ``classes_[1]``. More classes give
            a column each, in the order of ``classes_``.
        """
        return self._ask("decision_function", X)

    def _ask(self, method: str, X: Any) -> Array:
        check_is_fitted(self, "estimator_")
        return np.asarray(getattr(self.estimator_, method)(self._check_table(X)))

    def _fit_and_predict_encoded(
        self, table: EncodedTable, classes: Array, labels: Ints, test: EncodedTable
    ) -> NDArray[np.integer]:
        self._start_encoded_fit(table, classes, labels)
        self._check_adopt_share()
        self._fit_members(table, labels)
        new_labels = self._adopt(test)
        enlarged = table.stack(test.rows.take(self.adopted_indices_))
        self.estimator_ = self._trainer.fit(enlarged, np.r_[labels, new_labels])
        self._trainer.review([self.estimator_])
        return np.asarray(self._trainer.predict(self.estimator_, test))

    def _check_adopt_share(self) -> None:
        if not 0 < self.adopt_share <= 1:
            raise ValueError(f"adopt_share must be in (0, 1], not {self.adopt_share}.")
        if self.adopt_share < 1 and not hasattr(self._base(), "predict_proba"):
            raise ValueError(
                "adopt_share below 1 needs an estimator with predict_proba."
            )

    def _adopt(self, unlabeled: Any) -> Ints:
        """Record which rows are adopted, and return their class codes."""
        ballots = self._ballots(unlabeled, self.estimators_)
        adopted = np.flatnonzero((ballots == ballots[0]).all(axis=0))
        if self.adopt_share < 1:
            adopted = self._most_confident(unlabeled, adopted, ballots[0, adopted])
        labels: Ints = ballots[0, adopted].astype(np.int32)
        self.adopted_indices_ = adopted
        self.adopted_labels_ = self.classes_[labels]
        return labels

    def _most_confident(
        self, unlabeled: Any, unanimous: Positions, labels: Array
    ) -> Positions:
        confidence = sum(
            self._trainer.confidence(member, unlabeled) for member in self.estimators_
        )
        # Class by class, or the easiest class would take every place.
        by_class = pd.Series(confidence).iloc[unanimous].groupby(labels)
        n_wanted = np.ceil(by_class.transform("size") * self.adopt_share)
        ranks = by_class.rank(method="first", ascending=False)
        return np.asarray(unanimous[ranks <= n_wanted])
