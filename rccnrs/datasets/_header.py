"""Finding a file's header and its separator, and naming the columns."""

import csv
import io
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pandas as pd

from ._options import Options, as_list
from ._values import is_number

Record = list[str]

LINES_SEARCHED = 200
_CHARACTERS_SEARCHED = 2**22


class _Candidate(NamedTuple):
    """A line that may be the header. Of several, the greatest is taken."""

    has_anchor: bool
    # Spaces also part the words of a title, and of a name.
    is_not_parted_by_spaces: bool
    has_several_names: bool
    is_as_wide_as_the_next: bool
    earliness: int
    n_cells: int


def folded(name: Hashable) -> str:
    """A key that is equal for two spellings of one column's name."""
    return " ".join(str(name).casefold().split())


def records_in(text: str, separator: str, options: Options) -> list[Record]:
    """The first lines, as this separator would split them."""
    rows = csv.reader(
        io.StringIO(text[:_CHARACTERS_SEARCHED], newline=""),
        delimiter=separator if len(separator) == 1 else " ",  # For the pattern \s+.
        quotechar=options.get("quotechar", '"'),
        skipinitialspace=True,
    )
    records: list[Record] = []
    with suppress(csv.Error):  # Under a wrong separator, a cell may be too long.
        records.extend(islice(rows, LINES_SEARCHED))
    return records


def find_header(
    head: dict[str, list[Record]], anchor: Hashable, skipped: set[int], options: Options
) -> tuple[str, int, list[Any]]:
    """The separator, the number of lines before the data, and the columns' names.

    ``head`` has the first lines under each separator. The header is the first with a
    cell called ``anchor``, or failing that the first with several cells.
    """
    header = options.given.get("header", None if "names" in options.given else "infer")
    found = []
    for separator, records in head.items():
        lines = [
            (place, [cell.strip() for cell in record])
            for place, record in enumerate(records)
            if "".join(record).strip() and place not in skipped
        ]
        if header != "infer":
            lines = lines[(as_list(header) or [0])[0] :]
        ranked = _candidates(lines, separator, anchor)
        found += list(ranked if header == "infer" else islice(ranked, 1))
    if not found:
        raise ValueError("It is empty.")
    candidate, separator, cells = max(found, key=lambda each: each[0])
    n_lines = (header is not None) - candidate.earliness
    names = options.get("names", range(len(cells)) if header is None else cells)
    return separator, n_lines, list(names)


def _candidates(
    lines: list[tuple[int, Record]], separator: str, anchor: Hashable
) -> Iterator[tuple[_Candidate, str, Record]]:
    is_under_a_title = True
    for (place, cells), (_, below) in pairwise([*lines, (0, [])]):
        n_names = sum(map(bool, cells))
        has_anchor = n_names > 1 and folded(anchor) in map(folded, cells)
        has_anchor &= anchor is not None
        may_be_first = place == lines[0][0] or not any(map(is_number, cells))
        if has_anchor or (is_under_a_title and may_be_first):
            is_wide = sum(map(bool, below)) - 1 <= n_names <= len(below)
            merits = has_anchor, separator != " ", n_names > 1, is_wide and n_names > 1
            yield _Candidate(*merits, -place, len(cells)), separator, cells
        is_under_a_title &= n_names == 1


def with_names(cells: pd.DataFrame, names: list[Any], options: Options) -> pd.DataFrame:
    """A column that has neither a name nor a value is dropped."""
    is_long = cells.iloc[:, len(names) :].ne("").any(axis=1)
    if is_long.any() and not as_list(options.get("index_col")):
        raise ValueError(
            f"Line {is_long.idxmax()} has more cells than the header has names. If "
            f"each line starts with a row's name, pass {options.spell('index_col', 0)}."
        )
    blanks = [""] * (cells.shape[1] - len(names))
    names = [*blanks, *names] if is_long.any() else [*names, *blanks]
    kept = [n for n, name in enumerate(names) if name != "" or any(cells.iloc[:, n])]
    names = [f"Unnamed: {n}" if names[n] == "" else names[n] for n in kept]
    return cells.iloc[:, kept].set_axis(pd.Index(names), axis=1)
