"""The one door through which experiments reach encoded tables.

Encoding a table costs more than fitting RCCNRS on a few of its rows. So an experiment
encodes it once, where that changes no result, and hands out parts of it here.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.utils.validation import has_fit_parameter

from ..._base.tables import take_rows
from ..._base.types import Array, Positions, Table
from .._erc1 import ERC1Classifier
from .._erc2 import ERC2Classifier
from .._erc3 import ERC3Classifier
from .._rccnrs import RCCNRSClassifier
from .encoding import EncodedTable, Encoder
from .estimator import number_classes


class SharedTable:
    """A table on whose splits many models are fitted."""

    def __init__(self, X: Table, models: Iterable[Any]) -> None:
        takers = [_takes_encoded(model) for model in models]
        # Numbering the test rows' categories tells a model nothing. Bins would.
        self.encoded = encode_table(X) if any(takers) and _all_categories(X) else None
        # Workers are sent this object, so it keeps no form that is not needed.
        self.plain = X if self.encoded is None or not all(takers) else None

    def split(self, train: Positions, test: Positions) -> "SharedSplit":
        plain = encoded = None
        if self.plain is not None:
            plain = take_rows(self.plain, train), take_rows(self.plain, test)
        if self.encoded is not None:
            encoded = self.encoded.take(train), self.encoded.take(test)
        return SharedSplit(plain, encoded)


@dataclass(frozen=True)
class SharedSplit:
    """The training rows and the test rows, in each form that some model takes."""

    plain: Any
    encoded: tuple[EncodedTable, EncodedTable] | None

    def fit_and_predict(self, model: Any, y_train: Array) -> Any:
        """Fit ``model`` in place, and return its predictions for the test rows."""
        if self.encoded is not None and _takes_encoded(model):
            train, test = self.encoded
            _base_of(model)._check_options(len(y_train), len(train.encoder.names))
            classes, labels = number_classes(y_train)
            return classes[model._fit_and_predict_encoded(train, classes, labels, test)]

        X_train, X_test = self.plain
        if has_fit_parameter(model, "X_unlabeled"):
            model.fit(X_train, y_train, X_unlabeled=X_test)
        else:
            model.fit(X_train, y_train)
        return model.predict(X_test)


def encode_table(X: Table) -> EncodedTable:
    """``X`` as RCCNRS would see it with its default settings."""
    defaults = RCCNRSClassifier()
    return Encoder.learn(X, defaults.bin_columns, defaults.n_bins)


def _base_of(model: Any) -> Any:
    is_ensemble = type(model) in (ERC1Classifier, ERC2Classifier, ERC3Classifier)
    return model._base() if is_ensemble else model


def _takes_encoded(model: Any) -> bool:
    base = _base_of(model)
    return type(base) is RCCNRSClassifier and isinstance(base.bin_columns, str)


def _all_categories(X: Table) -> bool:
    if not isinstance(X, pd.DataFrame) or X.shape[1] == 0:
        return False
    return all(isinstance(dtype, pd.CategoricalDtype) for dtype in X.dtypes)
