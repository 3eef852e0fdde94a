"""Judging classifiers, and classifying nominal data by representative rows."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import datasets, display, evaluation, experiments
    from .classifiers import (
        ERC1Classifier,
        ERC2Classifier,
        ERC3Classifier,
        RCCNRSClassifier,
        RepresentativeForestClassifier,
    )

__all__ = [
    "ERC1Classifier",
    "ERC2Classifier",
    "ERC3Classifier",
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
        return import_module(f".{name}", __name__)
    if name in __all__:
        return getattr(import_module(".classifiers", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
