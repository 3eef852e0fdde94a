"""The first kind of key: ten hex digits, which hold every number to three decimals."""

import re
from hashlib import sha256
from itertools import product
from math import isfinite
from typing import Any

from .typed_answers import numbers_in, truth_in


def is_released_key(key: object) -> bool:
    return isinstance(key, str) and bool(re.fullmatch(r"[0-9a-f]{10}", key))


def opens(key: str, parts: list[Any]) -> bool:
    readings = product(*map(_readings, parts))
    return any(sha256("|".join(r).encode()).hexdigest()[:10] == key for r in readings)


def _readings(part: Any) -> set[str]:
    text = str(part).strip().casefold()
    readings = {repr(text), repr(re.sub(r"\s", "", text))} if _is_word(part) else set()
    truth = truth_in(part)
    for number in numbers_in(part) if truth is None else [truth]:
        if isfinite(1000 * number):
            readings |= set(map(str, _could_stand_for(round(1000 * number))))
    return readings


def _could_stand_for(thousandths: int) -> list[int]:
    """A slip in the last digit passes, unless it would be over 1% of the value."""
    if abs(thousandths) >= 99:
        return [thousandths - 1, thousandths, thousandths + 1]
    # Python rounded a half to the even neighbour, and people round it away from zero.
    nearer_zero = thousandths - (1 if thousandths > 0 else -1)
    is_odd = thousandths % 2
    return [thousandths, nearer_zero] if is_odd else [thousandths]


def _is_word(part: Any) -> bool:
    return isinstance(part, str) or not numbers_in(part)
