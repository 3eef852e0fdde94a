"""Fleiss' kappa, for any number of raters and missing ratings."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from .._base.columns import as_amounts
from .._base.labels import distinct_labels, refuse_scores_as_labels
from .._base.ratings import as_ratings
from ._kappa import Kappa, kappa_estimate, undefined_kappa


def fleiss_kappa(ratings: ArrayLike, *, confidence: float = 0.95) -> Kappa:
    """Agreement among several raters beyond what chance would give.

    The handling of missing ratings and the standard error follow Gwet (2008):
    a subject rated once informs chance agreement only, and one never rated is ignored.

    Parameters
    ----------
    ratings : array-like
        A row for each subject and a column for each rater, holding classes. None or
        NaN is a rating not given.
    confidence : float
        The level of the interval.

    Examples
    --------
    >>> fleiss_kappa([[0, 0, None], [1, 1, None], [0, 0, 0]]).value
    1.0
    """
    table = as_ratings(ratings)
    subjects, raters = np.nonzero(pd.notna(table))
    given = table[subjects, raters]
    labels = distinct_labels(ratings=given)
    refuse_scores_as_labels(labels)
    places = pd.factorize(given)[0]
    counts = sparse.csr_array(
        (np.ones(len(given)), (subjects, places)), (len(table), max(1, len(labels)))
    )
    return _fleiss(counts, confidence)


def fleiss_kappa_from_counts(counts: ArrayLike, *, confidence: float = 0.95) -> Kappa:
    """As :func:`fleiss_kappa`, from how many raters put each subject in each class.

    Examples
    --------
    >>> fleiss_kappa_from_counts([[2, 0], [0, 2], [2, 0], [1, 1]]).observed
    0.75
    """
    table = np.asarray(counts)
    if table.ndim != 2 or table.size == 0 or (as_amounts("counts", table) % 1).any():
        raise ValueError("counts must be a table of whole numbers, subjects × classes.")
    return _fleiss(sparse.csr_array(table.astype(float)), confidence)


def _fleiss(counts: sparse.csr_array, confidence: float) -> Kappa:
    counts = counts[counts.sum(axis=1) > 0]
    n_ratings = counts.sum(axis=1)
    paired = n_ratings > 1
    if paired.sum() < 2:
        raise ValueError("Fleiss' kappa needs two subjects with two ratings each.")
    agreeing_pairs = (counts * counts).sum(axis=1) - n_ratings
    agreement = agreeing_pairs / np.maximum(n_ratings * (n_ratings - 1), 1)
    class_shares = (1 / n_ratings) @ counts / len(n_ratings)
    observed = agreement[paired].mean()
    chance = class_shares @ class_shares
    if chance > 1 - 1e-14:
        return undefined_kappa()

    # The standard error is that of the mean of each subject's influence on kappa.
    shortfall = (1 - observed) / (1 - chance)
    influence = paired * (agreement - chance) / paired.mean()
    influence -= 2 * shortfall * (counts @ class_shares / n_ratings - chance)
    error = influence.std(ddof=1) / np.sqrt(len(influence)) / (1 - chance)
    return kappa_estimate(observed, chance, error, confidence, len(influence) - 1)
