"""The representative-based classifier itself."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from . import _kernels
from ._compile import in_threads, row_slices
from ._covering import cover, majority_labels, seat
from ._encoding import UNSEEN, BinColumns, EncodedTable, Encoder, Table, take
from ._kernels import Floats, Ints, Rows
from ._similarity import SIMILARITIES, build_measure, work_per_pair
from ._validation import (
    check_choice,
    check_count,
    check_labels,
    check_table,
    number_classes,
)
from ._voting import favour, rank_classes
from ._weights import Weights, check_weights, learn_weights, to_levels

MAX_ROWS = 2_000_000
MAX_COLUMNS = 100_000
# Spreads the probabilities over (0, 1). It changes no ranking of the classes.
_SHARPNESS = 10


class RCCNRSClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classify nominal data by the nearest of a few representative rows.

    Each training row gets the widest neighbourhood that holds only its own class.
    Rows are elected greedily until their neighbourhoods cover the training set, and
    a new row takes the label of the representatives at the smallest distance,
    ``1 / similarity - 1 / threshold``. The method is that of Zhang, Min and Ciucci
    (2015), doi:10.1007/s10489-015-0687-5.

    Cells may hold text, numbers, booleans or categories. ``None``, ``NaN`` and
    ``pd.NA`` are one value of their own, and a value unseen in training matches
    nothing. Fitting takes time quadratic, and memory linear, in the number of rows.

    Parameters
    ----------
    similarity : {"overlap", "eskin", "of", "iof", "goodall3", "goodall4"}
        How alike two values of one attribute are. Overlap gives 1 if they are
        equal and 0 otherwise.
    weights : None, "learned", array-like or mapping
        How much each attribute counts: all alike, as learned from the training rows,
        or one number for each column, in order or by name. Only proportions matter,
        and they are kept to 1 part in 255.
    conflicts : {"exclude", "majority"}
        What to do with rows that are equal on every weighted attribute but differ
        in class: leave them out of the election, or give them their majority label.
    bin_columns : "auto" or list of names or positions
        The columns to cut into quantile bins. ``"auto"`` takes those that are not
        categorical and hold more than 12 distinct whole numbers, or more than
        ``n_bins`` distinct numbers of which some are fractional.
    n_bins : int
        The most bins that a column is cut into.
    n_jobs : int or None
        Threads for large tables; -1 uses every core. It never changes a result.
    verbose : bool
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
        conflicts: Literal["exclude", "majority"] = "exclude",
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

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Elect representatives from the rows of ``X``, whose classes are ``y``."""
        X = check_table(self, X, reset=True)
        y = check_labels(X, y)
        classes, labels = number_classes(y)
        self._fit_encoded(self._learn_encoding(X), classes, labels)
        warn_of_unrepresented_classes([self])
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of the effective representatives of each row."""
        winners, _ = self._decide(self._encode(X))
        return np.asarray(self.classes_[winners])

    def decision_function(self, X: Any) -> Floats:
        """How near each class's nearest representative is, from -1 to 1.

        A distance d scores ``-d / (1 + |d|)``, which is at least 0 inside a
        neighbourhood. Two classes give one column: the second's score less the
        first's. Where a tie-break decides, the winner is ahead by at most 1e-9.
        """
        scores = self._closeness(self._encode(X))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict_proba(self, X: Any) -> Floats:
        """A softmax of each class's nearness. It ranks rows but is not calibrated."""
        closeness = self._closeness(self._encode(X))
        return np.asarray(softmax(_SHARPNESS * closeness, axis=1))

    def explain(self, X: Any) -> pd.DataFrame:
        """The effective representatives of each row of ``X``, one to a line.

        Returns
        -------
        DataFrame
            ``row`` is a position in ``X``, with its ``prediction``.
            ``representative`` is a position in the training table, with its
            ``label``, ``threshold`` and ``neighbourhood`` size. ``similarity``,
            ``distance`` and ``differs``, the names of the weighted attributes with
            unequal values, compare the two. A row that matches no representative
            has one line, at infinite distance.
        """
        queries = self._encode(X)
        winners, _ = self._decide(queries)
        lines = self._describe(queries, *self._effective(queries).T)
        explanation = list_under_predictions(self.classes_[winners], lines)
        return explanation.fillna({"similarity": 0.0, "distance": np.inf})

    def pairwise_similarity(self, X: Any, Y: Any) -> Floats:
        """The fitted similarity of each row of ``X`` to each training row in ``Y``."""
        queries, others = self._encode(X), self._encode(Y)
        if (others.codes == UNSEEN).any():
            raise ValueError("Y holds values unseen in training. Pass such rows as X.")
        matrix = np.zeros((queries.codes.shape[1], others.codes.shape[1]), np.int32)
        for i, out in enumerate(matrix):
            _kernels.compare(self._measure, queries, i, others, out)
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
        values = self._encoder.decode(take(self._electorate.rows, seats))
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

    # Committees encode their table once, and call the methods below on its rows.

    def _learn_encoding(self, X: Table) -> EncodedTable:
        check_choice("similarity", self.similarity, SIMILARITIES)
        check_choice("conflicts", self.conflicts, ["exclude", "majority"])
        check_count("n_bins", self.n_bins, 2)
        if isinstance(self.bin_columns, str) and self.bin_columns != "auto":
            raise ValueError(
                f'bin_columns must be "auto" or a list, such as [{self.bin_columns!r}].'
            )
        if X.shape[0] > MAX_ROWS or X.shape[1] > MAX_COLUMNS:
            raise ValueError(
                f"X has {X.shape[0]:,} rows and {X.shape[1]:,} columns, but the "
                f"limits are {MAX_ROWS:,} and {MAX_COLUMNS:,}: fitting compares every "
                "pair of rows. Fit on a sample; predict takes any number of rows."
            )
        return Encoder.learn(X, self.bin_columns, self.n_bins)

    def _fit_encoded(
        self, table: EncodedTable, classes: NDArray[Any], labels: Ints
    ) -> Self:
        encoder, rows = table.encoder, table.rows
        preference = rank_classes(labels, len(classes))
        weights = self._choose_weights(encoder.names, rows, labels)
        if self.conflicts == "majority":
            labels = majority_labels(rows.codes[weights > 0], labels, preference)
        measure, scale = build_measure(self.similarity, weights, rows, encoder.n_values)
        covering = cover(measure, rows, labels, self.n_jobs, bool(self.verbose))

        self._encoder, self._preference, self._weights = encoder, preference, weights
        self._measure, self._scale = measure, scale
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
        return row_slices(queries.codes.shape[1], work_per_query)

    def _decide(self, queries: Rows, graded: bool = False) -> tuple[Ints, Floats]:
        """Each row's class and, if ``graded``, its least distance to each class."""
        n_queries = queries.codes.shape[1]
        winners = np.full(n_queries, self._preference.argmax(), np.int32)
        distances = np.full((n_queries, len(self.classes_) * graded), np.inf)
        model = self._measure, self._electorate, self._preference

        def decide(part: slice) -> None:
            _kernels.decide(*model, queries, part.start, part.stop, winners, distances)

        in_threads(decide, self._parts(queries), self.n_jobs)
        distances *= self._scale
        return winners, distances

    def _closeness(self, queries: Rows) -> Floats:
        winners, distances = self._decide(queries, graded=True)
        closeness = np.sign(distances) * (1 / (1 + np.abs(distances)) - 1)
        # Rounding keeps float noise from splitting what the softmax would merge.
        return favour(closeness.round(12), winners)

    def _effective(self, queries: Rows) -> Ints:
        """Rows of (query, seat of an effective representative, their similarity)."""

        def find(part: slice) -> Ints:
            return _kernels.list_effective(
                self._measure, self._electorate, queries, part.start, part.stop
            )

        return np.concatenate(in_threads(find, self._parts(queries), self.n_jobs))

    def _describe(
        self, queries: Rows, rows: Ints, seats: Ints, similarities: Ints
    ) -> pd.DataFrame:
        electorate = self._electorate
        unequal = queries.codes[:, rows] != electorate.rows.codes[:, seats]
        unequal[self._weights == 0] = False
        thresholds = electorate.thresholds[seats].astype(float)
        gaps = (thresholds - similarities) / (thresholds * similarities)
        return pd.DataFrame(
            {
                "row": rows,
                "representative": self._seated[seats],
                "label": self.classes_[electorate.labels[seats]],
                "similarity": similarities / self._scale,
                "threshold": thresholds / self._scale,
                "distance": gaps * self._scale,
                "neighbourhood": electorate.sizes[seats],
                "differs": self._encoder.name_differences(unequal),
            }
        )


def list_under_predictions(
    predicted: NDArray[Any], lines: pd.DataFrame
) -> pd.DataFrame:
    """Join ``lines`` to each row's prediction, keeping the rows that have none."""
    rows = pd.DataFrame({"row": np.arange(len(predicted)), "prediction": predicted})
    counts = ["representative", "neighbourhood", "members"]
    whole = dict.fromkeys(lines.columns.intersection(counts), "Int64")
    return rows.merge(lines.astype(whole), on="row", how="left")


def warn_of_unrepresented_classes(models: Sequence[RCCNRSClassifier]) -> None:
    """Warn of the classes for which none of ``models`` has a representative."""
    labels = np.concatenate([model._electorate.labels for model in models])
    if len(silent := np.delete(models[0].classes_, labels)):
        remedy = ' Try conflicts="majority".' * (models[0].conflicts == "exclude")
        warnings.warn(
            f"No representative was elected for the classes {silent.tolist()}: their "
            f"rows cannot be told from rows of other classes.{remedy}",
            stacklevel=3,
        )


def with_nominal_input(tags: Any) -> Any:
    """Declare to scikit-learn that text and missing values are welcome."""
    tags.input_tags.string = tags.input_tags.allow_nan = True
    return tags
