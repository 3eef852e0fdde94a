"""Telling a student whether an answer is right, without giving it away."""

from hashlib import sha256
from itertools import product
from numbers import Real
from typing import Any

import numpy as np

_MOST_PARTS = 8


def answer_key(answer: Any) -> str:
    """The key with which :func:`check` recognises ``answer``, for setting exercises.

    An answer is a number, a word, a boolean, or a list of up to eight of these.
    """
    parts = _parts(answer)
    if len(parts) > _MOST_PARTS:
        raise ValueError(
            f"An answer has at most {_MOST_PARTS} parts, not {len(parts)}."
        )
    return _digest(tuple(_readings(part)[0] for part in parts))


def check(answer: Any, key: str) -> None:
    """Print whether ``answer`` is the one that ``key`` was made from.

    Numbers need only be right to three decimals, and letter case does not matter.

    Examples
    --------
    >>> check(0.667, answer_key(2 / 3))
    Correct.
    """
    parts = _parts(answer)
    if any(part is None or part is ... for part in parts):
        print("Not answered yet.")
    elif len(parts) <= _MOST_PARTS and key in _possible_keys(parts):
        print("Correct.")
    else:
        print("Not yet. Mind the order of the parts, and give three decimals.")


def _possible_keys(parts: list[Any]) -> set[str]:
    """The key of each way to read the parts."""
    readings = [_readings(part) for part in parts]
    return {_digest(combination) for combination in product(*readings)}


def _parts(answer: Any) -> list[Any]:
    return list(np.asarray(answer, dtype=object).ravel())


def _readings(part: Any) -> list[str]:
    """The part as text, then its neighbours, since people round halves either way."""
    if isinstance(part, Real | np.bool_) and np.isfinite(number := float(part)):
        return [str(round(1000 * number) + slip) for slip in (0, -1, 1)]
    return [repr(str(part).strip().casefold())]


def _digest(readings: tuple[str, ...]) -> str:
    return sha256("|".join(readings).encode()).hexdigest()[:10]
