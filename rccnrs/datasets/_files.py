"""From a file to its cells, under the names in its header. pandas does the reading.

Cells stay text, unless the format itself has types. Rows are indexed by their lines.
"""

import io
import json
from collections.abc import Hashable
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pandas.io.common import get_handle

from ._header import LINES_SEARCHED, Record, find_header, records_in, with_names
from ._options import Options

# A tie goes to the earlier, since a comma is the likeliest to stand inside a cell.
_SEPARATORS = ["\t", ";", "|", ",", " "]
# These are applied here, or to the cells later. Any other option goes to pandas.
_APPLIED_BY_US = """compression converters date_format dayfirst decimal delimiter dtype
    encoding encoding_errors false_values header index_col keep_default_na na_filter
    na_values names nrows parse_dates sep skip_blank_lines skipfooter skiprows thousands
    true_values usecols"""


def read_cells(
    path: Path, anchor: Hashable, options: Options
) -> tuple[pd.DataFrame, bool]:
    """The cells, and whether a point in them is known to be a decimal point.

    ``anchor`` is a column's name, by which the header is told from a title above it.
    """
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path.absolute()}.")
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    suffixes = set() if path.suffix.lower() in (".csv", ".tsv") else suffixes
    try:
        if path.is_dir() or suffixes & {".parquet", ".pq"}:
            cells = _numbered(pd.read_parquet(path))
        elif suffixes & {".json", ".jsonl", ".ndjson"}:
            cells = _read_json(_text_of(path, options))
        elif suffixes & {".xlsx", ".xlsm", ".xls", ".ods"}:
            cells = _read_workbook(path, anchor, options)
        else:
            return _read_text(_text_of(path, options), anchor, options)
    except UnicodeError as error:
        raise ValueError(
            f"{path} is in another encoding ({error}). Name the one that it was saved "
            f"in, such as {options.spell('encoding', 'cp1252')}, or gb18030 or utf-16."
        ) from None
    except (ValueError, TypeError, LookupError, ImportError, BadZipFile, EOFError) as e:
        raise ValueError(f"{path} cannot be read. {e}") from None
    return cells[: len(cells) - options.get("skipfooter", 0)], True


def _text_of(path: Path, options: Options) -> str:
    with get_handle(
        path,
        "r",
        encoding=options.get("encoding", "utf-8"),
        errors=options.get("encoding_errors"),
        compression=options.get("compression", "infer"),
    ) as file:
        return str(file.handle.read()).removeprefix("\ufeff")


def _read_json(text: str) -> pd.DataFrame:
    if text.lstrip().startswith("["):
        return _numbered(pd.DataFrame(json.loads(text), dtype=object))
    records: dict[int, dict[str, Any]] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip():
                records[number] = dict(json.loads(line))
        except (ValueError, TypeError) as error:
            raise ValueError(f"Line {number} is no JSON object: {error}") from None
    return pd.DataFrame(list(records.values()), list(records), dtype=object)


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reset_index(drop=not any(table.index.names)).rename(columns=str)
    return table.set_axis(range(1, len(table) + 1))


def _read_workbook(path: Path, anchor: Hashable, options: Options) -> pd.DataFrame:
    grid = pd.read_excel(path, header=None, **_as_written(options))
    if not isinstance(grid, pd.DataFrame):
        raise ValueError("Name a single sheet_name.")
    records = grid[:LINES_SEARCHED].map(str).to_numpy().tolist()
    skipped = options.skipped_lines(len(grid))
    _, start, names = find_header({"": records}, anchor, skipped, options)
    cells = grid.drop(index=[*range(start), *skipped], errors="ignore")
    return with_names(cells.set_axis(cells.index + 1), names, options)


def _read_text(
    text: str, anchor: Hashable, options: Options
) -> tuple[pd.DataFrame, bool]:
    text = text.rstrip("\r\n").rsplit("\n", options.get("skipfooter", 0))[0]
    n_lines = text.count("\n") + 1
    skipped = options.skipped_lines(n_lines)
    given = options.get("sep", options.get("delimiter"))
    separators = [given.replace(r"\t", "\t")] if given else _SEPARATORS
    head = {each: records_in(text, each, options) for each in separators}
    separator, start, names = find_header(head, anchor, skipped, options)
    skipped |= set(range(start))
    rows = [row for line, row in enumerate(head[separator]) if line not in skipped]
    if n_lines - 1 not in skipped and {"skipfooter", "nrows"}.isdisjoint(options.given):
        _refuse_if_cut_off(text, separator, rows, options)

    try:
        cells = pd.read_csv(
            io.StringIO(f"{text}\n"),
            sep=separator,
            header=None,
            names=range(max(map(len, [names, *rows]))),
            skiprows=skipped,
            **{"skipinitialspace": True} | _as_written(options),
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        raise ValueError(f"Its lines do not form one table. {error}") from None
    lines = np.setdiff1d(np.arange(len(cells) + len(skipped)), list(skipped), True)
    cells = cells.set_axis(lines[: len(cells)] + 1)
    return with_names(cells, names, options), separator == ","


def _refuse_if_cut_off(
    text: str, separator: str, first_rows: list[Record], options: Options
) -> None:
    """Only if the other rows are all as long: some programs leave off empty cells."""
    sizes = {len(row) for row in first_rows[:-1] if row}
    line = text[text.rfind("\n") + 1 :]
    cells, *_ = [*records_in(line, separator, options), []]
    is_whole_row = line.count('"') % 2 == 0 and "".join(cells).strip()
    if is_whole_row and len(sizes) == 1 and len(cells) < min(sizes):
        leave, keep = (options.spell("skipfooter", n) for n in (1, 0))
        raise ValueError(
            f"Its last line, {line[:60]!r}, has only {len(cells)} of {min(sizes)} "
            f"cells. If it is a note, or was cut off, pass {leave}. If it is a whole "
            f"row, pass {keep}."
        )


def _as_written(options: Options) -> dict[str, Any]:
    others = options.given.keys() - _APPLIED_BY_US.split()
    return {n: options.given[n] for n in others} | {"dtype": object, "na_filter": False}
