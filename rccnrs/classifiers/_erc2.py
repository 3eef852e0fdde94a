"""ERC2: only the members that beat the full model vote with it."""

from fractions import Fraction
from itertools import compress
from statistics import mean
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._folds import FoldEnsemble
from ._kernels import Floats
from ._training import take_rows
from ._validation import check_labels
from ._voting import best_class, count_votes, shares


class ERC2Classifier(FoldEnsemble):
    """A vote of the model trained on all rows and the members that beat it.

    A tied vote goes to the side with the most accurate voter. This is the second
    strategy of Wang, Gu, Min and Sun, *Representative-based cross-validation
    classification*. They do not say on which rows accuracy is measured; see
    :meth:`fit` for where it is measured here.

    Parameters
    ----------
    estimator : classifier or None
        Any scikit-learn classifier; None means :class:`RCCNRSClassifier`.
    n_folds : int
        The number of folds, k.
    random_state : int, RandomState or None
        Seeds the shuffle into folds, and ``estimator`` if that has no seed.
    n_jobs : int or None
        Threads over members. It never changes a result.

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
    >>> model = ERC2Classifier().fit(*datasets.load("voting"))
    >>> len(model.committee_) == 1 + int(model.selected_.sum())
    True
    """

    def fit(
        self, X: Any, y: ArrayLike, X_val: Any = None, y_val: ArrayLike | None = None
    ) -> Self:
        """Fit the members and the full model, and choose the committee.

        With ``X_val`` and ``y_val``, all are judged on those rows, which must not be
        the test rows. Without, each member is judged on its held-out fold, and the
        mean over the folds stands for the full model.
        """
        if (X_val is None) != (y_val is None):
            raise ValueError("Pass both X_val and y_val, or neither.")
        table, labels = self._fit_members(self._check_table(X, reset=True), y)
        trainer = self._trainer
        self.full_estimator_ = trainer.fit(table, labels)

        def accuracy(model: Any, rows: Any, truth: NDArray[Any]) -> Fraction:
            # A fraction, so that rounding cannot lift a member above an equal mean.
            hits = self.classes_[trainer.predict(model, rows)] == truth
            return Fraction(int(hits.sum()), len(truth))

        if X_val is None:
            members = [
                accuracy(member, take_rows(table, fold), self.classes_[labels[fold]])
                for member, fold in zip(self.estimators_, self.folds_, strict=True)
            ]
            full = mean(members)
        else:
            X_val = self._check_table(X_val)
            truth, rows = check_labels(X_val, y_val, "y_val"), trainer.prepare(X_val)
            if set(truth.tolist()).isdisjoint(self.classes_.tolist()):
                raise ValueError("y_val has no class in common with y. Check its type.")
            members = [accuracy(member, rows, truth) for member in self.estimators_]
            full = accuracy(self.full_estimator_, rows, truth)

        self.member_accuracies_ = np.array(members, dtype=float)
        self.full_accuracy_ = float(full)
        self.selected_ = np.array([member > full for member in members])
        chosen = compress(self.estimators_, self.selected_)
        self.committee_ = [self.full_estimator_, *chosen]
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the most votes in the committee."""
        _, winners = self._vote(X)
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the committee's votes."""
        return shares(*self._vote(X))

    def _vote(self, X: Any) -> tuple[Floats, NDArray[np.intp]]:
        ballots = self._ballots(self._prepare(X), self.committee_)
        votes = count_votes(ballots, len(self.classes_))
        accuracies = np.r_[self.full_accuracy_, self.member_accuracies_[self.selected_]]
        best_voter = np.zeros_like(votes)
        for voter in accuracies.argsort():
            best_voter[np.arange(len(votes)), ballots[voter]] = accuracies[voter]
        return votes, best_class(self._preference, votes, best_voter)
