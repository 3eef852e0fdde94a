"""A committee of weighted RCCNRS models. It is ours, not the paper's."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from .._base.checks import check_count
from .._base.types import Array, Floats, Ints, Positions
from ._covering import sort_by_content
from ._encoding import BinColumns
from ._estimator import all_or_nothing
from ._explaining import explain_by_members
from ._kernels import Rows
from ._learning import learn_weights
from ._members import Forest, noisy, thinned
from ._merging import draw_merges, value_profiles
from ._rccnrs import RCCNRSClassifier, warn_of_unrepresented_classes
from ._validation import check_table, check_training_data
from ._voting import fit_class_factors
from ._weights import Weights, to_levels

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

        Examples
        --------
        >>> from rccnrs import RepresentativeForestClassifier, datasets
        >>> X, y = datasets.load("weather")
        >>> forest = RepresentativeForestClassifier(n_estimators=3).fit(X, y)
        >>> len(X), [len(sample) for sample in forest.estimators_samples_]
        (14, [11, 11, 11])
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

        Examples
        --------
        >>> from rccnrs import RepresentativeForestClassifier, datasets
        >>> X, y = datasets.load("weather")
        >>> forest = RepresentativeForestClassifier(n_estimators=3).fit(X, y)
        >>> forest.member_predictions(X.head(2)).tolist()
        [['yes', 'no', 'no'], ['yes', 'no', 'no']]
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
            conflicts="majority",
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
