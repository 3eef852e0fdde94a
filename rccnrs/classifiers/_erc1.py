"""ERC1: every member votes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._base.types import Floats, Ints
from ._engine.committee import VotingEnsemble
from ._engine.estimator import all_or_nothing


class ERC1Classifier(VotingEnsemble):
    """A vote of k members, each trained on all folds but one.

    A tied vote goes to the class more frequent in training, then to the first in
    ``classes_``. This is the first strategy of Wang, Gu, Min and Sun,
    *Representative-based cross-validation classification*.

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

    Examples
    --------
    >>> from rccnrs import ERC1Classifier, datasets
    >>> X, y = datasets.load("voting")
    >>> model = ERC1Classifier(n_folds=3).fit(X, y)
    >>> model.member_predictions(X.head(1)).tolist()
    [['republican', 'republican', 'republican']]
    """

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Shuffle the rows into folds and fit the members.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The training rows.
        y : array-like of shape (n_rows,)
            Each row's class.

        Returns
        -------
        ERC1Classifier
            This model, now fitted.
        """
        X, labels = self._start_fit(X, y)
        self._fit_voters(self._trainer.learn_table(X), labels)
        return self

    def _fit_voters(self, table: Any, labels: Ints) -> None:
        self._fit_members(table, labels)

    def _voters_and_merits(self) -> tuple[list[Any], Floats]:
        return self.estimators_, np.zeros(len(self.estimators_))
