"""Kendall's W, for raters who rank."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ..._base.types import Floats
from ..._base.warn import undefined, warn_caller
from .._results import Result
from .ratings import as_full_table


@dataclass(frozen=True, repr=False)
class Concordance(Result):
    """Kendall's W, with its test against raters who rank at random.

    Attributes
    ----------
    value : float
        W, from 0 to 1.
    statistic : float
        Friedman's chi-squared, on one degree of freedom fewer than the subjects.
    pvalue : float
        Its tail probability, which is rough below about seven subjects.
    n_dropped : int
        How many subjects ``drop_incomplete`` left out.
    """

    value: float
    statistic: float
    pvalue: float
    n_dropped: int = 0


def kendall_w(ratings: ArrayLike, *, drop_incomplete: bool = False) -> Concordance:
    """How alike several raters rank the same subjects, corrected for ties.

    Parameters
    ----------
    ratings : array-like of shape (n_subjects, n_raters)
        Scores, ranks or ordered grades, a row for each subject and a column for each
        rater.
    drop_incomplete : bool, default=False
        Leave out the subjects that lack a rating, and count them in ``n_dropped``.

    Returns
    -------
    Concordance
        W as ``value``, from 0 to 1, with Friedman's test against raters who rank at
        random.

    See Also
    --------
    icc : For when the numbers themselves matter, and not only their order.

    Examples
    --------
    >>> from rccnrs.evaluation import kendall_w
    >>> kendall_w([[1, 10], [2, 30], [3, 70]]).value
    1.0
    """
    table, n_dropped = as_full_table(ratings, drop_incomplete)
    if min(table.shape) >= 3 and _are_rankings(table) and not _are_rankings(table.T):
        warn_caller(
            "Each row of ratings is a ranking, as if the rows were the raters. If they "
            "are, transpose it: a row must be a subject."
        )
    found = concordance_of(table)
    if found is None:
        nan = undefined("Kendall's W", "every rater ties all the subjects")
        found = Concordance(nan, nan, nan)
    return replace(found, n_dropped=n_dropped)


def concordance_of(table: Floats) -> Concordance | None:
    """W and Friedman's test of the columns' rankings, or None if all are ties."""
    ranks = stats.rankdata(table, axis=0)
    n_subjects, n_raters = ranks.shape
    ranks -= (n_subjects + 1) / 2
    # Dividing by the spread that the ranks really have is the correction for ties.
    most = n_raters * (ranks**2).sum()
    if most == 0:
        return None
    value = float((ranks.sum(axis=1) ** 2).sum() / most)
    statistic = n_raters * (n_subjects - 1) * value
    return Concordance(
        value, statistic, float(stats.chi2.sf(statistic, n_subjects - 1))
    )


def _are_rankings(rows: Floats) -> bool:
    return bool((np.sort(rows) == np.arange(1, rows.shape[1] + 1)).all())
