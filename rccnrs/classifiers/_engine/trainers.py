"""Fitting many members on parts of one table, and asking them about another."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from ..._base.tables import take_rows
from ..._base.types import Array, Floats, Ints, Positions, Table
from .._rccnrs import RCCNRSClassifier, warn_of_unrepresented_classes
from .encoding import EncodedTable
from .kernels import Rows
from .threads import block_by_block


class Trainer:
    """Trains copies of any scikit-learn classifier. Classes go in and out as codes."""

    def __init__(self, template: Any, classes: Array) -> None:
        self.template = template
        self.classes = classes

    def learn_table(self, X: Table) -> Any:
        """The training table, in the form that ``take`` and ``fit`` need."""
        return X

    def take(self, table: Any, positions: Positions) -> Any:
        return take_rows(table, positions)

    def fit(self, table: Any, labels: Ints) -> Any:
        # Many classifiers refuse a single class, which a small fold may leave them.
        single_class = labels.min() == labels.max()
        member = DummyClassifier() if single_class else clone(self.template)
        return member.fit(table, self.classes[labels])

    def prepare(self, X: Table) -> Any:
        """Any later table, in the form that ``predict`` needs."""
        return X

    def predict(self, member: Any, table: Any) -> NDArray[np.integer]:
        return np.asarray(np.searchsorted(self.classes, member.predict(table)))

    def confidence(self, member: Any, table: Any) -> Floats:
        """For each row, the member's probability of its likeliest class."""
        return np.asarray(member.predict_proba(table).max(axis=1))

    def review(self, members: Sequence[Any]) -> None:
        """Warn of anything that the members, fitted quietly, have in common."""


class RCCNRSTrainer(Trainer):
    """Encodes each table once for all members, which share the encoder."""

    def learn_table(self, X: Table) -> EncodedTable:
        table: EncodedTable = self.template._learn_encoding(X)
        self.encoder = table.encoder
        return table

    def take(self, table: EncodedTable, positions: Positions) -> EncodedTable:
        return table.take(positions)

    def fit(self, table: EncodedTable, labels: Ints) -> RCCNRSClassifier:
        member: RCCNRSClassifier = copy(self.template)  # clone costs as much as fit.
        return member._fit_encoded(table, self.classes, labels)

    def prepare(self, X: Table) -> EncodedTable:
        return EncodedTable(self.encoder, self.encoder.encode(X))

    def predict(self, member: RCCNRSClassifier, table: EncodedTable) -> Ints:
        return member._winners(table.rows)

    def confidence(self, member: RCCNRSClassifier, table: EncodedTable) -> Floats:
        def highest(queries: Rows) -> Floats:
            return np.asarray(member._probabilities(queries).max(axis=1))

        return block_by_block(highest, table.rows, len(self.classes))

    def review(self, members: Sequence[RCCNRSClassifier]) -> None:
        warn_of_unrepresented_classes(members)


def trainer_for(template: Any, classes: Array) -> Trainer:
    # A subclass may override fit, so only the class itself takes the short cut.
    if type(template) is RCCNRSClassifier:
        return RCCNRSTrainer(template, classes)
    return Trainer(template, classes)


def with_threads(estimator: Any, n_jobs: int | None) -> Any:
    """``estimator``, after setting ``n_jobs`` on every RCCNRS model in it."""
    for part in [estimator, *estimator.get_params().values()]:
        if isinstance(part, RCCNRSClassifier):
            part.n_jobs = n_jobs
    return estimator
