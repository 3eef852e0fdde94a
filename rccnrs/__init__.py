"""Judging classifiers, and classifying nominal data by representative rows."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import datasets, display, evaluation, experiments
    from .classifiers import (
        ERC1Classifier,
        ERC2Classifier,
        ERC3Classifier,
        PrecedentForestClassifier,
        RCCNRSClassifier,
        RepresentativeForestClassifier,
    )

__version__ = "1.1.0"

__all__ = [
    "ERC1Classifier",
    "ERC2Classifier",
    "ERC3Classifier",
    "PrecedentForestClassifier",
    "RCCNRSClassifier",
    "RepresentativeForestClassifier",
    "datasets",
    "display",
    "evaluation",
    "experiments",
]
_SUBPACKAGES = ["datasets", "display", "evaluation", "experiments"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that evaluation alone costs no numba or matplotlib.
    if name in _SUBPACKAGES:
        return _load(name)
    if name in __all__:
        return getattr(_load("classifiers"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _load(subpackage: str) -> Any:
    try:
        return import_module(f".{subpackage}", __name__)
    except AttributeError as error:
        # Python would take it to mean "no such name", and hide the real cause.
        raise ImportError(f"rccnrs.{subpackage} failed to load: {error}") from error


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
