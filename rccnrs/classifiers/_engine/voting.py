"""Counting votes and breaking ties, the same way in every classifier."""

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Array, Floats, Ints

_NUDGE = 1e-9
# Spreads a softmax of closeness over (0, 1). It changes no ranking of the classes.
SHARPNESS = 10


def as_closeness(distances: Floats) -> Floats:
    """−d / (1 + |d|), which runs from 1 down to −1 at an infinite distance."""
    return np.asarray(np.sign(distances) * (1 / (1 + np.abs(distances)) - 1))


def rank_classes(labels: Ints, n_classes: int) -> Ints:
    """Ranks from 0 up: the more frequent class is higher, then the earlier one."""
    counts = np.bincount(labels, minlength=n_classes)
    lowest_first = np.lexsort((-np.arange(n_classes), counts))
    return lowest_first.argsort().astype(np.int32)


def winning_class(ballots: Array, preference: Ints, merits: Floats) -> Array:
    """From class codes, voters × rows, to the class that wins each row.

    That is the one with the most votes, then the one whose voter has the most merit,
    then the one higher in ``preference``. No array of rows × classes is needed.
    """
    n_allies = np.stack([(ballots == ballot).sum(axis=0) for ballot in ballots])
    still_tied = np.ones(ballots.shape, bool)
    for criterion in (n_allies, merits[:, None], preference[ballots]):
        contest = np.where(still_tied, criterion, -np.inf)
        still_tied = contest == contest.max(axis=0)
    deciding_voter = still_tied.argmax(axis=0)
    return np.asarray(ballots[deciding_voter, np.arange(ballots.shape[1])])


def vote_shares(ballots: Array, winners: Array, n_classes: int) -> Floats:
    """Each class's share of the ballots, rows × classes, agreeing with ``winners``."""
    rows = np.arange(len(winners))
    votes = np.zeros((len(rows), n_classes))
    for ballot in ballots:
        votes[rows, ballot] += 1
    favour(votes, winners)
    votes /= votes.sum(axis=1, keepdims=True)
    return votes


def favour(scores: Floats, winners: NDArray[np.integer]) -> Floats:
    """Lift the winner by a hair where ``argmax`` would break a tie another way."""
    overruled = np.flatnonzero(scores.argmax(axis=1) != winners)
    scores[overruled, winners[overruled]] += _NUDGE
    return scores
