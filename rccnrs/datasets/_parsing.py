"""From a file to a frame with one name for each column. pandas does the reading."""

import csv
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

MISSING = ["", "?"]
LAYOUT_ADVICE = (
    "If a title or notes stand above the header, pass skiprows= their number of "
    'lines. If the separator was misread, pass sep=, such as sep=";".'
)

# A tie goes to the earlier, since a comma is the likeliest to stand inside a cell.
_SEPARATORS = ["\t", ";", "|", ","]
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_OTHER_FORMATS = {
    ".arff": "scipy.io.arff.loadarff",
    ".dta": "pandas.read_stata",
    ".feather": "pandas.read_feather",
    ".json": "pandas.read_json",
    ".parquet": "pandas.read_parquet",
    ".sav": "pandas.read_spss",
}
_LENIENT_HEADER = {"nrows": 0, "engine": "c", "on_bad_lines": "skip"}
# These say what the columns are called or hold, and so do not apply to the header.
_COLUMN_OPTIONS = {
    "converters",
    "dtype",
    "index_col",
    "na_values",
    "names",
    "parse_dates",
    "skipfooter",
    "usecols",
}


def parse(
    path: Path, options: dict[str, Any], *, has_target: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and the cells of its header as they were written, if it has one."""
    _refuse_other_formats(path, options)
    options = {"keep_default_na": False, "na_values": MISSING, **options}
    if path.suffix.lower() in _WORKBOOKS:
        read = _read_workbook
        options = _with_workbook_keys(path, options)
    else:
        read = _read_text
        options = _with_text_defaults(path, options, has_target)
        if "usecols" in options and "names" not in options:
            # With usecols, pandas no longer notices a header that is one name short.
            row_names = False if options["index_col"] is False else None
            read(path, _for_header(options, nrows=1, index_col=row_names))
    table = read(path, options)
    if not isinstance(table, pd.DataFrame) or table.columns.nlevels > 1:
        raise ValueError(
            "read_table reads one whole table with one line of names. Pass a single "
            "sheet_name and a single header, and no chunksize."
        )

    if options.get("header", 0) is None or "names" in options:
        return table, []
    names = [str(name).strip() for name in table.columns]
    return table.set_axis(names, axis=1), _header_as_written(read, path, options)


def _header_as_written(
    read: Callable[[Path, dict[str, Any]], Any], path: Path, options: dict[str, Any]
) -> list[str]:
    """The header read as a row, since pandas renames a second "class" to "class.1"."""
    line = options.get("header", "infer")
    n_lines = 1 if line == "infer" else int(np.ravel(line)[0]) + 1
    as_written: dict[str, Any] = {
        "header": None,
        "nrows": n_lines,
        "dtype": str,
        "na_filter": False,
    }
    if n_lines > 1 and read is _read_text:
        width = len(read(path, _for_header(options, nrows=0)).columns)
        as_written["names"] = range(width)  # The lines above may be narrower.
    header = read(path, _for_header(options) | as_written)[n_lines - 1 :]
    return [str(cell).strip() for cell in header.to_numpy().ravel()]


def _refuse_other_formats(path: Path, options: dict[str, Any]) -> None:
    # With a layout given, the user may be reading the rows of an ARFF file as a CSV.
    has_layout = not options.keys().isdisjoint({"header", "names"})
    for suffix in map(str.lower, path.suffixes[-2:]):
        if suffix in _OTHER_FORMATS and not has_layout and path.suffix != ".csv":
            raise ValueError(
                f"{path} is not read: read_table takes CSV, TSV and xlsx files, and "
                f"not {suffix[1:].upper()}. Use {_OTHER_FORMATS[suffix]}."
            )


def _with_text_defaults(
    path: Path, options: dict[str, Any], has_target: bool
) -> dict[str, Any]:
    options = {
        "encoding": "utf-8-sig",
        "engine": "python",
        "index_col": False,
        "skipinitialspace": True,
        **options,
    }
    if not options.keys().isdisjoint({"sep", "delimiter", "dialect"}):
        return options
    if ".tsv" in map(str.lower, path.suffixes):
        return options | {"sep": "\t"}
    # pandas' own guess would split a lone column called "doors" at a letter.
    n_columns = {}
    for separator in _SEPARATORS:
        trial = _for_header(options, sep=separator, **_LENIENT_HEADER)
        n_columns[separator] = len(_read_text(path, trial).columns)
    if max(n_columns.values()) > 1:
        return options | {"sep": max(n_columns, key=lambda sep: n_columns[sep])}
    # Beside a target there must be another column, so some separator is there to find.
    return options | {"sep": None if has_target else ","}


def _with_workbook_keys(path: Path, options: dict[str, Any]) -> dict[str, Any]:
    """Let ``dtype={"2021": str}`` name a column whose header is the number 2021."""
    for option in ("converters", "dtype"):
        if isinstance(options.get(option), Mapping):
            cells = _read_workbook(path, _for_header(options, nrows=0))
            cell_of = {str(cell).strip(): cell for cell in cells}
            by_cell = {cell_of.get(k, k): v for k, v in options[option].items()}
            options = options | {option: by_cell}
    return options


def _for_header(options: dict[str, Any], **changes: Any) -> dict[str, Any]:
    kept = {name: options[name] for name in options.keys() - _COLUMN_OPTIONS}
    return kept | changes


def _read_text(path: Path, options: dict[str, Any]) -> Any:
    try:
        # pandas only warns when it drops the cells that overrun the header.
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return pd.read_csv(path, **options)
    except UnicodeError as error:
        raise ValueError(
            f"{path} is in another encoding ({error}). Pass the one that it was saved "
            'in, such as encoding="cp1252", "gb18030" or "utf-16".'
        ) from None
    except pd.errors.EmptyDataError:
        raise ValueError(f"{path} is empty.") from None
    except (pd.errors.ParserError, pd.errors.ParserWarning, csv.Error) as error:
        raise ValueError(
            f"The lines of {path} do not form one table ({error}). {LAYOUT_ADVICE} "
            "If each line starts with a row's name, pass index_col=0."
        ) from None


def _read_workbook(path: Path, options: dict[str, Any]) -> Any:
    try:
        return pd.read_excel(path, **options)
    except BadZipFile as error:
        raise ValueError(f"{path} is a damaged workbook ({error}).") from None
