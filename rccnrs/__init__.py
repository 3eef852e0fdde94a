"""Judging classifiers, and classifying nominal data by representative rows."""

from ._forwarding import forward_old_modules
from ._loading import public_names

__version__ = "1.2.0"
__getattr__, __dir__, __all__ = public_names(__name__, __file__)
forward_old_modules()
