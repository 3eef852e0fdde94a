"""ERC1: every member votes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._folds import FoldEnsemble
from ._kernels import Floats
from ._voting import best_class, count_votes, shares


class ERC1Classifier(FoldEnsemble):
    """A vote of k members, each trained on all folds but one.

    A tied vote goes to the class more frequent in training, then to the first in
    ``classes_``. This is the first strategy of Wang, Gu, Min and Sun,
    *Representative-based cross-validation classification*.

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

    Examples
    --------
    >>> from rccnrs import ERC1Classifier, datasets
    >>> X, y = datasets.load("voting")
    >>> model = ERC1Classifier(n_folds=3).fit(X, y)
    >>> model.member_predictions(X.head(1)).tolist()
    [['republican', 'republican', 'republican']]
    """

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Shuffle the rows into folds and fit the members."""
        self._fit_members(self._check_table(X, reset=True), y)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the most votes."""
        _, winners = self._vote(X)
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the votes."""
        return shares(*self._vote(X))

    def _vote(self, X: Any) -> tuple[Floats, NDArray[np.intp]]:
        ballots = self._ballots(self._prepare(X), self.estimators_)
        votes = count_votes(ballots, len(self.classes_))
        return votes, best_class(self._preference, votes)
