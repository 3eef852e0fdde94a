"""Kinds of case. If only those of one kind fail, the check says so."""

from typing import NamedTuple

import numpy as np
from labs.judging import as_arrays


class Kind(NamedTuple):
    """`holds` takes a case's arguments. `hint` follows "only on cases in which"."""

    functions: str
    holds: callable
    hint: str

    def includes(self, case):
        return bool(self.holds(**as_arrays(case["arguments"])))


def kinds_of(function):
    return [kind for kind in KINDS if function in kind.functions.split()]


def has_ties(values):
    """Within any row, if it is a table."""
    return (np.diff(np.sort(values)) == 0).any()


def has_tied_vote(votes):
    return (2 * votes.sum(axis=-1) == votes.shape[-1]).any()


def has_tied_neighbours(X, X_new, **_):
    shared = (X_new[:, None] == X).sum(axis=2)
    return ((shared == shared.max(axis=1, keepdims=True)).sum(axis=1) > 1).any()


ALIKE = "Sorting puts equal values in some order, but they must be treated alike."
TIE_BREAK = "See what the task says of ties."
KINDS = [
    Kind(
        """pr_curve ap_score bep_score roc_points auc_from_ranks cheapest_cutoff
        best_recall tied_share cheapest_band weighted_auc""",
        lambda scores, **_: has_ties(scores),
        f"some scores are tied. {ALIKE}",
    ),
    Kind("ranks_of", has_ties, f"some values are tied. {ALIKE}"),
    Kind(
        "signed_rank_test",
        lambda gaps: has_ties(abs(gaps)),
        f"two differences are tied in size. {ALIKE}",
    ),
    Kind("signed_rank_test", lambda gaps: 0 in gaps, "a difference is 0."),
    Kind(
        "top_k_accuracy adaptive_surprises",
        lambda chances, **_: has_ties(chances),
        f"a row has tied probabilities. {TIE_BREAK}",
    ),
    Kind(
        "majority majority_by_merit",
        lambda ballots, **_: has_tied_vote(ballots),
        f"a vote is tied. {TIE_BREAK}",
    ),
    Kind(
        "count_votes",
        lambda labels, **_: has_tied_vote(labels),
        f"the vote is tied. {TIE_BREAK}",
    ),
    Kind(
        "nearest_classes",
        has_tied_neighbours,
        "training rows are tied as the most similar. Take the first: argmax does, and "
        "argsort need not.",
    ),
    Kind(
        "permutation_test",
        lambda loss_a, loss_b, **_: (loss_a % 1).any() or (loss_b % 1).any(),
        "the losses are not whole numbers. Sums of floats are not exact: 0.1 + 0.2 is "
        "not 0.3.",
    ),
    Kind(
        "reliability calibration_error",
        lambda chances, **_: 1 in chances,
        "a probability is exactly 1. Which bin does that belong in?",
    ),
    Kind(
        "nominal_alpha",
        lambda ratings: np.isnan(ratings).any(),
        "a rating is missing. np.nan equals nothing, so find it with np.isnan.",
    ),
    Kind(
        "class_rates plain_kappa weighted_kappa mcc_of commonest_mistake",
        lambda counts, **_: len(counts) > 2,
        "there are more than two classes. Does it take the table to be 2 by 2?",
    ),
    Kind(
        "class_rates",
        lambda counts, positive: not counts[:, positive].any(),
        "the class is never predicted, so that its precision is 0/0.",
    ),
    Kind(
        "count_confusions class_counts averaged_f",
        lambda truth, predicted, **_: set(truth) != set(predicted),
        "a class is missing from the truth, or from the predictions.",
    ),
    Kind(
        "rating_table",
        lambda a, b, n_grades: min(len(set(a)), len(set(b))) < n_grades,
        "a rater never gives some grade. It still has its row and its column.",
    ),
    Kind("f_score", lambda tp, **_: tp == 0, "TP is 0. Use the form with the counts."),
    Kind("f_score averaged_f", lambda beta, **_: beta != 1, "beta is not 1."),
    Kind("top_k_accuracy cv_accuracy", lambda k, **_: k != 1, "k is not 1."),
    Kind("weighted_kappa", lambda power, **_: power != 1, "the power is 2."),
    Kind("corrected_share", lambda trust, **_: trust != 1, "the trust is not 1."),
    Kind(
        "edge_distances",
        lambda shared, **_: 0 in shared,
        "nothing is shared. There the distance is np.inf.",
    ),
    Kind(
        "conformal_sets",
        lambda labels, percent, **_: (len(labels) + 1) * percent > 100 * len(labels),
        "the rows are too few for the promise. Then every class gets in.",
    ),
    Kind(
        "win_table",
        lambda winners, losers, **_: has_ties(10 * winners + losers),
        "a pair meets more than once with the same result. Each battle counts.",
    ),
]
