from . import classifiers as classifiers
from . import datasets as datasets
from . import display as display
from . import evaluation as evaluation
from . import experiments as experiments
from . import teaching as teaching
from .classifiers import ERC1Classifier as ERC1Classifier
from .classifiers import ERC2Classifier as ERC2Classifier
from .classifiers import ERC3Classifier as ERC3Classifier
from .classifiers import PrecedentForestClassifier as PrecedentForestClassifier
from .classifiers import RCCNRSClassifier as RCCNRSClassifier
from .classifiers import (
    RepresentativeForestClassifier as RepresentativeForestClassifier,
)

__version__: str
