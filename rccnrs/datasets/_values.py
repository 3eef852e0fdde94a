"""What a column's distinct texts spell: numbers or dates."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from .._base.types import Floats

# For each decimal mark: a number, whose thousands may be parted by the other mark.
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(([0-9]+|[1-9][0-9]{{0,2}}([{other}'’\s][0-9]{{3}})+)([{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)([eE][-+]?[0-9]+)?\s?%?|[-+]?(?i:inf(inity)?)"
    )
    for mark, other in [(".", ","), (",", ".")]
}
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}|[-+]?[0-9]+")
_MONTH = r"[A-Za-z]{3,9}"
DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/])\d\d?\3(\d\d){1,2}|\d\d?\.\d\d?\.\d{4}"
    rf"|\d\d\.\d\d\.\d\d|\d\d?[ -]{_MONTH}[ -](\d\d){{1,2}}|{_MONTH} \d\d?, \d{{4}})"
    r"([ T]\d\d?:\d\d.*)?"
)
_DATE_FORMATS = [
    *[f"%Y{mark}%m{mark}%d" for mark in "/."],
    *[
        mark.join(order)
        for mark, year in product("/-.", ["%Y", "%y"])
        for order in (["%d", "%m", year], ["%m", "%d", year])
    ],
    *["%y/%m/%d", "%y-%m-%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"],
    *["%b %d, %Y", "%B %d, %Y"],
]
_TIME_FORMATS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def numbers_by_mark(texts: Sequence[str], marks: str) -> dict[str, Floats]:
    """The texts as numbers, under each of these decimal marks that fits them all."""
    # Most files are plain, and this is several times faster than a pattern.
    if "." in marks and not ("," in marks and all(map(_GROUPED.fullmatch, texts))):
        with suppress(ValueError):
            numbers = np.array(texts, dtype=object).astype(float)
            if not (np.isnan(numbers).any() or "_" in "".join(texts)):
                return {".": numbers}
    return {
        mark: np.array([_number(text, mark) for text in texts])
        for mark in marks
        if all(map(_NUMBER[mark].fullmatch, texts))
    }


def _number(text: str, mark: str) -> float:
    other = "," if mark == "." else "."
    plain = re.sub(rf"[{other}'’\s%]", "", text).replace(mark, ".").replace("−", "-")
    if not text.endswith("%"):
        return float(plain)
    # Moving the point gives the very float that the plain share has. Dividing may not.
    digits, _, power = plain.lower().partition("e")
    return float(f"{digits}e{int(power or 0) - 2}")


def dates_by_format(
    texts: Sequence[str], given: str | None, is_day_first: bool | None
) -> dict[str, Any]:
    """The texts as dates, under each format that fits them all."""
    formats = ["ISO8601", *map("".join, product(_DATE_FORMATS, _TIME_FORMATS))]
    if is_day_first:
        formats = [each for each in formats if not each.startswith(("%m", "%y"))]
    has_zone = bool(re.search(r":\d\d[\d.]* ?(Z|[-+]\d\d:?\d\d)$", texts[0]))
    found = {}
    for each in [given] if given else formats:
        with suppress(ValueError):
            pd.to_datetime(texts[0], format=each)  # Most formats fail at once.
            found[each] = pd.to_datetime(pd.Index(texts), format=each, utc=has_zone)
    return found
