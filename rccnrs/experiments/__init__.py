"""Running classifiers on tables, and the studies that the book reports."""

from ._runner import run
from ._studies import reproduce

__all__ = ["reproduce", "run"]
