"""Judges of random procedures, whose results may rightly differ from ours.

Each takes the result, a way to ``call`` the function again with changed arguments, what
the package found if that is of use, and the case's arguments.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

_N_DRAWS = 2_000  # The labs ask for this many resamples or shuffles.


class Unsound(Exception):
    """What is wrong with a result, in words for the reader."""


def stratified(
    result: Any, call: Callable[..., Any], _: None, y: Any, k: int, seed: int
) -> None:
    folds = _as_folds(result, len(y), k)
    for label in np.unique(y):
        counts = np.bincount(folds[y == label], minlength=k)
        _require(
            np.ptp(counts) <= 1,
            f"Class {label} is spread over the folds as {counts.tolist()}. No fold "
            "may have two more of a class than another.",
        )
    sizes = np.bincount(folds, minlength=k)
    _require(
        np.ptp(sizes) <= 1,
        f"The folds have {sizes.tolist()} rows. Does the dealing start again at fold "
        "0 for each class? Carry on from where the last class stopped.",
    )
    _follows_its_seed(result, call, seed, must_vary=len(y) >= 20)


def whole_groups(
    result: Any, call: Callable[..., Any], _: None, groups: Any, n_folds: int, seed: int
) -> None:
    folds = _as_folds(result, len(groups), n_folds)
    for group in np.unique(groups):
        own = np.unique(folds[groups == group]).tolist()
        _require(len(own) == 1, f"Group {group} is split among the folds {own}.")
    counts = [len(np.unique(groups[folds == fold])) for fold in range(n_folds)]
    _require(
        np.ptp(counts) <= 1,
        f"The folds have {counts} groups. Deal the groups out in turn, like cards.",
    )
    _follows_its_seed(result, call, seed, must_vary=sum(counts) >= 8)


def near_interval(
    result: Any, call: Callable[..., Any], expected: Any, seed: int, **_: Any
) -> None:
    ends = _as_numbers(result, (2,), "Return two numbers: the low end and the high.")
    low, high = expected
    ratio = (ends[1] - ends[0]) / (high - low)
    cause = "It is in the wrong place. Is each resample's figure of all its rows?"
    if ratio < 0.93:
        cause = (
            "It is too narrow. Do you resample what the task says, and keep 95%? "
            "np.percentile counts from 0 to 100."
        )
    elif ratio > 1.07:
        cause = "It is too wide. With two models, do both get the same rows?"
    _require(
        np.abs(ends - expected).max() <= 0.09 * (high - low) and ratio > 0.87,
        f"A very long bootstrap gives {low:.3f} to {high:.3f}, and yours is further "
        f"from that than luck explains. {cause}",
    )
    _follows_its_seed(result, call, seed, must_vary=True)


def near_pvalue(
    result: Any, call: Callable[..., Any], expected: float, seed: int, **_: Any
) -> None:
    pvalue = _as_numbers(result, (), "Return one number.")
    luck = 4.5 * np.sqrt(expected * (1 - expected) / _N_DRAWS) + 3 / _N_DRAWS
    cause = (
        "Do you count every result that is at least as extreme? Equal ones count too, "
        "even if rounding has left them 1e-9 apart, and so do both directions."
        if pvalue < expected
        else "Do you count only the results that are at least as extreme?"
    )
    _require(
        abs(pvalue - expected) <= luck,
        f"A very long run gives {expected:.3f}, and yours is further from that than "
        f"luck explains. {cause}",
    )
    _follows_its_seed(result, call, seed, must_vary=0.05 < expected < 0.95)


def paired_pvalue(
    result: Any, call: Callable[..., Any], expected: float, seed: int, **_: Any
) -> None:
    def with_a_steady_lead(hardness: Any) -> Any:
        found = call(loss_a=hardness + 1, loss_b=hardness)
        return _as_numbers(found, (), "Return one number.")

    try:
        near_pvalue(result, call, expected, seed)
    except Unsound:
        # A paired test sees only each row's difference, however hard the rows are.
        plain, hard = map(with_a_steady_lead, [np.zeros(12), 50.0 * np.arange(12)])
        _require(
            hard - plain < 0.5,
            "Your test is not paired: its p-value moves when a row gets harder for "
            "both models. Swap each row's own two losses, and never mix the rows.",
        )
        raise


def questions_in_range(
    result: Any, call: Callable[..., Any], _: None, X: Any, n_questions: int, seed: int
) -> None:
    wanted = f"Return two arrays, each of {n_questions} values: columns and cuts."
    columns, cuts = _as_numbers(result, (2, n_questions), wanted)
    _require(
        np.isin(columns, range(X.shape[1])).all(),
        f"Each column must be a whole number from 0 to {X.shape[1] - 1}.",
    )
    asked = X[:, columns.astype(int)]
    _require(
        ((asked.min(axis=0) <= cuts) & (cuts <= asked.max(axis=0))).all(),
        "A cut lies outside the values of its own column, so it tells no rows apart.",
    )
    _require(
        n_questions < 40 or len(set(columns)) == X.shape[1],
        "Some column is never asked about, even in so many questions.",
    )
    _require(
        n_questions < 40 or len(set(cuts)) > X.shape[1],
        "Each column is always cut in the same place. Draw the cuts at random.",
    )
    _follows_its_seed(result, call, seed, must_vary=n_questions >= 8)


def _as_folds(result: Any, n_rows: int, k: int) -> Any:
    wanted = (
        f"Return a fold's number, from 0 to {k - 1}, for each of the {n_rows} rows."
    )
    folds = _as_numbers(result, (n_rows,), wanted)
    _require(np.isin(folds, range(k)).all(), wanted)
    return folds.astype(int)


def _as_numbers(result: Any, shape: tuple[int, ...], wanted: str) -> Any:
    try:
        numbers = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        raise Unsound(wanted) from None
    _require(numbers.shape == shape, wanted)
    return numbers


def _follows_its_seed(
    result: Any, call: Callable[..., Any], seed: int, *, must_vary: bool
) -> None:
    _require(
        np.array_equal(call(), result),
        "The same seed gave another result. Make all of its random choices with "
        "np.random.RandomState(seed).",
    )
    others = (call(seed=seed + step) for step in range(1, 6))
    _require(
        not must_vary or any(not np.array_equal(other, result) for other in others),
        "Other seeds give the same result, so nothing is left to chance.",
    )


def _require(holds: Any, complaint: str) -> None:
    if not holds:
        raise Unsound(complaint)
