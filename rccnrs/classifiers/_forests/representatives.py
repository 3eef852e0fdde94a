"""A committee of weighted RCCNRS models. It is ours, not the paper's."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ..._base.checks import check_count
from ..._base.types import Array, Floats, Ints, Positions
from .._engine.covering import sort_by_content
from .._engine.encoding import BinColumns
from .._engine.estimator import all_or_nothing, check_table, check_training_data
from .._engine.explaining import compare_values, rank_within, under_predictions
from .._engine.kernels import Rows
from .._engine.threads import row_blocks
from .._engine.weights import Weights, learn_weights, to_levels
from .._rccnrs import RCCNRSClassifier, warn_of_unrepresented_classes
from .forest import Forest, noisy, thinned
from .merging import draw_merges, value_profiles

_WEIGHT_FLOOR = 0.1
# The class factors are fitted on at most this many cells of rows × classes.
_MOST_VOTES_JUDGED = 2**24


class RepresentativeForestClassifier(Forest[RCCNRSClassifier, Rows]):
    """A vote of many weighted RCCNRS models, each with its own view of the table.

    Attribute weights are learned once. Each member gets a sample of the rows, those
    weights under random noise, and some attributes with their values merged into two
    groups by the classes that they go with. It splits its vote by its
    ``predict_proba``. Averaging favours the commoner classes, so each class's votes
    are rescaled by a factor fitted on the rows that members left out.

    For a table with numbers or dates in it, or for calibrated probabilities, use
    :class:`PrecedentForestClassifier`.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of members.
    max_samples : float or int, default=0.8
        The share, or the greatest number, of rows that a member trains on. A member's
        time grows with the square of this, so cap it on large tables.
    bin_columns : "auto", list of names or positions, or boolean mask, default="auto"
        The columns to cut into quantile bins, as in :class:`RCCNRSClassifier`.
    n_bins : int, default=5
        The most bins that a column is cut into.
    random_state : int, RandomState or None, default=0
        Seeds the members.
    n_jobs : int or None, default=None
        Threads over members; None means 1, unless ``joblib.parallel_config`` says
        otherwise. It never changes a result.
    verbose : bool, default=False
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

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn the weights, fit the members, and fit the class factors.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The training rows.
        y : array-like of shape (n_rows,)
            Each row's class.

        Returns
        -------
        RepresentativeForestClassifier
            This model, now fitted.
        """
        check_count("n_estimators", self.n_estimators, 1)
        X, self.classes_, labels = check_training_data(self, X, y)
        n_sampled = self._sample_size(len(labels))
        self._table = self._new_member()._learn_encoding(X)

        codes = self._table.rows.codes
        weights = learn_weights(codes, labels)
        self.weights_ = pd.Series(weights, self._table.encoder.names, name="weight")

        # Drawing from this order makes the fit independent of the rows' own order.
        order = sort_by_content(codes, labels)
        self._grow_members(labels, order, n_sampled)
        warn_of_unrepresented_classes(self.estimators_)
        self._fit_class_factors(labels, order)
        return self

    def member_predictions(self, X: Any) -> Array:
        """What each member predicts.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows, n_members)
            Class labels, with a column for each member in the order of ``estimators_``.
        """
        queries = self._encode(X)
        ballots = [
            member._winners(member._encoder.apply_merges(queries))
            for member in self.estimators_
        ]
        return np.asarray(self.classes_[np.transpose(ballots)])

    def explain(self, X: Any, top: int = 3) -> pd.DataFrame:
        """The ``top`` representatives that gave most to each row's prediction.

        A member's vote for the predicted class is shared among its effective
        representatives of that class.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to explain, with the same columns as in training.
        top : int, default=3
            The most lines for one row. The largest share comes first.

        Returns
        -------
        DataFrame
            ``row`` is a position in ``X``, with its ``prediction``, and
            ``representative`` a position in the training table. ``members`` counts
            those in which it decided, ``share`` is its part of the whole vote, and
            ``differs`` names the attributes on which the two rows are unequal. In a
            binned column it is the bins that are compared: see ``same_bin`` in
            :meth:`RCCNRSClassifier.explain`.

        Examples
        --------
        >>> from rccnrs import RepresentativeForestClassifier, datasets
        >>> X, y = datasets.load("weather")
        >>> forest = RepresentativeForestClassifier(n_estimators=10).fit(X, y)
        >>> lines = forest.explain(X[2:3], top=1)
        >>> lines[["prediction", "representative", "members"]].to_numpy().tolist()
        [['yes', 6, 6]]
        """
        check_count("top", top, 1)
        return explain_by_members(self, self._encode(X), top)

    def _sample_size(self, n_rows: int) -> int:
        wanted: Any = self.max_samples
        if isinstance(wanted, Integral) and int(wanted) > 0:
            return min(int(wanted), n_rows)
        if isinstance(wanted, Real) and 0 < float(wanted) <= 1:
            return max(1, round(float(wanted) * n_rows))
        raise ValueError(
            f"max_samples must be a share in (0, 1] or a row count, not {wanted!r}."
        )

    def _new_member(self, weights: Weights | None = None) -> RCCNRSClassifier:
        return RCCNRSClassifier(
            weights=weights,
            bin_columns=self.bin_columns,
            n_bins=self.n_bins,
            n_jobs=1,
        )

    def _grow_members(self, labels: Ints, order: Positions, n_sampled: int) -> None:
        weights = self.weights_.to_numpy()
        profiles = value_profiles(self._table, labels, len(self.classes_))

        def grow(
            _: int, random: np.random.RandomState
        ) -> tuple[RCCNRSClassifier, Positions]:
            sample = random.permutation(order)[:n_sampled].copy()
            levels = to_levels(noisy(weights, _WEIGHT_FLOOR, random))
            view = self._table.take(sample).merge(draw_merges(profiles, random))
            member = self._new_member(levels)
            return member._fit_encoded(view, self.classes_, labels[sample]), sample

        grown = self._grow(grow, check_random_state(self.random_state))
        self.estimators_ = [member for member, _ in grown]
        self.estimators_samples_ = [sample for _, sample in grown]

    def _encode(self, X: Any) -> Rows:
        check_is_fitted(self, "class_factors_")
        return self._table.encoder.encode(check_table(self, X, reset=False))

    def _vote_of(self, member: RCCNRSClassifier, queries: Rows) -> Floats:
        return member._probabilities(member._encoder.apply_merges(queries))

    def _as_probabilities(self, votes: Floats) -> Floats:
        rescaled = votes * self.class_factors_
        return np.asarray(rescaled / rescaled.sum(axis=1, keepdims=True))

    def _fit_class_factors(self, labels: Ints, order: Positions) -> None:
        judged = thinned(order, _MOST_VOTES_JUDGED // len(self.classes_))
        votes = self._out_of_bag_votes(
            self.estimators_,
            self._table.rows.take(judged),
            lambda number: ~np.isin(judged, self.estimators_samples_[number]),
        )
        self.class_factors_ = fit_class_factors(votes, labels[judged])

    @property
    def _voters(self) -> list[RCCNRSClassifier]:
        return self.estimators_


def fit_class_factors(votes: Floats, labels: Ints) -> Floats:
    """Factors near 1 under which a softmax of the vote shares best fits the labels."""
    judged = votes.sum(axis=1) > 0
    shares = votes[judged] / votes[judged].sum(axis=1, keepdims=True)
    truth = labels[judged, None] == np.arange(votes.shape[1])
    # The logs of the softmax's sharpness, then of the factors, with normal priors.
    centre = np.r_[1.5, np.zeros(votes.shape[1])]
    precision = np.r_[1.0, np.full(votes.shape[1], 4.0)]

    def objective(logs: Floats) -> tuple[float, Floats]:
        scores = shares * np.exp(logs[0] + logs[1:])
        log_chances = log_softmax(scores, axis=1)
        gaps = logs - centre
        slopes = ((np.exp(log_chances) - truth) * scores).sum(axis=0)
        loss = precision @ gaps**2 / 2 - log_chances[truth].sum()
        return loss, np.r_[slopes.sum(), slopes] + precision * gaps

    best_logs = minimize(objective, centre, jac=True, method="L-BFGS-B").x
    return np.asarray(np.exp(best_logs[1:]))


def explain_by_members(forest: Any, queries: Rows, top: int) -> pd.DataFrame:
    """The ``top`` training rows that carried most of a forest's vote, by query."""
    training = forest._table
    winners = np.empty(queries.n_rows, np.intp)
    parts = []
    for block in row_blocks(queries.n_rows, training.rows.n_rows):
        winners[block], part = _largest_shares(forest, queries.take(block), top)
        parts.append(part.assign(row=block[part["row"]]))
    lines = pd.concat(parts, ignore_index=True)

    ours = queries.codes[:, lines["row"]]
    theirs = training.rows.codes[:, lines["representative"]]
    every_attribute = np.ones(len(ours), bool)
    lines = lines.assign(
        **compare_values(training.encoder, ours, theirs, every_attribute)
    )
    return under_predictions(forest.classes_[winners], lines)


def _largest_shares(
    forest: Any, queries: Rows, top: int
) -> tuple[Positions, pd.DataFrame]:
    votes = forest._votes(queries) * forest.class_factors_
    winners = votes.argmax(axis=1)
    worth_of_a_vote = forest.class_factors_[winners] / votes.sum(axis=1)

    shares = np.zeros((queries.n_rows, forest._table.rows.n_rows))
    n_members = np.zeros(shares.shape, np.int32)
    for member, sample in zip(
        forest.estimators_, forest.estimators_samples_, strict=True
    ):
        view = member._encoder.apply_merges(queries)
        rows, seats, _ = member._effective(view).T
        backs_winner = member._electorate.labels[seats] == winners[rows]
        rows, seats = rows[backs_winner], seats[backs_winner]
        vote = member._probabilities(view)[rows, winners[rows]]
        n_backers = np.bincount(rows)[rows]
        backers = sample[member._seated[seats]]
        shares[rows, backers] += vote * worth_of_a_vote[rows] / n_backers
        n_members[rows, backers] += 1

    rows, backers = np.nonzero(n_members)
    order = np.lexsort((-shares[rows, backers], rows))
    order = order[rank_within(rows[order]) < top]
    rows, backers = rows[order], backers[order]
    lines = {
        "row": rows,
        "representative": backers,
        "members": n_members[rows, backers],
        "share": shares[rows, backers],
    }
    return winners, pd.DataFrame(lines)
