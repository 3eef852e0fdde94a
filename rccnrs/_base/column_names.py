"""What a column's name says about what it holds."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

from .tables import as_pandas
from .text import words_in
from .warn import warn_caller

_ID = re.compile(
    r"id|index|row|item|subject|rater|fold|unnamed 0|(item|subject|case|patient|row)id"
    r"|.+ id"
)
_SUMMARIES = {"all", "total", "sum", "mean", "avg", "average", "median"}


def name_of(column: Any) -> str | None:
    name = getattr(as_pandas(column), "name", None)
    return None if name in (None, "") else str(name)


def names_an_id(name: Hashable) -> bool:
    return bool(_ID.fullmatch(" ".join(words_in(name))))


def names_a_summary(name: Hashable) -> bool:
    return str(name).strip().lower() in _SUMMARIES


def warn_of_ids(argument: str, models: Iterable[Hashable]) -> None:
    for name in filter(names_an_id, models):
        warn_caller(
            f"Column {name!r} of {argument} is judged as a model, but it is named like "
            "an ID. If it is one, leave it out."
        )
