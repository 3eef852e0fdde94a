"""What ERC1, ERC2 and ERC3 share: k members, each trained without one fold."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.model_selection import KFold
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted

from ..._base.amounts import as_floats
from ..._base.checks import check_count
from ..._base.matching import in_types_of
from ..._base.seeds import seeded
from ..._base.tables import as_table
from ..._base.types import Array, Floats, Ints, Positions, Table
from ..._base.unseen import FEWEST_ROWS_JUDGED
from ..._base.warn import warn_caller
from .._rccnrs import RCCNRSClassifier
from .encoding import EncodedTable
from .estimator import Classifier, check_table, check_training_data
from .threads import in_threads
from .trainers import trainer_for, with_threads
from .voting import rank_classes, vote_shares, winning_class

_NEARLY_ALL = 0.8


class FoldEnsemble(Classifier):
    """The folds, the members and their ballots. Subclasses say how they decide."""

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

    def member_predictions(self, X: Any) -> Array:
        """What each of the k members predicts.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows, n_members)
            Class labels, with a column for each member in the order of ``estimators_``.
        """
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

    def _takes_sparse(self) -> bool:
        return not isinstance(self._base(), RCCNRSClassifier)

    def _check_table(self, X: Any) -> Table:
        return check_table(self, X, reset=False, sparse=self._takes_sparse())

    def _check_companion(self, name: str, rows: Any, X: Table) -> Table:
        """Further rows that ``fit`` takes beside ``X``, and that must be like it."""
        advice = (
            f"A Pipeline may not have transformed {name}. Put the steps inside the "
            f"ensemble, as in {type(self).__name__}(make_pipeline(encoder, model))."
        )
        try:
            table = self._check_table(rows)
        except ValueError as error:
            if as_table(rows).shape[0] == 0:
                raise
            raise ValueError(f"{name} does not fit X. {error}\n{advice}") from None
        if is_of_another_kind(X, table):
            warn_caller(
                f"Most columns of {name} have almost no value in common with X, so the "
                f"two were not prepared alike. {advice}"
            )
        return table

    def _start_fit(self, X: Any, y: ArrayLike) -> tuple[Table, Ints]:
        """Check the data and draw the folds. Return the table, and the class codes."""
        X, classes, labels = check_training_data(
            self, X, y, sparse=self._takes_sparse()
        )
        self._draw_folds(classes, labels)
        return X, labels

    def _start_encoded_fit(
        self, table: EncodedTable, classes: Array, labels: Ints
    ) -> None:
        """As ``_start_fit``, for a table that an experiment has encoded."""
        self._draw_folds(classes, labels)
        self._trainer.encoder = table.encoder
        table.encoder.introduce_to(self)

    def _draw_folds(self, classes: Array, labels: Ints) -> None:
        check_count("n_folds", self.n_folds, 2)
        if self.n_folds > len(labels):
            raise ValueError(
                f"n_folds={self.n_folds} is more than the number of rows "
                f"(n_samples={len(labels)}). Use fewer folds or more rows."
            )
        random = check_random_state(self.random_state)
        splitter = KFold(self.n_folds, shuffle=True, random_state=random)
        self.folds_ = [held_out for _, held_out in splitter.split(labels)]
        self.classes_ = classes
        self._preference = rank_classes(labels, len(classes))
        # The ensemble's threads run over members, so a member starts none of its own.
        template = with_threads(seeded(self._base(), random), n_jobs=1)
        self._trainer: Any = trainer_for(template, classes)

    def _fit_members(self, table: Any, labels: Ints) -> None:
        trainer = self._trainer

        def fit_without(fold: Positions) -> Any:
            kept = np.delete(np.arange(len(labels)), fold)
            return trainer.fit(trainer.take(table, kept), labels[kept])

        self.estimators_ = in_threads(fit_without, self.folds_, self.n_jobs)
        trainer.review(self.estimators_)

    def _prepare(self, X: Any) -> Any:
        check_is_fitted(self, "estimators_")
        return self._trainer.prepare(self._check_table(X))

    def _ballots(self, table: Any, voters: Sequence[Any]) -> NDArray[np.integer]:
        """Class codes, voters × rows."""

        def ballot_of(voter: Any) -> Any:
            return self._trainer.predict(voter, table)

        return np.stack(in_threads(ballot_of, voters, self.n_jobs))


class VotingEnsemble(FoldEnsemble):
    """An ensemble that predicts by a vote. Subclasses fit and name the voters."""

    def predict(self, X: Any) -> Array:
        """The class with the most votes.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows,)
            One of ``classes_`` for each row.
        """
        _, winners = self._vote(self._prepare(X))
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the votes.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            A column for each class, in the order of ``classes_``. Each row adds up to
            1. Where a tie-break decides, the winner is ahead by at most 1e-9.
        """
        ballots, winners = self._vote(self._prepare(X))
        return vote_shares(ballots, winners, len(self.classes_))

    def _fit_and_predict_encoded(
        self, table: EncodedTable, classes: Array, labels: Ints, test: EncodedTable
    ) -> Array:
        self._start_encoded_fit(table, classes, labels)
        self._fit_voters(table, labels)
        _, winners = self._vote(test)
        return winners

    def _vote(self, table: Any) -> tuple[Array, Array]:
        """The ballots, and each row's winning class."""
        voters, merits = self._voters_and_merits()
        ballots = self._ballots(table, voters)
        return ballots, winning_class(ballots, self._preference, merits)

    def _fit_voters(self, table: Any, labels: Ints) -> None:
        raise NotImplementedError

    def _voters_and_merits(self) -> tuple[list[Any], Floats]:
        """Who votes, and for each voter a number by which ties are broken."""
        raise NotImplementedError


def is_of_another_kind(X: Table, other: Table) -> bool:
    """Whether most columns of ``other`` lie almost wholly outside those of ``X``."""
    if sparse.issparse(X) or sparse.issparse(other):
        return False
    if other.shape[0] < FEWEST_ROWS_JUDGED:
        return False
    known, new = pd.DataFrame(X), pd.DataFrame(other)
    n_inside = 0
    for (_, old), (_, column) in zip(known.items(), new.items(), strict=True):
        n_inside += not _lies_outside(old, column)
        if n_inside >= known.shape[1] / 2:
            return False
    return True


def _lies_outside(known: pd.Series, new: pd.Series) -> bool:
    known, new = known.dropna().infer_objects(), new.dropna()
    if known.empty or new.empty:
        return False
    if known.dtype.kind in "iuf":
        numbers = as_floats(new.to_numpy(), "number", read_text=True)
        room = 1e-6 * max(abs(known.min()), abs(known.max()))
        inside = (known.min() - room <= numbers) & (numbers <= known.max() + room)
    elif known.astype(str).is_unique:
        return False
    else:
        inside = in_types_of(known, new).isin(known.to_numpy(dtype=object))
    return bool(inside.mean() < 1 - _NEARLY_ALL)
