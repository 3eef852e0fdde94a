"""Means over repeats, with the interval that the luck of the splits leaves."""

from collections.abc import Sequence

import pandas as pd

from .._base.checks import check_columns
from .._base.confidence import margin
from .._base.warn import undefined


def mean_interval(
    results: pd.DataFrame, column: str, by: Sequence[str], confidence: float = 0.95
) -> pd.DataFrame:
    """The mean of ``column`` in each group, with its confidence interval.

    Lines are first averaged within each ``repeat``, and the t interval is over the
    repeats. It says how well the mean on *these* tables is known. For what would hold
    on fresh rows from the same source, use ``evaluation.corrected_t_test``.

    Parameters
    ----------
    results : DataFrame
        Lines with a ``repeat`` column, such as those from :func:`run`. A line with a
        gap in a column used here is left out, with a warning.
    column : str
        The column to average.
    by : str or list of str
        The columns whose values make the groups.
    confidence : float, default=0.95
        The level of the interval.

    Returns
    -------
    DataFrame
        A line for each group, indexed by the columns in ``by``: the mean as ``value``,
        and the ends ``low`` and ``high``. A group with one repeat has NaN for its ends,
        with a warning.

    Examples
    --------
    >>> import pandas as pd
    >>> from rccnrs.experiments import mean_interval
    >>> lines = pd.DataFrame({"model": "a", "repeat": [0, 1, 2], "score": [1, 2, 3]})
    >>> mean_interval(lines, "score", ["model"]).round(2).to_numpy().tolist()
    [[2.0, -0.48, 4.48]]
    """
    keys = [by] if isinstance(by, str) else list(by)
    results = check_columns("results", results, [column, *keys, "repeat"])
    n_gaps = results[[column, *keys, "repeat"]].isna().any(axis=1).sum()
    if n_gaps:
        raise ValueError(
            f"{n_gaps} lines of results lack {column!r}, 'repeat' or one of {keys}. "
            "Drop them or fill them in."
        )
    per_repeat = results.groupby([*keys, "repeat"], observed=True)[column].mean()
    groups = per_repeat.groupby(keys, observed=True)
    value = groups.mean()
    half_width = margin(groups.sem(), confidence, groups.count() - 1)
    if (groups.count() == 1).any():
        undefined("The interval of a mean", "it needs at least two repeats")
    return pd.DataFrame(
        {"value": value, "low": value - half_width, "high": value + half_width}
    )
