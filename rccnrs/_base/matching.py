"""When two values are the same value, and when they only look the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .amounts import DATE_AS_TEXT, NUMBER_AS_TEXT, as_floats, scale_of
from .types import Array

NO_MATCH = -1
# What astype(str) makes of a missing value.
MISSING_AS_TEXT = {"nan", "NaN", "None", "<NA>", "NaT"}

_BOOLEANS_AS_TEXT = {"true": True, "false": False}
# Dashes, quotation marks, and the Cyrillic and Greek letters that pass for Latin ones.
_TWIN_CHARACTERS = str.maketrans(
    "‐‒–—−‘’“”" + "авекмнорстух" + "αβεικμνορτχ",
    "-----''\"\"" + "abekmhopctyx" + "abeikmnoptx",
)


def match_across_types(
    values: Sequence[Any], known: Sequence[Any], column: Hashable
) -> list[int]:
    """For each value, the position in ``known`` of the same value in another type.

    2 matches "2", and 0.1 matches its float32. Text matches no other text, since
    "01" and "1" may well be different codes. None stands for a missing value.
    """
    if len(values) == 0:
        return []
    kinds = {pd.api.types.infer_dtype(part, skipna=False) for part in (values, known)}
    if kinds in ({"string"}, {"integer"}):
        return [NO_MATCH] * len(values)

    positions_of = defaultdict(list)
    for position, value in enumerate(known):
        positions_of[_meaning(value)].append(position)

    matches = []
    for value in values:
        found = positions_of.get(_meaning(value), [])
        if isinstance(value, str):
            found = [place for place in found if not isinstance(known[place], str)]
        spellings = [known[place] for place in found if isinstance(known[place], str)]
        if len(spellings) > 1 and value is not None:
            raise ValueError(
                f"Column {column!r} holds {value!r}, which could be any of {spellings} "
                f"in training. Read the column as text: dtype={{{column!r}: str}}."
            )
        matches.append(found[0] if len(found) == 1 else NO_MATCH)
    return matches


def _meaning(value: Any) -> Hashable:
    """A key that is equal for one value in any of its types."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        value = _read(value)
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    scale = scale_of(value)
    if scale is None:
        return str(value)
    if scale != "number":
        return scale, as_floats(np.array([value], dtype=object), scale)[0]
    if isinstance(value, Integral) or float(value).is_integer():
        return int(value)
    return float(np.float32(value))


def _read(text: str) -> Any:
    """The value that ``text`` spells, or else the text itself."""
    if text in MISSING_AS_TEXT:
        return None
    if NUMBER_AS_TEXT.fullmatch(text):
        return Decimal(text)
    if DATE_AS_TEXT.fullmatch(text):
        moment = pd.to_datetime(text, errors="coerce")
        return text if pd.isna(moment) else moment
    return _BOOLEANS_AS_TEXT.get(text.lower(), text)


def in_types_of(known: pd.Series, column: pd.Series) -> pd.Series:
    """``column`` as objects, each value written as ``known`` writes it, if it does."""
    values, places = distinct_in_types_of(known, column)
    return pd.Series(values[places], column.index, dtype=object, name=column.name)


def distinct_in_types_of(known: pd.Series, column: pd.Series) -> tuple[Array, Array]:
    """The same as distinct values, the last being for a gap, and each row's place."""
    values, places = _factorised(column)
    spellings, known_places = _factorised(known)
    has_gaps = (known_places == len(spellings) - 1).any()
    targets = list(spellings if has_gaps else spellings[:-1])

    # Equal values can differ in type, as 2.0 and 2 do.
    exact = {target: target for target in targets}
    others = []
    for place in np.flatnonzero(np.bincount(places)):
        if values[place] in exact:
            values[place] = exact[values[place]]
        else:
            others.append(place)
    matches = match_across_types(list(values[others]), targets, known.name)
    for place, match in zip(others, matches, strict=True):
        if match != NO_MATCH:
            values[place] = targets[match]
    return values, places


def _factorised(column: pd.Series) -> tuple[Array, Array]:
    """Its distinct values as objects, then None, and each row's place among them."""
    places, distinct = column.array.factorize()
    values = np.fromiter([*distinct.astype(object), None], dtype=object)
    return values, places % len(values)


def appearance(text: str) -> str:
    """A key that is equal for texts that a reader would take for the same word."""
    if not text.isascii():
        composed = unicodedata.normalize("NFKC", text)
        text = "".join(c for c in composed if unicodedata.category(c) != "Cf")
        # Only among Latin letters is a Cyrillic or Greek one likely to be a slip.
        if re.search("[A-Za-z0-9]", text):
            text = text.casefold().translate(_TWIN_CHARACTERS)
    return " ".join(text.casefold().split()).removesuffix(".")


def look_alikes(values: Iterable[Any]) -> list[list[str]]:
    """The sets of two or more distinct texts among ``values`` that look the same."""
    by_appearance = defaultdict(list)
    for value in dict.fromkeys(values):
        if isinstance(value, str):
            by_appearance[appearance(value)].append(value)
    return [texts for texts in by_appearance.values() if len(texts) > 1]


def show_look_alikes(groups: Sequence[Sequence[str]]) -> str:
    """A few of the sets, with escapes where the difference could not be seen."""
    shown = []
    for texts in groups[:3]:
        differ_in_case_only = len({text.casefold() for text in texts}) == 1
        shown.append(repr(list(texts)) if differ_in_case_only else ascii(list(texts)))
    return ", ".join(shown)
