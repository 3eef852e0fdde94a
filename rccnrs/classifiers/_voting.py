"""Counting votes and breaking ties, the same way in every classifier."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from .._base.types import Floats, Ints, Positions

_NUDGE = 1e-9


def rank_classes(labels: Ints, n_classes: int) -> Ints:
    """Ranks from 0 up: the more frequent class is higher, then the earlier one."""
    counts = np.bincount(labels, minlength=n_classes)
    lowest_first = np.lexsort((-np.arange(n_classes), counts))
    return lowest_first.argsort().astype(np.int32)


def best_class(preference: Ints, *criteria: Floats) -> Positions:
    """Each row's best class by the first criterion, then the next, then preference."""
    tied = np.ones(criteria[0].shape, bool)
    for criterion in criteria:
        contest = np.where(tied, criterion, -np.inf)
        tied = contest == contest.max(axis=1, keepdims=True)
    return np.asarray(np.where(tied, preference, -1).argmax(axis=1))


def favour(scores: Floats, winners: NDArray[np.integer]) -> Floats:
    """Lift the winner by a hair where ``argmax`` would break a tie another way."""
    overruled = np.flatnonzero(scores.argmax(axis=1) != winners)
    scores[overruled, winners[overruled]] += _NUDGE
    return scores


def shares(votes: Floats, winners: NDArray[np.integer]) -> Floats:
    """Votes as shares of each row's total, agreeing with ``winners``."""
    votes = favour(votes, winners)
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def count_votes(ballots: NDArray[np.integer], n_classes: int) -> Floats:
    """From class codes, voters × rows, to votes, rows × classes."""
    n_rows = ballots.shape[1]
    cells = (ballots + np.arange(n_rows) * n_classes).ravel()
    votes = np.bincount(cells, minlength=n_rows * n_classes)
    return votes.reshape(n_rows, n_classes).astype(float)


def fit_class_factors(votes: Floats, labels: Ints) -> Floats:
    """Factors near 1 under which a softmax of the vote shares best fits the labels."""
    judged = votes.sum(axis=1) > 0
    shares = votes[judged] / votes[judged].sum(axis=1, keepdims=True)
    truth = labels[judged, None] == np.arange(votes.shape[1])
    # The logs of the softmax's sharpness, then of the factors, with normal priors.
    centre = np.r_[1.5, np.zeros(votes.shape[1])]
    precision = np.r_[1.0, np.full(votes.shape[1], 4.0)]

    def objective(logs: Floats) -> tuple[float, Floats]:
        scores = shares * np.exp(logs[0] + logs[1:])
        log_chances = log_softmax(scores, axis=1)
        gaps = logs - centre
        slopes = ((np.exp(log_chances) - truth) * scores).sum(axis=0)
        loss = precision @ gaps**2 / 2 - log_chances[truth].sum()
        return loss, np.r_[slopes.sum(), slopes] + precision * gaps

    best_logs = minimize(objective, centre, jac=True, method="L-BFGS-B").x
    return np.asarray(np.exp(best_logs[1:]))
