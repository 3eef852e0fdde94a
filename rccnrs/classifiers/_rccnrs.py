"""The representative-based classifier itself."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.utils.validation import check_is_fitted

from .._base.checks import check_choice, check_count
from .._base.limits import check_training_limits
from .._base.types import Array, Floats, Ints, Table
from .._base.warn import warn_caller
from ._engine import kernels
from ._engine.covering import cover, seat
from ._engine.encoding import BinColumns, EncodedTable, Encoder
from ._engine.estimator import (
    Classifier,
    all_or_nothing,
    check_table,
    check_training_data,
    with_nominal_input,
)
from ._engine.explaining import explain_by_representatives
from ._engine.kernels import Rows
from ._engine.similarity import SIMILARITIES, build_measure, work_per_pair
from ._engine.threads import block_by_block, in_threads, row_slices
from ._engine.twins import settle_conflicts
from ._engine.vocabulary import UNSEEN
from ._engine.voting import SHARPNESS, as_closeness, favour, rank_classes
from ._engine.weights import Weights, check_weights, learn_weights, to_levels

# More ties than any bundled table gives. A column of IDs can tie every row.
_MOST_LINES = 30


class RCCNRSClassifier(Classifier):
    """Classify nominal data by the nearest of a few representative rows.

    Each training row gets the widest neighbourhood that holds only its own class.
    Rows are elected greedily until their neighbourhoods cover the training set, and
    a new row takes the label of the representatives at the smallest distance,
    ``1 / similarity - 1 / threshold``. The method is that of Zhang, Min and Ciucci
    (2015), doi:10.1007/s10489-015-0687-5.

    Cells may hold text, numbers, dates, booleans or categories. ``None``, ``NaN`` and
    ``pd.NA`` are one value of their own. A value matches itself in any type, so 2
    matches "2". One that was unseen in training matches nothing, and there is a warning
    if most of a column is unseen. Fitting takes time quadratic, and memory linear, in
    the number of rows.

    Parameters
    ----------
    similarity : str, default="overlap"
        How alike two values of one attribute are: ``"overlap"``, ``"eskin"``, ``"of"``,
        ``"iof"``, ``"goodall3"`` or ``"goodall4"``. Overlap gives 1 if they are equal
        and 0 otherwise.
    weights : None, "learned", array-like or mapping, default=None
        How much each attribute counts: all alike, as learned from the training rows,
        or one number for each column, in order or by name. Only proportions matter,
        and they are kept to 1 part in 255.
    conflicts : {"majority", "exclude"}, default="majority"
        What to do with rows that are equal on every weighted attribute but differ in
        class. By default they get their majority label, and their representative is a
        row that really has it. The paper leaves them all out of the election, so that
        one wrong label can silence many rows.
    bin_columns : "auto", list of names or positions, or boolean mask, default="auto"
        The columns to cut into quantile bins. ``"auto"`` takes those that are not
        categorical and hold more than 12 distinct whole numbers, dates or durations,
        or more than ``n_bins`` distinct numbers of which some are fractional.
    n_bins : int, default=5
        The most bins that a column is cut into.
    n_jobs : int or None, default=-1
        Threads for large tables; -1 uses every core. It never changes a result.
    verbose : bool, default=False
        Whether to show progress while fitting.

    Attributes
    ----------
    classes_ : ndarray
        The class labels, sorted.
    representative_indices_ : ndarray
        Positions in ``X`` of the representatives, class by class, as elected.
    thresholds_ : ndarray
        Each representative's threshold θ*.
    row_thresholds_ : ndarray
        Every training row's θ*; NaN outside the positive region.
    row_sizes_ : ndarray
        The size of every training row's neighbourhood; 0 outside that region.

    Examples
    --------
    >>> from rccnrs import RCCNRSClassifier, datasets
    >>> X, y = datasets.load("weather")
    >>> model = RCCNRSClassifier().fit(X, y)
    >>> len(model.representative_indices_)
    10
    >>> model.predict(X.head(3)).tolist()
    ['no', 'no', 'yes']
    """

    def __init__(
        self,
        similarity: str = "overlap",
        weights: Any = None,
        *,
        conflicts: Literal["majority", "exclude"] = "majority",
        bin_columns: BinColumns = "auto",
        n_bins: int = 5,
        n_jobs: int | None = -1,
        verbose: bool = False,
    ) -> None:
        self.similarity = similarity
        self.weights = weights
        self.conflicts = conflicts
        self.bin_columns = bin_columns
        self.n_bins = n_bins
        self.n_jobs = n_jobs
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Elect representatives from the training rows.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The training rows.
        y : array-like of shape (n_rows,)
            Each row's class.

        Returns
        -------
        RCCNRSClassifier
            This model, now fitted.
        """
        X, classes, labels = check_training_data(self, X, y)
        self._fit_encoded(self._learn_encoding(X), classes, labels)
        warn_of_unrepresented_classes([self])
        return self

    def predict(self, X: Any) -> Array:
        """The class of the effective representatives of each row.

        A row's effective representatives are those at the smallest distance from it.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows,)
            One of ``classes_`` for each row.
        """
        winners = self._winners(self._encode(X))
        return np.asarray(self.classes_[winners])

    def decision_function(self, X: Any) -> Floats:
        """How near each class's nearest representative is.

        A distance d scores ``-d / (1 + |d|)``. This runs from -1 to 1, and is at least
        0 inside a neighbourhood. Where a tie-break decides, the winner is ahead by at
        most 1e-9.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to classify, with the same columns as in training.

        Returns
        -------
        ndarray of shape (n_rows,) or (n_rows, n_classes)
            A column for each class, in the order of ``classes_``. Two classes give one
            number for each row: the second's score less the first's. A positive number
            then means ``classes_[1]``.
        """
        scores = block_by_block(self._closeness, self._encode(X), len(self.classes_))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict_proba(self, X: Any) -> Floats:
        """A softmax of each class's nearness. It ranks rows but is not calibrated.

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

    def explain(self, X: Any, *, top: int | None = _MOST_LINES) -> pd.DataFrame:
        """The effective representatives of each row of ``X``, one to a line.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            The rows to explain, with the same columns as in training.
        top : int or None, default=30
            The most lines for one row; None lists all. If more representatives tie,
            those of the predicted class are kept first.

        Returns
        -------
        DataFrame
            ``row`` is a position in ``X``, with its ``prediction``.
            ``representative`` is a position in the training table, with its
            ``label``, ``threshold`` and ``neighbourhood`` size. ``similarity``,
            ``distance`` and ``differs``, the names of the weighted attributes with
            unequal values, compare the two. A row that matches no representative
            has one line, at infinite distance.

            In a binned column it is the bins that are compared, not the values. A
            model with such columns adds ``same_bin``, the names of those in which the
            two rows share a bin, though their values may be far apart.

        Examples
        --------
        >>> from rccnrs import RCCNRSClassifier, datasets
        >>> X, y = datasets.load("weather")
        >>> lines = RCCNRSClassifier().fit(X[:13], y[:13]).explain(X[13:])
        >>> lines[["representative", "label", "differs"]].to_numpy().tolist()
        [[11, 'yes', ('outlook',)]]
        """
        if top is not None:
            check_count("top", top, 1)
        lines, n_cut = explain_by_representatives(self, self._encode(X), top)
        if n_cut and top == _MOST_LINES:
            warn_caller(
                f"{n_cut:,} rows have more than {top} equally near representatives, "
                f"and only {top} are listed for each. A column of IDs can cause this: "
                "drop it. To list them all, pass top=None."
            )
        return lines

    def pairwise_similarity(self, X: Any, Y: Any) -> Floats:
        """The fitted similarity of each row of ``X`` to each training row in ``Y``.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_columns)
            Any rows, with the same columns as in training.
        Y : DataFrame or array-like of shape (n_others, n_columns)
            The rows to compare them with. A value unseen in training is refused here,
            so pass such rows as ``X``.

        Returns
        -------
        ndarray of shape (n_rows, n_others)
            Entry ``[i, j]`` compares row i of ``X`` with row j of ``Y``. With the
            default settings, it is the share of the attributes on which they match.

        Examples
        --------
        >>> from rccnrs import RCCNRSClassifier, datasets
        >>> X, y = datasets.load("weather")
        >>> model = RCCNRSClassifier().fit(X, y)
        >>> model.pairwise_similarity(X[:1], X[:4]).tolist()
        [[1.0, 0.75, 0.75, 0.5]]
        """
        queries = self._encode(X)
        others = self._encode(Y)
        if (others.codes == UNSEEN).any():
            raise ValueError("Y holds values unseen in training. Pass such rows as X.")
        matrix = np.zeros((queries.n_rows, others.n_rows), np.int32)
        for i, out in enumerate(matrix):
            kernels.compare(self._measure, queries, i, others, out)
        return matrix / self._scale

    @property
    def representatives_(self) -> pd.DataFrame:
        """The representatives' values, label, threshold and neighbourhood size."""
        check_is_fitted(self)
        by_position = np.argsort(self._seated)
        elected = self.representative_indices_
        seats = by_position[np.searchsorted(self._seated[by_position], elected)]
        facts = {
            "label": self.classes_[self._electorate.labels[seats]],
            "threshold": self.thresholds_,
            "neighbourhood": self.row_sizes_[elected],
        }
        values = self._encoder.decode(self._electorate.rows.take(seats))
        values = values.rename(columns={name: f"{name}_attribute" for name in facts})
        table = values.assign(**facts)
        return table.set_axis(pd.Index(elected, name="row"))

    @property
    def weights_(self) -> pd.Series:
        """The whole-number weight in use for each column, by name."""
        check_is_fitted(self)
        return pd.Series(self._weights, self._encoder.names, name="weight")

    def __sklearn_tags__(self) -> Any:
        return with_nominal_input(super().__sklearn_tags__())

    # Committees and experiments encode a table once, and use the methods below.

    def _check_options(self, n_rows: int, n_columns: int) -> None:
        check_choice("similarity", self.similarity, SIMILARITIES)
        check_choice("conflicts", self.conflicts, ["majority", "exclude"])
        check_count("n_bins", self.n_bins, 2)
        is_auto = isinstance(self.bin_columns, str) and self.bin_columns == "auto"
        if not is_auto and not pd.api.types.is_list_like(self.bin_columns):
            raise ValueError(
                f'bin_columns must be "auto" or a list, such as [{self.bin_columns!r}].'
            )
        check_training_limits(n_rows, n_columns)

    def _learn_encoding(self, X: Table) -> EncodedTable:
        self._check_options(*X.shape)
        return Encoder.learn(X, self.bin_columns, self.n_bins)

    def _fit_and_predict_encoded(
        self, table: EncodedTable, classes: Array, labels: Ints, test: EncodedTable
    ) -> Ints:
        self._fit_encoded(table, classes, labels)
        warn_of_unrepresented_classes([self])
        return self._winners(test.rows)

    def _fit_encoded(self, table: EncodedTable, classes: Array, labels: Ints) -> Self:
        encoder, rows = table.encoder, table.rows
        preference = rank_classes(labels, len(classes))
        weights = self._choose_weights(encoder.names, rows, labels)
        stand_ins = np.arange(len(labels))
        if self.conflicts == "majority":
            labels, stand_ins = settle_conflicts(
                rows.codes, weights, labels, preference
            )
        measure, scale = build_measure(self.similarity, weights, rows, encoder.n_values)
        covering = cover(measure, rows, labels, self.n_jobs, bool(self.verbose))
        covering = replace(covering, elected=stand_ins[covering.elected])

        encoder.introduce_to(self)
        self._encoder = encoder
        self._preference = preference
        self._weights = weights
        self._measure = measure
        self._scale = scale
        self._electorate, self._seated = seat(covering, rows, labels)
        self.classes_ = classes
        self.representative_indices_ = covering.elected
        self.row_sizes_ = covering.sizes
        self.row_thresholds_ = np.where(
            covering.sizes > 0, covering.thresholds / scale, np.nan
        )
        self.thresholds_ = self.row_thresholds_[covering.elected]
        return self

    def _choose_weights(
        self, names: list[Hashable], rows: Rows, labels: Ints
    ) -> Weights:
        if self.weights is None:
            return np.ones(len(names), np.int64)
        if isinstance(self.weights, str) and self.weights == "learned":
            return to_levels(learn_weights(rows.codes, labels))
        return check_weights(self.weights, names)

    def _encode(self, X: Any) -> Rows:
        check_is_fitted(self, "classes_")
        return self._encoder.encode(check_table(self, X, reset=False))

    def _parts(self, queries: Rows) -> list[slice]:
        work_per_query = len(self._seated) * work_per_pair(self._measure)
        return row_slices(queries.n_rows, work_per_query)

    def _decide(self, queries: Rows, distances: Floats) -> Ints:
        """Each row's class. It fills ``distances`` too, if that has any columns."""
        winners = np.full(queries.n_rows, self._preference.argmax(), np.int32)

        def decide(part: slice) -> None:
            kernels.decide(
                self._measure,
                self._electorate,
                self._preference,
                queries,
                part.start,
                part.stop,
                winners,
                distances,
            )

        in_threads(decide, self._parts(queries), self.n_jobs)
        return winners

    def _winners(self, queries: Rows) -> Ints:
        return self._decide(queries, distances=np.empty((queries.n_rows, 0)))

    def _probabilities(self, queries: Rows) -> Floats:
        return np.asarray(softmax(SHARPNESS * self._closeness(queries), axis=1))

    def _closeness(self, queries: Rows) -> Floats:
        distances = np.full((queries.n_rows, len(self.classes_)), np.inf)
        winners = self._decide(queries, distances)
        closeness = as_closeness(distances * self._scale)
        # Rounding keeps float noise from splitting what the softmax would merge.
        return favour(closeness.round(12), winners)

    def _effective(self, queries: Rows) -> Ints:
        """Rows of (query, seat of an effective representative, their similarity)."""

        def find(part: slice) -> Ints:
            return kernels.list_effective(
                self._measure, self._electorate, queries, part.start, part.stop
            )

        return np.concatenate(in_threads(find, self._parts(queries), self.n_jobs))


def warn_of_unrepresented_classes(models: Sequence[RCCNRSClassifier]) -> None:
    """Warn of the classes for which none of ``models`` has a representative."""
    represented = np.concatenate([model._electorate.labels for model in models])
    unrepresented = np.delete(models[0].classes_, represented)
    if len(unrepresented) == 0:
        return
    message = (
        f"No representative was elected for the classes {unrepresented.tolist()}: "
        "their rows cannot be told from rows of other classes."
    )
    if models[0].conflicts == "exclude":
        message += ' Try conflicts="majority".'
    warn_caller(message)
