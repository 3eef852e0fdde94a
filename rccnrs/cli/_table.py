"""Reading the file of predictions as the command's options say."""

import sys
import warnings
from argparse import Namespace
from typing import Any

import pandas as pd

from .._base.text import quoted
from ..datasets import read_table

_SLOW_TO_READ = 5_000_000  # Bytes.
_AS_IN_PANDAS = [
    "encoding",
    "sep",
    "decimal",
    "thousands",
    "skiprows",
    "sheet_name",
    "na_values",
]


def read(options: Namespace) -> tuple[pd.DataFrame, pd.Series]:
    """The true classes, and before them every other column."""
    given = [options.groups, *(options.by or []), *(options.scores or [])]
    named = [name for name in given if name]
    if options.truth in named:
        raise ValueError(
            f"{quoted(options.truth)} holds the truth, and can serve for nothing else."
        )
    if not options.quiet and options.file.stat().st_size > _SLOW_TO_READ:
        print(f"Reading {options.file} ...", file=sys.stderr)
    try:
        table, truth = _read(options, named)
    except (TypeError, LookupError, ImportError) as error:
        # An option of the other kind of file, an unknown encoding, or no Excel reader.
        raise ValueError(
            f"{options.file} cannot be read in this way: {error}"
        ) from None
    for name in named:
        if name not in table.columns:
            columns = ", ".join(map(quoted, [options.truth, *table][:20]))
            raise ValueError(
                f"{options.file} has no column {quoted(name)}. It has {columns}."
            )
    return table, truth


def _read(options: Namespace, named: list[str]) -> tuple[pd.DataFrame, pd.Series]:
    reading = _reading_options(options)
    others = []
    if options.scores:
        # The other columns are read as text, so that a fault in one does not matter.
        with warnings.catch_warnings(action="ignore"):
            first_row = read_table(
                options.file, None, **reading, nrows=1, dtype=str, na_filter=False
            )
        others = [name for name in first_row if name not in [options.truth, *named]]
        reading["dtype"] = dict.fromkeys(others, str)
    table, truth = read_table(
        options.file, options.truth, drop_unlabeled=options.drop_unlabeled, **reading
    )
    for name in table.columns.intersection(others):
        text = table[name].astype("string").str.replace(options.decimal or ".", ".")
        numbers = pd.to_numeric(text, errors="coerce").astype(float)
        if numbers.count() == text.count():
            table[name] = numbers
    return table, truth


def _reading_options(options: Namespace) -> dict[str, Any]:
    reading = {name: getattr(options, name) for name in _AS_IN_PANDAS}
    if options.row_names:
        reading["index_col"] = 0
    if options.skip_lines:
        others = [number - 1 for number in options.skip_lines]
        reading["skiprows"] = [*range(options.skiprows or 0), *others]
    return {name: value for name, value in reading.items() if value is not None}
