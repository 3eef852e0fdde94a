"""What both forests do with their members: grow them, and add up their votes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, Generic, TypeVar

import numpy as np

from ..._base.seeds import SEED_BOUND
from ..._base.types import Array, Flags, Floats, Positions
from .._engine.estimator import Classifier, with_nominal_input
from .._engine.threads import Queries, block_by_block, in_threads, stream_from_threads

Member = TypeVar("Member")
Grown = TypeVar("Grown")

# The shape of a gamma distribution. A smaller one is more noise on the weights.
_NOISE_SHAPE = 2.0


class Forest(Classifier, ABC, Generic[Member, Queries]):
    """A subclass says how it reads a table, how members vote, and what votes mean."""

    n_estimators: int
    n_jobs: int | None
    verbose: bool
    classes_: Array

    def predict(self, X: Any) -> Array:
        """The class to which :meth:`predict_proba` gives the most.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows,)
            One of ``classes_`` for each row.
        """

        def winners(queries: Queries) -> Array:
            return np.asarray(self._probabilities(queries).argmax(axis=1))

        codes = block_by_block(winners, self._encode(X), len(self.classes_))
        return np.asarray(self.classes_[codes])

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote, with the corrections fitted out of bag.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            A column for each class, in the order of ``classes_``. Each row adds up to
            1.
        """
        return block_by_block(self._probabilities, self._encode(X), len(self.classes_))

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        """The probabilities after the first member has voted, the first two, and so on.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Yields
        ------
        ndarray of shape (n_rows, n_classes)
            A column for each class, in the order of ``classes_``. Every stage uses the
            corrections of the whole forest, so the last one equals
            :meth:`predict_proba`.
        """
        running_votes = accumulate(self._votes_by_member(self._encode(X)))
        return map(self._as_probabilities, running_votes)

    def __sklearn_tags__(self) -> Any:
        return with_nominal_input(super().__sklearn_tags__())

    @property
    @abstractmethod
    def _voters(self) -> Sequence[Member]:
        """The fitted members."""

    @abstractmethod
    def _encode(self, X: Any) -> Queries:
        """A user's table, checked, in the form on which members vote."""

    @abstractmethod
    def _vote_of(self, member: Member, queries: Queries) -> Floats:
        """Rows × classes: how one member splits its vote."""

    @abstractmethod
    def _as_probabilities(self, votes: Floats) -> Floats:
        """From the sum of the members' votes to rows that add up to 1."""

    def _grow(
        self,
        grow: Callable[[int, np.random.RandomState], Grown],
        random: np.random.RandomState,
    ) -> list[Grown]:
        """Call ``grow`` with each member's number, and a generator of its own."""
        seeds = random.randint(SEED_BOUND, size=self.n_estimators).tolist()
        return in_threads(
            lambda number: grow(number, np.random.RandomState(seeds[number])),
            range(self.n_estimators),
            self.n_jobs,
            progress="Members" if self.verbose else None,
        )

    def _votes_by_member(self, queries: Queries) -> Iterator[Floats]:
        def vote(member: Member) -> Floats:
            return self._vote_of(member, queries)

        return stream_from_threads(vote, self._voters, self.n_jobs)

    def _votes(self, queries: Queries) -> Floats:
        total = np.zeros((queries.n_rows, len(self.classes_)))
        for votes in self._votes_by_member(queries):
            total += votes
        return total

    def _probabilities(self, queries: Queries) -> Floats:
        return self._as_probabilities(self._votes(queries))

    def _out_of_bag_votes(
        self,
        members: Sequence[Member],
        rows: Queries,
        left_out_by: Callable[[int], Flags],
    ) -> Floats:
        """For training rows, the votes of those ``members`` that left them out."""

        def vote(number: int) -> tuple[Positions, Floats]:
            left_out = np.flatnonzero(left_out_by(number))
            return left_out, self._vote_of(members[number], rows.take(left_out))

        total = np.zeros((rows.n_rows, len(self.classes_)))
        numbers = range(len(members))
        for left_out, votes in stream_from_threads(vote, numbers, self.n_jobs):
            total[left_out] += votes
        return total


def floored(weights: Floats, floor: float) -> Floats:
    """Give every attribute some say, by adding a share of the mean weight to each."""
    return np.asarray(weights + floor * (weights.mean() or 1))


def noisy(weights: Floats, floor: float, random: np.random.RandomState) -> Floats:
    """One member's weights: those that were learned, floored, times random noise."""
    return floored(weights, floor) * random.gamma(_NOISE_SHAPE, size=len(weights))


def thinned(order: Positions, n_most: int) -> Positions:
    """At most ``n_most`` evenly spaced entries, so that each class keeps its share."""
    if len(order) <= n_most:
        return order
    places: Positions = np.linspace(0, len(order) - 1, n_most).round().astype(np.intp)
    return order[places]
