"""Reading an answer as people type it. book/_static/exercise.js does the same."""

import re
import unicodedata
from math import isfinite
from typing import Any

import numpy as np

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_AMOUNT = re.compile(rf"({_NUMBER})(?:/({_NUMBER}))?(%?)")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
# Words around a number, as in "n = 381", "the 136th" and "40 flights".
_NAME = re.compile(r"(?i)^ *([^\W\d_][\w ]*[=≈:]|[=≈~]|about|the|place|row)")
_UNIT = re.compile(
    r"(?i)((?<=\d)(st|nd|rd|th))?"
    r"( +(?!hundred|thousand|\w+illion|\w+ths?\b)[a-z]{2,}(?: [a-z]{2,})?)?\.? *$"
)
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def is_blank(part: Any) -> bool:
    return part is None or part is ... or (isinstance(part, str) and not part.strip())


def numbers_in(part: Any) -> list[float]:
    """Each number that it could mean: "1,500" may be fifteen hundred, or 1.5.

    A computed number is read from its text too, so it is judged as a typed one is.
    """
    text = _UNIT.sub("", _NAME.sub("", re.sub("(?i)per ?cent", "%", str(part))))
    text = re.sub("[−–]", "-", _tidied(text)).replace("⁄", "/")
    spellings = [text.replace(",", ".")]
    if _THOUSANDS.fullmatch(text):
        spellings.append(text.replace(",", ""))

    numbers = []
    for match in filter(None, map(_AMOUNT.fullmatch, spellings)):
        top, bottom, percent = match.groups()
        if divisor := float(bottom or 1) * (100 if percent else 1):
            numbers.append(float(top) / divisor)
    return [number for number in numbers if isfinite(number)]


def truth_in(part: Any) -> bool | None:
    if isinstance(part, bool | np.bool_):
        return bool(part)
    return _TRUTHS.get(word_in(part))


def word_in(part: Any) -> str:
    """Without its letter case, spaces, quotes, hyphens or closing full stop."""
    return re.sub(r"[\"'‘’“”_]|(?<=.)-|\.$", "", _tidied(part))


def _tidied(part: Any) -> str:
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", str(part)).lower())
