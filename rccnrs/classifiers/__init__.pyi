from ._erc1 import ERC1Classifier as ERC1Classifier
from ._erc2 import ERC2Classifier as ERC2Classifier
from ._erc3 import ERC3Classifier as ERC3Classifier
from ._forests.precedents.explanation import Explanation as Explanation
from ._forests.precedents.forest import (
    PrecedentForestClassifier as PrecedentForestClassifier,
)
from ._forests.representatives import (
    RepresentativeForestClassifier as RepresentativeForestClassifier,
)
from ._rccnrs import RCCNRSClassifier as RCCNRSClassifier
