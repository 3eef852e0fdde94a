"""Plots, explorers, the decision board and the saved report."""

from .._loading import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
