"""Running classifiers on splits of tables that all of them share."""

from .._loading import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
