"""Judging classifiers, and classifying nominal data by representative rows."""

from ._loading import public_names
from ._old_pickles import find_moved_classes

__version__ = "2.0.0"
__getattr__, __dir__, __all__ = public_names(__name__, __file__)
find_moved_classes()
