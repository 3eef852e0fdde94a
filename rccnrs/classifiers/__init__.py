"""Classifiers for nominal data that keep only representative rows."""

from ._erc1 import ERC1Classifier
from ._erc2 import ERC2Classifier
from ._erc3 import ERC3Classifier
from ._forest import RepresentativeForestClassifier
from ._precedents.explanation import Explanation
from ._precedents.forest import PrecedentForestClassifier
from ._rccnrs import RCCNRSClassifier

__all__ = [
    "ERC1Classifier",
    "ERC2Classifier",
    "ERC3Classifier",
    "Explanation",
    "PrecedentForestClassifier",
    "RCCNRSClassifier",
    "RepresentativeForestClassifier",
]
