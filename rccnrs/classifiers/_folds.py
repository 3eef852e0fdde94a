"""What ERC1, ERC2 and ERC3 share: k members, each trained without one fold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import KFold
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted

from ._compile import in_threads
from ._covering import Positions
from ._encoding import Table
from ._kernels import Ints
from ._rccnrs import RCCNRSClassifier
from ._training import seeded, take_rows, trainer_for
from ._validation import check_count, check_labels, check_table, number_classes
from ._voting import rank_classes


class FoldEnsemble(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        estimator: Any = None,
        n_folds: int = 5,
        random_state: Any = 0,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_folds = n_folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def member_predictions(self, X: Any) -> NDArray[Any]:
        """What each of the k members predicts: an array of rows × members."""
        ballots = self._ballots(self._prepare(X), self.estimators_)
        return np.asarray(self.classes_[ballots.T])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        accepted = get_tags(self._base()).input_tags
        for name in ["allow_nan", "categorical", "positive_only", "sparse", "string"]:
            setattr(tags.input_tags, name, getattr(accepted, name))
        return tags

    def _base(self) -> Any:
        return RCCNRSClassifier() if self.estimator is None else self.estimator

    def _check_table(self, X: Any, reset: bool = False) -> Table:
        sparse = not isinstance(self._base(), RCCNRSClassifier)
        return check_table(self, X, reset=reset, sparse=sparse)

    def _fit_members(self, X: Table, y: ArrayLike) -> tuple[Any, Ints]:
        """Fit ``estimators_``; return the prepared table and its class codes."""
        classes, labels = number_classes(check_labels(X, y))
        check_count("n_folds", self.n_folds, 2)
        if self.n_folds > len(labels):
            raise ValueError(
                f"n_folds={self.n_folds} is more than the number of rows "
                f"(n_samples={len(labels)}). Use fewer folds or more rows."
            )
        random = check_random_state(self.random_state)
        folds = KFold(self.n_folds, shuffle=True, random_state=random)
        splits = list(folds.split(labels))
        trainer = trainer_for(seeded(self._base(), random), classes)
        table = trainer.learn_table(X)

        def fit_member(split: tuple[Positions, Positions]) -> Any:
            return trainer.fit(take_rows(table, split[0]), labels[split[0]])

        self.estimators_ = in_threads(fit_member, splits, self.n_jobs)
        self.folds_ = [held_out for _, held_out in splits]
        self.classes_ = classes
        self._trainer, self._preference = trainer, rank_classes(labels, len(classes))
        trainer.review(self.estimators_)
        return table, labels

    def _prepare(self, X: Any) -> Any:
        check_is_fitted(self, "estimators_")
        return self._trainer.prepare(self._check_table(X))

    def _ballots(self, table: Any, voters: Sequence[Any]) -> NDArray[np.integer]:
        """Class codes, voters × rows."""
        ballots = in_threads(
            lambda voter: self._trainer.predict(voter, table), voters, self.n_jobs
        )
        return np.stack(ballots)
