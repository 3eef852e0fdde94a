"""Fitting many members on parts of one table, and asking them about another."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils import _safe_indexing

from ._covering import Positions
from ._encoding import EncodedTable, Table
from ._kernels import Ints, pack
from ._rccnrs import RCCNRSClassifier, warn_of_unrepresented_classes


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

    def fit(self, table: Any, labels: Ints) -> Any:
        # Many classifiers refuse a single class, which a small fold may leave them.
        single_class = labels.min() == labels.max()
        member = DummyClassifier() if single_class else clone(self.template)
        return member.fit(table, self.classes[labels])

    def predict(self, member: Any, table: Any) -> NDArray[np.integer]:
        return np.asarray(np.searchsorted(self.classes, member.predict(table)))

    def review(self, members: Sequence[Any]) -> None:
        """Warn of anything that the members, fitted quietly, have in common."""


class RCCNRSTrainer(Trainer):
    """Encodes each table once for all members, which share the encoder."""

    def learn_table(self, X: Table) -> EncodedTable:
        table: EncodedTable = self.template._learn_encoding(X)
        self.encoder = table.encoder
        return table

    def prepare(self, X: Table) -> EncodedTable:
        return EncodedTable(self.encoder, self.encoder.encode(X))

    def fit(
        self, table: EncodedTable, labels: Ints, **changes: Any
    ) -> RCCNRSClassifier:
        member: RCCNRSClassifier = copy(self.template)  # clone costs as much as fit.
        for name, value in changes.items():
            setattr(member, name, value)
        table.introduce_to(member)
        return member._fit_encoded(table, self.classes, labels)

    def predict(self, member: RCCNRSClassifier, table: EncodedTable) -> Ints:
        return member._decide(member._encoder.encode(table))[0]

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


def take_rows(table: Table, positions: Positions) -> Table:
    if isinstance(table, EncodedTable):
        return table.take(positions)
    return _safe_indexing(table, positions)


def stack_rows(top: Table, bottom: Any) -> Table:
    if isinstance(top, EncodedTable):
        codes = np.concatenate([top.rows.codes, bottom.rows.codes], axis=1)
        return EncodedTable(top.encoder, pack(codes))
    if sparse.issparse(top) or sparse.issparse(bottom):
        return sparse.vstack([top, bottom], format="csr")
    if isinstance(top, pd.DataFrame):
        bottom = pd.DataFrame(bottom).set_axis(top.columns, axis=1)
        return pd.concat([top, bottom], ignore_index=True)
    return np.concatenate([top, bottom])
