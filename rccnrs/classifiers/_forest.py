"""A committee of weighted RCCNRS models. It is ours, not the paper's."""

from collections import deque
from collections.abc import Iterator
from itertools import accumulate
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ._compile import in_threads, stream_from_threads
from ._covering import Positions, sort_by_content
from ._encoding import BinColumns, EncodedTable
from ._kernels import Floats
from ._merging import draw_merges, value_profiles
from ._rccnrs import RCCNRSClassifier, list_under_predictions, with_nominal_input
from ._training import RCCNRSTrainer
from ._validation import check_count, check_labels, check_table, number_classes
from ._voting import fit_class_factors
from ._weights import learn_weights, to_levels

# How members differ. A smaller shape is more noise on the weights; the floor, as a
# share of the mean weight, gives every attribute an occasional say.
_NOISE_SHAPE = 2.0
_WEIGHT_FLOOR = 0.1


class RepresentativeForestClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A vote of many weighted RCCNRS models, each with its own view of the table.

    Attribute weights are learned once. Each member gets a sample of the rows, those
    weights under random noise, and some attributes with their values merged into two
    groups by the classes that they go with. It splits its vote by its
    ``predict_proba``. Averaging favours the commoner classes, so each class's votes
    are rescaled by a factor fitted on the rows that members left out.

    Parameters
    ----------
    n_estimators : int
        The number of members.
    max_samples : float or int
        The share, or the greatest number, of rows that a member trains on. A member's
        time grows with the square of this, so cap it on large tables.
    bin_columns, n_bins
        As in :class:`RCCNRSClassifier`.
    random_state : int, RandomState or None
        Seeds the members.
    n_jobs : int or None
        Threads over members. It never changes a result.
    verbose : bool
        Whether to show progress while fitting.

    Attributes
    ----------
    classes_ : ndarray
        The class labels, sorted.
    estimators_ : list of RCCNRSClassifier
        The members.
    estimators_samples_ : list of ndarray
        For each member, the positions in ``X`` of its training rows.
    weights_ : Series
        The learned weight of each column, before noise, by name.
    class_factors_ : ndarray
        What each class's votes are multiplied by.

    Examples
    --------
    >>> from rccnrs import RepresentativeForestClassifier, datasets
    >>> X, y = datasets.load("voting")
    >>> forest = RepresentativeForestClassifier(n_estimators=20).fit(X, y)
    >>> forest.weights_.idxmax()
    'physician-fee-freeze'
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_samples: float = 0.8,
        bin_columns: BinColumns = "auto",
        n_bins: int = 5,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.bin_columns = bin_columns
        self.n_bins = n_bins
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn the weights, fit the members, and fit the class factors."""
        check_count("n_estimators", self.n_estimators, 1)
        X = check_table(self, X, reset=True)
        classes, labels = number_classes(check_labels(X, y))
        n_sampled = self._sample_size(len(labels))
        template = RCCNRSClassifier(
            conflicts="majority",
            bin_columns=self.bin_columns,
            n_bins=self.n_bins,
            n_jobs=1,
        )
        trainer = RCCNRSTrainer(template, classes)
        table = trainer.learn_table(X)
        weights = learn_weights(table.rows.codes, labels)
        floored = weights + _WEIGHT_FLOOR * (weights.mean() or 1)
        profiles = value_profiles(table, labels, len(classes))
        order = sort_by_content(table.rows.codes, labels)

        def grow(seed: int) -> tuple[RCCNRSClassifier, Positions]:
            random = np.random.RandomState(seed)
            sample = random.permutation(order)[:n_sampled].copy()
            noisy = to_levels(floored * random.gamma(_NOISE_SHAPE, size=len(weights)))
            view = table.take(sample).merge(draw_merges(profiles, random))
            return trainer.fit(view, labels[sample], weights=noisy), sample

        seeds = check_random_state(self.random_state).randint(
            2**31 - 1, size=self.n_estimators
        )
        grown = in_threads(grow, seeds.tolist(), self.n_jobs, "Members" * self.verbose)
        self.estimators_ = [member for member, _ in grown]
        self.estimators_samples_ = [sample for _, sample in grown]
        self.weights_ = pd.Series(weights, table.encoder.names, name="weight")
        self.classes_, self._trainer, self._table = classes, trainer, table
        votes = self._out_of_bag_votes()
        self.class_factors_ = fit_class_factors(votes[order], labels[order])
        trainer.review(self.estimators_)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the largest share of the vote."""
        shares = self.predict_proba(X)
        return np.asarray(self.classes_[shares.argmax(axis=1)])

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the rescaled votes."""
        return self._as_shares(self._votes(self._prepare(X)))

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        """The shares after the first member has voted, the first two, and so on."""
        return map(self._as_shares, self._running_votes(self._prepare(X)))

    def member_predictions(self, X: Any) -> NDArray[Any]:
        """What each member predicts: an array of rows × members."""
        table = self._prepare(X)
        ballots = [self._trainer.predict(member, table) for member in self.estimators_]
        return np.asarray(self.classes_[np.transpose(ballots)])

    def explain(self, X: Any, top: int = 3) -> pd.DataFrame:
        """The ``top`` representatives that gave most to each row's prediction.

        A member's vote for the predicted class is shared among its effective
        representatives of that class.

        Returns
        -------
        DataFrame
            ``row`` is a position in ``X``, with its ``prediction``, and
            ``representative`` a position in the training table. ``members`` counts
            those in which it decided, ``share`` is its part of the whole vote, and
            ``differs`` names the attributes on which the two rows are unequal.
        """
        check_count("top", top, 1)
        table = self._prepare(X)
        votes = self._votes(table) * self.class_factors_
        winners = votes.argmax(axis=1)
        worth = self.class_factors_[winners] / votes.sum(axis=1)

        def credit(member: RCCNRSClassifier, sample: Positions) -> pd.DataFrame:
            rows, seats, _ = member._effective(member._encoder.encode(table)).T
            backing = member._electorate.labels[seats] == winners[rows]
            rows, seats = rows[backing], seats[backing]
            vote = member.predict_proba(table)[rows, winners[rows]]
            share = vote * worth[rows] / np.bincount(rows)[rows]
            chosen = sample[member._seated[seats]]
            return pd.DataFrame({"row": rows, "representative": chosen, "share": share})

        credits = pd.concat(map(credit, self.estimators_, self.estimators_samples_))
        totals = credits.groupby(["row", "representative"])["share"].agg(
            members="size", share="sum"
        )
        ranked = totals.reset_index().sort_values(
            ["row", "share"], ascending=[True, False]
        )
        lines = ranked.groupby("row").head(top)
        theirs = self._table.rows.codes[:, lines["representative"]]
        differs = table.encoder.name_differences(
            table.rows.codes[:, lines["row"]] != theirs
        )
        return list_under_predictions(
            self.classes_[winners], lines.assign(differs=differs)
        )

    def __sklearn_tags__(self) -> Any:
        return with_nominal_input(super().__sklearn_tags__())

    def _sample_size(self, n_rows: int) -> int:
        wanted: Any = self.max_samples
        if isinstance(wanted, Integral) and int(wanted) > 0:
            return min(int(wanted), n_rows)
        if isinstance(wanted, Real) and 0 < float(wanted) <= 1:
            return max(1, round(float(wanted) * n_rows))
        raise ValueError(
            f"max_samples must be a share in (0, 1] or a row count, not {wanted!r}."
        )

    def _prepare(self, X: Any) -> EncodedTable:
        check_is_fitted(self, "class_factors_")
        return self._trainer.prepare(check_table(self, X, reset=False))

    def _running_votes(self, table: EncodedTable) -> Iterator[Floats]:
        votes = stream_from_threads(
            lambda member: member.predict_proba(table), self.estimators_, self.n_jobs
        )
        return accumulate(votes)

    def _votes(self, table: EncodedTable) -> Floats:
        return deque(self._running_votes(table), maxlen=1).pop()

    def _as_shares(self, votes: Floats) -> Floats:
        rescaled = votes * self.class_factors_
        return np.asarray(rescaled / rescaled.sum(axis=1, keepdims=True))

    def _out_of_bag_votes(self) -> Floats:
        everyone = np.arange(self._table.shape[0])

        def vote(member: int) -> tuple[Positions, Floats]:
            left_out = np.delete(everyone, self.estimators_samples_[member])
            return left_out, self.estimators_[member].predict_proba(
                self._table.take(left_out)
            )

        votes = np.zeros((len(everyone), len(self.classes_)))
        for rows, cast in stream_from_threads(
            vote, range(self.n_estimators), self.n_jobs
        ):
            votes[rows] += cast
        return votes
