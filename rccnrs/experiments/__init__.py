"""Running classifiers on tables, and the studies that the book reports."""

from ._active import learn_actively, learning_curves
from ._baselines import baselines
from ._intervals import mean_interval
from ._paper.claims import check_claims, gains, published_gains, verdicts
from ._paper.studies import reproduce
from ._runner import run

__all__ = [
    "baselines",
    "check_claims",
    "gains",
    "learn_actively",
    "learning_curves",
    "mean_interval",
    "published_gains",
    "reproduce",
    "run",
    "verdicts",
]
