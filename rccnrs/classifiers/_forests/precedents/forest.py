"""The estimator, which puts the other modules together."""

from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ...._base.checks import check_count
from ...._base.groups import number_groups
from ...._base.labels import plain
from ...._base.limits import check_training_limits
from ...._base.tables import check_row_order
from ...._base.types import Flags, Floats, Ints, Positions, Table
from ..._engine.estimator import all_or_nothing, check_table, check_training_data
from ..._engine.threads import in_threads
from ..forest import Forest, noisy, thinned
from .calibration import Calibration
from .cases import Cases, Reader
from .explaining import Archive, explain_cases
from .explanation import Explanation
from .folds import N_FOLDS, deal_into_folds, group_copies, warn_if_repeated
from .gaps import GapFiller
from .member import KINDS, Member
from .weights import WEIGHT_FLOOR, learn_weights_on

_ROWS_FOR_GAPS = 2000
# The probabilities are fitted on at most this many rows, and cells of rows × classes.
_MOST_ROWS_JUDGED = 10_000
_MOST_VOTES_JUDGED = 2**21


class PrecedentForestClassifier(Forest[Member, Cases]):
    """A forest for tables of numbers, dates, text and gaps, which cites past cases.

    Each member splits the training rows into small parts. In each part it asks 32
    yes-or-no questions, about single columns or blends of them, and elects RCCNRS
    representatives on the answers. A new row gets its vote from the nearest
    representatives in its part. Each member leaves out a fifth of the rows, and its
    votes on those set how the votes become probabilities.

    Numbers, dates and durations count by their rank, so they need no scaling. Text,
    booleans and categorical columns are nominal. Whole numbers that are only codes
    should be given as text or as categories. A nominal value counts if at least two
    rows or groups have it, up to the 2,000 commonest of a column.

    If a column of amounts had gaps in training, a gap is estimated from the row's other
    amounts, and being missing is evidence too. If it had few or none, each member puts
    another training row's value there, so the forest is less sure.

    Copies of a row, as from oversampling, are left out together. Time and memory grow
    nearly in proportion to the rows.

    A fitted model keeps no table, and no text that only one row or group has. To find
    precedents it must keep each row's class, its shared categories and the ranks of its
    amounts, from which an expert could rebuild them. So leave out ID numbers.

    Parameters
    ----------
    n_estimators : int, default=150
        The number of members. More are slower, and a little more accurate.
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
    weights_ : Series
        The learned weight of each column, by name. It says which rows are alike.
        Members learn theirs in the same way, and ask most about heavy columns.
    trust_ : Series
        The share of the vote that each kind of member was given. *Plain* members ask
        about single columns, *mixed* ones ask half of their questions about blends, and
        *smooth* ones ask only about blends, on a quarter of the rows.

    See Also
    --------
    RepresentativeForestClassifier : A simpler forest, for small nominal tables.

    Examples
    --------
    >>> from rccnrs import PrecedentForestClassifier, datasets
    >>> X, y = datasets.load("credit-g")
    >>> forest = PrecedentForestClassifier().fit(X[:700], y[:700])
    >>> forest.score(X[700:], y[700:]) > 0.7
    True
    >>> forest.weights_.idxmax()
    'checking_status'
    """

    def __init__(
        self,
        n_estimators: int = 150,
        *,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        """Learn the weights, grow the members, and calibrate their votes.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The training rows.
        y : array-like of shape (n_rows,)
            Each row's class.
        groups : array-like of shape (n_rows,), default=None
            Each row's person, site or other cluster. Members then leave out whole
            groups, so that the probabilities are those for a new one. Without groups,
            it warns if most rows have a near copy that is not exact.

        Returns
        -------
        PrecedentForestClassifier
            This model, now fitted.
        """
        check_count("n_estimators", self.n_estimators, 1)
        given = {"X": X, "y": y}
        X, self.classes_, labels = check_training_data(self, X, y)
        check_training_limits(*X.shape)
        if groups is None:
            self._reader, as_read = Reader.learn(X, np.arange(len(labels)))
            group_of_row = group_copies(as_read, labels)
        else:
            group_of_row = number_groups(groups, len(labels), **given)
        if groups is not None or len(set(group_of_row)) < len(labels):
            self._reader, as_read = Reader.learn(X, group_of_row)

        # Working in this order makes the fit independent of the rows' own order.
        order = np.lexsort((*as_read.slots.T, *as_read.scores.T, labels))
        as_read, labels = as_read.take(order), labels[order]
        few = thinned(np.arange(len(labels)), _ROWS_FOR_GAPS)
        self._filler = GapFiller.learn(as_read.take(few))
        cases = self._filler.fill(as_read)

        if groups is None:
            originals = np.flatnonzero(group_of_row[order] == order)
            warn_if_repeated(cases.take(originals), labels[originals])
        random = check_random_state(self.random_state)
        folds = deal_into_folds(labels, group_of_row[order], random)
        self._grow_members(cases, labels, folds, random)
        self._calibrate(cases, labels, folds)

        # These weights only explain. Learned on every row, they depend on no seed.
        weights = learn_weights_on(cases, labels, np.arange(len(labels)))
        names = self._reader.encoder.names
        by_column = np.bincount(self._reader.columns, weights, len(names))
        self.weights_ = pd.Series(by_column, names, name="weight")
        self._archive = Archive(order, as_read, labels, weights)
        return self

    def explain(
        self, X: Any, top: int = 3, *, label: Any = None, X_train: Any = None
    ) -> list[Explanation]:
        """For each row, the past cases and the columns behind its prediction.

        A member's vote for a class comes from one representative, which speaks for a
        neighbourhood of training rows of that class. The member cites the row in that
        neighbourhood which is most like the case. The precedents are the rows that are
        cited for most of the vote.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to explain, with the same columns as in training. Each call goes
            through every training row, so explain many rows in one call.
        top : int, default=3
            The most precedents for one row.
        label : label or array-like of shape (n_rows,), default=None
            The class to explain, for all rows or for each. Give the one that was acted
            on, which under costs need not be the likeliest. By default it is.
        X_train : DataFrame or array-like, default=None
            The table that was given to ``fit``, to show the past cases' values. Without
            it, an explanation has only their positions and outcomes.

        Returns
        -------
        list of Explanation
            One for each row. Each shows as a table, and
            :func:`rccnrs.display.plot_explanation` draws it.

        Examples
        --------
        >>> from rccnrs import PrecedentForestClassifier, datasets
        >>> X, y = datasets.load("voting")
        >>> [why] = PrecedentForestClassifier().fit(X[1:], y[1:]).explain(X[:1], top=2)
        >>> why.cases["outcome"].tolist()
        ['republican', 'republican', 'democrat']
        """
        check_count("top", top, 1)
        table = self._checked(X)
        labels = None if label is None else self._places_of(label, X, table.shape[0])
        as_read = self._reader.read(table)
        past = self._archive.table if X_train is None else self._as_trained_on(X_train)
        return explain_cases(self, pd.DataFrame(table), as_read, top, labels, past)

    def _as_trained_on(self, X_train: Any) -> pd.DataFrame:
        table, archive = self._checked(X_train), self._archive
        if table.shape[0] == len(archive.order):
            as_read = self._reader.read(table).take(archive.order)
            if all(
                map(partial(np.array_equal, equal_nan=True), as_read, archive.cases)
            ):
                return pd.DataFrame(table)
        raise ValueError(
            f"X_train must be the {len(archive.order):,} rows that the forest was "
            "fitted on, in the same order."
        )

    def _places_of(self, label: Any, X: Any, n_rows: int) -> Positions:
        check_row_order(X=X, label=label)
        labels = [*map(plain, label)] if np.ndim(label) else [plain(label)] * n_rows
        classes = [*map(plain, self.classes_)]
        if len(labels) != n_rows or any(each not in classes for each in labels):
            raise ValueError(
                f"label must be one of the classes {classes[:10]}, or hold one of them "
                f"for each of the {n_rows} rows."
            )
        return np.array([classes.index(each) for each in labels])

    def _grow_members(
        self,
        cases: Cases,
        labels: Ints,
        folds: Positions,
        random: np.random.RandomState,
    ) -> None:
        # Weights are learned without a member's fold, or its votes there would flatter.
        outside = [np.flatnonzero(folds != fold) for fold in range(N_FOLDS)]
        weights = in_threads(
            lambda rows: learn_weights_on(cases, labels, rows), outside, self.n_jobs
        )
        n_slots = cases.slots.max(axis=0).astype(np.intp) + 1

        def grow(number: int, random: np.random.RandomState) -> Member:
            turn, kind = divmod(number, len(KINDS))
            fold = turn % N_FOLDS
            own = noisy(weights[fold], WEIGHT_FLOOR, random)
            return Member.grow(kind, cases, labels, outside[fold], n_slots, own, random)

        self._members = self._grow(grow, random)

    def _calibrate(self, cases: Cases, labels: Ints, folds: Positions) -> None:
        by_kind = [self._members[kind :: len(KINDS)] for kind in range(len(KINDS))]
        by_kind = [members for members in by_kind if members]
        # In a very small forest, some folds have not been left out by every kind.
        is_judged = (folds >= 0) & (folds < len(by_kind[-1]))
        n_most = min(_MOST_ROWS_JUDGED, _MOST_VOTES_JUDGED // len(self.classes_))
        judged = thinned(np.flatnonzero(is_judged), n_most)
        rows = cases.take(judged)

        def left_out_by(turn: int) -> Flags:
            return np.asarray(folds[judged] == turn % N_FOLDS)

        self._worth = np.ones(len(by_kind))  # Until the kinds have been judged.
        votes = np.array(
            [self._out_of_bag_votes(members, rows, left_out_by) for members in by_kind]
        )
        shares = votes / votes.sum(axis=2, keepdims=True)
        self._calibration = Calibration.fit(shares, labels[judged])
        trust = self._calibration.trust
        self._worth = trust / [len(members) for members in by_kind]
        names = [kind.name for kind in KINDS[: len(trust)]]
        self.trust_ = pd.Series(trust, names, name="share of the vote")

    @property
    def _voters(self) -> list[Member]:
        return self._members

    def _checked(self, X: Any) -> Table:
        check_is_fitted(self, "classes_")
        return check_table(self, X, reset=False)

    def _encode(self, X: Any) -> Cases:
        table = self._checked(X)
        return self._filler.fill_familiar(self._reader.read(table))

    def _vote_of(self, member: Member, queries: Cases) -> Floats:
        ballots = member.ballots(queries)
        classes = member.parts.labels[ballots.seats]
        votes = np.zeros((queries.n_rows, len(self.classes_)))
        votes[ballots.queries, classes] = self._worth[member.kind] * ballots.votes
        return votes

    def _as_probabilities(self, votes: Floats) -> Floats:
        return self._calibration.probabilities(votes / votes.sum(axis=1, keepdims=True))
