"""Fitting many members on parts of one table, and asking them about another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils import _safe_indexing

from ._covering import Positions
from ._encoding import take
from ._kernels import Floats, Rows
from ._rccnrs import RCCNRSClassifier, warn_of_unrepresented_classes
from ._validation import Table


class Trainer:
    """Trains copies of any scikit-learn classifier. Classes go in and out as codes."""

    def __init__(self, template: Any, classes: NDArray[Any]) -> None:
        self.template, self.classes = template, classes

    def learn_table(self, X: Table) -> Any:
        """The training table, in the form that the other methods take."""
        return X

    def prepare(self, X: Table) -> Any:
        """Any later table, in that form."""
        return X

    def take(self, table: Any, positions: Positions) -> Any:
        return _safe_indexing(table, positions)

    def fit(self, table: Any, labels: NDArray[np.int32]) -> Any:
        # Many classifiers refuse a single class, which a small fold may leave them.
        single_class = labels.min() == labels.max()
        member = DummyClassifier() if single_class else clone(self.template)
        return member.fit(table, self.classes[labels])

    def predict(self, member: Any, table: Any) -> NDArray[np.integer]:
        return np.asarray(np.searchsorted(self.classes, member.predict(table)))

    def confidence(self, member: Any, table: Any) -> Floats:
        """The probability that ``member`` gives to its own prediction."""
        return np.asarray(member.predict_proba(table).max(axis=1))

    def review(self, members: Sequence[Any]) -> None:
        """Warn of anything that the members, fitted quietly, have in common."""


class RCCNRSTrainer(Trainer):
    """Encodes each table once for all members, which share the encoder."""

    def learn_table(self, X: Table) -> Rows:
        self.encoder, rows = self.template._learn_encoding(X)
        self._seen = {"n_features_in_": X.shape[1]}
        names = np.array(self.encoder.names, dtype=object)
        if hasattr(X, "columns") and all(isinstance(name, str) for name in names):
            self._seen["feature_names_in_"] = names
        return rows

    def prepare(self, X: Table) -> Rows:
        return self.encoder.encode(X)

    def take(self, table: Rows, positions: Positions) -> Rows:
        return take(table, positions)

    def fit(
        self, table: Rows, labels: NDArray[np.int32], **overrides: Any
    ) -> RCCNRSClassifier:
        member: RCCNRSClassifier = clone(self.template)
        vars(member).update(self._seen, **overrides)
        return member._fit_rows(self.encoder, table, self.classes, labels)

    def predict(self, member: RCCNRSClassifier, table: Rows) -> NDArray[np.integer]:
        return member._decide(table)[0]

    def confidence(self, member: RCCNRSClassifier, table: Rows) -> Floats:
        return np.asarray(member._probabilities(table).max(axis=1))

    def review(self, members: Sequence[RCCNRSClassifier]) -> None:
        warn_of_unrepresented_classes(members)


def trainer_for(template: Any, classes: NDArray[Any]) -> Trainer:
    # A subclass may override fit, so only the class itself takes the short cut.
    is_ours = type(template) is RCCNRSClassifier
    return (RCCNRSTrainer if is_ours else Trainer)(template, classes)


def seeded(estimator: Any, random: np.random.RandomState) -> Any:
    """A copy in which every ``random_state`` left at None is drawn from ``random``."""
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    seeds = {name: random.randint(2**31 - 1) for name in unseeded}
    return clone(estimator).set_params(**seeds)
