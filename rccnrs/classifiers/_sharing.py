"""When one encoding of a table can serve every split of an experiment."""

from typing import Any

import pandas as pd

from ._encoding import Encoder, Table
from ._erc1 import ERC1Classifier
from ._erc2 import ERC2Classifier
from ._erc3 import ERC3Classifier
from ._rccnrs import RCCNRSClassifier


def takes_shared_encoding(model: Any) -> bool:
    if type(model) in (ERC1Classifier, ERC2Classifier, ERC3Classifier):
        model = model._base()
    return type(model) is RCCNRSClassifier and isinstance(model.bin_columns, str)


def encode_for_sharing(X: Table) -> Table:
    """``X`` encoded if it is all categories, and otherwise as it is.

    Numbering the test rows' categories tells a model nothing. Bins would.
    """
    if isinstance(X, pd.DataFrame) and X.shape[1] and (X.dtypes == "category").all():
        return Encoder.learn(X, bin_columns=[], n_bins=0)
    return X
