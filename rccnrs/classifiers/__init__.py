"""Classifiers for nominal data that keep only representative rows.

RCCNRS and the paper's three ensembles each have a file here. ``_engine`` is what they
run on, and ``_forests`` holds our own two forests.
"""

from .._loading import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
