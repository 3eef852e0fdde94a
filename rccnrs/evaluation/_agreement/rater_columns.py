"""Noticing the columns of a table of ratings that cannot be a rater's.

A column is known here by its place, since names may repeat.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from ..._base.columns import declared_order
from ..._base.labels import plain
from ..._base.types import Array, Floats, Positions
from ..._base.warn import warn_caller

# A long table has a subject, a rater and a rating, and perhaps a few notes.
_MOST_COLUMNS_IF_LONG = 6
_FEWEST_COLUMNS_IF_TRANSPOSED = 8


def check_layout(table: pd.DataFrame, suspects: set[int]) -> None:
    """Refuse a table that cannot be subjects × raters."""
    names = list(table.columns)
    keys = _long_keys(table, suspects)
    if keys:
        subject, rater = (names[place] for place in keys)
        rating = [name for place, name in enumerate(names) if place not in keys][-1]
        raise ValueError(
            "ratings has a line for each rating, but needs a row for each subject and "
            "a column for each rater. Reshape it as a pandas frame: "
            f"ratings.pivot(index={subject!r}, columns={rater!r}, values={rating!r})."
        )
    if suspects:
        name = plain(names[min(suspects)])
        raise ValueError(
            f"Every column of ratings must be a rater's, but the values of {name!r} do "
            "not look like ratings. If it is an ID, a total or a note, use "
            f"ratings.drop(columns={name!r}). If it is a rater, write all alike."
        )


def warn_if_transposed(table: pd.DataFrame, *, on_a_scale: bool) -> None:
    """Warn of a wide table whose columns agree within themselves, as subjects do."""
    n_rows, n_columns = table.shape
    if n_columns <= n_rows or n_columns < _FEWEST_COLUMNS_IF_TRANSPOSED:
        return
    cells = table.set_axis(range(n_columns), axis=1).reset_index(drop=True)
    ratings = cells.melt(ignore_index=False).dropna()
    by_row, by_column = (
        _disagreement(ratings["value"], lines, on_a_scale)
        for lines in (ratings.index.to_numpy(), ratings["variable"].to_numpy())
    )
    if by_column < 0.7 * by_row:
        warn_caller(
            f"ratings is read as {n_rows} subjects in rows and {n_columns} raters in "
            "columns, but the values within a column agree more than those within a "
            "row. If the rows are the raters, transpose it, as with ratings.T."
        )


def _disagreement(ratings: pd.Series, lines: Array, on_a_scale: bool) -> float:
    """Of two ratings on one line: their mean squared gap, or how often they differ."""
    by_line = ratings.groupby(lines)
    if on_a_scale:
        return float(2 * by_line.var().mean())
    sizes = by_line.size()
    alike = ratings.groupby([lines, pd.factorize(ratings)[0]]).size()
    return float(1 - alike @ (alike - 1) / max(sizes @ (sizes - 1), 1))


def _long_keys(table: pd.DataFrame, suspects: set[int]) -> tuple[int, int] | None:
    """The places of the subject's and the rater's columns, if the table is long."""
    n_rows, n_columns = table.shape
    if not 3 <= n_columns <= _MOST_COLUMNS_IF_LONG:
        return None
    codes = [pd.factorize(table.iloc[:, place])[0] for place in range(n_columns)]
    repeating = [
        place
        for place, own in enumerate(codes)
        if own.min() >= 0 and 2 <= own.max() + 1 < n_rows
    ]
    for one, other in combinations(repeating, 2):
        if _are_keys(codes[one], codes[other], not suspects.isdisjoint({one, other})):
            more_values_first = codes[one].max() >= codes[other].max()
            return (one, other) if more_values_first else (other, one)
    return None


def _are_keys(one: Positions, other: Positions, is_suspect: bool) -> bool:
    """Whether no pair of values repeats, where for two raters some pair would."""
    n_rows = len(one)
    n_possible_pairs = (one.max() + 1) * (other.max() + 1)
    if len(np.unique(one * (other.max() + 1) + other)) < n_rows:
        return False
    if is_suspect:
        return bool(n_possible_pairs <= 2 * n_rows)
    if n_rows == n_possible_pairs:
        in_blocks = any((np.diff(codes) >= 0).all() for codes in (one, other))
        return n_rows >= (8 if in_blocks else 10)
    # Raters who choose at random would repeat a pair about this often.
    return bool(n_rows * (n_rows - 1) / 2 / n_possible_pairs >= 12)


def columns_with_own_labels(table: pd.DataFrame) -> set[int]:
    """The columns that mostly hold labels which no other column has."""
    codes = pd.factorize(table.to_numpy().ravel())[0].reshape(table.shape)
    given = [column[column >= 0] for column in codes.T]
    n_users = np.bincount(np.concatenate([np.unique(labels) for labels in given]))
    n_given = np.array([len(labels) for labels in given])
    n_own = np.array([np.sum(n_users[labels] == 1) for labels in given])
    shares = n_own / np.maximum(n_given, 1)
    # With few ratings, or with many classes, real raters too have labels to themselves.
    stands_out = (n_own > 6) & (shares > 0.5) & (shares > 3 * shares.min())
    varies = np.array([len(np.unique(labels)) > 1 for labels in given])
    shares_none = (n_given >= 5) & (shares == 1) & varies
    return set(np.flatnonzero(stands_out | shares_none).tolist())


def text_among_numbers(table: pd.DataFrame) -> set[int]:
    is_numeric = [dtype.kind in "iuf" for dtype in table.dtypes]
    if not any(is_numeric):
        return set()
    return {
        place
        for place, (_, column) in enumerate(table.items())
        if column.dtype.kind == "O"
        and declared_order(column) is None
        and pd.to_numeric(column.astype(object), errors="coerce").isna().all()
    }


def odd_numeric_columns(table: pd.DataFrame) -> set[int]:
    """The columns of numbers that look like IDs, a total, or some other measurement."""
    places = [p for p, dtype in enumerate(table.dtypes) if dtype.kind in "iuf"]
    if len(table) < 5 or len(places) < 2:
        return set()
    numbers = table.iloc[:, places].to_numpy(dtype=float, na_value=np.nan)
    # Such a column is an outlier or stands at one end, so the rest need no look.
    spreads = np.nan_to_num(np.ptp(numbers, axis=0))
    means = np.nan_to_num(numbers.mean(axis=0))
    candidates = {0, len(places) - 1, int(spreads.argmax()), int(means.argmax())}

    odd = set()
    for own in candidates:
        column, others = numbers[:, own], np.delete(numbers, own, axis=1)
        if not np.isfinite(column).all() or np.isnan(others).all():
            continue
        is_total = own == len(places) - 1 and _sums_up(column, others)
        if is_total or _is_unlike_ratings(column, others):
            odd.add(places[own])
    return odd


def _sums_up(column: Floats, others: Floats) -> bool:
    raters_differ = np.sum(np.ptp(others, axis=1) > 0) >= 4
    summaries = others.sum(axis=1), others.mean(axis=1)
    is_summary = any(np.allclose(column, each, atol=0.005) for each in summaries)
    # Raters who are a constant apart can make one the mean of the others by design.
    is_shifted_copy = np.ptp(column - others[:, 0]) < 1e-9
    return bool(raters_differ and is_summary and not is_shifted_copy and np.ptp(column))


def _is_unlike_ratings(column: Floats, others: Floats) -> bool:
    ratings = pd.DataFrame(others)
    if np.isclose(ratings.mean(), column.mean()).all():
        return False  # Each rater ranks the subjects.
    lowest, highest = ratings.min(axis=None), ratings.max(axis=None)
    share_on_scale = np.mean((lowest <= column) & (column <= highest))
    if share_on_scale > 0.8:
        is_odd = len(column) >= 8 and (np.diff(column) == 1).all()
    else:
        # A few ratings are consecutive by chance, but seldom in order too.
        steps = np.diff(np.sort(column) if len(column) >= 8 else column)
        is_consecutive = (steps == 1).all()
        is_far_wider = np.ptp(column) > 3 * (highest - lowest)
        is_odd = is_consecutive or (share_on_scale < 0.2 and is_far_wider)
    consensus = ratings.mean(axis=1).rank()
    if not is_odd or consensus.nunique() < 2:
        return bool(is_odd)
    # A rater on a scale of their own still puts the subjects in much the same order.
    agreement = consensus.corr(pd.Series(column).rank())
    return bool(abs(agreement) < (0.5 if share_on_scale > 0.8 else 0.8))
