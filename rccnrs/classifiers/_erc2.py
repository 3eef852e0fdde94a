"""ERC2: only the members that beat the full model vote with it."""

from fractions import Fraction
from itertools import compress
from statistics import mean
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._base.labels import check_labels, compare_with_classes
from .._base.types import Array, Floats, Ints, Table
from ._engine.committee import VotingEnsemble
from ._engine.estimator import all_or_nothing


class ERC2Classifier(VotingEnsemble):
    """A vote of the model trained on all rows and the members that beat it.

    A tied vote goes to the side with the most accurate voter. This is the second
    strategy of Wang, Gu, Min and Sun, *Representative-based cross-validation
    classification*. They do not say on which rows accuracy is measured; see
    :meth:`fit` for where it is measured here.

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

    Attributes
    ----------
    classes_ : ndarray
        The class labels, sorted.
    estimators_ : list
        The k fitted members.
    folds_ : list of ndarray
        For each member, the positions of the rows that it did not train on.
    full_estimator_ : classifier
        The model trained on all rows.
    member_accuracies_ : ndarray
        The accuracy by which each member was judged.
    full_accuracy_ : float
        The accuracy that a member had to exceed.
    selected_ : ndarray of bool
        Which members did.
    committee_ : list
        The voters: the full model, then the selected members.

    Examples
    --------
    >>> from rccnrs import ERC2Classifier, datasets
    >>> X, y = datasets.load("voting")
    >>> model = ERC2Classifier().fit(X, y)
    >>> model.selected_.tolist()
    [True, False, True, True, True]
    >>> len(model.committee_)
    5
    """

    @all_or_nothing
    def fit(
        self, X: Any, y: ArrayLike, X_val: Any = None, y_val: ArrayLike | None = None
    ) -> Self:
        """Fit the members and the full model, and choose the committee.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The training rows.
        y : array-like of shape (n_rows,)
            Each row's class.
        X_val : DataFrame or array-like of shape (n_val, n_columns), default=None
            Validation rows, on which the members and the full model are all judged.
            They must not be the test rows. Without them, each member is judged on its
            held-out fold, and the mean over the folds stands for the full model.
        y_val : array-like of shape (n_val,), default=None
            The classes of ``X_val``. Pass both or neither.

        Returns
        -------
        ERC2Classifier
            This model, now fitted.

        Examples
        --------
        >>> from rccnrs import ERC2Classifier, datasets
        >>> X, y = datasets.load("voting")
        >>> model = ERC2Classifier(n_folds=3).fit(X[:99], y[:99], X[99:], y[99:])
        >>> round(model.full_accuracy_, 3), model.member_accuracies_.round(3).tolist()
        (0.896, [0.899, 0.893, 0.908])
        """
        if (X_val is None) != (y_val is None):
            raise ValueError("Pass both X_val and y_val, or neither.")
        X, labels = self._start_fit(X, y)
        table = self._trainer.learn_table(X)
        validation = None if X_val is None else self._check_validation(X_val, y_val, X)
        self._fit_voters(table, labels, validation)
        return self

    def _check_validation(self, X_val: Any, y_val: Any, X: Table) -> tuple[Any, Array]:
        rows = self._check_companion("X_val", X_val, X)
        truth = check_labels(X_val, y_val, "y_val")
        if set(truth.tolist()).isdisjoint(self.classes_.tolist()):
            raise ValueError("y_val has no class in common with y. Check its type.")
        compare_with_classes(self.classes_, "y_val", truth)
        return self._trainer.prepare(rows), truth

    def _fit_voters(
        self, table: Any, labels: Ints, validation: tuple[Any, Array] | None = None
    ) -> None:
        self._fit_members(table, labels)
        self.full_estimator_ = self._trainer.fit(table, labels)

        if validation is None:
            accuracies = []
            for member, fold in zip(self.estimators_, self.folds_, strict=True):
                held_out = self._trainer.take(table, fold)
                truth = self.classes_[labels[fold]]
                accuracies.append(self._accuracy(member, held_out, truth))
            to_beat = mean(accuracies)
        else:
            accuracies = [self._accuracy(m, *validation) for m in self.estimators_]
            to_beat = self._accuracy(self.full_estimator_, *validation)

        self.member_accuracies_ = np.array(accuracies, dtype=float)
        self.full_accuracy_ = float(to_beat)
        self.selected_ = np.array([accuracy > to_beat for accuracy in accuracies])
        selected = compress(self.estimators_, self.selected_)
        self.committee_ = [self.full_estimator_, *selected]

    def _accuracy(self, model: Any, table: Any, truth: Array) -> Fraction:
        # A fraction, so that rounding cannot lift a member above an equal mean.
        hits = self.classes_[self._trainer.predict(model, table)] == truth
        return Fraction(int(hits.sum()), len(truth))

    def _voters_and_merits(self) -> tuple[list[Any], Floats]:
        accuracies = np.r_[self.full_accuracy_, self.member_accuracies_[self.selected_]]
        return self.committee_, accuracies
